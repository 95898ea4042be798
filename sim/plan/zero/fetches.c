#include "plan/zero/fetches.h"

#include "core/integers.h"
#include "plan/issue.h"

/* ZeRO++ (Wang et al., 2023) sends a byte for each weight, and an fp32 scale for each block. */
enum { QUANTIZED_BLOCK_ELEMENTS = 8000, MESSAGE_ALIGNMENT_BYTES = 4 };

typedef struct TensorState {
    const SimRankTensor *tensor;
    gint64 padded_elements;
    gboolean is_gathered; /* or on its way */
    guint wanted_until;   /* the last of its uses that has asked for it */
    gboolean has_secondary_shard;

    /* While it is on its way. The first tensor of a message has the event and the buffer. */
    struct TensorState *first, *next;
    guint event;
    guint flat_buffer; /* 0 if it arrives in its own */
} TensorState;

typedef struct {
    TensorState *state;
    SimRange ops;
    guint module;
    gint64 reuse_distance; /* elements that other modules use before the next use */
} Use;

struct SimFetcher {
    SimBuilder *builder;
    TensorState *states;      /* by tensor */
    GHashTable *flat_buffers; /* by first tensor and size */
    GArray *uses;             /* Use, through one micro-batch */
    GArray *modules;          /* SimRange of uses that start at one operation */
    guint next_prefetch;      /* the first use that prefetching has not looked at */
    gint64 n_live;            /* gathered elements */
};

static Use *use_at(const SimFetcher *fetcher, guint index)
{
    return &g_array_index(fetcher->uses, Use, index);
}

static gint compare_uses(gconstpointer a, gconstpointer b)
{
    return (gint)((const Use *)a)->ops.first - (gint)((const Use *)b)->ops.first;
}

static void add_modules(SimFetcher *fetcher, guint unit, gboolean is_backward, const GArray *uses)
{
    for (guint first = 0, end = 0; first < uses->len; first = end) {
        SimRange ops = g_array_index(uses, Use, first).ops;
        guint module = fetcher->modules->len;
        for (; end < uses->len && g_array_index(uses, Use, end).ops.first == ops.first; end++) {
            Use use = g_array_index(uses, Use, end);
            use.module = module;
            ops.end = MAX(ops.end, use.ops.end);
            g_array_append_val(fetcher->uses, use);
        }
        SimRange range = {fetcher->uses->len - (end - first), fetcher->uses->len};
        g_array_append_val(fetcher->modules, range);
        sim_builder_add_hook(fetcher->builder, unit, is_backward,
                             (SimHook){ops.first, SIM_HOOK_FETCH, module});
        sim_builder_add_hook(fetcher->builder, unit, is_backward,
                             (SimHook){ops.end, SIM_HOOK_RELEASE, module});
    }
}

static void record_unit(SimFetcher *fetcher, guint unit, gboolean is_backward)
{
    const SimBuilder *builder = fetcher->builder;
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(Use));
    for (guint i = builder->units[unit].tensors.first; i < builder->units[unit].tensors.end; i++) {
        const SimRankTensor *tensor = builder->tensors->pdata[i];
        for (guint phase = 0; phase <= SIM_PHASE_BACKWARD; phase++) {
            Use use = {&fetcher->states[tensor->original->index], tensor->parameter->uses[phase],
                       .reuse_distance = G_MAXINT64};
            if (use.ops.end > 0 && (phase != SIM_PHASE_FORWARD) == is_backward)
                g_array_append_val(uses, use);
        }
    }
    g_array_sort(uses, compare_uses);
    add_modules(fetcher, unit, is_backward, uses);
}

static void measure_reuse(SimFetcher *fetcher)
{
    g_autofree gint64 *before_module = g_new0(gint64, fetcher->modules->len + 1);
    for (guint i = 0; i < fetcher->uses->len; i++) {
        const Use *use = use_at(fetcher, i);
        before_module[use->module + 1] =
            MAX(before_module[use->module + 1], before_module[use->module]) +
            use->state->tensor->elements;
    }
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < fetcher->uses->len; i++) {
        Use *use = use_at(fetcher, i);
        Use *previous = g_hash_table_lookup(latest, use->state);
        if (previous != NULL)
            previous->reuse_distance =
                before_module[use->module] - before_module[previous->module + 1];
        g_hash_table_insert(latest, use->state, use);
    }
}

