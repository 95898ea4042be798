#include "cost/rings.h"

#include "core/error.h"
#include "cost/grid.h"

typedef struct {
    const guint *ranks;
    guint n_ranks;
} Domain;

static void add_edge(GArray *edges, guint from, guint to, guint weight)
{
    if (from != to && weight > 0)
        g_array_append_vals(edges, &(SimEdge){from, to, weight}, 1);
}

static gint compare_by_domain(gconstpointer a, gconstpointer b, gpointer data)
{
    const SimPlace *places = data;
    guint first = places[*(const guint *)a].domain;
    guint second = places[*(const guint *)b].domain;
    return (first > second) - (first < second);
}

static GArray *split_into_domains(const SimPlatform *platform, const guint *ranks, guint n_ranks)
{
    GArray *domains = g_array_new(FALSE, FALSE, sizeof(Domain));
    for (guint start = 0, end = 0; start < n_ranks; start = end) {
        while (end < n_ranks &&
               platform->places[ranks[end]].domain == platform->places[ranks[start]].domain)
            end++;
        g_array_append_vals(domains, &(Domain){ranks + start, end - start}, 1);
    }
    return domains;
}

/* The weights of the edges out of a member. The first n_rails members of a domain are on rails. */
typedef struct {
    guint local, local_on_rail, rail;
} Weights;

static void lay_rails(const Domain *domains, guint n_domains, guint n_rails, Weights weights,
                      GArray *edges)
{
    for (guint i = 0; i < n_domains; i++) {
        const Domain *domain = &domains[i];
        for (guint member = 0; member < domain->n_ranks; member++) {
            gboolean leaves = n_domains > 1 && member < n_rails;
            add_edge(edges, domain->ranks[member], domain->ranks[(member + 1) % domain->n_ranks],
                     leaves ? weights.local_on_rail : weights.local);
            if (leaves)
                add_edge(edges, domain->ranks[member], domains[(i + 1) % n_domains].ranks[member],
                         weights.rail);
        }
    }
}

/* NCCL runs as many rings as a domain has members, each leaving by another NIC. Laid over one
 * another, k rings send 1 part from each member along its rail and k - 1 to its local neighbour. */
static SimGroupShape lay_rail_rings(const Domain *domains, guint n_domains, guint n_ranks,
                                    GArray *rings)
{
    guint n_rails = G_MAXUINT;
    for (guint i = 0; i < n_domains; i++)
        n_rails = MIN(n_rails, domains[i].n_ranks);
    guint n_rings = n_domains > 1 ? n_rails : 1;
    lay_rails(domains, n_domains, n_rails, (Weights){n_rings, n_rings - 1, 1}, rings);
    return (SimGroupShape){FALSE, n_ranks, 1, n_rings, n_ranks - 1, n_domains, n_rails};
}

/* Works where every slice holds a grid of the same shape. */
static gboolean lay_torus_rings(const SimPlatform *platform, const Domain *domains, guint n_domains,
                                SimGroupShape *shape, GArray *rings, GArray *slices)
{
    SimGridRings first = {0};
    for (guint i = 0; i < n_domains; i++) {
        SimGridRings grid =
            sim_lay_grid_rings(platform, domains[i].ranks, domains[i].n_ranks, rings);
        first = i == 0 ? grid : first;
        if (!grid.is_grid || domains[i].n_ranks != domains[0].n_ranks ||
            grid.weight != first.weight)
            return FALSE;
    }
    for (guint i = 0; i < n_domains; i++) {
        for (guint member = 0; member < domains[i].n_ranks; member++)
            add_edge(slices, domains[i].ranks[member], domains[(i + 1) % n_domains].ranks[member],
                     1);
    }
    *shape = (SimGroupShape){FALSE, n_domains * domains[0].n_ranks, n_domains, first.weight,
                             .ring_steps = first.n_steps};
    return TRUE;
}

SimGroupShape sim_lay_rings(const SimPlatform *platform, guint *ranks, guint n_ranks, GArray *rings,
                            GArray *slices)
{
    g_qsort_with_data(ranks, (gint)n_ranks, sizeof *ranks, compare_by_domain, platform->places);
    g_autoptr(GArray) list = split_into_domains(platform, ranks, n_ranks);
    const Domain *domains = (const Domain *)list->data;
    gboolean is_on_torus = platform->places[ranks[0]].is_on_torus;
    SimGroupShape shape;
    if (is_on_torus && lay_torus_rings(platform, domains, list->len, &shape, rings, slices))
        return shape;

    g_array_set_size(rings, 0);
    shape = lay_rail_rings(domains, list->len, n_ranks, rings);
    if (is_on_torus) { /* its links are idle in the other direction */
        for (guint i = 0, n_edges = rings->len; i < n_edges; i++) {
            SimEdge edge = g_array_index(rings, SimEdge, i);
            add_edge(rings, edge.to, edge.from, edge.weight);
        }
        shape.ring_weight *= 2;
        shape.n_domains = shape.n_rails = 0;
        sim_note(platform->notes,
                 "a group of %u ranks fills no regular grid of the torus, so it runs one ring in "
                 "place of one for each axis; choose degrees that divide the topology",
                 n_ranks);
    }
    return shape;
}

/* A weight of 1 is 1 / k of the buffer, for k rails; cost/algorithms.c derives them. */
void sim_lay_hierarchy(const SimPlatform *platform, const guint *ranks, const SimGroupShape *shape,
                       SimPattern pattern, GArray *edges)
{
    g_autoptr(GArray) domains = split_into_domains(platform, ranks, shape->n_members);
    guint k = shape->n_rails;
    Weights weights = pattern == SIM_PATTERN_SWITCH
                          ? (Weights){k + 1, k + 1, shape->n_domains > 2 ? 2 : 1}
                          : (Weights){2 * k, 2 * (k - 1), 1};
    lay_rails((const Domain *)domains->data, domains->len, k, weights, edges);
}

/* A member hands each local peer the shares of that peer's whole rail, and sends each peer on its
 * own rail the shares that its whole domain has for it. */
void sim_lay_rail_pairs(const guint *ranks, const SimGroupShape *shape, guint source, GArray *edges)
{
    guint rail = source % shape->n_rails;
    for (guint i = 0; i < shape->n_rails; i++)
        add_edge(edges, ranks[source], ranks[source - rail + i], shape->n_domains);
    for (guint i = 0; i < shape->n_domains; i++)
        add_edge(edges, ranks[source], ranks[i * shape->n_rails + rail], shape->n_rails);
}
