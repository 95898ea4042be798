/* How long an operation of a schedule takes by itself. */
#pragma once

#include "core/job/device.h"
#include "core/schedule.h"

/* 0 for a marker, and for messages that the network has to time. */
double sim_op_time_s(const SimSchedule *schedule, const SimDevice *device, const SimOp *op);
