/* Uneven routing: the load of each expert-parallel rank, over the mean. Ranks with equal loads make
 * one class, and the busiest comes first. */
#pragma once

#include "shard/layout.h"

typedef struct {
    GArray *loads; /* double, by class */
    guint *class_of_rank;
    GPtrArray *names;
} SimExpertLoads;

/* Gives @layout those classes, which it borrows from the result. NULL where routing is even. */
SimExpertLoads *sim_spread_expert_loads(SimLayout *layout, const SimRouting *routing);
void sim_expert_loads_free(SimExpertLoads *loads);
