/* Flows that share links, on SimGrid's max-min model and clock.
 * Only for a child process: see simgrid/child.h. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct {
    /* Called at the start, and when the delay that it last returned has passed. */
    double (*on_timer)(gpointer data);
    /* Called when the flow started with @tag ends, @elapsed_s after the previous call of either. */
    double (*on_flow_end)(gpointer data, guint tag, double elapsed_s);
    /* Both return the delay until the next on_timer(), or a negative number for none. */
    gpointer data;
} SimFlowDriver;

/* Builds @n_links links without latency and runs until no flow or timer is left. No flow may be
 * over 10,000 times @typical_bytes. */
void sim_flows_run(const double *links_bytes_per_s, guint n_links, double typical_bytes,
                   const SimFlowDriver *driver);

/* Starts a flow, from inside a call of the driver. A link listed w times is loaded w times. */
void sim_flows_start(const guint *route, guint route_length, double size_bytes, guint tag);

G_END_DECLS
