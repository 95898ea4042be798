#include "plan/zero/reductions.h"

#include "core/integers.h"
#include "plan/host_update.h"
#include "plan/issue.h"
#include "plan/optimizer.h"
#include "plan/zero/quantized_reductions.h"
#include "plan/zero/states.h"

static GQueue *queue_of(SimBuilder *builder, const SimParameterGroup *group)
{
    return &builder->reducing[group->grid - builder->layout->grids];
}

/* The unit whose instance of the buffer the group uses. */
static gint owning_unit(const SimParameterGroup *group)
{
    return group->tensors->len > 0 ? (gint)sim_rank_tensor(group->tensors, 0)->unit : SIM_NO_INDEX;
}

static void list_own_gradients(const SimBuilder *builder, const SimParameterGroup *group,
                               guint unit, GArray *uses)
{
    const GArray *parameters = builder->units[unit].stored->parameters;
    for (guint i = 0; i < parameters->len; i++) {
        const SimUnitParameter *parameter = &g_array_index(parameters, SimUnitParameter, i);
        SimBufferUse use = {parameter->own_gradient, SIM_USE_READ | SIM_USE_FREE,
                            .unit_offset = (gint)(unit - group->unit)};
        if (builder->units[unit].groups[parameter->local.grid] == group &&
            parameter->own_gradient != 0)
            g_array_append_val(uses, use);
    }
}

/* Under PyTorch's FSDP, autograd makes a tensor for each gradient. FSDP copies a unit's into the
 * buffer that it reduces, and frees them. */
static void pack_gradients(SimBuilder *builder, SimParameterGroup *group)
{
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(SimBufferUse));
    list_own_gradients(builder, group, group->unit, uses);
    if (group->is_root)
        list_own_gradients(builder, group, builder->n_units - 1, uses);
    SimBufferUse packed = {group->gradients, .flags = SIM_USE_WRITE | SIM_USE_ALLOCATE};
    g_array_append_val(uses, packed);

    gint64 traffic_bytes = 0;
    for (guint i = 0; i < uses->len; i++)
        traffic_bytes +=
            sim_builder_buffer(builder, g_array_index(uses, SimBufferUse, i).buffer)->size_bytes;
    SimDtype dtype = sim_builder_dtype(builder, group->gradients);
    sim_issue_kernel(builder, "gradients.pack",
                     sim_flat_kernel(SIM_FUNCTION_COPY, dtype, group->elements, traffic_bytes),
                     &g_array_index(uses, SimBufferUse, 0), uses->len, (gint)group->unit);
    if (group->n_reductions++ == 0 && group->shard != 0)
        sim_issue_mark(builder, group->shard, SIM_USE_ALLOCATE, SIM_NO_INDEX);
}

/* Adds a finished reduction to the group's shard. Between replicas the shard travels on, and is
 * summed beside the compute stream. */
static void keep_shard(SimBuilder *builder, const SimParameterGroup *group)
{
    if (group->grid->shard != 0 && group->grid->shard != group->grid->data)
        return;
    SimDtype dtype = sim_builder_dtype(builder, group->shard);
    gint64 elements = sim_builder_bytes(builder, group->shard) / sim_dtype_bytes(dtype);
    gint64 element_bytes = sim_dtype_bytes(sim_builder_dtype(builder, group->gradients)) +
                           (group->n_reductions > 1 ? 2 : 1) * sim_dtype_bytes(dtype);
    SimBufferUse uses[] = {{group->gradients, .flags = SIM_USE_READ},
                           {group->shard, .flags = SIM_USE_WRITE}};
    sim_issue_kernel(builder, "gradients.keep",
                     sim_flat_kernel(SIM_FUNCTION_COPY, dtype, elements, elements * element_bytes),
                     uses, G_N_ELEMENTS(uses), (gint)group->unit);
}

static gint64 count_reducing(const GQueue *reducing)
{
    gint64 elements = 0;
    for (const GList *link = reducing->head; link != NULL; link = link->next)
        elements += ((const SimParameterGroup *)link->data)->elements;
    return elements;
}

/* Waits for the oldest reductions that still use their buffers, until fewer than @room elements are
 * left. */
