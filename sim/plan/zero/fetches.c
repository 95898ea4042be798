#include "plan/zero/fetches.h"

#include "core/units.h"
#include "plan/zero/tensor_gathers.h"

typedef struct {
    SimTensorState *state;
    SimRange ops;
    guint module;
    gint64 reuse_distance; /* elements that other modules use before the next use */
} Use;

struct SimFetcher {
    SimBuilder *builder;
    SimTensorGathers gathers;
    GArray *uses;        /* Use, through one micro-batch */
    GArray *modules;     /* SimRange of uses that start at one operation */
    guint next_prefetch; /* the first use that prefetching has not looked at */
    gint64 n_live;       /* gathered elements */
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
            Use use = {sim_tensor_state(&fetcher->gathers, tensor->original),
                       tensor->parameter->uses[phase], .reuse_distance = G_MAXINT64};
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

SimFetcher *sim_fetcher_new(SimBuilder *builder)
{
    SimFetcher *fetcher = g_new0(SimFetcher, 1);
    fetcher->builder = builder;
    fetcher->uses = g_array_new(FALSE, FALSE, sizeof(Use));
    fetcher->modules = g_array_new(FALSE, FALSE, sizeof(SimRange));
    sim_tensor_gathers_init(&fetcher->gathers, builder);
    for (guint i = 0; i < builder->tensors->len; i++) {
        const SimRankTensor *tensor = builder->tensors->pdata[i];
        fetcher->n_live += tensor->is_persistent ? tensor->elements : 0;
    }

    guint n_units = builder->job->model->units->len;
    for (guint i = 0; i < 2 * n_units; i++)
        record_unit(fetcher, i < n_units ? i : 2 * n_units - 1 - i, i >= n_units);
    measure_reuse(fetcher);
    return fetcher;
}

void sim_fetcher_free(SimFetcher *fetcher)
{
    sim_tensor_gathers_clear(&fetcher->gathers);
    g_array_unref(fetcher->uses);
    g_array_unref(fetcher->modules);
    g_free(fetcher);
}

/* Adds the tensor of use @index to @absent, unless it is there. Returns the elements added. */
static gint64 claim(SimFetcher *fetcher, guint index, GPtrArray *absent)
{
    SimTensorState *state = use_at(fetcher, index)->state;
    state->wanted_until = MAX(state->wanted_until, index);
    if (state->is_gathered)
        return 0;
    state->is_gathered = TRUE;
    fetcher->n_live += state->tensor->elements;
    g_ptr_array_add(absent, state);
    return state->tensor->elements;
}

static void gather(SimFetcher *fetcher, GPtrArray *absent)
{
    SimTensorState **states = (SimTensorState **)absent->pdata;
    guint n_together = fetcher->builder->job->scheme.coalesces_gathers ? absent->len : 1;
    for (guint i = 0; i < absent->len; i += n_together)
        sim_gather_tensors(&fetcher->gathers, states + i, n_together);
    g_ptr_array_set_size(absent, 0);
}

/* Each module asks for a further bucket, so prefetching runs ahead until max_live stops it.
 * What it finds gathered it holds on to, which Paddle's look one module ahead does not. */
static void prefetch(SimFetcher *fetcher, guint module, GPtrArray *absent)
{
    const SimShardingScheme *scheme = &fetcher->builder->job->scheme;
    gint64 room = MIN(scheme->prefetch, scheme->max_live - fetcher->n_live);
    for (; fetcher->next_prefetch < fetcher->uses->len; fetcher->next_prefetch++) {
        if (scheme->prefetches_one_module
                ? use_at(fetcher, fetcher->next_prefetch)->module > module + 1
                : room <= 0)
            break;
        if (!scheme->prefetches_one_module ||
            !use_at(fetcher, fetcher->next_prefetch)->state->is_gathered)
            room -= claim(fetcher, fetcher->next_prefetch, absent);
    }
    gather(fetcher, absent);
}

void sim_fetch_module(SimFetcher *fetcher, guint module)
{
    SimRange uses = g_array_index(fetcher->modules, SimRange, module);
    g_autoptr(GPtrArray) absent = g_ptr_array_new();
    for (guint i = uses.first; i < uses.end; i++)
        claim(fetcher, i, absent);
    gather(fetcher, absent);
    for (guint i = uses.first; i < uses.end; i++)
        sim_await_tensor(&fetcher->gathers, use_at(fetcher, i)->state);

    fetcher->next_prefetch = module == 0 ? uses.end : MAX(fetcher->next_prefetch, uses.end);
    prefetch(fetcher, module, absent);
}

void sim_release_module(SimFetcher *fetcher, guint module)
{
    SimRange uses = g_array_index(fetcher->modules, SimRange, module);
    for (guint i = uses.first; i < uses.end; i++) {
        SimTensorState *state = use_at(fetcher, i)->state;
        if (state->tensor->is_persistent || state->wanted_until > i ||
            use_at(fetcher, i)->reuse_distance < fetcher->builder->job->scheme.max_reuse_distance)
            continue;
        sim_release_tensor(&fetcher->gathers, state);
        state->is_gathered = FALSE;
        state->wanted_until = 0;
        fetcher->n_live -= state->tensor->elements;
    }
}
