/* Traces of PyTorch's profiler (Kineto), and our own timelines, as schedules. */
#pragma once

#include "trace/import.h"

extern const SimTraceFormat sim_format_kineto, sim_format_timeline;
