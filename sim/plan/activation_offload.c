/* A visit is one unit's share of one pass. Activations leave during the visit after their own, and
 * return during the visit before the one that needs them. Those needed sooner than that stay. */
#include "plan/activation_offload.h"

#include "plan/issue.h"

typedef enum { ON_DEVICE, LEAVING, ON_HOST, RETURNING } Place;

typedef struct {
    guint unit, microbatch;
    Place place;
    guint forward_visit, backward_visit;
} Saved;

struct SimActivationOffload {
    SimBuilder *builder;
    Saved *saved;      /* by micro-batch and unit */
    GPtrArray *visits; /* the Saved that each needs back, or NULL */
    Saved *leaving;
    guint left_event;
    guint *return_events; /* by unit */
};

static Saved *find_saved(const SimActivationOffload *offload, const SimPass *pass, guint unit)
{
    return &offload->saved[(gsize)pass->microbatch * offload->builder->n_units + unit];
}

static void list_visits(SimActivationOffload *offload, const SimPass *pass)
{
    SimRange units = sim_builder_units(offload->builder, pass->chunk);
    for (guint i = 0; i < units.end - units.first; i++) {
        gboolean is_backward = sim_pass_is_backward(pass);
        guint unit = is_backward ? units.end - 1 - i : units.first + i;
        Saved *saved = find_saved(offload, pass, unit);
        if (is_backward)
            saved->backward_visit = offload->visits->len;
        else
            *saved = (Saved){unit, pass->microbatch, .forward_visit = offload->visits->len};
        g_ptr_array_add(offload->visits, is_backward ? saved : NULL);
    }
}

SimActivationOffload *sim_activation_offload_new(SimBuilder *builder)
{
    guint n_offloaded = 0;
    for (guint i = 0; i < builder->stored_units->len; i++)
        n_offloaded += ((const SimStoredUnit *)builder->stored_units->pdata[i])->offloaded->len;
    if (n_offloaded == 0)
        return NULL;

    SimActivationOffload *offload = g_new0(SimActivationOffload, 1);
    offload->builder = builder;
    offload->saved =
        g_new(Saved, (gsize)builder->pipeline->shape.n_microbatches * builder->n_units);
    offload->visits = g_ptr_array_new();
    offload->left_event = sim_program_add_event(builder->program);
    offload->return_events = g_new(guint, builder->n_units);
    for (guint unit = 0; unit < builder->n_units; unit++)
        offload->return_events[unit] = sim_program_add_event(builder->program);

    for (guint i = 0; i < builder->order->len; i++) {
        if (g_array_index(builder->order, SimPass, i).kind != SIM_PASS_WEIGHT_GRADIENT)
            list_visits(offload, &g_array_index(builder->order, SimPass, i));
    }
    g_ptr_array_add(offload->visits, NULL);
    return offload;
}

void sim_activation_offload_free(SimActivationOffload *offload)
{
    g_free(offload->saved);
    g_ptr_array_unref(offload->visits);
    g_free(offload->return_events);
    g_free(offload);
}

/* Issues what takes @saved to the next place, under its own micro-batch. */
static void advance_saved(SimActivationOffload *offload, Saved *saved)
{
    SimBuilder *builder = offload->builder;
    gint microbatch = builder->microbatch;
    builder->microbatch = (gint)saved->microbatch;
    SimChain chain = {"activations", (gint)saved->unit,
                      .event = saved->place == ON_HOST ? offload->return_events[saved->unit]
                                                       : offload->left_event};
    const GArray *offloaded = builder->units[saved->unit].stored->offloaded;
    for (guint i = 0; i < offloaded->len; i++) {
        SimOffloaded pair = g_array_index(offloaded, SimOffloaded, i);
        gint64 size_bytes = sim_builder_bytes(builder, pair.device_buffer);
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

static void finish_leaving(SimActivationOffload *offload)
{
    if (offload->leaving == NULL)
        return;
    sim_issue_wait(offload->builder, offload->left_event, 0);
    advance_saved(offload, g_steal_pointer(&offload->leaving));
}

static void reload(SimActivationOffload *offload, Saved *saved)
{
    if (saved != NULL && saved->place == LEAVING)
        finish_leaving(offload);
    if (saved != NULL && saved->place == ON_HOST)
        advance_saved(offload, saved);
}

void sim_activation_offload_before_unit(SimActivationOffload *offload, const SimPass *pass,
                                        guint unit)
{
    Saved *own = find_saved(offload, pass, unit);
    guint visit = own->forward_visit;
    if (sim_pass_is_backward(pass)) {
        visit = own->backward_visit;
        reload(offload, own);
        if (own->place == RETURNING)
            sim_issue_wait(offload->builder, offload->return_events[unit], 0);
    }
    reload(offload, offload->visits->pdata[visit + 1]);
}

void sim_activation_offload_after_unit(SimActivationOffload *offload, const SimPass *pass,
                                       guint unit)
{
    finish_leaving(offload);
    Saved *own = find_saved(offload, pass, unit);
    if (!sim_pass_is_backward(pass) && own->backward_visit >= own->forward_visit + 3 &&
        offload->builder->units[unit].stored->offloaded->len > 0) {
        advance_saved(offload, own);
        offload->leaving = own;
    }
}
