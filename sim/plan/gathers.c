#include "plan/gathers.h"

#include "plan/groups.h"

static SimFlatMove describe_gather(const SimJob *job, const SimParameterGroup *group, SimAxes axes)
{
    return (SimFlatMove){
        .name = "weights",
        .from = {.dims = {axes}},
        .size_bytes = group->elements * sim_dtype_bytes(sim_workload_storage_dtype(job->workload)),
        .use = {.buffer = group->weights},
        .unit = (gint)group->first_unit,
        .signal_event = group->gathered_event,
    };
}

static gboolean gathers_beside_forward(const SimJob *job)
{
    return (job->zero == 1 || job->zero == 2) && job->workload->overlap.dp &&
           job->workload->habits.overlap_param_gather;
}

/* Overlapped gathers belong to the previous step's update. Steps repeat, so they can open this one.
 */
void sim_gather_updated_weights(SimBuilder *builder, gboolean is_step_start)
{
    const SimJob *job = builder->job;
    if (job->zero == 0 || job->zero == 3 || is_step_start != gathers_beside_forward(job))
        return;
    for (guint i = builder->groups->len; i-- > 0;) {
        SimFlatMove gather = describe_gather(job, sim_builder_group(builder, i), job->layout.shard);
        sim_builder_move(builder, &gather);
    }
}

/* Issues the gather of @group unless it is there. With an @after event, its buffer already is. */
static void gather(SimBuilder *builder, SimParameterGroup *group, guint after)
{
    if (group->weight_state == SIM_WEIGHTS_GATHERED)
        return;
    const SimLayout *layout = &builder->job->layout;
    gboolean is_near = group->weight_state == SIM_WEIGHTS_NEAR;
    SimFlatMove move =
        describe_gather(builder->job, group, is_near ? layout->near_shard : layout->shard);
    move.use.flags = after == SIM_NO_EVENT ? SIM_USE_ALLOCATE : 0;
    move.wait_event = after;
    sim_builder_move(builder, &move);
    if (is_near)
        sim_builder_mark(builder, group->near_weights, SIM_USE_FREE, move.unit);
    group->weight_state = SIM_WEIGHTS_GATHERED;
}

/* The group of the unit that @pass reaches @distance units after @unit, or NULL. */
static SimParameterGroup *group_ahead(const SimBuilder *builder, const SimPass *pass, guint unit,
                                      gint64 distance)
{
    SimRange units = sim_builder_units(builder, pass->chunk);
    gint64 ahead = pass->is_backward ? unit - distance : unit + distance;
    return ahead >= units.first && ahead < units.end ? sim_group_of_unit(builder, (guint)ahead)
                                                     : NULL;
}

static gint64 prefetch_distance(const SimWorkload *workload)
{
    return workload->overlap.dp ? workload->fsdp.prefetch : 0;
}

/* FSDP issues a forward gather only when its unit comes up. It overlaps the unit before because
 * the host runs ahead, by no more than that one unit. */
static SimParameterGroup *implicitly_prefetched(const SimBuilder *builder, const SimPass *pass,
                                                guint unit)
{
    if (pass->is_backward || prefetch_distance(builder->job->workload) != 1)
        return NULL;
    SimParameterGroup *next = group_ahead(builder, pass, unit, 1);
    return next != NULL && next->weight_state != SIM_WEIGHTS_GATHERED ? next : NULL;
}

static void gather_for_use(SimBuilder *builder, const SimPass *pass, guint unit)
{
    SimParameterGroup *group = sim_group_of_unit(builder, unit);
    gather(builder, group, SIM_NO_EVENT);

    SimParameterGroup *next = implicitly_prefetched(builder, pass, unit);
    if (next != NULL) {
        SimBufferUse use = {next->weights, .flags = SIM_USE_ALLOCATE};
        SimOp marker = {SIM_OP_MARKER, .name = "allocate", .signal_event = next->gathered_event,
                        .uses = &use, .n_uses = 1};
        sim_builder_issue(builder, marker, (gint)next->first_unit);
    }
    for (gint64 distance = 1; next == NULL && distance <= prefetch_distance(builder->job->workload);
         distance++) {
        SimParameterGroup *ahead = group_ahead(builder, pass, unit, distance);
        if (ahead == NULL)
            break;
        gather(builder, ahead, SIM_NO_EVENT);
    }
    sim_builder_wait(builder, group->gathered_event, 0);
}

void sim_gather_before_unit(SimBuilder *builder, const SimPass *pass, guint unit)
{
    if (builder->job->zero == 3) {
        gather_for_use(builder, pass, unit);
    } else if (gathers_beside_forward(builder->job) && !pass->is_backward &&
               pass->microbatch == 0) {
        /* Gathers go in forward order, so the last that this unit needs stands for all. */
        SimRange own = builder->groups_of_unit[unit];
        sim_builder_wait(builder, sim_builder_group(builder, own.first)->gathered_event, 0);
    }
}

static gboolean keeps_weights(const SimJob *job, const SimPass *pass,
                              const SimParameterGroup *group, guint unit)
{
    gboolean reshards = job->workload->fsdp.reshard_after_forward != 0;
    if (!pass->is_backward)
        return group->is_root || !reshards;
    const SimPipelineShape *shape = &job->pipeline->shape;
    gboolean is_needed_again = shape->n_ranks > 1 && pass->microbatch + 1 < shape->n_microbatches;
    return unit != group->first_unit || (!reshards && is_needed_again);
}

void sim_release_after_unit(SimBuilder *builder, const SimPass *pass, guint unit)
{
    if (builder->job->zero != 3)
        return;
    SimParameterGroup *group = sim_group_of_unit(builder, unit);
    if (!keeps_weights(builder->job, pass, group, unit)) {
        gboolean stays_near = !pass->is_backward && builder->job->layout.near_shard != 0;
        if (stays_near)
            sim_builder_mark(builder, group->near_weights, SIM_USE_ALLOCATE, (gint)unit);
        sim_builder_mark(builder, group->weights, SIM_USE_FREE, (gint)unit);
        group->weight_state = stays_near ? SIM_WEIGHTS_NEAR : SIM_WEIGHTS_SHARDED;
    }
    SimParameterGroup *next = implicitly_prefetched(builder, pass, unit);
    if (next != NULL)
        gather(builder, next, next->gathered_event);
}
