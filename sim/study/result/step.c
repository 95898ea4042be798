/* The keys of a result that say how long a step takes, and what follows from that. */
#include <math.h>

#include "cost/kernel_time.h"
#include "study/result/sections.h"

/* Operations are stored once and called often, so the sums run over the store. */
static double count_flops(const SimProgram *program)
{
    g_autofree double *before = g_new0(double, program->ops->len + 1);
    for (guint i = 0; i < program->ops->len; i++) {
        const SimOp *op = sim_program_op(program, i);
        before[i + 1] = before[i] + (op->kind == SIM_OP_KERNEL ? sim_kernel_flops(&op->kernel) : 0);
    }
    double flops = 0;
    for (guint i = 0; i < program->calls->len; i++) {
        const SimCall *call = &g_array_index(program->calls, SimCall, i);
        flops += before[call->first_op + call->n_ops] - before[call->first_op];
    }
    return flops;
}

/* Of a device's matmuls and attention, with recomputation. */
static double mean_flops(const SimSchedule *schedule)
{
    g_autofree guint *n_ranks = g_new0(guint, schedule->programs->len);
    for (guint rank = 0; rank < schedule->n_ranks; rank++)
        n_ranks[schedule->program_of_rank[rank]]++;
    double flops = 0;
    for (guint i = 0; i < schedule->programs->len; i++)
        flops += n_ranks[i] * count_flops(schedule->programs->pdata[i]);
    return flops / schedule->n_ranks;
}

static void add_breakdown(cJSON *parts, const SimBreakdown *step)
{
    cJSON_AddNumberToObject(parts, "compute_s", step->compute_s);
    cJSON_AddItemToObject(parts, "exposed_s", cJSON_Duplicate(step->exposed, TRUE));
    cJSON_AddNumberToObject(parts, "bubble_s", step->bubble_s);
    cJSON_AddNumberToObject(parts, "host_s", step->host_s);
}

void sim_result_add_step(cJSON *result, const SimExperiment *experiment, const SimBreakdown *step)
{
    double n_devices = experiment->schedule->n_ranks;
    double tokens_per_s = sim_step_tokens(experiment->workload) / step->step_s;
    gboolean has_rates = experiment->workload->items != NULL;
    cJSON_AddNumberToObject(result, "step_s", step->step_s);
    sim_add_number_if(result, "tokens_per_s", has_rates, tokens_per_s);
    sim_add_number_if(result, "mfu", has_rates, step->mfu);
    sim_add_number_if(result, "tokens_per_s_per_device", has_rates, tokens_per_s / n_devices);
    sim_add_if_known(result, "tflops_per_device",
                     experiment->model->step_flops / step->step_s / n_devices / 1e12);
    sim_add_if_known(result, "flops_per_device",
                     experiment->trace == NULL ? mean_flops(experiment->schedule) : 0);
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