static const SimGrid *grid_of(const SimBuilder *builder, const SimRankTensor *tensor)
{
    return &builder->layout->grids[tensor->grid];
}

static gboolean has_own_buffer(const SimBuilder *builder, const SimRankTensor *tensor)
{
    return tensor->parameter->weights != builder->buffers.persistent_weights;
}

/* Sizes the buffer of each gathered tensor, and the secondary shard of hpZ. */
static void add_states(SimFetcher *fetcher)
{
    SimBuilder *builder = fetcher->builder;
    gint64 n_secondary = 0;
    for (guint i = 0; i < builder->tensors->len; i++) {
        const SimRankTensor *tensor = builder->tensors->pdata[i];
        if (tensor->original != tensor)
            continue;
        const SimGrid *grid = grid_of(builder, tensor);
        gint64 padded = sim_round_up(tensor->elements, sim_builder_size(builder, grid->shard));
        fetcher->states[i] = (TensorState){tensor, padded, tensor->is_persistent,
                                           .event = sim_program_add_event(builder->program)};
        if (has_own_buffer(builder, tensor))
            sim_builder_set_elements(builder, tensor->parameter->weights, padded);
        if (tensor->is_persistent)
            fetcher->n_live += tensor->elements;
        else if (grid->secondary_shard != 0)
            n_secondary += padded / sim_builder_size(builder, grid->secondary_shard);
    }
    SimBuffer secondary = {"second shard of the weights", SIM_MEMORY_WEIGHTS, SIM_SCOPE_RESIDENT,
                           .dtype = sim_storage_dtype(builder->runtime)};
    sim_builder_add_buffer(builder, secondary, n_secondary);
}

SimFetcher *sim_fetcher_new(SimBuilder *builder)
{
    if (builder->zero < 3 || builder->scheme.is_by_unit)
        return NULL;
    SimFetcher *fetcher = g_new0(SimFetcher, 1);
    fetcher->builder = builder;
    fetcher->uses = g_array_new(FALSE, FALSE, sizeof(Use));
    fetcher->modules = g_array_new(FALSE, FALSE, sizeof(SimRange));
    fetcher->states = g_new0(TensorState, builder->tensors->len);
    fetcher->flat_buffers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_states(fetcher);

    guint n_units = builder->n_units;
    for (guint i = 0; i < 2 * n_units; i++)
        record_unit(fetcher, i < n_units ? i : 2 * n_units - 1 - i, i >= n_units);
    measure_reuse(fetcher);
    return fetcher;
}

void sim_fetcher_free(SimFetcher *fetcher)
{
    g_free(fetcher->states);
    g_hash_table_unref(fetcher->flat_buffers);
    g_array_unref(fetcher->uses);
    g_array_unref(fetcher->modules);
    g_free(fetcher);
}

static guint find_flat_buffer(const SimFetcher *fetcher, const SimRankTensor *first,
                              gint64 size_bytes)
{
    char *key = g_strdup_printf("%p %" G_GINT64_FORMAT, (const void *)first->parameter, size_bytes);
    guint buffer = GPOINTER_TO_UINT(g_hash_table_lookup(fetcher->flat_buffers, key));
    if (buffer == 0)
        buffer = sim_program_add_buffer(fetcher->builder->program,
                                        (SimBuffer){"gathered weights", SIM_MEMORY_COMMUNICATION,
                                                    SIM_SCOPE_UNIT, size_bytes,
                                                    .dtype = first->whole->dtype});
    g_hash_table_insert(fetcher->flat_buffers, key, GUINT_TO_POINTER(buffer));
    return buffer;
}

