/* The keys that every comparison has, and the form of a quantity on its two sides. */
#pragma once

#include "study/result/result.h"

typedef struct {
    const char *path;
    gboolean is_measured;
    guint n_ranks;
} SimSide;

/* Starts a result, or refuses sides with different numbers of ranks. */
cJSON *sim_start_comparison(SimSide first, SimSide second, GError **error);

/* Adds first_SUFFIX, second_SUFFIX and error, which is null where only the second is 0. */
void sim_add_difference(cJSON *object, const char *suffix, double first, double second);
