/* A platform file, read and routed by SimGrid. Only for a child process: see simgrid/child.h. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The number of a link that is not in the file, and stands for a route's own latency. */
#define SIM_ROUTE_LATENCY G_MAXUINT

typedef struct {
    double bytes_per_s, latency_s;
    gboolean is_shared; /* FALSE for FATPIPE: each transfer gets the whole bandwidth */
    guint number;       /* among all links of its platform, used or not */
} SimLink;

/* The hosts of the file as "a(sda{ss})": name, FLOP/s, and properties, which include those of the
 * zones around the host. */
GVariant *sim_xml_load(const char *path, GError **error);

/* Appends the name of every link to the bytes in @names, each with its NUL, by SimLink's number. */
void sim_xml_list_links(GArray *names);

/* Appends the link numbers between two hosts, given by their index in that list, to @route.
 * Links are numbered as they are first met, and then appended to @new_links. A route whose latency
 * is more than that of its links, as in a Vivaldi zone, ends in a free link that has the rest. */
gboolean sim_xml_route(guint from, guint to, GArray *route, GArray *new_links);

G_END_DECLS
