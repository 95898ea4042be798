/* How tokens reach their experts, as far as the planner and the costs of the links must agree on
 * it. */
#pragma once

#include <glib.h>

typedef enum {
    SIM_DISPATCH_ALL_TO_ALL,
    SIM_DISPATCH_ALL_GATHER,
    SIM_DISPATCH_DEEPEP,
    SIM_DISPATCH_DEEPEP_V2,
    SIM_DISPATCH_HYBRIDEP,
} SimDispatcher;

extern const char *const sim_dispatcher_names[];

/* Whether it sends a token once to each rank that needs it, and not once to each expert. */
static inline gboolean sim_deduplicates(SimDispatcher dispatcher)
{
    return dispatcher >= SIM_DISPATCH_DEEPEP;
}

enum { SIM_MAX_TOP_GROUPS = 64 };

/* A token goes to @top_k experts, which lie in @top_groups of the groups. With no groups there is
 * no such limit. */
typedef struct {
    gint64 experts, top_k, groups, top_groups;
    gboolean is_in_turn; /* each token takes the next @top_k experts */
} SimExpertChoice;

/* The mean number of places that a token needs, when the experts lie evenly in @n_places and their
 * scores are random. */
double sim_count_token_copies(const SimExpertChoice *choice, gint64 n_places);

/* The kernels of DeepEP or HybridEP that carry a communicator's all-to-alls. */
typedef struct {
    SimDispatcher dispatcher;
    SimExpertChoice choice;
    gint64 n_tokens; /* of a rank, in one message */
    gint64 n_sms;    /* that they hold */
    /* A message has the size of the busiest rank's. What enters a node is spread over all its NICs,
     * and the busiest node's load is lower by this share. */
    double node_relief;
} SimTokenExchange;

/* What those kernels cost on a device. core/job/device.c has the meaning of each field. */
typedef struct {
    double sm_bytes_per_s, copy_s, relay_s;
} SimLibraryCosts;

typedef struct {
    double efficiency, latency_s;
    SimLibraryCosts deepep, deepep_v2, hybridep;
} SimDispatchCosts;
