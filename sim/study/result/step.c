/* The keys of a result that say how long a step takes, and what follows from that. */
#include <math.h>

#include "study/result/sections.h"

static void add_breakdown(cJSON *parts, const SimBreakdown *step)
{
    cJSON_AddNumberToObject(parts, "compute_s", step->compute_s);
    cJSON *exposed = cJSON_AddObjectToObject(parts, "exposed_s");
    for (guint i = 0; i < step->exposed->len; i++) {
        const SimAxisTime *axis = &g_array_index(step->exposed, SimAxisTime, i);
        cJSON_AddNumberToObject(exposed, axis->axis, axis->time_s);
    }
    cJSON_AddNumberToObject(parts, "bubble_s", step->bubble_s);
    cJSON_AddNumberToObject(parts, "host_s", step->host_s);
}

void sim_result_add_step(cJSON *result, const SimExperiment *experiment, const SimBreakdown *step)
{
    double n_devices = experiment->schedule->n_ranks;
    gboolean has_rates = experiment->workload->items != NULL;
    cJSON_AddNumberToObject(result, "step_s", step->step_s);
    sim_add_number_if(result, "tokens_per_s", has_rates, step->tokens_per_s);
    sim_add_number_if(result, "mfu", has_rates, step->mfu);
    sim_add_number_if(result, "tokens_per_s_per_device", has_rates, step->tokens_per_s / n_devices);
    sim_add_if_known(result, "tflops_per_device", step->model_flops_per_s / n_devices / 1e12);
    sim_add_if_known(result, "flops_per_device", step->flops_per_device);
    add_breakdown(cJSON_AddObjectToObject(result, "breakdown"), step);
}

/* Takes each number of @before from the same one of @after. Rounding errors are no change. */
static void subtract(cJSON *after, const cJSON *before, double step_s)
{
    if (cJSON_IsNumber(after)) {
        double more_s = after->valuedouble - (before != NULL ? before->valuedouble : 0);
        cJSON_SetNumberHelper(after, fabs(more_s) > 1e-9 * step_s ? more_s : 0);
    }
    for (cJSON *part = after->child; part != NULL; part = part->next)
        subtract(part, sim_json_member(before, part->string), step_s);
}

void sim_result_add_faults(cJSON *result, const SimExperiment *experiment, const SimBreakdown *step,
                           const SimBreakdown *healthy)
{
    cJSON *before = cJSON_AddObjectToObject(result, "healthy");
    sim_result_add_step(before, experiment, healthy);

    cJSON *change = cJSON_AddObjectToObject(result, "change");
    add_breakdown(change, step);
    subtract(change, sim_json_member(before, "breakdown"), healthy->step_s);
    subtract(cJSON_AddNumberToObject(change, "step_s", step->step_s),
             sim_json_member(before, "step_s"), healthy->step_s);
    cJSON_AddNumberToObject(change, "slowdown", step->step_s / healthy->step_s);
}
