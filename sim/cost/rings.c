#include "cost/rings.h"

#include "core/error.h"
#include "core/integers.h"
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

static guint count_direct_links(const SimDirectLinks *direct, const Domain *domain, guint member,
                                guint peer)
{
    return direct[domain->ranks[member]].n_links[direct[domain->ranks[peer]].index];
}

static guint count_all_links(const SimDirectLinks *direct, const Domain *domain, guint member)
{
    guint n_links = 0;
    for (guint peer = 0; peer < domain->n_ranks; peer++)
        n_links += count_direct_links(direct, domain, member, peer);
    return n_links;
}

/* Whether rings can keep to direct links: those join all members, and each has two neighbours. */
static gboolean is_mesh(const SimDirectLinks *direct, const Domain *domain)
{
    guint n = domain->n_ranks;
    if (direct == NULL || n <= 2 || n > SIM_MAX_MESH_DEVICES)
        return FALSE;
    guint reached = 1;
    for (guint i = 0; i < n * n; i++) {
        guint neighbours = 0;
        for (guint peer = 0; peer < n; peer++)
            neighbours |= (guint)(count_direct_links(direct, domain, i % n, peer) > 0) << peer;
        if (__builtin_popcount(neighbours) < 2)
            return FALSE;
        reached |= reached >> i % n & 1 ? neighbours : 0;
    }
    return reached == (1U << n) - 1;
}

/* What makes the weights whole when each member of a mesh divides its traffic among its links. */
static guint find_scale(const SimDirectLinks *direct, const Domain *domains, guint n_domains)
{
    gint64 scale = 1;
    for (guint i = 0; direct != NULL && i < n_domains; i++) {
        for (guint member = 0, n = is_mesh(direct, &domains[i]) ? domains[i].n_ranks : 0;
             member < n; member++)
            scale = MIN(sim_lcm(scale, count_all_links(direct, &domains[i], member)), 720720);
    }
    return (guint)scale;
}

/* Behind a switch, a member sends to the next. A mesh runs rings in several orders, which between
 * them fill each link. */
static void lay_rails(const SimDirectLinks *direct, const Domain *domains, guint n_domains,
                      guint n_rails, Weights weights, GArray *edges)
{
    guint scale = find_scale(direct, domains, n_domains);
    for (guint i = 0; i < n_domains; i++) {
        const Domain *domain = &domains[i];
        gboolean spreads = is_mesh(direct, domain);
        for (guint member = 0; member < domain->n_ranks; member++) {
            gboolean leaves = n_domains > 1 && member < n_rails;
            guint weight = scale * (leaves ? weights.local_on_rail : weights.local);
            guint link_weight =
                spreads ? weight / MAX(count_all_links(direct, domain, member), 1) : 0;
            for (guint peer = 0; spreads && peer < domain->n_ranks; peer++)
                add_edge(edges, domain->ranks[member], domain->ranks[peer],
                         link_weight * count_direct_links(direct, domain, member, peer));
            if (!spreads)
                add_edge(edges, domain->ranks[member],
                         domain->ranks[(member + 1) % domain->n_ranks], weight);
            if (leaves)
                add_edge(edges, domain->ranks[member], domains[(i + 1) % n_domains].ranks[member],
                         scale * weights.rail);
        }
    }
}

/* NCCL runs as many rings as a domain has members, each leaving by another NIC. Laid over one
 * another, k rings send 1 part from each member along its rail and k - 1 to its local neighbour. */
