/* A visit is one unit's share of one pass. Activations leave during the visit after their own, and
 * return during the visit before the one that needs them. Those needed sooner than that stay. */
#include "plan/stash.h"

#include "plan/issue.h"

typedef enum { ON_DEVICE, LEAVING, ON_HOST, RETURNING } Place;

typedef struct {
    guint unit, microbatch;
    Place place;
    guint forward_visit, backward_visit;
} Saved;

struct SimStash {
    SimBuilder *builder;
    GHashTable *saved; /* by key_of() */
    GPtrArray *visits; /* the Saved that each needs back, or NULL */
    Saved *leaving;
    guint left_event;
    guint *return_events; /* by unit */
};

static gpointer key_of(const SimStash *stash, guint unit, guint microbatch)
{
    return GUINT_TO_POINTER(microbatch * stash->builder->job->model->units->len + unit);
}

static Saved *find_saved(const SimStash *stash, const SimPass *pass, guint unit)
{
    return g_hash_table_lookup(stash->saved, key_of(stash, unit, pass->microbatch));
}

static void list_visits(SimStash *stash, const SimPass *pass)
{
    SimRange units = sim_builder_units(stash->builder, pass->chunk);
    for (guint i = 0; i < units.end - units.first; i++) {
        Saved *needed = NULL;
        if (sim_pass_is_backward(pass)) {
            needed = find_saved(stash, pass, units.end - 1 - i);
            needed->backward_visit = stash->visits->len;
        } else {
            Saved saved = {units.first + i, pass->microbatch, .forward_visit = stash->visits->len};
            g_hash_table_insert(stash->saved, key_of(stash, saved.unit, saved.microbatch),
                                g_memdup2(&saved, sizeof saved));
        }
        g_ptr_array_add(stash->visits, needed);
    }
}

SimStash *sim_stash_new(SimBuilder *builder)
{
    guint n_offloaded = 0;
    for (guint i = 0; i < builder->stored_units->len; i++)
        n_offloaded += ((const SimStoredUnit *)builder->stored_units->pdata[i])->offloaded->len;
    if (n_offloaded == 0)
        return NULL;

    SimStash *stash = g_new0(SimStash, 1);
    stash->builder = builder;
    stash->saved = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    stash->visits = g_ptr_array_new();
    stash->left_event = sim_program_add_event(builder->program);
    stash->return_events = g_new(guint, builder->job->model->units->len);
    for (guint unit = 0; unit < builder->job->model->units->len; unit++)
        stash->return_events[unit] = sim_program_add_event(builder->program);

    const GArray *order = builder->job->pipeline->orders->pdata[builder->rank];
    for (guint i = 0; i < order->len; i++) {
        if (g_array_index(order, SimPass, i).kind != SIM_PASS_WEIGHT_GRADIENT)
            list_visits(stash, &g_array_index(order, SimPass, i));
    }
    g_ptr_array_add(stash->visits, NULL);
    return stash;
}

void sim_stash_free(SimStash *stash)
{
    g_hash_table_unref(stash->saved);
    g_ptr_array_unref(stash->visits);
    g_free(stash->return_events);
    g_free(stash);
}

/* Issues what takes @saved to the next place, under its own micro-batch. */
static void move_on(SimStash *stash, Saved *saved)
{
    SimBuilder *builder = stash->builder;
    gint microbatch = builder->microbatch;
    builder->microbatch = (gint)saved->microbatch;
    SimChain chain = {"activations", (gint)saved->unit,
                      .event = saved->place == ON_HOST ? stash->return_events[saved->unit]
                                                       : stash->left_event};
    const GArray *offloaded = builder->units[saved->unit].stored->offloaded;
    for (guint i = 0; i < offloaded->len; i++) {
        SimOffloaded pair = g_array_index(offloaded, SimOffloaded, i);
        gint64 size_bytes = sim_builder_buffer(builder, pair.device_buffer)->size_bytes;
        if (saved->place == ON_DEVICE)
            sim_chain_copy(builder, &chain, (SimBufferUse){.buffer = pair.device_buffer},
                           (SimBufferUse){pair.host_buffer, .flags = SIM_USE_ALLOCATE}, size_bytes);
        else if (saved->place == LEAVING)
            sim_issue_mark(builder, pair.device_buffer, SIM_USE_FREE, chain.unit);
        else
            sim_chain_copy(builder, &chain, (SimBufferUse){pair.host_buffer, .flags = SIM_USE_FREE},
                           (SimBufferUse){pair.device_buffer, .flags = SIM_USE_ALLOCATE},
                           size_bytes);
    }
    saved->place++;
    builder->microbatch = microbatch;
}

static void finish_leaving(SimStash *stash)
{
    if (stash->leaving == NULL)
        return;
    sim_issue_wait(stash->builder, stash->left_event, 0);
    move_on(stash, g_steal_pointer(&stash->leaving));
}

static void call_back(SimStash *stash, Saved *saved)
{
    if (saved != NULL && saved->place == LEAVING)
        finish_leaving(stash);
    if (saved != NULL && saved->place == ON_HOST)
        move_on(stash, saved);
}

void sim_stash_before_unit(SimStash *stash, const SimPass *pass, guint unit)
{
    Saved *own = find_saved(stash, pass, unit);
    guint visit = own->forward_visit;
    if (sim_pass_is_backward(pass)) {
        visit = own->backward_visit;
        call_back(stash, own);
        if (own->place == RETURNING)
            sim_issue_wait(stash->builder, stash->return_events[unit], 0);
    }
    call_back(stash, stash->visits->pdata[visit + 1]);
}

void sim_stash_after_unit(SimStash *stash, const SimPass *pass, guint unit)
{
    finish_leaving(stash);
    Saved *own = find_saved(stash, pass, unit);
    if (!sim_pass_is_backward(pass) && own->backward_visit >= own->forward_visit + 3 &&
        stash->builder->units[unit].stored->offloaded->len > 0) {
        move_on(stash, own);
        stash->leaving = own;
    }
}
