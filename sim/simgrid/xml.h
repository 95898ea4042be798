/* The child's side of reading a platform file: SimGrid loads it, and then answers questions about
 * its routes. platform/xml/router.h is the parent's side. */
#pragma once

#include "simgrid/child.h"

G_BEGIN_DECLS

/* The number of a link that is not in the file, and stands for a route's own latency. */
#define SIM_ROUTE_LATENCY G_MAXUINT

typedef struct {
    double bytes_per_s, latency_s;
    gboolean is_shared; /* FALSE for FATPIPE: each transfer gets the whole bandwidth */
    guint number;       /* among all links of its platform, used or not */
} SimLink;

typedef enum {
    SIM_PROFILE_HOST_STATE,
    SIM_PROFILE_SPEED,
    SIM_PROFILE_LINK_STATE, /* this and the rest are of links */
    SIM_PROFILE_BANDWIDTH,
    SIM_PROFILE_LATENCY,
} SimProfileKind;

typedef struct {
    double time_s, value;
} SimProfileEvent;

/* How one host or link changes over time. */
typedef struct {
    SimProfileKind kind;
    char *name;
    GArray *events;  /* SimProfileEvent, in order; at least one */
    double period_s; /* after which they repeat; or 0 */
} SimProfile;

static inline void sim_profile_clear(gpointer profile)
{
    g_free(((SimProfile *)profile)->name);
    g_array_unref(((SimProfile *)profile)->events);
}

typedef struct {
    char *path;       /* absolute */
    GArray *profiles; /* SimProfile; or NULL. SimGrid does not find them in the text */
    GString *text;    /* stands in for the contents of the file, unless it is NULL */
    gboolean sets_model, sets_latency; /* of the network, by its <config> or a profile */
} SimXmlSource;

static inline void sim_xml_source_clear(SimXmlSource *source)
{
    g_free(source->path);
    if (source->profiles != NULL)
        g_array_unref(source->profiles);
    if (source->text != NULL)
        g_string_free(source->text, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SimXmlSource, sim_xml_source_clear)

typedef struct {
    double flops_per_s;
    gsize n_properties; /* with those of the zones around it */
} SimXmlHost;

/* Indices in the list of hosts. */
typedef struct {
    guint from, to;
} SimHostPair;

/* For sim_child_start(), with a SimXmlSource. It first sends two messages:
 *   - a SimXmlHost for each host;
 *   - strings, each with its NUL: every host's name followed by its properties' keys and values in
 *     turn, and then the name of every link, by SimLink's number.
 *
 * It then answers each message of SimHostPairs with three:
 *   - the links of all the routes, as guints that count links in the order that they are first met;
 *   - where each route ends in that list;
 *   - the SimLinks that were met for the first time.
 *
 * A route whose latency is more than that of its links, as in a Vivaldi zone, ends in a free link
 * that has the rest. Any failure ends the process, with the index of the pair as its progress. */
void sim_xml_serve(SimChild *parent, gconstpointer source);

G_END_DECLS
