/* Activation offload: issues the copies that keep activations in host memory between their forward
 * and backward passes. */
#pragma once

#include "plan/builder.h"

typedef struct SimActivationOffload SimActivationOffload;

/* NULL if no unit of the rank offloads anything. */
SimActivationOffload *sim_activation_offload_new(SimBuilder *builder);
void sim_activation_offload_free(SimActivationOffload *offload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimActivationOffload, sim_activation_offload_free)

/* Call around each unit's share of a @pass, but for a pass of weight gradients. */
void sim_activation_offload_before_unit(SimActivationOffload *offload, const SimPass *pass,
                                        guint unit);
void sim_activation_offload_after_unit(SimActivationOffload *offload, const SimPass *pass,
                                       guint unit);