static void finish(SimBuilder *builder, GQueue *reducing, gint64 room)
{
    while (reducing->length > 0 && count_reducing(reducing) >= room) {
        SimParameterGroup *group = g_queue_pop_head(reducing);
        sim_issue_wait(builder, group->reduced_event, 0);
        if (group->shard != 0)
            keep_shard(builder, group);
        if (builder->steps_in_backward)
            sim_step_group(builder, group, owning_unit(group));
        if (group->is_transient)
            sim_issue_mark(builder, group->gradients, SIM_USE_FREE, owning_unit(group));
        group->holds_gradients = FALSE;
    }
}

static void finish_all(SimBuilder *builder)
{
    for (guint grid = 0; grid < SIM_N_GRIDS; grid++)
        finish(builder, &builder->reducing[grid], 0);
}

void sim_prepare_gradients(SimBuilder *builder, SimParameterGroup *group)
{
    if (group == NULL || group->is_packed || group->elements == 0)
        return;
    if (g_queue_find(queue_of(builder, group), group) != NULL)
        finish(builder, queue_of(builder, group), 0);
    if (!group->holds_gradients)
        sim_issue_mark(builder, group->gradients, SIM_USE_ALLOCATE, owning_unit(group));
    group->holds_gradients = TRUE;
}

static gboolean next_backward_changes_chunk(const SimBuilder *builder, const SimPass *pass)
{
    const GArray *order = builder->order;
    for (const SimPass *next = pass + 1; next < (const SimPass *)order->data + order->len; next++) {
        if (sim_pass_completes_gradients(next))
            return next->chunk != pass->chunk;
    }
    return TRUE;
}

static gboolean is_due(const SimBuilder *builder, SimReductionTime time, const SimPass *pass)
{
    if (!sim_pass_completes_gradients(pass) || time == SIM_REDUCE_AFTER_PASSES)
        return FALSE;
    return pass->ends_gradients || time == SIM_REDUCE_IN_EVERY_PASS ||
           (time == SIM_REDUCE_AT_CHUNK_CHANGE && next_backward_changes_chunk(builder, pass));
}

/* DeepSpeed's stages 1 and 2 have their bucket only while they reduce. */
static void mark_bucket(SimBuilder *builder, SimUseFlags flags)
{
    const SimBuffer *bucket = sim_builder_buffer(builder, builder->buffers.bucket);
    if (bucket->scope == SIM_SCOPE_STEP && bucket->size_bytes > 0)
        sim_issue_mark(builder, builder->buffers.bucket, flags, SIM_NO_INDEX);
}

static SimReductionTime usual_time(const SimBuilder *builder)
{
    return builder->groups->len > 0 ? ((const SimParameterGroup *)builder->groups->pdata[0])->time
                                    : SIM_REDUCE_AFTER_PASSES;
}

void sim_open_reductions(SimBuilder *builder, const SimPass *pass)
{
    if (!builder->is_pipelined && is_due(builder, usual_time(builder), pass))
        mark_bucket(builder, SIM_USE_ALLOCATE);
}

/* In a pipeline the last reduction runs on beside the next pass. */
void sim_close_reductions(SimBuilder *builder, const SimPass *pass)
{
    if (builder->is_pipelined)
        return;
    finish_all(builder);
    if (is_due(builder, usual_time(builder), pass))
        mark_bucket(builder, SIM_USE_FREE);
}

/* The gradients are partial sums over the data axes, and end up split over the sharding group. In
 * FSDP the sum over the replicas works on the resident shard, and may be put off. */
static void scatter(SimBuilder *builder, SimChain *chain, const SimParameterGroup *group,
                    gint64 size_bytes, gboolean is_last)
{
    const SimGrid *grid = group->grid;
    SimPlacement summed = {.dims = {grid->shard}};
    SimPlacement scattered = {.dims = {grid->shard},
                              .partial = builder->scheme.is_fsdp ? grid->data & ~grid->shard : 0};
    sim_chain_move(builder, chain, grid, (SimPlacement){.partial = grid->data}, scattered,
                   size_bytes, (SimBufferUse){.buffer = group->gradients});
    if (builder->scheme.is_fsdp &&
        (is_last || builder->runtime->fsdp.replica_sync != SIM_SYNC_LAST)) {
        gboolean is_shard = grid->shard != 0;
        guint shard = group->shard != 0 ? group->shard : builder->buffers.gradients;
        chain->event = is_shard ? SIM_NO_EVENT : chain->event;
        sim_chain_move(builder, chain, grid, scattered, summed, size_bytes,
                       (SimBufferUse){.buffer = is_shard ? shard : group->gradients});
    }
}

