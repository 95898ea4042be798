/* From a model and a workload to the schedule of one training step. */
#pragma once

#include "core/job/workload.h"
#include "core/schedule.h"
#include "model/model.h"
#include "shard/layout.h"

/* One program for each pipeline rank. */
SimSchedule *sim_plan_step(const SimWorkload *workload, const SimModel *model, GError **error);

/* The same on a @layout of the caller's. */
SimSchedule *sim_plan_step_on(const SimWorkload *workload, const SimModel *model,
                              const SimLayout *layout, GError **error);
