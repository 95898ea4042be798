/* Finding and naming cycles, within a file and across ranks. */
#include "core/error.h"
#include "trace/chakra/job.h"

enum { MAX_NAMED = 6 };

typedef struct {
    guint node, n_deps_seen;
} Visit;

typedef enum { UNSEEN, ON_PATH, SORTED } State;

/* Each node of @path waits for the next, and the last for @node, which is one of them. A cycle
 * that spans ranks is told by its messages alone. */
static gboolean refuse_cycle(const SimChakraJob *job, const GArray *path, guint node,
                             gboolean spans_ranks, GError **error)
{
    guint start = 0;
    while (g_array_index(path, Visit, start).node != node)
        start++;
    g_autoptr(GString) text = g_string_new("");
    guint n_named = 0;
    for (guint i = start; i < path->len; i++) {
        guint next = g_array_index(path, Visit, i).node;
        if (spans_ranks && sim_chakra_node(job, next)->exchange == SIM_CHAKRA_NONE)
            continue;
        if (n_named++ < MAX_NAMED)
            g_string_append_printf(text, "%s%s waits for ", sim_chakra_label(job, next).text,
                                   n_named > 1 ? ", which" : "");
    }
    if (n_named > MAX_NAMED)
        g_string_append_printf(text, "%u more, which wait for ", n_named - MAX_NAMED);
    return sim_refuse(error, "%s: the dependencies form a cycle%s: %s%s; %s",
                      sim_chakra_file(job, sim_chakra_node(job, node)->file)->path,
                      spans_ranks ? " across ranks, a deadlock" : "", text->str,
                      n_named > 1 ? "the first" : "itself",
                      spans_ranks ? "issue them in one order on all ranks" : "remove one of them");
}

/* Depth first, with @path for a stack. @states is by place in the file. */
static gboolean sort_from(const SimChakraJob *job, guint first_node, guint8 *states, GArray *path,
                          GArray *sorted, GError **error)
{
    while (path->len > 0) {
        Visit *visit = &g_array_index(path, Visit, path->len - 1);
        const SimChakraNode *node = sim_chakra_node(job, visit->node);
        states[visit->node - first_node] = ON_PATH;
        if (visit->n_deps_seen == node->n_deps) {
            states[visit->node - first_node] = SORTED;
            g_array_append_val(sorted, visit->node);
            g_array_set_size(path, path->len - 1);
            continue;
        }
        guint dep = sim_chakra_dep(job, node, visit->n_deps_seen++);
        if (states[dep - first_node] == ON_PATH)
            return refuse_cycle(job, path, dep, FALSE, error);
        if (states[dep - first_node] == UNSEEN)
            g_array_append_vals(path, &(Visit){dep, 0}, 1);
    }
    return TRUE;
}

GArray *sim_chakra_sort_file(const SimChakraJob *job, const SimChakraFile *file, GError **error)
{
    g_autoptr(GArray) sorted = g_array_sized_new(FALSE, FALSE, sizeof(guint), file->n_nodes);
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_autofree guint8 *states = g_new0(guint8, file->n_nodes);
    for (guint i = 0; i < file->n_nodes; i++) {
        if (states[i] == UNSEEN)
            g_array_append_vals(path, &(Visit){file->first_node + i, 0}, 1);
        if (!sort_from(job, file->first_node, states, path, sorted, error))
            return NULL;
    }
    return g_steal_pointer(&sorted);
}

static guint find_undone_dep(const SimChakraJob *job, const guint8 *is_done, guint index)
{
    const SimChakraNode *node = sim_chakra_node(job, index);
    for (guint i = 0; i < node->n_deps; i++) {
        if (!is_done[sim_chakra_dep(job, node, i)])
            return sim_chakra_dep(job, node, i);
    }
    return SIM_CHAKRA_NONE;
}

/* A dependency of the node, or else a node of its exchange that has not got there. */
static guint find_blocker(const SimChakraJob *job, const guint8 *is_done, guint index)
{
    guint blocker = find_undone_dep(job, is_done, index);
    if (blocker != SIM_CHAKRA_NONE)
        return blocker;
    blocker = sim_chakra_exchange(job, sim_chakra_node(job, index)->exchange)->first_node;
    while (find_undone_dep(job, is_done, blocker) == SIM_CHAKRA_NONE)
        blocker = sim_chakra_node(job, blocker)->next_in_exchange;
    return blocker;
}

gboolean sim_chakra_refuse_deadlock(const SimChakraJob *job, const guint8 *is_done, GError **error)
{
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_autofree guint8 *is_on_path = g_new0(guint8, job->nodes->len);
    guint node = 0;
    while (is_done[node])
        node++;
    for (; !is_on_path[node]; node = find_blocker(job, is_done, node)) {
        is_on_path[node] = TRUE;
        g_array_append_vals(path, &(Visit){node, 0}, 1);
    }
    return refuse_cycle(job, path, node, TRUE, error);
}
