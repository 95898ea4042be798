/* The files are read one by one, and only what a schedule needs is kept of each node. */
#include <glib/gstdio.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/job/parallelism.h"
#include "core/units.h"
#include "trace/chakra/job.h"
#include "trace/stream.h"

enum { MAX_NODES = 1 << 28, MAX_DEPS = 1 << 29 };

typedef struct {
    guint64 id;
    gboolean orders; /* else it is only looked for */
} Reference;

typedef struct {
    guint64 id;
    guint node;
} IdEntry;

typedef struct {
    SimChakraJob *job;
    double total_bytes, earlier_bytes; /* of all files, and of those that have been read */
    guint told_percent;
    guint n_missing;
    char *first_missing;
    double exported_ranks; /* the size of the job in our own exports, or 0 */

    /* Of the current file. */
    SimChakraFile *file;
    GArray *references; /* Reference; its nodes' dependencies lie here until they are resolved */
    GHashTable *missing_ids;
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

static void read_streams(const Et__Attribute *streams, SimChakraFile *file)
{
    gsize n_items = streams->value_case == ET__ATTRIBUTE__VALUE_TEXTS ? streams->texts->n_items : 0;
    for (gsize i = 1; i < MIN(n_items, SIM_MAX_STREAMS); i++)
        g_ptr_array_add(file->streams, (gpointer)sim_chakra_intern(streams->texts->items[i]));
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
    read_streams(find(header, "streams"), loader->file);

    double launch_s = sim_chakra_number(find(header, "launch_s"));
    job->n_ranks = MAX(job->n_ranks, (guint)n_ranks);
    job->launch_s = launch_s > 0 ? fmin(launch_s, 1e7) : 0;
    double message_launch_s = sim_chakra_number(find(header, "message_launch_s"));
    job->message_launch_s = message_launch_s > 0 ? fmin(message_launch_s, 1e7) : 0;
    job->takes_turns = sim_chakra_number(find(header, "takes_turns")) == 1;
    job->includes_overlap &= sim_chakra_number(find(header, "includes_overlap")) == 1;
    if (job->platform == NULL)
        job->platform = cJSON_Parse(sim_chakra_text(find(header, "platform")));
    return TRUE;
}

static gboolean on_header(const Et__Header *header, gpointer data, GError **error)
{
    Loader *loader = data;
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

static gboolean on_node(const Et__Node *node, gpointer data, GError **error)
{
    Loader *loader = data;
    SimChakraJob *job = loader->job;
    GPtrArray *notes = job->request->notes;
    if (job->nodes->len >= MAX_NODES || job->deps->len + loader->references->len >= MAX_DEPS)
        return sim_refuse(error, "there are too many nodes or dependencies; give fewer ranks");
    SimChakraWork work;
    gint microbatch = SIM_NO_INDEX;
    if (!sim_chakra_read_work(node, notes, &work, &microbatch, error))
        return FALSE;
    gboolean lists_groups = strstr(node->name, "process_group:init") != NULL;
    if (lists_groups && !sim_chakra_declare_groups(job, loader->file, node, error))
        return FALSE;
    if (work.kind == SIM_NODE_SEND || work.kind == SIM_NODE_RECEIVE)
        job->n_ranks = MAX(job->n_ranks, (guint)(work.peer + 1));

    guint first = loader->references->len;
    add_references(loader, node->data_deps, node->n_data_deps, TRUE);
    add_references(loader, node->control_deps, node->n_control_deps, !loader->is_converted);
    SimChakraNode entry = {
        .id = node->id,
        .work = sim_chakra_share_work(job, &work),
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

static double stored_bytes(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 ? (double)status.st_size : 0;
}

/* Tells of each tenth of all files together, if they are large. */
static void on_progress(gint64 offset_bytes, gpointer data)
{
    Loader *loader = data;
    double share = (loader->earlier_bytes + (double)offset_bytes) / fmax(loader->total_bytes, 1);
    guint percent = 10 * (guint)fmin(10 * share, 10);
    if (percent > loader->told_percent &&
        (loader->total_bytes > 1e8 || loader->job->nodes->len > 1e6))
        sim_trace_tell_progress("Chakra traces", loader->told_percent = percent);
}

static int compare_ids(const void *a, const void *b)
{
    guint64 first = ((const IdEntry *)a)->id;
    guint64 second = ((const IdEntry *)b)->id;
    return (first > second) - (first < second);
}

static void count_missing(Loader *loader, guint node, guint64 id)
{
    if (loader->first_missing == NULL)
        loader->first_missing = g_strdup_printf("%s depends on node %" PRIu64,
                                                sim_chakra_label(loader->job, node).text, id);
    loader->n_missing += g_hash_table_add(loader->missing_ids, g_memdup2(&id, sizeof id));
}

static void resolve_node(Loader *loader, const IdEntry *places, guint index)
{
    SimChakraJob *job = loader->job;
    SimChakraNode *node = sim_chakra_node(job, index);
    guint first_dep = job->deps->len;
    for (guint i = 0; i < node->n_deps; i++) {
        Reference reference = g_array_index(loader->references, Reference, node->first_dep + i);
        const IdEntry *place = bsearch(&(IdEntry){.id = reference.id}, places,
                                       loader->file->n_nodes, sizeof *places, compare_ids);
        if (place != NULL && reference.orders) {
            g_array_append_val(job->deps, place->node);
            job->is_in_issue_order &= place->node < index;
        } else if (place == NULL) {
            count_missing(loader, index, reference.id);
        }
    }
    node->first_dep = first_dep;
    node->n_deps = job->deps->len - first_dep;
}

static gboolean resolve(Loader *loader, GError **error)
{
    const SimChakraFile *file = loader->file;
    g_autofree IdEntry *places = g_new(IdEntry, file->n_nodes + 1);
    for (guint i = 0; i < file->n_nodes; i++)
        places[i] =
            (IdEntry){sim_chakra_node(loader->job, file->first_node + i)->id, file->first_node + i};
    qsort(places, file->n_nodes, sizeof *places, compare_ids);
    for (guint i = 1; i < file->n_nodes; i++) {
        if (places[i].id == places[i - 1].id)
            return sim_refuse(error, "%s: two nodes have the id %" PRIu64 "; give each its own",
                              file->path, places[i].id);
    }
    for (guint i = 0; i < file->n_nodes; i++)
        resolve_node(loader, places, file->first_node + i);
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

static gboolean load_file(Loader *loader, guint index, GError **error)
{
    SimChakraJob *job = loader->job;
    const char *path = job->request->paths->pdata[index];
    SimChakraFile file = {path, SIM_CHAKRA_NONE, job->nodes->len,
                          .groups = g_hash_table_new(NULL, NULL), .streams = g_ptr_array_new()};
    g_ptr_array_add(file.streams, (gpointer)g_intern_static_string("compute"));
    g_array_append_val(job->files, file);
    loader->file = sim_chakra_file(job, index);
    g_hash_table_remove_all(loader->missing_ids);
    loader->is_converted = FALSE;
    loader->n_declared_nodes = 0;
    g_array_set_size(loader->references, 0);

    if (!sim_chakra_stream(path, &(SimChakraVisitor){on_header, on_node, on_progress, loader},
                           error))
        return FALSE;
    loader->earlier_bytes += stored_bytes(path);
    on_progress(0, loader);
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
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Loader loader = {job, .references = references, .missing_ids = ids};
    for (guint i = 0; i < job->request->paths->len; i++)
        loader.total_bytes += stored_bytes(job->request->paths->pdata[i]);
    gboolean is_loaded = TRUE;
    for (guint i = 0; is_loaded && i < job->request->paths->len; i++)
        is_loaded = load_file(&loader, i, error);
    if (loader.n_missing > 0)
        sim_warn(job->request->notes,
                 "dependencies on %s missing node%s are left out; for example, %s",
                 sim_format_count(loader.n_missing).text, loader.n_missing > 1 ? "s" : "",
                 loader.first_missing);
    g_free(loader.first_missing);
    return is_loaded;
}
