/* The files are read one by one, and only what a schedule needs is kept of each node. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/job/parallelism.h"
#include "core/units.h"
#include "trace/chakra/job.h"

enum { MAX_NODES = 1 << 28, MAX_DEPS = 1 << 29 };

typedef struct {
    guint64 id;
    gboolean orders; /* else it is only checked to exist */
} Reference;

typedef struct {
    SimChakraJob *job;
    double exported_ranks;  /* the size of the job in our own exports, or 0 */
    guint n_missing;        /* nodes that others depend on */
    GString *first_missing; /* as an example */

    /* Of the current file. */
    SimChakraFile *file;
    GArray *references; /* Reference; its nodes' dependencies lie here until they are resolved */
    gboolean is_converted;
    double n_declared_nodes;
} Loader;

static const Et__Attribute *find(const Et__Header *header, const char *name)
{
    static const Et__Attribute absent = ET__ATTRIBUTE__INIT;
    for (gsize i = 0; i < header->n_attributes; i++) {
        if (g_str_equal(header->attributes[i]->name, name))
            return header->attributes[i];
    }
    return &absent;
}

/* 0 if it is absent or is no time. */
static double find_seconds(const Et__Header *header, const char *name)
{
    double time_s = sim_chakra_number(find(header, name));
    return time_s > 0 ? fmin(time_s, 1e7) : 0;
}

static gboolean read_export(Loader *loader, const Et__Header *header, GError **error)
{
    SimChakraJob *job = loader->job;
    double rank = sim_chakra_number(find(header, "rank"));
    double n_ranks = sim_chakra_number(find(header, "world_size"));
    if (!(rank >= 0 && rank < n_ranks && n_ranks <= SIM_MAX_DEVICES))
        return sim_refuse(error, "the header's rank or world_size is damaged; export it again");
    if (loader->exported_ranks != 0 && loader->exported_ranks != n_ranks)
        return sim_refuse(error,
                          "is from a job of %.0f ranks, and other files from one of %.0f; remove "
                          "those of the older export",
                          n_ranks, loader->exported_ranks);
    loader->exported_ranks = n_ranks;
    loader->file->rank = (guint)rank;
    loader->n_declared_nodes = sim_chakra_number(find(header, "node_count"));
    loader->file->is_stand_in = sim_chakra_number(find(header, "is_stand_in")) == 1;
    const Et__Attribute *streams = find(header, "streams");
    gsize n_streams =
        streams->value_case == ET__ATTRIBUTE__VALUE_TEXTS ? streams->texts->n_items : 0;
    for (gsize i = 1; i < MIN(n_streams, SIM_MAX_STREAMS); i++)
        g_ptr_array_add(loader->file->streams,
                        (gpointer)sim_chakra_intern(streams->texts->items[i]));

    job->n_ranks = MAX(job->n_ranks, (guint)n_ranks);
    job->launch_s = find_seconds(header, "launch_s");
    job->message_launch_s = find_seconds(header, "message_launch_s");
    job->takes_turns = sim_chakra_number(find(header, "takes_turns")) == 1;
    job->includes_overlap &= sim_chakra_number(find(header, "includes_overlap")) == 1;
    if (job->platform == NULL)
        job->platform = cJSON_Parse(sim_chakra_text(find(header, "platform")));
    return TRUE;
}

static gboolean read_header(Loader *loader, const Et__Header *header, GError **error)
{
    const char *generator = sim_chakra_text(find(header, "generator"));
    if (generator != NULL && g_str_has_prefix(generator, PACKAGE_NAME " "))
        return read_export(loader, header, error);
    loader->job->is_in_issue_order = FALSE;
    loader->is_converted = find(header, "start_ts")->value_case != ET__ATTRIBUTE__VALUE__NOT_SET;
    return TRUE;
}

static void add_references(Loader *loader, const guint64 *ids, gsize n_ids, gboolean orders)
{
    for (gsize i = 0; i < n_ids; i++)
        g_array_append_vals(loader->references, &(Reference){ids[i], orders}, 1);
}

static gboolean read_node(Loader *loader, const Et__Node *node, GError **error)
{
    SimChakraJob *job = loader->job;
    if (job->nodes->len >= MAX_NODES || job->deps->len + loader->references->len >= MAX_DEPS)
        return sim_refuse(error, "there are too many nodes or dependencies; give fewer ranks");
    gint microbatch = SIM_NO_INDEX;
    const SimChakraWork *work = sim_chakra_read_work(job, node, &microbatch, error);
    if (work == NULL)
        return FALSE;
    gboolean lists_groups = strstr(node->name, "process_group:init") != NULL;
    if (lists_groups && !sim_chakra_declare_groups(job, loader->file, node, error))
        return FALSE;
    if (work->kind == SIM_NODE_SEND || work->kind == SIM_NODE_RECEIVE)
        job->n_ranks = MAX(job->n_ranks, (guint)(work->peer + 1));

    guint first = loader->references->len;
    add_references(loader, node->data_deps, node->n_data_deps, TRUE);
    add_references(loader, node->control_deps, node->n_control_deps, !loader->is_converted);
    SimChakraNode entry = {
        .id = node->id,
        .work = work,
        .file = job->files->len - 1,
        .first_dep = first,
        .n_deps = loader->references->len - first,
        .exchange = SIM_CHAKRA_NONE,
        .next_in_exchange = SIM_CHAKRA_NONE,
        .microbatch = microbatch,
    };
    g_array_append_val(job->nodes, entry);
    loader->file->n_nodes++;
    return TRUE;
}