static SimGroupShape lay_rail_rings(const SimDirectLinks *direct, const Domain *domains,
                                    guint n_domains, guint n_ranks, GArray *rings)
{
    guint n_rails = G_MAXUINT;
    for (guint i = 0; i < n_domains; i++)
        n_rails = MIN(n_rails, domains[i].n_ranks);
    guint n_rings = n_domains > 1 ? n_rails : 1;
    lay_rails(direct, domains, n_domains, n_rails, (Weights){n_rings, n_rings - 1, 1}, rings);
    guint weight = n_rings * find_scale(direct, domains, n_domains);
    return (SimGroupShape){FALSE, n_ranks, 1, weight, n_ranks - 1, n_domains, .n_rails = n_rails};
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
    shape = lay_rail_rings(sim_platform_base(platform)->direct_links, domains, list->len, n_ranks,
                           rings);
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

/* NCCL's binary tree over @n nodes (src/graph/trees.cc), of which node 0 is the root. */
static guint find_parent(guint node, guint n)
{
    guint lowest_bit = node & -node;
    guint parent = (node ^ lowest_bit) | (lowest_bit << 1);
    return parent < n ? parent : node ^ lowest_bit;
}

/* The second tree is the first mirrored, or for an odd number shifted, so that inner nodes become
 * leaves. */
static guint place_in_tree(guint node, guint tree, guint n)
{
    return tree == 0 ? node : n % 2 == 0 ? n - 1 - node : (node + 1) % n;
}

/* A domain sends over at most 4 edges of the two trees. */
void sim_replace_rails_by_trees(const SimPlatform *platform, const SimGroupShape *shape,
                                GArray *edges)
{
    const SimPlace *places = platform->places;
    g_autoptr(GArray) rails = g_array_new(FALSE, FALSE, sizeof(SimEdge)); /* by domain, then rail */
    guint n_local = 0;
    for (guint i = 0; i < edges->len; i++) {
        SimEdge edge = g_array_index(edges, SimEdge, i);
        if (places[edge.from].domain != places[edge.to].domain)
            g_array_append_val(rails, edge);
        else
            g_array_index(edges, SimEdge, n_local++) = edge;
    }
    g_array_set_size(edges, n_local);
    guint n = shape->n_domains;
    for (guint i = shape->n_rails; i < rails->len; i++) {
        const SimEdge *rail = &g_array_index(rails, SimEdge, i % shape->n_rails);
        for (guint tree = 0; tree < 2; tree++) {
            guint node = i / shape->n_rails;
            guint child = rail[(gsize)place_in_tree(node, tree, n) * shape->n_rails].from;
            guint parent =
                rail[(gsize)place_in_tree(find_parent(node, n), tree, n) * shape->n_rails].from;
            add_edge(edges, child, parent, rail->weight / MIN(n, 4));
            add_edge(edges, parent, child, rail->weight / MIN(n, 4));
        }
    }
}

/* A weight of 1 is 1 / 2k of the buffer, for k rails; cost/algorithms.c derives them. */
void sim_lay_hierarchy(const SimPlatform *platform, const guint *ranks, const SimGroupShape *shape,
                       SimPattern pattern, GArray *edges)
{
    g_autoptr(GArray) domains = split_into_domains(platform, ranks, shape->n_members);
    guint k = shape->n_rails;
    guint rail = MIN(shape->n_domains, 4);
    Weights weights = pattern == SIM_PATTERN_SWITCH ? (Weights){2 * (k + 1), 2 * (k + 1), rail}
                                                    : (Weights){4 * k, 4 * (k - 1), rail};
    lay_rails(sim_platform_base(platform)->direct_links, (const Domain *)domains->data,
              domains->len, k, weights, edges);
    if (shape->lays_trees)
        sim_replace_rails_by_trees(platform, shape, edges);
}

/* A member hands each local peer the shares of that peer's whole rail, and sends each peer on its
 * own rail the shares that its whole domain has for it. */
void sim_lay_rail_pairs(const guint *ranks, const SimGroupShape *shape, guint source, GArray *edges)
{
    guint rail = source % shape->n_rails;
    guint whole = shape->rail_percent > 0 ? 100 : 1;
    for (guint i = 0; i < shape->n_rails; i++)
        add_edge(edges, ranks[source], ranks[source - rail + i], shape->n_domains * whole);
    for (guint i = 0; i < shape->n_domains; i++)
        add_edge(edges, ranks[source], ranks[i * shape->n_rails + rail],
                 shape->n_rails * MAX(shape->rail_percent, 1));
}
