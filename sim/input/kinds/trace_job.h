/* A recorded trace as a workload. */
#pragma once

#include "input/kinds/kind.h"

/* Appends @path to trace.files. */
void sim_trace_job_add_file(SimSettings *settings, const char *path);
