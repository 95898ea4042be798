/* How tokens reach their experts, as far as the planner and the costs of the links must agree on
 * it. */
#pragma once

#include <glib.h>

typedef enum {
    SIM_DISPATCH_ALL_TO_ALL,
    SIM_DISPATCH_ALL_GATHER,
    SIM_DISPATCH_DEEPEP,
    SIM_DISPATCH_HYBRIDEP,
} SimDispatcher;

extern const char *const sim_dispatcher_names[];

/* Whether it sends a token once to each rank that needs it, and not once to each expert. */
static inline gboolean sim_deduplicates(SimDispatcher dispatcher)
{
    return dispatcher >= SIM_DISPATCH_DEEPEP;
}

/* A token goes to @top_k experts, which lie in @top_groups of the groups. With no groups there is
 * no such limit. */
typedef struct {
    gint64 experts, top_k, groups, top_groups;
    gboolean is_in_turn; /* each token takes the next @top_k experts */
} SimExpertChoice;

/* The mean number of places that a token needs, when the experts lie evenly in @n_places and all
 * choices are as likely. */
double sim_count_token_copies(const SimExpertChoice *choice, gint64 n_places);

/* The kernels of DeepEP or HybridEP that carry a communicator's all-to-alls. */
typedef struct {
    SimDispatcher dispatcher;
    SimExpertChoice choice;
    gint64 n_tokens; /* of a rank, in one message */
    gint64 n_sms;    /* that they hold */
} SimTokenExchange;
