/* Where each rank lies, for the picture of the machine: in which node, domain, pod, spine block and
 * site, where on a torus, and on which host of a SimGrid file. */
#pragma once

#include "core/io/json.h"
#include "platform/platform.h"

/* One way in which the machine is divided, such as into nodes. */
typedef struct {
    const char *name; /* of one part */
    guint n_parts;
    guint *part_of_rank;
} SimLevel;

/* A list of SimLevel for the first @n_ranks devices, the one with the most parts first. */
GArray *sim_find_levels(const SimPlatform *platform, guint n_ranks);

/* Adds "levels", and where they apply "grid", "hosts" and "faulty". */
void sim_add_places(cJSON *machine, const SimPlatform *platform, const GArray *levels,
                    guint n_ranks);
