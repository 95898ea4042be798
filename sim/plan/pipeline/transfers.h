/* Activations and their gradients between pipeline stages. */
#pragma once

#include "plan/builder.h"
#include "plan/pipeline/receives.h"

typedef struct {
    SimBuilder *builder;
    const GArray *order;    /* SimPass */
    const GArray *receives; /* SimReceive */
    guint n_sent, n_received;
    GArray *awaited; /* receives that run beside compute, and whose consumer has not come yet */
    GArray *spare_events;
} SimTransfers;

void sim_transfers_init(SimTransfers *transfers, SimBuilder *builder, const GArray *receives);
void sim_transfers_clear(SimTransfers *transfers);

/* Issues the sends and receives due before pass @index, which may be one past the last, and makes
 * that pass wait for its input. Of two passes that overlap, the first stands for both. */
void sim_transfer_before_pass(SimTransfers *transfers, guint index);
