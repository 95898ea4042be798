/* The output of nccl-tests and rccl-tests. */
#pragma once

#include "core/program.h"

/* Reads all_reduce, and also all-reduce, AllReduce and all_reduce_perf. */
gboolean sim_find_collective(const char *word, SimCollective *collective);
