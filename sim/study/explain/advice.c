#include "study/explain/advice.h"

#include "study/experiment.h"

/* The keys that the advice names are those of a transformer under `parallel`. */
static gboolean takes_advice(const SimExperiment *experiment)
{
    return sim_trains_layers(experiment->workload) && !experiment->workload->parallel.mesh.is_given;
}

static gboolean leaves_domain(const SimExperiment *experiment, const char *axis)
{
    const SimSchedule *schedule = experiment->schedule;
    const SimPlace *places = experiment->platform->places;
    for (guint communicator = 0; communicator < schedule->communicators->len; communicator++) {
        guint n_members = 0;
        const SimMember *members = sim_schedule_members(schedule, communicator, &n_members);
        const SimProgram *program = sim_schedule_program(schedule, members->rank);
        if (!g_str_equal(sim_program_slot(program, members->slot)->axis, axis))
            continue;
        for (guint i = 1; i < n_members; i++) {
            if (places[members[i].rank].domain != places[members->rank].domain)
                return TRUE;
        }
    }
    return FALSE;
}

static SimAxisRole find_role(const SimSchedule *schedule, const char *axis)
{
    const SimProgram *program = sim_schedule_program(schedule, 0);
    for (guint slot = 0; slot < program->slots->len; slot++) {
        if (g_str_equal(sim_program_slot(program, slot)->axis, axis))
            return sim_program_slot(program, slot)->axis_role;
    }
    return SIM_AXIS_OTHER;
}

static const char *advise_on_axis(const SimExperiment *experiment, const char *axis)
{
    const SimWorkload *workload = experiment->workload;
    SimAxisRole role = find_role(experiment->schedule, axis);
    if (role == SIM_AXIS_TENSOR && leaves_domain(experiment, axis))
        return "Its groups cross the network between nodes; try a lower parallel.tp.";
    if (role == SIM_AXIS_EXPERT && leaves_domain(experiment, axis))
        return "Its groups cross the network between nodes; try a lower parallel.ep. "
               "DeepEP, which sends less there, is not modelled.";
    if (role == SIM_AXIS_TENSOR)
        return workload->runtime.overlap.tp ? "Try a lower parallel.tp."
                                            : "Try overlap.tp=true, or a lower parallel.tp.";
    if (role == SIM_AXIS_PIPELINE && !workload->runtime.overlap.pp)
        return "Try overlap.pp=true.";
    if (role == SIM_AXIS_DATA && workload->parallel.zero == 3)
        return "Weights are gathered for every micro-batch; try a larger micro_batch.";
    if (role == SIM_AXIS_DATA)
        return workload->runtime.overlap.dp ? "Try a larger global_batch." : "Try overlap.dp=true.";
    return NULL;
}

const char *sim_advise_on_time(const SimExperiment *experiment, const SimWorth *resource)
{
    if (resource->freed == SIM_FREE_BUBBLE && experiment->schedule->takes_turns)
        return "One process drives the GPUs, one after another.";
    if (!takes_advice(experiment))
        return NULL;
    if (resource->freed == SIM_FREE_AXIS)
        return advise_on_axis(experiment, resource->axis);
    if (resource->freed == SIM_FREE_BUBBLE)
        return "Try more micro-batches, a lower parallel.pp or another parallel.schedule.";
    if (resource->freed == SIM_FREE_LAUNCH)
        return "Try a larger micro_batch, for fewer and longer kernels.";
    return NULL;
}

const char *sim_advise_on_kernels(const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    return takes_advice(experiment) && workload->runtime.recompute.mode == SIM_RECOMPUTE_FULL
               ? "Some of them are recomputation; if memory allows, try less recompute."
               : NULL;
}

const char *sim_advise_on_memory(const SimExperiment *experiment, SimMemoryKind largest)
{
    const SimWorkload *workload = experiment->workload;
    if (!takes_advice(experiment) || largest == SIM_MEMORY_COMMUNICATION)
        return NULL;
    if (largest != SIM_MEMORY_ACTIVATIONS)
        return workload->parallel.zero < 3 && workload->parallel.dp > 1
                   ? "Model states take the most; try a higher parallel.zero, tp or pp."
                   : "Model states take the most; try sharding them over more devices.";
    if (workload->parallel.micro_batch > 1)
        return "Activations take the most; try a smaller micro_batch.";
    return workload->runtime.recompute.mode != SIM_RECOMPUTE_FULL
               ? "Activations take the most; try more recompute, such as per-op or full."
               : "Activations take the most; try a higher parallel.cp or tp.";
}
