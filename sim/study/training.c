/* Failures come at random, at a steady rate, and also strike during checkpoints and restarts. The
 * formulas are those of J. T. Daly, "A higher order estimate of the optimum checkpoint interval for
 * restart dumps" (2006), which refine J. W. Young's sqrt(2 x checkpoint time x MTBF) of 1974. */
#include "study/training.h"

#include <math.h>

#include "core/job/precision.h"
#include "study/result/result.h"

static const double hour_s = 3600;
static const double day_s = 24 * 3600;
static const double year_s = 365.25 * 24 * 3600;

/* All but the steps are 0 where there are no checkpoints, or no failures. */
typedef struct {
    double n_steps, checkpoint_s;
    double mtbf_s; /* of the job */
    double interval_steps, best_interval_steps;
} Run;

static double dlrm_checkpoint_bytes(const SimExperiment *experiment)
{
    const SimEmbeddings *request = &experiment->workload->parallel.embeddings;
    double word_bytes = (double)sim_dtype_bytes(SIM_FP32);
    double size_bytes = 0;
    gint64 n_dense = experiment->model->n_parameters;
    for (guint i = 0; i < request->tables->len; i++) {
        const SimTable *table = sim_embedding_table(request, i);
        n_dense -= table->rows * table->dim;
        size_bytes +=
            (double)table->rows *
            ((double)(table->dim * sim_dtype_bytes(request->table_dtype)) +
             word_bytes * (double)sim_dlrm_state_columns(request->table_optimizer, table->dim));
    }
    return size_bytes + (double)n_dense * word_bytes *
                            (double)(1 + sim_dlrm_state_columns(request->optimizer, 1));
}

static gint64 count_matrix_elements(const SimModel *model)
{
    gint64 elements = 0;
    for (guint unit = 0; unit < model->units->len; unit++) {
        const SimGraph *graph = model->units->pdata[unit];
        for (guint i = 0; i < graph->tensors->len; i++) {
            const SimTensor *tensor = sim_graph_tensor(graph, i);
            elements += tensor->is_hidden_matrix ? sim_elements(tensor) : 0;
        }
    }
    return elements;
}

/* The moments, and the weights in each type in which they are kept. With LoRA, only adapters are
 * saved. */
double sim_checkpoint_bytes(const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    if (experiment->placing.embeddings != NULL)
        return dlrm_checkpoint_bytes(experiment);
    const SimRuntime *runtime = &workload->runtime;
    SimDtype dtype = sim_storage_dtype(runtime);
    gboolean has_16_bit_copy =
        dtype != SIM_FP32 && !(workload->parallel.zero == 3 && runtime->fsdp.fp32_shards);
    gboolean has_fp32_copy = dtype == SIM_FP32 || runtime->master_weights;
    gint64 n = experiment->model->n_trainable_parameters;
    gint64 n_frozen = workload->tuning.lora.rank > 0 ? 0 : experiment->model->n_parameters - n;
    return (double)sim_array_bytes(dtype, n_frozen) +
           (double)sim_moment_bytes(runtime, n, MIN(count_matrix_elements(experiment->model), n)) +
           (double)sim_array_bytes(SIM_FP32, has_fp32_copy ? n : 0) +
           (double)sim_array_bytes(dtype, has_16_bit_copy ? n : 0);
}

/* Running for a time w with no failure takes M exp(R / M) (exp(w / M) - 1), for an MTBF of M and a
 * restart of R. */
static double expected_s(const Run *run, double restart_s, double n_intervals, double work_s)
{
    double work_and_save_s = work_s + run->checkpoint_s;
    if (n_intervals == 0 || run->mtbf_s == 0)
        return n_intervals * work_and_save_s;
    return n_intervals * run->mtbf_s * exp(restart_s / run->mtbf_s) *
           expm1(work_and_save_s / run->mtbf_s);
}

/* The work w between checkpoints of time C that minimises the above over w solves
 * w / M + ln(1 - w / M) + C / M = 0. Daly gives a series for it; bisection is exact. */
static double best_interval_s(const Run *run)
{
    double low = 0;
    double high = 1;
    for (guint i = 0; i < 100; i++) {
        double share = (low + high) / 2;
        *(share + log1p(-share) + run->checkpoint_s / run->mtbf_s > 0 ? &low : &high) = share;
    }
    return low * run->mtbf_s;
}

