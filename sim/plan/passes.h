/* Issuing the rank's forward and backward passes, with all that happens inside them. */
#pragma once

#include "plan/builder.h"

/* @receipts are the rank's own, from sim_plan_receipts(). */
void sim_plan_passes(SimBuilder *builder, const GArray *receipts);