static void send(SimBuilder *builder, SimChain *chain, const SimParameterGroup *group,
                 gboolean is_last)
{
    SimDtype dtype = builder->runtime->communication_data_type;
    if (group->collective == SIM_REDUCE_SCATTER)
        scatter(builder, chain, group, group->elements * sim_dtype_bytes(dtype), is_last);
    else if (group->collective == SIM_ALL_TO_ALL)
        sim_reduce_quantized(builder, chain, group);
    else
        for (guint i = 0; i < group->n_calls; i++)
            sim_chain_collective(builder, chain, group->collective,
                                 (SimPeers){group->axes, .grid = group->grid},
                                 (group->elements + i) / group->n_calls * sim_dtype_bytes(dtype),
                                 (SimBufferUse){.buffer = group->gradients});
}

/* DeepSpeed also divides the bucket by the number of ranks, and flattens it once more. */
static void copy_into_bucket(SimBuilder *builder, const SimParameterGroup *group)
{
    SimDtype dtype = builder->runtime->communication_data_type;
    gint64 n_copies = builder->runtime->habits.sharding_rules == SIM_RULES_DEEPSPEED ? 3 : 1;
    SimBufferUse uses[] = {{group->gradients, .flags = SIM_USE_WRITE},
                           {builder->buffers.gradients, .flags = SIM_USE_READ}};
    sim_issue_kernel(builder, "gradients.pack",
                     sim_flat_kernel(SIM_FUNCTION_COPY, dtype, group->elements,
                                     2 * n_copies * group->elements * sim_dtype_bytes(dtype)),
                     uses, builder->zero < 2 ? 2 : 1, SIM_NO_INDEX);
}

/* A group whose buffer is needed again is reduced while the next one computes, and no more than
 * that: a third set of whole gradients would not be worth its memory. */
static void reduce(SimBuilder *builder, SimParameterGroup *group, gboolean is_last)
{
    gboolean is_throttled = group->is_transient || group->is_staged || builder->zero >= 2;
    GQueue *reducing = queue_of(builder, group);
    if (builder->scheme.hooks_gradients)
        sim_issue_hooks(builder, group->tensors->len);
    if (group->is_staged)
        copy_into_bucket(builder, group);
    finish(builder, reducing, builder->scheme.max_reducing);
    if (group->is_packed)
        pack_gradients(builder, group);

    SimChain chain = {"gradients", owning_unit(group),
                      .event = is_throttled ? group->reduced_event : SIM_NO_EVENT};
    send(builder, &chain, group, is_last);
    if (builder->streams_gradients)
        sim_send_gradients_to_host(builder, &chain, group, is_last);
    if (is_throttled)
        g_queue_push_tail(reducing, group);

    gboolean blocks = !builder->runtime->overlap.dp || builder->scheme.blocks_reductions;
    if (is_throttled && blocks) {
        sim_issue_wait(builder, SIM_NO_EVENT, chain.streams);
        finish(builder, reducing, 0);
    }
}

void sim_reduce_if_due(SimBuilder *builder, SimParameterGroup *group, const SimPass *pass)
{
    if (group->elements > 0 && is_due(builder, group->time, pass))
        reduce(builder, group, pass->ends_gradients);
}

void sim_reduce_remaining(SimBuilder *builder)
{
    finish_all(builder);
    gboolean opens_bucket = usual_time(builder) == SIM_REDUCE_AFTER_PASSES;
    if (opens_bucket)
        mark_bucket(builder, SIM_USE_ALLOCATE);
    for (guint i = 0; i < builder->groups->len; i++) {
        SimParameterGroup *group = builder->groups->pdata[i];
        if (group->time == SIM_REDUCE_AFTER_PASSES)
            reduce(builder, group, TRUE);
    }
    finish_all(builder);
    if (opens_bucket)
        mark_bucket(builder, SIM_USE_FREE);
}
