/* Finds the links that a fault names, on a catalogue machine or in a SimGrid file, and hands them
 * on as lists of SimFoundLink. */
#pragma once

#include "platform/platform.h"

typedef struct {
    guint number;      /* as in SimLink */
    double efficiency; /* the share of a stated bandwidth that traffic gets */
} SimFoundLink;

/* @text may have * and ?, or one range of numbers, as in nvlink[8-15]. A name without _UP or
 * _DOWN is both directions. */
void sim_find_links(const SimPlatform *platform, const char *text, GArray *found);

/* The links by which @rank reaches other domains, and is reached; none if there is one domain. */
gboolean sim_find_nic(SimPlatform *platform, guint rank, GArray *out, GArray *in, GError **error);

/* The name of link @number without its direction. The caller frees it. */
char *sim_cable_name(const SimPlatform *platform, guint number);

/* Some names, for a message. The caller frees it. */
char *sim_describe_link_names(const SimPlatform *platform);
