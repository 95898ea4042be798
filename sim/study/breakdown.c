#include "study/breakdown.h"

#include "cost/kernel_time.h"
#include "study/experiment.h"

/* @axis is interned. */
static void add_axis_time(GArray *times, const char *axis, double time_s)
{
    guint i = 0;
    while (i < times->len && g_array_index(times, SimAxisTime, i).axis != axis)
        i++;
    if (i == times->len)
        g_array_append_vals(times, &(SimAxisTime){axis, 0}, 1);
    g_array_index(times, SimAxisTime, i).time_s += time_s;
}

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

static double mean_flops(const SimSchedule *schedule, guint n_known_ranks)
{
    g_autofree guint *n_ranks = g_new0(guint, schedule->programs->len);
    for (guint rank = 0; rank < schedule->n_ranks; rank++)
        n_ranks[schedule->program_of_rank[rank]]++;
    double flops = 0;
    for (guint i = 0; i < schedule->programs->len; i++)
        flops += n_ranks[i] * count_flops(schedule->programs->pdata[i]);
    return flops / n_known_ranks;
}

SimBreakdown *sim_break_down(const SimExperiment *experiment, const SimTimeline *timeline)
{
    const SimWorkload *workload = experiment->workload;
    SimBreakdown *breakdown = g_new0(SimBreakdown, 1);
    breakdown->step_s = timeline->step_s;
    breakdown->exposed = g_array_new(FALSE, FALSE, sizeof(SimAxisTime));

    guint n_known_ranks = 0;
    for (guint rank = 0; rank < experiment->schedule->n_ranks; rank++)
        n_known_ranks += !sim_schedule_program(experiment->schedule, rank)->is_stand_in;

    double peak_flops_per_s = 0;
    for (guint i = 0; i < timeline->n_lanes; i++) {
        const SimLane *lane = &timeline->lanes[i];
        const SimProgram *program = sim_schedule_program(experiment->schedule, lane->rank);
        double share = program->is_stand_in ? 0 : (double)lane->n_ranks / n_known_ranks;
        breakdown->compute_s += share * lane->times.compute_s;
        breakdown->bubble_s += share * lane->times.bubble_s;
        breakdown->host_s += share * lane->times.host_s;
        for (guint slot = 0; slot < program->slots->len; slot++)
            add_axis_time(breakdown->exposed, sim_program_slot(program, slot)->axis,
                          share * lane->times.exposed_s[slot]);
        if (lane->times.offload_s > 0)
            add_axis_time(breakdown->exposed, "offload", share * lane->times.offload_s);
        peak_flops_per_s +=
            lane->n_ranks *
            sim_device_peak_flops_per_s(sim_platform_device(experiment->platform, lane->rank),
                                        workload->runtime.precision);
    }
    breakdown->tokens_per_s =
        (double)workload->parallel.global_batch * (double)workload->seq / timeline->step_s;
    breakdown->model_flops_per_s = experiment->model->step_flops / timeline->step_s;
    breakdown->mfu = breakdown->model_flops_per_s / peak_flops_per_s;
    if (experiment->trace == NULL)
        breakdown->flops_per_device = mean_flops(experiment->schedule, n_known_ranks);
    return breakdown;
}

void sim_breakdown_free(SimBreakdown *breakdown)
{
    g_array_unref(breakdown->exposed);
    g_free(breakdown);
}
