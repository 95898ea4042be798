/* The kinds of link as the tiers of a machine, from the bottom up, and in words. */
#pragma once

#include "study/explain/link_use.h"

/* The entries of @uses, from link_use.h, each with a "title", and the idle tiers of a generated
 * network. The caller frees the list. */
cJSON *sim_list_tiers(const cJSON *uses, const SimPlatform *platform);

/* Appends a sentence on traffic that crosses these @kinds of @uses. Returns the highest kind, or
 * NULL if there is none or their order is unknown. */
const char *sim_describe_crossing(GString *text, const cJSON *uses, SimKindSet kinds);

/* What comes before item @index of @n_items in "a, b and c". */
static inline const char *sim_list_separator(guint index, guint n_items)
{
    return index == 0 ? "" : index + 1 < n_items ? ", " : " and ";
}
