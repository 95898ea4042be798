/* PyTorch's converter writes nodes in the order of their launch, with few dependencies among the
 * device's. But a stream keeps its order, and PyTorch starts a message after the kernels that were
 * launched before it. */
#include <inttypes.h>

#include "core/error.h"
#include "trace/chakra/job.h"

typedef struct {
    GArray *deps;       /* of the whole file */
    GHashTable *latest; /* nodes, by stream */
    guint last_kernel;
    gboolean has_messages, awaits_messages;
} Additions;

static void add_implied(Additions *additions, const SimChakraWork *work, guint index)
{
    if (work->kind == SIM_NODE_KERNEL)
        additions->last_kernel = index;
    if (work->kind >= SIM_NODE_COLLECTIVE && additions->last_kernel != SIM_CHAKRA_NONE)
        g_array_append_val(additions->deps, additions->last_kernel);
    if (work->kind < SIM_NODE_KERNEL || work->kind > SIM_NODE_COLLECTIVE)
        return;
    char *key = g_strdup_printf("%d %" PRId64 " %s", work->kind, work->stream, work->group);
    gpointer before = NULL;
    if (g_hash_table_lookup_extended(additions->latest, key, NULL, &before))
        g_array_append_vals(additions->deps, &(guint){GPOINTER_TO_UINT(before)}, 1);
    g_hash_table_insert(additions->latest, key, GUINT_TO_POINTER(index));
}

static void copy_recorded(Additions *additions, const SimChakraJob *job, const SimChakraNode *node)
{
    gboolean is_message = node->work->kind >= SIM_NODE_COLLECTIVE;
    additions->has_messages |= is_message;
    for (guint i = 0; i < node->n_deps; i++) {
        guint dep = sim_chakra_dep(job, node, i);
        g_array_append_val(additions->deps, dep);
        additions->awaits_messages |=
            !is_message && sim_chakra_node(job, dep)->work->kind >= SIM_NODE_COLLECTIVE;
    }
}

/* Dependencies that follow the sorted order close no cycle. */
gboolean sim_chakra_complete_converted(SimChakraJob *job, const SimChakraFile *file, GError **error)
{
    g_autoptr(GArray) sorted = sim_chakra_sort_file(job, file, error);
    if (sorted == NULL || sorted->len == 0)
        return sorted != NULL;
    guint first_dep = sim_chakra_node(job, file->first_node)->first_dep;
    g_autoptr(GArray) deps = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GHashTable) latest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Additions additions = {deps, latest, .last_kernel = SIM_CHAKRA_NONE};
    for (guint i = 0; i < sorted->len; i++) {
        guint index = g_array_index(sorted, guint, i);
        SimChakraNode *node = sim_chakra_node(job, index);
        guint start = deps->len;
        copy_recorded(&additions, job, node);
        add_implied(&additions, node->work, index);
        node->first_dep = first_dep + start;
        node->n_deps = deps->len - start;
    }
    g_array_append_vals(g_array_set_size(job->deps, first_dep), deps->data, deps->len);

    sim_note(job->request->notes,
             "a trace converted from PyTorch runs in the order of its streams "
             "and its data dependencies; a control dependency only names the caller");
    if (additions.has_messages && !additions.awaits_messages)
        sim_warn(job->request->notes,
                 "nothing in the trace waits for its communication, "
                 "which so overlaps all later work, and the step may be too short");
    return TRUE;
}
