/* Disjoint sets of numbered things. Each entry of @parents starts as its own index. */
#pragma once

#include <glib.h>

/* The smallest member of the set that has @member. */
static inline guint sim_find_set(guint *parents, guint member)
{
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static inline void sim_join_sets(guint *parents, guint a, guint b)
{
    a = sim_find_set(parents, a);
    b = sim_find_set(parents, b);
    parents[MAX(a, b)] = MIN(a, b);
}
