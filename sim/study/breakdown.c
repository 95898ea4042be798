#include "study/breakdown.h"

#include "study/result/result.h"

SimBreakdown *sim_break_down(const SimExperiment *experiment, const SimTimeline *timeline)
{
    const SimWorkload *workload = experiment->workload;
    SimBreakdown *breakdown = g_new0(SimBreakdown, 1);
    breakdown->step_s = timeline->step_s;
    breakdown->exposed = cJSON_CreateObject();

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
            sim_add_to_sum(breakdown->exposed, sim_program_slot(program, slot)->axis,
                           share * lane->times.exposed_s[slot]);
        if (lane->times.offload_s > 0)
            sim_add_to_sum(breakdown->exposed, "offload", share * lane->times.offload_s);
        peak_flops_per_s +=
            lane->n_ranks *
            sim_device_peak_flops_per_s(sim_platform_device(experiment->platform, lane->rank),
                                        workload->runtime.precision);
    }
    breakdown->mfu = experiment->model->step_flops / timeline->step_s / peak_flops_per_s;
    return breakdown;
}

void sim_breakdown_free(SimBreakdown *breakdown)
{
    cJSON_Delete(breakdown->exposed);
    g_free(breakdown);
}
