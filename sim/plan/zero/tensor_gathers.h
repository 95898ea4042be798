/* The operations that gather single tensors: from the host or the second shard, perhaps quantised,
 * perhaps several in one message. */
#pragma once

#include "plan/builder.h"

typedef struct SimTensorState {
    const SimRankTensor *tensor;
    gint64 padded_elements;
    gboolean is_gathered; /* or on its way */
    guint wanted_until;   /* the last of its uses that has asked for it */
    gboolean has_secondary_shard;

    /* While it is on its way. The first tensor of a message has the event and the buffer. */
    struct SimTensorState *first, *next;
    guint event;
    guint flat_buffer; /* 0 if it arrives in its own */
} SimTensorState;

typedef struct {
    SimBuilder *builder;
    GHashTable *states;       /* SimRankTensor to SimTensorState */
    GHashTable *flat_buffers; /* by first tensor and size */
} SimTensorGathers;

void sim_tensor_gathers_init(SimTensorGathers *gathers, SimBuilder *builder);
void sim_tensor_gathers_clear(SimTensorGathers *gathers);

SimTensorState *sim_tensor_state(const SimTensorGathers *gathers, const SimRankTensor *tensor);

void sim_gather_tensors(SimTensorGathers *gathers, SimTensorState **states, guint n_states);

/* Makes the compute stream wait for the message that brings @state, and unpacks all of it. */
void sim_await_tensor(SimTensorGathers *gathers, SimTensorState *state);

void sim_release_tensor(SimTensorGathers *gathers, const SimTensorState *state);
