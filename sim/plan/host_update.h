/* States that rest on the host: the copies of their gradients during the backward passes, and the
 * optimizer's step on the CPU. */
#pragma once

#include "plan/issue.h"

/* Extends @chain, which has just reduced @group. @is_last is for the step's last backward pass. */
void sim_send_gradients_to_host(SimBuilder *builder, SimChain *chain,
                                const SimParameterGroup *group, gboolean is_last);

/* Updates @elements there, and sends back the weights that the device keeps. */
void sim_update_on_host(SimBuilder *builder, SimChain *chain, gint64 elements);
