/* Seats a job's ranks on the named nodes of a real cluster: those of its list, or else of its
 * topology.conf. The cluster becomes a regular machine with gaps, in which every leaf has room for
 * as many nodes as the fullest, and every spine for as many leaves. */
#pragma once

#include "platform/fabric/spec.h"

typedef struct {
    guint n_ranks;
    guint64 *gpus;    /* by rank: its number among all those of that machine */
    guint *domains;   /* by rank, numbered in the order of their first ranks */
    guint segment;    /* the most ranks in a domain; its size if there is only one */
    GStrv node_names; /* of the nodes that have ranks, in order */
} SimSeating;

/* Seats @n_ranks, or as many as there is room for if that is 0. Sets the sizes of the leaves and
 * spines of @spec from platform.switches. */
gboolean sim_seat_ranks(SimSeating *seating, SimMachineSpec *spec,
                        const SimPlatformRequest *request, guint n_ranks, GPtrArray *notes,
                        GError **error);
void sim_seating_clear(SimSeating *seating);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SimSeating, sim_seating_clear)
