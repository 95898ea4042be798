#include "plan/reductions.h"

#include "plan/groups.h"

void sim_finish_reduction(SimBuilder *builder)
{
    SimParameterGroup *group = g_steal_pointer(&builder->reducing);
    if (group == NULL)
        return;
    sim_builder_wait(builder, group->reduced_event, 0);
    sim_builder_mark(builder, group->gradients, SIM_USE_FREE, (gint)group->first_unit);
    group->holds_gradients = FALSE;
}

void sim_prepare_gradients(SimBuilder *builder, guint unit)
{
    if (builder->job->zero < 2)
        return;
    SimParameterGroup *group = sim_group_of_unit(builder, unit);
    if (builder->reducing == group)
        sim_finish_reduction(builder);
    if (!group->holds_gradients)
        sim_builder_mark(builder, group->gradients, SIM_USE_ALLOCATE, (gint)group->first_unit);
    group->holds_gradients = TRUE;
}

static gboolean next_backward_changes_chunk(const GArray *order, guint index)
{
    const SimPass *passes = (const SimPass *)order->data;
    for (guint next = index + 1; next < order->len; next++) {
        if (passes[next].is_backward)
            return passes[next].chunk != passes[index].chunk;
    }
    return TRUE;
}

gboolean sim_pass_reduces(const SimBuilder *builder, guint pass_index)
{
    const SimJob *job = builder->job;
    const GArray *order = job->pipeline->orders->pdata[builder->rank];
    gboolean is_last = g_array_index(order, SimPass, pass_index).microbatch + 1 ==
                       job->pipeline->shape.n_microbatches;
    if (job->zero < 2)
        return is_last && job->workload->overlap.dp;

    SimSyncRule rule = job->workload->fsdp.gradient_sync;
    return is_last || rule == SIM_SYNC_EVERY ||
           (rule == SIM_SYNC_CHUNK && next_backward_changes_chunk(order, pass_index));
}

/* The gradients are partial sums over dp, and should end up split over the sharding group. With
 * zero 2 and 3, one reduction runs while the next unit computes, as in FSDP: a third set of whole
 * gradients would not be worth its memory. */
void sim_reduce_group(SimBuilder *builder, SimParameterGroup *group, gboolean is_last_microbatch)
{
    const SimJob *job = builder->job;
    SimAxes replicas = job->layout.dp & ~job->layout.shard;
    SimFlatMove move = {
        .name = "gradients",
        .from = {.partial = job->layout.dp},
        .to = {.dims = {job->layout.shard}},
        .size_bytes = group->elements * sim_dtype_bytes(job->workload->grad_dtype),
        .use = {.buffer = group->gradients},
        .unit = (gint)group->first_unit,
    };
    if (job->zero < 2) {
        sim_builder_move(builder, &move);
        return;
    }
    sim_finish_reduction(builder);
    move.to.partial = replicas;
    move.signal_event = group->reduced_event;
    guint32 streams = sim_builder_move(builder, &move);
    builder->reducing = group;

    if (is_last_microbatch || job->workload->fsdp.replica_sync != SIM_SYNC_LAST) {
        move.from = move.to;
        move.to.partial = 0;
        move.use.buffer = builder->buffers.gradients;
        move.wait_event = group->reduced_event;
        move.signal_event = SIM_NO_EVENT;
        streams |= sim_builder_move(builder, &move);
    }
    if (!job->workload->overlap.dp) {
        sim_builder_wait(builder, SIM_NO_EVENT, streams);
        sim_finish_reduction(builder);
    }
}

void sim_reduce_remaining(SimBuilder *builder)
{
    sim_finish_reduction(builder);
    if (builder->job->zero >= 2 || builder->job->workload->overlap.dp)
        return;
    for (guint i = 0; i < builder->groups->len; i++)
        sim_reduce_group(builder, sim_builder_group(builder, i), TRUE);
}