/* The last interval has the steps that are left. */
static double total_s(const Run *run, double restart_s, double interval_steps, double step_s)
{
    double n_whole = floor(run->n_steps / interval_steps);
    double n_left = MAX(run->n_steps - n_whole * interval_steps, 0);
    return expected_s(run, restart_s, n_whole, interval_steps * step_s) +
           expected_s(run, restart_s, n_left > 0, n_left * step_s);
}

/* A run has whole steps and whole intervals, so the best interval lies to one side of the ideal. */
static double best_interval_steps(const Run *run, double step_s)
{
    double ideal = CLAMP(best_interval_s(run) / step_s, 1, run->n_steps);
    const double others[] = {ceil(ideal), ceil(run->n_steps / floor(run->n_steps / ideal)),
                             ceil(run->n_steps / ceil(run->n_steps / ideal))};
    double best = floor(ideal);
    for (gsize i = 0; i < G_N_ELEMENTS(others); i++)
        best =
            total_s(run, 0, others[i], step_s) < total_s(run, 0, best, step_s) ? others[i] : best;
    return best;
}

static void plan_checkpoints(Run *run, const SimTraining *training, double step_s)
{
    run->interval_steps = run->n_steps;
    if (run->mtbf_s > 0)
        run->interval_steps = run->best_interval_steps = best_interval_steps(run, step_s);
    if (training->checkpoint_interval_s > 0)
        run->interval_steps =
            CLAMP(round(training->checkpoint_interval_s / step_s), 1, run->n_steps);
}

/* A goodput below a millionth counts as never finishing. cJSON prints infinity as null. */
static void add_times(cJSON *section, const Run *run, const SimTraining *training, double n_devices,
                      double step_s)
{
    double interval_steps = run->interval_steps > 0 ? run->interval_steps : run->n_steps;
    double time_s = total_s(run, training->restart_s + run->checkpoint_s, interval_steps, step_s);
    double useful_s = run->n_steps * step_s;
    double saving_s = ceil(run->n_steps / interval_steps) * run->checkpoint_s;
    double lost_s = run->mtbf_s > 0 ? MAX(time_s - useful_s - saving_s, 0) : 0;
    cJSON_AddNumberToObject(section, "goodput", useful_s / time_s);
    if (useful_s / time_s < 1e-6 && lost_s > saving_s)
        time_s = lost_s = INFINITY;

    double device_hours = n_devices * time_s / hour_s;
    cJSON_AddNumberToObject(section, "days", time_s / day_s);
    cJSON_AddNumberToObject(section, "device_hours", device_hours);
    sim_add_if_known(section, "price", training->price);
    sim_add_number_if(section, "cost", training->price > 0, training->price * device_hours);
    cJSON_AddNumberToObject(section, "total_s", time_s);
    cJSON_AddNumberToObject(section, "useful_s", useful_s);
    cJSON_AddNumberToObject(section, "saving_s", saving_s);
    cJSON_AddNumberToObject(section, "lost_s", lost_s);
    sim_add_if_known(section, "mtbf_s", run->mtbf_s);
    cJSON_AddNumberToObject(section, "failures", run->mtbf_s > 0 ? time_s / run->mtbf_s : 0);
}

cJSON *sim_training_run(const SimExperiment *experiment, double step_s)
{
    const SimWorkload *workload = experiment->workload;
    const SimTraining *training = &workload->training;
    double n_devices = experiment->schedule->n_ranks;
    double checkpoint_bytes = sim_checkpoint_bytes(experiment);
    Run run = {.n_steps = ceil(training->tokens / sim_step_tokens(workload))};
    if (training->failure_rate > 0)
        run.mtbf_s = MIN(year_s / (training->failure_rate * n_devices), 1e30);
    if (training->checkpoint_bytes_per_s > 0) {
        run.checkpoint_s = checkpoint_bytes / training->checkpoint_bytes_per_s;
        plan_checkpoints(&run, training, step_s);
    }

    cJSON *section = cJSON_CreateObject();
    cJSON_AddNumberToObject(section, "tokens", training->tokens);
    cJSON_AddNumberToObject(section, "steps", run.n_steps);
    add_times(section, &run, training, n_devices, step_s);
    cJSON_AddNumberToObject(section, "checkpoint_bytes", checkpoint_bytes);
    sim_add_if_known(section, "checkpoint_s", run.checkpoint_s);
    sim_add_if_known(section, "checkpoint_interval_steps", run.interval_steps);
    sim_add_if_known(section, "checkpoint_interval_s", run.interval_steps * step_s);
    sim_add_if_known(section, "best_checkpoint_interval_steps", run.best_interval_steps);
    sim_add_if_known(section, "best_checkpoint_interval_s", run.best_interval_steps * step_s);
    return section;
}
