#include "trace/chakra/job.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_NAME_BYTES = 500 };

static guint hash_work(gconstpointer data)
{
    guint64 words[sizeof(SimChakraWork) / sizeof(guint64)];
    memcpy(words, data, sizeof words);
    guint64 hash = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        hash = (hash ^ words[i] ^ (hash >> 29)) * 0x9e3779b97f4a7c15U;
    return (guint)(hash >> 32);
}

static gboolean works_are_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(SimChakraWork)) == 0;
}

static void clear_file(gpointer data)
{
    SimChakraFile *file = data;
    g_hash_table_unref(file->groups);
    g_ptr_array_unref(file->streams);
}

static void free_group(gpointer data)
{
    SimChakraGroup *group = data;
    g_array_unref(group->ranks);
    g_hash_table_unref(group->members);
    g_free(group);
}

SimChakraJob sim_chakra_job_start(const SimImportRequest *request)
{
    SimChakraJob job = {
        .request = request,
        .files = g_array_new(FALSE, FALSE, sizeof(SimChakraFile)),
        .nodes = g_array_new(FALSE, FALSE, sizeof(SimChakraNode)),
        .deps = g_array_new(FALSE, FALSE, sizeof(guint)),
        .exchanges = g_array_new(FALSE, FALSE, sizeof(SimChakraExchange)),
        .works = g_hash_table_new_full(hash_work, works_are_equal, g_free, NULL),
        .groups = g_ptr_array_new_with_free_func(free_group),
        .communicators = g_ptr_array_new(),
        .declarations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .is_in_issue_order = TRUE,
        .includes_overlap = TRUE,
    };
    g_array_set_clear_func(job.files, clear_file);
    return job;
}

void sim_chakra_job_clear(SimChakraJob *job)
{
    cJSON_Delete(job->platform);
    g_free(job->file_of_rank);
    g_hash_table_unref(job->declarations);
    g_ptr_array_unref(job->communicators);
    g_ptr_array_unref(job->groups);
    g_hash_table_unref(job->works);
    g_array_unref(job->exchanges);
    g_array_unref(job->deps);
    g_array_unref(job->nodes);
    g_array_unref(job->files);
}

const SimChakraWork *sim_chakra_share_work(SimChakraJob *job, const SimChakraWork *work)
{
    SimChakraWork *shared = g_hash_table_lookup(job->works, work);
    if (shared == NULL) {
        shared = g_memdup2(work, sizeof *work);
        g_hash_table_add(job->works, shared);
    }
    return shared;
}

SimChakraGroup *sim_chakra_add_group(SimChakraJob *job, const char *name, const char *axis)
{
    SimChakraGroup *group = g_new(SimChakraGroup, 1);
    *group =
        (SimChakraGroup){name, sim_chakra_intern(axis), g_array_new(FALSE, FALSE, sizeof(guint)),
                         g_hash_table_new(NULL, NULL), .communicator = SIM_CHAKRA_NONE};
    g_ptr_array_add(job->groups, group);
    return group;
}

gboolean sim_chakra_add_member(SimChakraGroup *group, guint rank)
{
    if (g_hash_table_contains(group->members, GUINT_TO_POINTER(rank)))
        return FALSE;
    g_hash_table_insert(group->members, GUINT_TO_POINTER(rank),
                        GUINT_TO_POINTER(group->ranks->len));
    g_array_append_val(group->ranks, rank);
    return TRUE;
}

const char *sim_chakra_intern(const char *text)
{
    g_autofree char *line = g_utf8_make_valid(text, (gssize)strnlen(text, MAX_NAME_BYTES));
    for (char *c = line; *c != '\0'; c++) {
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    }
    return g_intern_string(line);
}

SimChakraLabel sim_chakra_label(const SimChakraJob *job, guint node)
{
    const SimChakraNode *entry = sim_chakra_node(job, node);
    char name[4 * 80 + 1];
    g_utf8_strncpy(name, entry->work->name, 80);
    SimChakraLabel label;
    g_snprintf(label.text, sizeof label.text, "node %" PRIu64 " \"%s\" of rank %u", entry->id, name,
               sim_chakra_file(job, entry->file)->rank);
    return label;
}
