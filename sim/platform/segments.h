/* Where an NVLink domain has several nodes, a scheduler gives a job blocks of nodes, as Slurm's
 * --segment does. A block lies in one domain, and cannot count on sharing it with another. */
#pragma once

#include "input/workload.h"
#include "shard/mesh.h"

/* For each parallel axis of a job, how many consecutive ranks one of its groups is spread over: 8
 * for tp 8, and 32 for a dp 4 outside it. The smallest comes first. */
typedef struct {
    guint n_spans;
    gint64 ranks[SIM_MAX_AXES];
} SimGroupSpans;

/* Empty where the job's groups are not known before it is placed. */
SimGroupSpans sim_find_group_spans(const SimWorkload *workload);

/* The largest block of whole nodes that keeps whole the groups that a domain can hold. */
gint64 sim_choose_segment(const SimGroupSpans *spans, gint64 n_devices, gint64 node_devices,
                          gint64 domain_devices);
