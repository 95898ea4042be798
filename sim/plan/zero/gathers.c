#include "plan/zero/gathers.h"

#include "plan/issue.h"
#include "plan/zero/states.h"

/* Overlapped messages belong to the previous step's update. Steps repeat, so they can open this
 * one. */
void sim_sync_parameters(SimBuilder *builder, gboolean is_step_start)
{
    if (is_step_start != builder->scheme.overlaps_param_sync)
        return;
    for (guint i = 0; i < builder->param_syncs->len; i++) {
        const SimParamSync *sync = &g_array_index(builder->param_syncs, SimParamSync, i);
        SimChain chain = {"weights", SIM_NO_INDEX, .event = sync->event};
        sim_chain_collective(builder, &chain, sync->collective,
                             (SimPeers){sync->grid->shard, .grid = sync->grid}, sync->size_bytes,
                             (SimBufferUse){.buffer = sync->buffer});
    }
}

/* A grid's messages go in order, so the last that the unit needs stands for all. */
void sim_await_param_sync(SimBuilder *builder, guint unit)
{
    SimRange tensors = builder->units[unit].tensors;
    for (guint grid = 0; grid < builder->layout->n_grids && builder->scheme.overlaps_param_sync;
         grid++) {
        guint last = SIM_NO_EVENT;
        for (guint i = tensors.first; i < tensors.end; i++) {
            const SimRankTensor *tensor = builder->tensors->pdata[i];
            if (tensor->grid == grid && builder->layout->grids[grid].shard != 0)
                last = MAX(last, tensor->original->synced_event);
        }
        sim_issue_wait(builder, last, 0);
    }
}

static gboolean is_requested(const SimParameterGroup *group)
{
    return group->weight_state >= SIM_WEIGHTS_IN_FLIGHT;
}

/* It crosses the link in the type in which it rests. */
static void upload_shard(SimBuilder *builder, SimChain *chain, const SimParameterGroup *group,
                         SimBufferUse target)
{
    SimBufferUse host = {.buffer = builder->buffers.host_weights};
    gint64 size_bytes =
        sim_shard_bytes(builder, group->elements + group->n_frozen, group->n_frozen);
    sim_chain_copy(builder, chain, host, target,
                   size_bytes / sim_builder_size(builder, group->grid->shard));
}

/* Issues the gather of @group, once. It waits for the event @after, if there is one. */
static void gather(SimBuilder *builder, SimParameterGroup *group, guint after)
{
    if (group == NULL || is_requested(group))
        return;
    gboolean is_secondary = group->weight_state == SIM_WEIGHTS_SECONDARY;
    SimChain chain = {"weights", (gint)group->unit, after, .event = group->gathered_event};
    SimBufferUse target = {group->gather_buffer,
                           .flags = group->has_gather_buffer ? 0 : SIM_USE_ALLOCATE};
    if (builder->runtime->offload_param.device != SIM_TIER_DEVICE && !is_secondary) {
        upload_shard(builder, &chain, group, target);
        target.flags = 0;
    }
    sim_chain_move(
        builder, &chain, group->grid,
        (SimPlacement){.dims = {is_secondary ? group->grid->secondary_shard : group->grid->shard}},
        (SimPlacement){0}, sim_builder_bytes(builder, group->weights), target);
    group->has_gather_buffer = FALSE;
    if (is_secondary)
        sim_issue_mark(builder, group->secondary_weights, SIM_USE_FREE, chain.unit);
    group->weight_state = SIM_WEIGHTS_IN_FLIGHT;
}

/* The copy also stands for the cast of the rank's own shard before the gather. */
static void copy_out(SimBuilder *builder, const SimParameterGroup *group)
{
    SimBuffer weights = *sim_builder_buffer(builder, group->weights);
    gint64 cast_bytes = sim_dtype_bytes(sim_builder_dtype(builder, builder->buffers.weights)) +
                        sim_dtype_bytes(weights.dtype);
    gint64 elements = group->elements + group->n_frozen;
    gint64 traffic_bytes = 2 * weights.size_bytes +
                           elements / sim_builder_size(builder, group->grid->shard) * cast_bytes;
    SimBufferUse uses[] = {{group->gather_buffer, .flags = SIM_USE_READ | SIM_USE_FREE},
                           {group->weights, .flags = SIM_USE_WRITE | SIM_USE_ALLOCATE}};
    sim_issue_kernel(builder, "weights.unpack",
                     sim_flat_kernel(SIM_FUNCTION_COPY, weights.dtype, elements, traffic_bytes),
                     uses, G_N_ELEMENTS(uses), (gint)group->unit);
}

static void receive(SimBuilder *builder, SimParameterGroup *group)
{
    if (group == NULL)
        return;
    sim_issue_wait(builder, group->gathered_event, 0);
    if (group->weight_state == SIM_WEIGHTS_IN_FLIGHT && group->gather_buffer != group->weights)
        copy_out(builder, group);
    group->weight_state = SIM_WEIGHTS_GATHERED;
}

