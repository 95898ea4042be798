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

typedef struct {
    SimEvent *events;
    gsize n_events, capacity;
} SimAgenda;

static inline void sim_agenda_add(SimAgenda *agenda, SimEvent event)
{
    if (agenda->n_events == agenda->capacity) {
        agenda->capacity = 2 * agenda->capacity + 64;
        agenda->events = g_renew(SimEvent, agenda->events, agenda->capacity);
    }
    gsize hole = agenda->n_events++;
    for (; hole > 0 && agenda->events[(hole - 1) / 2].time_s > event.time_s; hole = (hole - 1) / 2)
        agenda->events[hole] = agenda->events[(hole - 1) / 2];
    agenda->events[hole] = event;
}

/* The agenda must not be empty. */
static inline SimEvent sim_agenda_take(SimAgenda *agenda)
{
    SimEvent *events = agenda->events;
    SimEvent earliest = events[0];
    SimEvent last = events[--agenda->n_events];
    gsize hole = 0;
    for (gsize child = 1; child < agenda->n_events; hole = child, child = 2 * child + 1) {
        child += child + 1 < agenda->n_events && events[child + 1].time_s < events[child].time_s;
        if (events[child].time_s >= last.time_s)
            break;
        events[hole] = events[child];
    }
    events[hole] = last;
    return earliest;
}