/* Returns the size of the message. */
static gint64 quantize(SimBuilder *builder, gint64 elements, gint64 n_ranks, gint unit)
{
    SimDtype dtype = sim_storage_dtype(builder->runtime);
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

/* The secondary shard of hpZ is there once a tensor has been gathered since the update. */
static void gather_alike(const SimFetcher *fetcher, TensorState **states, guint n_states)
{
    SimBuilder *builder = fetcher->builder;
    const SimRuntime *runtime = builder->runtime;
    TensorState *first = states[0];
    const SimGrid *grid = grid_of(builder, first->tensor);
    gboolean is_secondary = first->has_secondary_shard;
    SimPeers peers = {is_secondary ? grid->secondary_shard : grid->shard, .grid = grid};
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
        arrives_in_place ? 0 : find_flat_buffer(fetcher, first->tensor, size_bytes);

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

/* Makes the compute stream wait for the message that brings @state, and unpacks all of it. */
static void await_tensor(SimBuilder *builder, TensorState *state)
{
    TensorState *first = state->first;
    if (first == NULL)
        return;
    sim_issue_wait(builder, first->event, 0);
    gint64 elements = 0;
    for (TensorState *member = first; member != NULL; member = member->next) {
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

/* Adds the tensor of use @index to @absent, unless it is there. Returns the elements added. */
static gint64 claim(SimFetcher *fetcher, guint index, GPtrArray *absent)
{
    TensorState *state = use_at(fetcher, index)->state;
    state->wanted_until = MAX(state->wanted_until, index);
    if (state->is_gathered)
        return 0;
    state->is_gathered = TRUE;
    fetcher->n_live += state->tensor->elements;
    g_ptr_array_add(absent, state);
    return state->tensor->elements;
}

/* Gathers and empties @absent. Neighbours that come from the same ranks may share a message. */
static void gather(const SimFetcher *fetcher, GPtrArray *absent)
{
    TensorState **states = (TensorState **)absent->pdata;
    for (guint first = 0, end = 1; first < absent->len; first = end++) {
        while (fetcher->builder->scheme.coalesces_gathers && end < absent->len &&
               states[end]->has_secondary_shard == states[first]->has_secondary_shard &&
               states[end]->tensor->grid == states[first]->tensor->grid)
            end++;
        gather_alike(fetcher, states + first, end - first);
    }
    g_ptr_array_set_size(absent, 0);
}

/* Each module asks for a further bucket, so prefetching runs ahead until max_live stops it.
 * What it finds gathered it holds on to, which Paddle's look one module ahead does not. */
static void prefetch(SimFetcher *fetcher, guint module, GPtrArray *absent)
{
    const SimShardingScheme *scheme = &fetcher->builder->scheme;
    gint64 room = MIN(scheme->prefetch, scheme->max_live - fetcher->n_live);
    for (; fetcher->next_prefetch < fetcher->uses->len; fetcher->next_prefetch++) {
        const Use *use = use_at(fetcher, fetcher->next_prefetch);
        if (scheme->prefetches_one_module ? use->module > module + 1 : room <= 0)
            break;
        if (!scheme->prefetches_one_module || !use->state->is_gathered)
            room -= claim(fetcher, fetcher->next_prefetch, absent);
    }
    gather(fetcher, absent);
}

void sim_fetch_module(SimFetcher *fetcher, guint module)
{
    SimRange uses = g_array_index(fetcher->modules, SimRange, module);
    g_autoptr(GPtrArray) absent = g_ptr_array_new();
    sim_issue_hooks(fetcher->builder, uses.end - uses.first);
    for (guint i = uses.first; i < uses.end; i++)
        claim(fetcher, i, absent);
    gather(fetcher, absent);
    for (guint i = uses.first; i < uses.end; i++)
        await_tensor(fetcher->builder, use_at(fetcher, i)->state);

    fetcher->next_prefetch = module == 0 ? uses.end : MAX(fetcher->next_prefetch, uses.end);
    prefetch(fetcher, module, absent);
}

void sim_release_module(SimFetcher *fetcher, guint module)
{
    SimRange uses = g_array_index(fetcher->modules, SimRange, module);
    for (guint i = uses.first; i < uses.end; i++) {
        TensorState *state = use_at(fetcher, i)->state;
        if (state->tensor->is_persistent || state->wanted_until > i ||
            use_at(fetcher, i)->reuse_distance < fetcher->builder->scheme.max_reuse_distance)
            continue;
        if (has_own_buffer(fetcher->builder, state->tensor))
            sim_issue_mark(fetcher->builder, state->tensor->parameter->weights, SIM_USE_FREE,
                           (gint)state->tensor->unit);
        state->is_gathered = FALSE;
        state->wanted_until = 0;
        fetcher->n_live -= state->tensor->elements;
    }
}