static gboolean read_records(Loader *loader, SimTraceInput *input, GError **error)
{
    gboolean is_taken = TRUE;
    for (gsize index = 0; is_taken; index++) {
        ProtobufCMessage *message = NULL;
        if (!sim_chakra_read_record(input, index, &message, error))
            return FALSE;
        if (message == NULL)
            return TRUE;
        is_taken = index == 0 ? read_header(loader, (Et__Header *)message, error)
                              : read_node(loader, (Et__Node *)message, error);
        protobuf_c_message_free_unpacked(message, NULL);
    }
    g_prefix_error(error, "%s: ", input->path);
    return FALSE;
}

/* In older versions of GLib, g_int64_hash() ignores the high half. */
static guint hash_id(gconstpointer data)
{
    guint64 id = *(const guint64 *)data;
    return (guint)(id + (id >> 32) * 0x9e3779b9U);
}

/* Turns the ids in the file's dependencies into indices of nodes. A node begins with its id, so a
 * set of nodes can be searched by id. */
static gboolean resolve(Loader *loader, GError **error)
{
    SimChakraJob *job = loader->job;
    g_autoptr(GHashTable) nodes = g_hash_table_new(hash_id, g_int64_equal);
    g_autoptr(GHashTable) missing = g_hash_table_new(hash_id, g_int64_equal);
    for (guint index = loader->file->first_node; index < job->nodes->len; index++) {
        if (!g_hash_table_add(nodes, sim_chakra_node(job, index)))
            return sim_refuse(error, "%s: two nodes have the id %" PRIu64 "; give each its own",
                              loader->file->path, sim_chakra_node(job, index)->id);
    }
    for (guint index = loader->file->first_node; index < job->nodes->len; index++) {
        SimChakraNode *node = sim_chakra_node(job, index);
        guint first_dep = job->deps->len;
        for (guint i = node->first_dep; i < node->first_dep + node->n_deps; i++) {
            Reference *reference = &g_array_index(loader->references, Reference, i);
            const SimChakraNode *dep = g_hash_table_lookup(nodes, &reference->id);
            if (dep == NULL) {
                if (g_hash_table_add(missing, &reference->id) && loader->n_missing++ == 0)
                    g_string_printf(loader->first_missing, "%s depends on node %" PRIu64,
                                    sim_chakra_label(job, index).text, reference->id);
            } else if (reference->orders) {
                g_array_append_vals(job->deps, &(guint){(guint)(dep - sim_chakra_node(job, 0))}, 1);
                job->is_in_issue_order &= dep < node;
            }
        }
        node->first_dep = first_dep;
        node->n_deps = job->deps->len - first_dep;
    }
    return TRUE;
}

/* The N of PREFIX.N.et or the like; failing that, the file's place in the list. */
static guint rank_in_name(const char *path, guint place, GPtrArray *notes)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("(?:[/._-]|^|rank)(\\d{1,6})(?:\\.[A-Za-z]+)*$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(pattern, path, 0, &match)) {
        g_autofree char *digits = g_match_info_fetch(match, 1);
        return (guint)g_ascii_strtoull(digits, NULL, 10);
    }
    sim_note(notes,
             "files that are not named PREFIX.RANK.et take ranks in the order of their names");
    return place;
}

static gboolean load_file(Loader *loader, SimTraceInput *input, guint index, GError **error)
{
    SimChakraJob *job = loader->job;
    const char *path = job->request->paths->pdata[index];
    SimChakraFile file = {path, SIM_CHAKRA_NONE, job->nodes->len,
                          .groups = g_hash_table_new(NULL, NULL), .streams = g_ptr_array_new()};
    g_ptr_array_add(file.streams, (gpointer)g_intern_static_string("compute"));
    g_array_append_val(job->files, file);
    loader->file = sim_chakra_file(job, index);
    loader->is_converted = FALSE;
    loader->n_declared_nodes = 0;
    g_array_set_size(loader->references, 0);

    if (!sim_trace_input_open(input, path, error) || !read_records(loader, input, error))
        return FALSE;
    if (loader->file->n_nodes < loader->n_declared_nodes)
        return sim_refuse(error,
                          "%s: the Chakra trace is cut short, at %u of %.0f nodes; copy or write "
                          "it again",
                          path, loader->file->n_nodes, loader->n_declared_nodes);
    if (loader->file->rank == SIM_CHAKRA_NONE)
        loader->file->rank = rank_in_name(path, index, job->request->notes);
    job->n_ranks = MAX(job->n_ranks, loader->file->rank + 1);
    return resolve(loader, error) &&
           (!loader->is_converted || sim_chakra_complete_converted(job, loader->file, error));
}

gboolean sim_chakra_load(SimChakraJob *job, GError **error)
{
    g_autoptr(GArray) references = g_array_new(FALSE, FALSE, sizeof(Reference));
    g_autoptr(GString) first_missing = g_string_new("");
    Loader loader = {job, .first_missing = first_missing, .references = references};
    const char *const *paths = (const char *const *)job->request->paths->pdata;
    guint n_paths = job->request->paths->len;
    g_auto(SimTraceInput) input = sim_trace_input_start("Chakra traces", paths, n_paths);
    for (guint i = 0; i < n_paths; i++) {
        if (!load_file(&loader, &input, i, error))
            return FALSE;
    }
    if (loader.n_missing > 0)
        sim_warn(job->request->notes,
                 "dependencies on %s missing node%s are left out; for example, %s",
                 sim_format_count(loader.n_missing).text, sim_plural(loader.n_missing),
                 first_missing->str);
    return job->has.work ||
           sim_refuse(error,
                      "%s: no node has a duration or a size, so there is nothing to "
                      "simulate; check how the trace was made",
                      paths[0]);
}
