/* Kernels run on the stream that they name, and the host's work on its thread. A group runs on the
 * stream that its first collective names, or else on one of its own, as each pair of ranks does. */
#include <inttypes.h>

#include "core/error.h"
#include "trace/chakra/job.h"

typedef struct {
    SimChakraJob *job;
    GPtrArray *names;
    GHashTable *known;  /* stream numbers, by the work or the group that runs there */
    GHashTable *by_key; /* the same, by what the trace calls the stream */
    gboolean has_kernels;
    guint n_shared;
} Streams;

/* Streams past the limit share the earlier ones in turn, but never the compute stream. */
static guint add_stream(Streams *streams, const char *name)
{
    gpointer interned = (gpointer)g_intern_string(name);
    guint stream = 0;
    if (g_ptr_array_find(streams->names, interned, &stream))
        return stream;
    if (streams->names->len < SIM_MAX_STREAMS) {
        g_ptr_array_add(streams->names, interned);
        return streams->names->len - 1;
    }
    sim_warn(streams->job->request->notes,
             "a rank has more than %d streams, threads, groups and peers, so some share "
             "a stream and the step may be too long",
             SIM_MAX_STREAMS);
    return SIM_MAX_STREAMS - 1 - streams->n_shared++ % (SIM_MAX_STREAMS - 1);
}

/* The first stream with a kernel is the compute stream. */
static guint find_numbered(Streams *streams, const SimChakraWork *work)
{
    g_autofree char *name = g_strdup_printf(
        "%s %" PRId64, work->kind == SIM_NODE_CPU ? "thread" : "stream", work->stream);
    gpointer stream = NULL;
    if (g_hash_table_lookup_extended(streams->by_key, name, NULL, &stream))
        return GPOINTER_TO_UINT(stream);
    gboolean is_compute = work->kind == SIM_NODE_KERNEL && !streams->has_kernels;
    streams->has_kernels |= is_compute;
    stream = GUINT_TO_POINTER(is_compute ? SIM_STREAM_COMPUTE : add_stream(streams, name));
    g_hash_table_insert(streams->by_key, g_steal_pointer(&name), stream);
    return GPOINTER_TO_UINT(stream);
}

static guint choose_for_group(Streams *streams, const SimChakraWork *work,
                              const SimChakraGroup *group)
{
    if (work->kind == SIM_NODE_COLLECTIVE && work->stream > 0)
        return find_numbered(streams, work);
    g_autofree char *name =
        work->kind == SIM_NODE_COLLECTIVE
            ? g_strdup(group->axis)
            : g_strdup_printf("%s %" PRId64, work->kind == SIM_NODE_SEND ? "to" : "from",
                              work->peer);
    return add_stream(streams, work->peer >= 0 ? name : group->axis);
}

static guint choose(Streams *streams, const SimChakraWork *work, const SimChakraGroup *group)
{
    if (sim_chakra_is_modelled_offload(work))
        return add_stream(streams, sim_host_resource_names[work->resource]);
    if (streams->job->is_in_issue_order)
        return work->stream >= 0 && work->stream < streams->names->len ? (guint)work->stream : 0;
    if (group != NULL)
        return choose_for_group(streams, work, group);
    return work->kind >= SIM_NODE_KERNEL ? find_numbered(streams, work) : SIM_STREAM_COMPUTE;
}

static void assign(Streams *streams, SimChakraNode *node)
{
    const SimChakraGroup *group = node->exchange != SIM_CHAKRA_NONE
                                      ? sim_chakra_exchange(streams->job, node->exchange)->group
                                      : NULL;
    gpointer key = group != NULL ? (gpointer)group : (gpointer)node->work;
    gpointer stream = NULL;
    if (!g_hash_table_lookup_extended(streams->known, key, NULL, &stream)) {
        stream = GUINT_TO_POINTER(choose(streams, node->work, group));
        g_hash_table_insert(streams->known, key, stream);
    }
    node->stream = GPOINTER_TO_UINT(stream);
}

static void assign_file(SimChakraJob *job, const SimChakraFile *file)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Streams streams = {job, file->streams, known, by_key, FALSE, 0};
    if (!job->is_in_issue_order)
        g_ptr_array_set_size(file->streams, 1);
    /* Messages come last, so that if streams run out, kernels still have their own. */
    for (guint pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < file->n_nodes; i++) {
            SimChakraNode *node = sim_chakra_node(job, file->first_node + i);
            if ((node->exchange != SIM_CHAKRA_NONE) == pass)
                assign(&streams, node);
        }
    }
}

void sim_chakra_assign_streams(SimChakraJob *job)
{
    for (guint i = 0; i < job->files->len; i++)
        assign_file(job, sim_chakra_file(job, i));
}
