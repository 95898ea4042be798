/* The operations of GPUs that one Python thread drives in turn. They are appended in that thread's
 * order, so every send meets its receive, and at the end the writer stores them in a schedule. */
#pragma once

#include "core/schedule.h"
#include "shard/local.h"

typedef struct SimGpus SimGpus;

/* Gives each rank of @schedule a program. */
SimGpus *sim_gpus_new(SimSchedule *schedule);
void sim_gpus_free(SimGpus *gpus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimGpus, sim_gpus_free)

SimLocalGraph *sim_gpus_local(const SimGpus *gpus, gint gpu);

/* What is appended from now on runs @n_repeats times, as so many micro-batches. */
void sim_gpus_begin_pass(SimGpus *gpus, gint64 n_repeats);

/* What is appended from now on belongs to the unit called @name, which must outlive @gpus. */
void sim_gpus_set_unit(SimGpus *gpus, const char *name);

void sim_gpus_append(SimGpus *gpus, gint gpu, SimLocalOp op);

/* tensor.to(device): from @value on one GPU to a new one on another, which it returns. */
gint sim_gpus_transfer(SimGpus *gpus, gint from, gint value, gint to);

/* The same between tiers. The thread waits for it, as it does with pageable memory, and first
 * works for @host_s beside an idle GPU. */
void sim_gpus_copy(SimGpus *gpus, gint gpu, const char *name, SimHostResource resource, gint from,
                   gint to, gint64 size_bytes, double host_s);

/* Writes nothing and returns FALSE if the schedule would issue over @max_ops operations. */
gboolean sim_gpus_write(const SimGpus *gpus, double max_ops);
