/* Pending events, earliest first, in a binary heap. */
#pragma once

#include <glib.h>

typedef enum {
    SIM_EVENT_KERNEL_END,
    SIM_EVENT_OFFLOAD_END,
    SIM_EVENT_ISSUED,     /* the host has caught up with an idle stream */
    SIM_EVENT_FLOW_START, /* a phase's latency is over */
    SIM_EVENT_FLOW_DUE,   /* it ends, unless other flows have slowed it */
    SIM_EVENT_PHASE_END,
} SimEventKind;

typedef struct {
    double time_s;
    guint target; /* a class of rank, or of group */
    guint16 kind, stream;
} SimEvent;

/* Most events cause one more, which is soon due. So a taken event leaves its place vacant for the
 * next one added, which then has the least way to go. */
typedef struct {
    SimEvent *events;
    gsize n_events, capacity;
    gboolean is_first_vacant;
} SimAgenda;

static inline void sim_agenda_fill_first(SimAgenda *agenda, SimEvent event)
{
    SimEvent *events = agenda->events;
    gsize hole = 0;
    for (gsize child = 1; child < agenda->n_events; hole = child, child = 2 * child + 1) {
        child += child + 1 < agenda->n_events && events[child + 1].time_s < events[child].time_s;
        if (events[child].time_s >= event.time_s)
            break;
        events[hole] = events[child];
    }
    events[hole] = event;
    agenda->is_first_vacant = FALSE;
}

static inline void sim_agenda_add(SimAgenda *agenda, SimEvent event)
{
    if (agenda->is_first_vacant) {
        agenda->n_events++;
        sim_agenda_fill_first(agenda, event);
        return;
    }
    if (agenda->n_events == agenda->capacity) {
        agenda->capacity = 2 * agenda->capacity + 64;
        agenda->events = g_renew(SimEvent, agenda->events, agenda->capacity);
    }
    gsize hole = agenda->n_events++;
    for (; hole > 0 && agenda->events[(hole - 1) / 2].time_s > event.time_s; hole = (hole - 1) / 2)
        agenda->events[hole] = agenda->events[(hole - 1) / 2];
    agenda->events[hole] = event;
}

/* The earliest event, or NULL. */
static inline const SimEvent *sim_agenda_peek(SimAgenda *agenda)
{
    if (agenda->is_first_vacant)
        sim_agenda_fill_first(agenda, agenda->events[agenda->n_events]);
    return agenda->n_events > 0 ? agenda->events : NULL;
}

/* The agenda must not be empty. */
static inline SimEvent sim_agenda_take(SimAgenda *agenda)
{
    sim_agenda_peek(agenda);
    agenda->is_first_vacant = TRUE;
    agenda->n_events--;
    return agenda->events[0];
}
