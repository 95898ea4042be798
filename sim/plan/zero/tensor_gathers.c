#include "plan/zero/tensor_gathers.h"

#include "core/integers.h"
#include "core/units.h"
#include "plan/issue.h"

/* ZeRO++ (Wang et al., 2023) sends a byte for each weight, and an fp32 scale for each block. */
enum { QUANTIZED_BLOCK_ELEMENTS = 8000, MESSAGE_ALIGNMENT_BYTES = 4 };

static const SimGrid *grid_of(const SimBuilder *builder, const SimRankTensor *tensor)
{
    return &builder->job->layout.grids[tensor->parameter->local.grid];
}

static gboolean has_own_buffer(const SimBuilder *builder, const SimRankTensor *tensor)
{
    return tensor->parameter->weights != builder->buffers.persistent_weights;
}

void sim_tensor_gathers_init(SimTensorGathers *gathers, SimBuilder *builder)
{
    *gathers = (SimTensorGathers){builder, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    gint64 near_elements = 0;
    for (guint i = 0; i < builder->tensors->len; i++) {
        SimRankTensor *tensor = builder->tensors->pdata[i];
        if (tensor->original != tensor)
            continue;
        const SimGrid *grid = grid_of(builder, tensor);
        SimTensorState state = {
            tensor, sim_round_up(tensor->elements, sim_builder_size(builder, grid->shard)),
            tensor->is_persistent, .event = sim_program_add_event(builder->program)};
        g_hash_table_insert(gathers->states, tensor, g_memdup2(&state, sizeof state));
        if (has_own_buffer(builder, tensor))
            sim_builder_set_elements(builder, tensor->parameter->weights, state.padded_elements);
        if (grid->secondary_shard != 0 && !tensor->is_persistent)
            near_elements +=
                state.padded_elements / sim_builder_size(builder, grid->secondary_shard);
    }
    SimBuffer secondary = {"second shard of the weights", SIM_MEMORY_WEIGHTS, SIM_SCOPE_RESIDENT,
                           .dtype = sim_storage_dtype(builder->job->runtime)};
    sim_builder_set_elements(builder, sim_program_add_buffer(builder->program, secondary),
                             near_elements);
}

void sim_tensor_gathers_clear(SimTensorGathers *gathers)
{
    g_hash_table_unref(gathers->states);
    g_hash_table_unref(gathers->flat_buffers);
}

SimTensorState *sim_tensor_state(const SimTensorGathers *gathers, const SimRankTensor *tensor)
{
    return g_hash_table_lookup(gathers->states, tensor);
}

static guint find_flat_buffer(SimTensorGathers *gathers, const SimRankTensor *first,
                              gint64 size_bytes)
{
    char *key = g_strdup_printf("%p %" G_GINT64_FORMAT, (const void *)first->parameter, size_bytes);
    guint buffer = GPOINTER_TO_UINT(g_hash_table_lookup(gathers->flat_buffers, key));
    if (buffer == 0)
        buffer = sim_program_add_buffer(
            gathers->builder->program,
            (SimBuffer){"gathered weights", SIM_MEMORY_COMMUNICATION, SIM_SCOPE_UNIT, size_bytes,
                        .dtype = first->parameter->local.tensor->dtype});
    g_hash_table_insert(gathers->flat_buffers, key, GUINT_TO_POINTER(buffer));
    return buffer;
}

/* Returns the size of the message. */
static gint64 quantize(SimBuilder *builder, gint64 elements, gint64 n_ranks, gint unit)
{
    SimDtype dtype = sim_storage_dtype(builder->job->runtime);
    gint64 own = elements / n_ranks;
    gint64 own_bytes =
        sim_round_up(own + sim_divide_up(own, QUANTIZED_BLOCK_ELEMENTS) * sim_dtype_bytes(SIM_FP32),
                     MESSAGE_ALIGNMENT_BYTES);
    sim_issue_kernel(
        builder, "weights.quantize",
        sim_flat_kernel(SIM_FUNCTION_COPY, dtype, own, own * sim_dtype_bytes(dtype) + own_bytes),
        &(SimBufferUse){builder->buffers.weights, .flags = SIM_USE_READ}, 1, unit);
    return own_bytes * n_ranks;
}

/* The second shard of hpZ is there once a tensor has been gathered since the update. */
static void gather_alike(SimTensorGathers *gathers, SimTensorState **states, guint n_states)
{
    SimBuilder *builder = gathers->builder;
    const SimRuntime *runtime = builder->job->runtime;
    SimTensorState *first = states[0];
    const SimGrid *grid = grid_of(builder, first->tensor);
    gboolean is_secondary = first->has_secondary_shard;
    SimPeers peers = {SIM_PEERS_AXES, is_secondary ? grid->secondary_shard : grid->shard,
                      .grid = grid};
    gint64 n_ranks = sim_builder_size(builder, peers.axes);
    gint64 elements = 0;
    for (guint i = 0; i < n_states; i++) {
        elements += states[i]->padded_elements;
        states[i]->first = first;
        states[i]->next = i + 1 < n_states ? states[i + 1] : NULL;
        states[i]->has_secondary_shard = grid->secondary_shard != 0;
    }
    SimChain chain = {"weights", (gint)first->tensor->unit, .event = first->event};
    gint64 whole_bytes = elements * sim_dtype_bytes(sim_storage_dtype(runtime));
    gboolean is_quantized = runtime->zero_optimization.zero_quantized_weights && n_ranks > 1 &&
                            runtime->habits.sharding_rules == SIM_RULES_DEEPSPEED;
    gint64 size_bytes =
        is_quantized ? quantize(builder, elements, n_ranks, chain.unit) : whole_bytes;
    gboolean arrives_in_place =
        n_states == 1 && !is_quantized && has_own_buffer(builder, first->tensor);
    first->flat_buffer =
        arrives_in_place ? 0 : find_flat_buffer(gathers, first->tensor, size_bytes);

    SimBufferUse target = {arrives_in_place ? first->tensor->parameter->weights
                                            : first->flat_buffer,
                           .flags = SIM_USE_ALLOCATE};
    if (runtime->offload_param.device != SIM_TIER_DEVICE && !is_secondary) {
        sim_chain_copy(builder, &chain, (SimBufferUse){.buffer = builder->buffers.host_weights},
                       target, whole_bytes / n_ranks);
        target.flags = 0;
    }
    sim_chain_collective(builder, &chain, SIM_ALL_GATHER, peers, size_bytes, target);
}

void sim_gather_tensors(SimTensorGathers *gathers, SimTensorState **states, guint n_states)
{
    for (guint first = 0, end = 0; first < n_states; first = end) {
        while (end < n_states &&
               states[end]->has_secondary_shard == states[first]->has_secondary_shard &&
               states[end]->tensor->parameter->local.grid ==
                   states[first]->tensor->parameter->local.grid)
            end++;
        gather_alike(gathers, states + first, end - first);
    }
}

void sim_await_tensor(SimTensorGathers *gathers, SimTensorState *state)
{
    SimBuilder *builder = gathers->builder;
    SimTensorState *first = state->first;
    if (first == NULL)
        return;
    sim_issue_wait(builder, first->event, 0);
    gint64 elements = 0;
    for (SimTensorState *member = first; member != NULL; member = member->next) {
        member->first = NULL;
        elements += member->padded_elements;
        if (first->flat_buffer != 0 && has_own_buffer(builder, member->tensor))
            sim_issue_mark(builder, member->tensor->parameter->weights, SIM_USE_ALLOCATE,
                           (gint)member->tensor->unit);
    }
    if (first->flat_buffer == 0)
        return;
    SimBuffer flat = *sim_builder_buffer(builder, first->flat_buffer);
    sim_issue_kernel(builder, "weights.unpack",
                     sim_flat_kernel(SIM_FUNCTION_COPY, flat.dtype, elements,
                                     flat.size_bytes + elements * sim_dtype_bytes(flat.dtype)),
                     &(SimBufferUse){first->flat_buffer, .flags = SIM_USE_READ | SIM_USE_FREE}, 1,
                     (gint)first->tensor->unit);
}

void sim_release_tensor(SimTensorGathers *gathers, const SimTensorState *state)
{
    if (has_own_buffer(gathers->builder, state->tensor))
        sim_issue_mark(gathers->builder, state->tensor->parameter->weights, SIM_USE_FREE,
                       (gint)state->tensor->unit);
}
