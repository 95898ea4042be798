/* Reads a profile: how a link or a host changes over time, in SimGrid's syntax. It hands on plain
 * events, which simgrid/profiles.cpp applies. */
#pragma once

#include "simgrid/xml.h"

typedef struct {
    const char *text;
    const char *path; /* for messages, with the number of the text's first line */
    guint first_line;
    guint seed; /* of a stochastic profile's draws */
} SimProfileText;

/* Appends the events of @profile, whose kind is set. Its period stays unless the text has one. */
gboolean sim_profile_read(SimProfile *profile, SimProfileText source, GError **error);
