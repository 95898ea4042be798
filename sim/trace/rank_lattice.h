/* The ranks of a regular process group, in a few numbers. */
#pragma once

#include "core/io/json.h"
#include "core/schedule.h"

/* {"first": 3, "axes": [[2, 1], [4, 16]]} stands for 3 + i + 16 j with i < 2 and j < 4, the first
 * axis running fastest. NULL if the ranks of @members are no such thing. */
cJSON *sim_lattice_describe(const SimMember *members, guint n_members);

/* The ranks of @lattice, as guint. NULL if it is not valid. */
GArray *sim_lattice_expand(const cJSON *lattice);
