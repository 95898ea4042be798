#include "cli/training.h"

#include <math.h>
#include <stdio.h>

#include "cli/kinds.h"
#include "cli/summary.h"
#include "study/training.h"

static const double day_s = 86400;

static SimText format_number(double value)
{
    SimText result;
    g_snprintf(result.text, sizeof result.text, "%.3g", value);
    return value >= 99.5 && value < 1e21 ? sim_format_count(value) : result;
}

static SimText format_duration(double time_s)
{
    static const struct {
        double unit_s;
        const char *name;
    } units[] = {{86400, "days"}, {3600, "h"}, {60, "min"}};
    for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
        SimText result;
        g_snprintf(result.text, sizeof result.text, "%s %s",
                   format_number(time_s / units[i].unit_s).text, units[i].name);
        if (time_s >= 2 * units[i].unit_s)
            return result;
    }
    return sim_format_seconds(time_s);
}

static void print_checkpoints(const SimTrainingRun *run, double step_s)
{
    printf("  A checkpoint is %s", sim_format_bytes(run->checkpoint_bytes).text);
    if (run->interval_steps > 0)
        printf(" and takes %s, ", format_duration(run->checkpoint_s).text);
    if (run->interval_steps == run->n_steps)
        printf("once, at the end");
    else if (run->interval_steps > 0)
        printf("every %s steps (%s)", format_number(run->interval_steps).text,
               format_duration(run->interval_steps * step_s).text);
    if (run->best_interval_steps > 0 && run->best_interval_steps == run->interval_steps)
        printf(", which is best");
    else if (run->best_interval_steps > 0)
        printf("; every %s (%s) is best", format_number(run->best_interval_steps).text,
               format_duration(run->best_interval_steps * step_s).text);
    printf(".\n");
}

void cli_print_training(const SimExperiment *experiment, double step_s)
{
    const SimTraining *training = &experiment->workload->training;
    if (training->tokens == 0)
        return;
    SimTrainingRun run = sim_training_run(experiment, step_s);
    printf("\nWhole run of %s %s in %s steps: ", format_number(training->tokens).text,
           cli_kind_of(experiment)->items, format_number(run.n_steps).text);
    if (isfinite(run.total_s)) {
        printf("%s, goodput %.1f%%\n", format_duration(run.total_s).text, 100 * run.goodput);
        cli_print_bar("steps", format_duration(run.useful_s).text, run.goodput);
        cli_print_bar("checkpoints", format_duration(run.saving_s).text,
                      run.saving_s / run.total_s);
        cli_print_bar("lost to failures", format_duration(run.lost_s).text,
                      run.lost_s / run.total_s);
    } else {
        printf("NEVER FINISHES, since it fails before it can save its work\n");
    }
    print_checkpoints(&run, step_s);
    if (run.mtbf_s > 0)
        printf("  The job fails every %s on average.\n", format_duration(run.mtbf_s).text);
    if (!isfinite(run.total_s))
        return;
    printf("  It takes %s device-hours", format_number(run.device_hours).text);
    if (run.cost > 0)
        printf(", which cost %s at %s each", format_number(run.cost).text,
               sim_format(training->price, SIM_UNIT_NONE).text);
    printf(".\n");
}

/* cJSON prints infinity as null. */
void cli_add_training(cJSON *root, const SimExperiment *experiment, double step_s)
{
    if (experiment->workload->training.tokens == 0)
        return;
    SimTrainingRun run = sim_training_run(experiment, step_s);
    cJSON *object = cJSON_AddObjectToObject(root, "training");
    cJSON_AddNumberToObject(object, "steps", run.n_steps);
    cJSON_AddNumberToObject(object, "days", run.total_s / day_s);
    cJSON_AddNumberToObject(object, "goodput", run.goodput);
    cJSON_AddNumberToObject(object, "device_hours", run.device_hours);
    cli_add_if_known(object, "cost", run.cost);
    cJSON_AddNumberToObject(object, "total_s", run.total_s);
    cJSON_AddNumberToObject(object, "useful_s", run.useful_s);
    cJSON_AddNumberToObject(object, "saving_s", run.saving_s);
    cJSON_AddNumberToObject(object, "lost_s", run.lost_s);
    cli_add_if_known(object, "mtbf_s", run.mtbf_s);
    cJSON_AddNumberToObject(object, "failures", run.n_failures);
    cJSON_AddNumberToObject(object, "checkpoint_bytes", run.checkpoint_bytes);
    cli_add_if_known(object, "checkpoint_s", run.checkpoint_s);
    cli_add_if_known(object, "checkpoint_interval_s", run.interval_steps * step_s);
    cli_add_if_known(object, "best_checkpoint_interval_s", run.best_interval_steps * step_s);
}
