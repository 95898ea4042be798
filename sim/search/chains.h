/* The longest chain of waits within one program. Every operation takes the time that it would with
 * the machine to itself and its peers ready, so no simulation can be faster. */
#pragma once

#include "cost/collective.h"
#include "study/experiment.h"

/* What the messages in one slot of a program cost, on some of its ranks. */
typedef struct {
    SimGroupCost cost;
    guint program, slot;
} SimSlotCost;

/* The distinct SimSlotCost of the slots that @is_taken marks, on all ranks; or if that is NULL, of
 * all slots on the lowest rank of each program. Empty if routing fails. */
GArray *sim_find_slot_costs(const SimExperiment *experiment, const gboolean *is_taken);

typedef struct {
    const SimExperiment *experiment;
    const GArray *slot_costs; /* a message takes the least of its slot's, and no time without one */
    guint program;
    double slowdown;    /* the least that faults give a kernel */
    double *op_times_s; /* by stored operation; negative until it is needed */
    double stream_ends_s[SIM_MAX_STREAMS];
    double *event_ends_s;
} SimBoundChain;

SimBoundChain *sim_bound_chain_new(const SimExperiment *experiment, guint program,
                                   const GArray *slot_costs);
void sim_bound_chain_free(SimBoundChain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimBoundChain, sim_bound_chain_free)

/* Starts again at 0 on the compute stream. Other streams may have been idle for any time. */
void sim_bound_chain_restart(SimBoundChain *chain);

double sim_bound_chain_op_time_s(SimBoundChain *chain, guint op_index);

/* Appends @op, which starts no earlier than @issued_s. Returns its end. */
double sim_bound_chain_add(SimBoundChain *chain, const SimOp *op, double time_s, double issued_s);

/* A lower bound on the step of a planned experiment: its longest chain on any program. */
double sim_bound_planned_step_s(const SimExperiment *experiment);