/* A frozen unit with nothing that trains before it has no backward pass, and needs no weights for
 * one. */
static gboolean goes_backward(const SimBuilder *builder, guint unit)
{
    return builder->units[unit].stored->graph->backward->len > 0;
}

/* The group in @grid of the unit that @pass reaches @distance units after @unit, or NULL. */
static SimParameterGroup *group_ahead(const SimBuilder *builder, const SimPass *pass, guint unit,
                                      guint grid, gint64 distance)
{
    SimRange units = sim_builder_units(builder, pass->chunk);
    gint64 ahead = sim_pass_is_backward(pass) ? unit - distance : unit + distance;
    gboolean is_reached = ahead >= units.first && ahead < units.end &&
                          (!sim_pass_is_backward(pass) || goes_backward(builder, (guint)ahead));
    return is_reached ? builder->units[ahead].groups[grid] : NULL;
}

static gint64 prefetch_distance(const SimBuilder *builder, const SimPass *pass)
{
    const SimRuntime *runtime = builder->runtime;
    SimRange units = sim_builder_units(builder, pass->chunk);
    return runtime->overlap.dp ? MIN(runtime->fsdp.prefetch, MAX(units.end - units.first, 2)) : 0;
}

/* FSDP issues a forward gather only when its unit comes up. It overlaps the unit before because
 * the host runs ahead, by no more than that one unit. */
static SimParameterGroup *implicitly_prefetched(const SimBuilder *builder, const SimPass *pass,
                                                guint unit, guint grid)
{
    if (sim_pass_is_backward(pass) || prefetch_distance(builder, pass) != 1)
        return NULL;
    SimParameterGroup *next = group_ahead(builder, pass, unit, grid, 1);
    return next != NULL && !is_requested(next) ? next : NULL;
}

static void prefetch(SimBuilder *builder, const SimPass *pass, guint unit, guint grid)
{
    SimParameterGroup *next = implicitly_prefetched(builder, pass, unit, grid);
    if (next != NULL) {
        SimBufferUse use = {next->gather_buffer, .flags = SIM_USE_ALLOCATE};
        SimOp marker = {SIM_OP_MARKER, .name = "allocate", .signal_event = next->gathered_event,
                        .uses = &use, .n_uses = 1};
        sim_issue(builder, marker, (gint)next->unit);
        next->has_gather_buffer = TRUE;
        return;
    }
    for (gint64 distance = 1; distance <= prefetch_distance(builder, pass); distance++)
        gather(builder, group_ahead(builder, pass, unit, grid, distance), SIM_NO_EVENT);
}

void sim_unshard_unit(SimBuilder *builder, const SimPass *pass, guint unit)
{
    SimParameterGroup *const *groups = builder->units[unit].groups;
    if (sim_pass_is_backward(pass) && !goes_backward(builder, unit))
        return;
    for (guint grid = 0; grid < builder->layout->n_grids; grid++) {
        gather(builder, groups[grid], SIM_NO_EVENT);
        prefetch(builder, pass, unit, grid);
    }
    for (guint grid = 0; grid < builder->layout->n_grids; grid++)
        receive(builder, groups[grid]);
}

static gboolean keeps_weights(const SimBuilder *builder, const SimPass *pass,
                              const SimParameterGroup *group, guint unit)
{
    gboolean reshards = builder->runtime->fsdp.reshard_after_forward != 0;
    if (builder->units[unit].n_visitors > 1)
        return TRUE;
    if (!sim_pass_is_backward(pass))
        return group->is_root || !reshards;
    gboolean is_needed_again = builder->is_pipelined && !pass->ends_weight_use;
    return unit != group->unit || (!reshards && is_needed_again);
}

void sim_reshard_unit(SimBuilder *builder, const SimPass *pass, guint unit)
{
    for (guint grid = 0; grid < builder->layout->n_grids; grid++) {
        SimParameterGroup *group = builder->units[unit].groups[grid];
        if (group != NULL && group->weight_state == SIM_WEIGHTS_GATHERED &&
            !keeps_weights(builder, pass, group, unit)) {
            gboolean keeps_secondary = !sim_pass_is_backward(pass) &&
                                       group->grid->secondary_shard != 0 &&
                                       goes_backward(builder, unit);
            if (keeps_secondary)
                sim_issue_mark(builder, group->secondary_weights, SIM_USE_ALLOCATE, (gint)unit);
            sim_issue_mark(builder, group->weights, SIM_USE_FREE, (gint)unit);
            group->weight_state = keeps_secondary ? SIM_WEIGHTS_SECONDARY : SIM_WEIGHTS_SHARDED;
        }
        SimParameterGroup *next = implicitly_prefetched(builder, pass, unit, grid);
        if (next != NULL)
            gather(builder, next, next->gathered_event);
    }
}
