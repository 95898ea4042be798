#include "shard/document_classes.h"

#include "core/error.h"

/* The longest of @replicas that is below @limit, or 0. */
static double find_longest_below(const GArray *replicas, double limit)
{
    double longest = 0;
    for (guint i = 0; i < replicas->len; i++) {
        double length = g_array_index(replicas, double, i);
        longest = length < limit ? MAX(longest, length) : longest;
    }
    return longest;
}

/* A class has the length of its busiest replica, and takes those within @width of that. Returns the
 * number of classes, or 0 if there would be too many. */
static guint choose_lengths(const GArray *replicas, double width, double *lengths)
{
    guint n_classes = 0;
    double length = find_longest_below(replicas, G_MAXDOUBLE);
    for (; length > 0 && n_classes < SIM_MAX_DOCUMENT_CLASSES; n_classes++) {
        lengths[n_classes] = length;
        length = find_longest_below(replicas, length - width);
    }
    return length > 0 ? 0 : n_classes;
}

static double find_range(const GArray *replicas)
{
    double shortest = G_MAXDOUBLE;
    for (guint i = 0; i < replicas->len; i++)
        shortest = MIN(shortest, g_array_index(replicas, double, i));
    return find_longest_below(replicas, G_MAXDOUBLE) - shortest;
}

SimDocumentClasses *sim_spread_documents(SimLayout *layout, GPtrArray *notes)
{
    const GArray *replicas = layout->parallel->documents.replica_lengths;
    if (replicas == NULL)
        return NULL;
    if (layout->classes.n_classes > 1) {
        sim_warn(notes,
                 "with uneven routing, every replica gets the mean work of documents.lengths");
        return NULL;
    }
    SimDocumentClasses *classes =
        g_malloc0(sizeof *classes + sim_count_devices(layout->parallel) * sizeof(guint));
    guint n_classes = choose_lengths(replicas, 0, classes->lengths);
    if (n_classes == 0)
        n_classes = choose_lengths(replicas, find_range(replicas) / (SIM_MAX_DOCUMENT_CLASSES - 1),
                                   classes->lengths);

    const SimMesh *mesh = &layout->mesh;
    const SimGrid *grid = &layout->grids[SIM_GRID_DENSE];
    SimAxes batch = layout->rules[SIM_DIM_BATCH].axes;
    SimAxes others = (grid->model | grid->data | layout->pp) & ~batch;
    for (guint replica = 0; replica < sim_mesh_size(mesh, batch); replica++) {
        guint index = n_classes - 1;
        while (classes->lengths[index] < g_array_index(replicas, double, replica % replicas->len))
            index--;
        for (guint i = 0; i < sim_mesh_size(mesh, others); i++)
            classes->class_of_rank[sim_mesh_offset(mesh, batch, replica) +
                                   sim_mesh_offset(mesh, others, i)] = index;
    }
    layout->classes = (SimRankClasses){n_classes, .class_of_rank = classes->class_of_rank};
    layout->document_lengths = classes->lengths;
    return classes;
}
