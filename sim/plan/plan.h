/* From a sharded model to the checked schedule of one training step. */
#pragma once

#include "core/schedule.h"
#include "model/model.h"
#include "shard/layout.h"

/* One program for each pipeline rank, and for each class of ranks where the layout has several. */
SimSchedule *sim_plan_step(const SimModel *model, const SimLayout *layout,
                           const SimRuntime *runtime, GPtrArray *notes, GError **error);
