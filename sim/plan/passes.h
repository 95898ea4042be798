/* Issues a forward or a backward pass, with the gathers, reductions and offloads inside it. */
#pragma once

#include "plan/builder.h"

/* @pass is in the rank's order. If it overlaps the next, both are issued. */
void sim_plan_pass(SimBuilder *builder, const SimPass *pass);

/* Issues the head's weight gradients that habits.deferred_head_gradients has put off. */
void sim_plan_deferred_heads(SimBuilder *builder);
