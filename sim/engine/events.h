/* The engine's pending events, in a binary heap that hands them out earliest first. */
#pragma once

#include <glib.h>

typedef enum {
    SIM_EVENT_KERNEL_END,
    SIM_EVENT_OP_END,     /* of an offload or a measured collective, whose time is fixed */
    SIM_EVENT_ISSUED,     /* the host has caught up with an idle stream */
    SIM_EVENT_FLOW_START, /* a phase's latency is over */
    SIM_EVENT_FLOW_END,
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
} SimEventQueue;

static inline void sim_events_fill_first(SimEventQueue *queue, SimEvent event)
{
    SimEvent *events = queue->events;
    gsize hole = 0;
    for (gsize child = 1; child < queue->n_events; hole = child, child = 2 * child + 1) {
        child += child + 1 < queue->n_events && events[child + 1].time_s < events[child].time_s;
        if (events[child].time_s >= event.time_s)
            break;
        events[hole] = events[child];
    }
    events[hole] = event;
    queue->is_first_vacant = FALSE;
}

static inline void sim_events_add(SimEventQueue *queue, SimEvent event)
{
    if (queue->is_first_vacant) {
        queue->n_events++;
        sim_events_fill_first(queue, event);
        return;
    }
    if (queue->n_events == queue->capacity) {
        queue->capacity = 2 * queue->capacity + 64;
        queue->events = g_renew(SimEvent, queue->events, queue->capacity);
    }
    gsize hole = queue->n_events++;
    for (; hole > 0 && queue->events[(hole - 1) / 2].time_s > event.time_s; hole = (hole - 1) / 2)
        queue->events[hole] = queue->events[(hole - 1) / 2];
    queue->events[hole] = event;
}

/* The earliest event, or NULL. */
static inline const SimEvent *sim_events_peek(SimEventQueue *queue)
{
    if (queue->is_first_vacant && queue->events != NULL)
        sim_events_fill_first(queue, queue->events[queue->n_events]);
    return queue->n_events > 0 ? queue->events : NULL;
}

/* The queue must not be empty. */
static inline SimEvent sim_events_take(SimEventQueue *queue)
{
    sim_events_peek(queue);
    queue->is_first_vacant = TRUE;
    queue->n_events--;
    return queue->events[0];
}
