#include "search/journal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "core/error.h"
#include "core/io/catalogue.h"
#include "core/io/files_read.h"
#include "core/io/json.h"
#include "input/resolved.h"
#include "trace/import.h"

#define SUFFIX ".sweep.jsonl"

struct SimJournal {
    char *path, *digest;
    GHashTable *results; /* as text, by the key of their point; only those still up to date */
    GHashTable *values;  /* of every result that was found, as text */
    FILE *stream;
};

static void digest_text(GChecksum *sum, const char *text)
{
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* A file counts by its contents, so that parts may run in different folders. */
static void digest_file(GChecksum *sum, const char *path)
{
    g_autofree char *contents =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? sim_files_read_digest(path) : NULL;
    digest_text(sum, contents != NULL ? contents : path);
}

char *sim_digest_inputs(const SimSources *sources)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    digest_text(sum, PACKAGE_VERSION);
    for (const SimCatalogueFile *file = sim_catalogue_files; file->folder != NULL; file++)
        digest_text(sum, file->text);
    for (char **path = sources->files; path != NULL && *path != NULL; path++)
        digest_file(sum, *path);
    for (char **text = sources->assignments; text != NULL && *text != NULL; text++)
        digest_text(sum, *text);
    if (sources->platform != NULL)
        digest_file(sum, sources->platform);
    return g_strndup(g_checksum_get_string(sum), 12);
}

/* A folder of traces may have gained a file, which no earlier run can have read. */
static void digest_trace_names(GChecksum *sum, const SimSettings *settings)
{
    const SimSetting *setting = sim_settings_get(settings, "trace.files");
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    for (const cJSON *item = setting != NULL ? setting->value->child : NULL;
         item != NULL && cJSON_IsString(item); item = item->next)
        g_ptr_array_add(paths, item->valuestring);
    g_autoptr(GPtrArray) files = sim_list_traces(paths, notes, NULL);
    for (guint i = 0; files != NULL && i < files->len; i++)
        digest_text(sum, files->pdata[i]);
}

/* The settings hold the paths of all files that are read later. The model's name is left out, as it
 * is only a label. */
static void digest_settings(GChecksum *sum, const SimSources *sources)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(SimSettings) settings = sim_sources_merge(sources, NULL, NULL, &cause);
    if (settings == NULL) {
        digest_text(sum, cause->message);
        return;
    }
    sim_settings_remove(settings, "model.name");
    g_autoptr(cJSON) root = sim_settings_to_json(settings, "");
    g_autofree char *text = sim_json_print(root);
    digest_text(sum, text);
    digest_trace_names(sum, settings);
}

/* Identifies a point by its values, its settings, and the files that these are made from, which go
 * to @merged_paths. The caller frees both. */
static char *find_key(const SimSources *sources, const cJSON *values, GStrv *merged_paths)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *text = sim_json_print(values);
    digest_text(sum, text);
    g_strfreev(sim_files_read_take_recent());
    digest_settings(sum, sources);
    *merged_paths = sim_files_read_take_recent();
    for (char **path = *merged_paths; *path != NULL; path++)
        digest_file(sum, *path);
    return g_strndup(g_checksum_get_string(sum), 16);
}

static gboolean are_files_same(const cJSON *files)
{
    for (const cJSON *file = files->child; file != NULL; file = file->next) {
        g_autofree char *digest = sim_files_read_digest(file->string);
        if (g_strcmp0(digest, cJSON_GetStringValue(file)) != 0)
            return FALSE;
    }
    return TRUE;
}

static void add_entry(SimJournal *journal, const cJSON *entry)
{
    const cJSON *result = sim_json_member(entry, "result");
    const cJSON *files = sim_json_member(entry, "files");
    const char *key = sim_json_text(entry, "point");
    g_hash_table_add(journal->values, sim_json_print(sim_json_member(result, "values")));
    if (key != NULL && cJSON_IsObject(files) && are_files_same(files))
        g_hash_table_replace(journal->results, g_strdup(key), sim_json_print(result));
}

/* A line that was cut short is passed over, and its point is simulated again. */
static gboolean read_file(SimJournal *journal, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize length = 0;
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, &text, &length, &cause))
        return sim_refuse(error, "--keep: %s; mend or remove it", cause->message);
    for (char *line = text, *end = NULL; line < text + length; line = end + 1) {
        end = strchrnul(line, '\n');
        *end = '\0';
        g_autoptr(cJSON) entry = cJSON_Parse(line);
        const char *digest = sim_json_text(entry, "inputs");
        const cJSON *result = sim_json_member(entry, "result");
        if (digest == NULL || !cJSON_IsObject(sim_json_member(result, "values")) ||
            !cJSON_IsString(sim_json_member(result, "status")))
            continue;
        if (!g_str_equal(digest, journal->digest))
            return sim_refuse(error,
                              "--keep: %s has results for other files, other --set or another "
                              "version; remove it, or name another folder",
                              path);
        add_entry(journal, entry);
    }
    return TRUE;
}

static gboolean read_folder(SimJournal *journal, const char *folder, GError **error)
{
    g_autoptr(GDir) listing =
        g_mkdir_with_parents(folder, 0777) == 0 ? g_dir_open(folder, 0, NULL) : NULL;
    if (listing == NULL)
        return sim_refuse(error, "--keep: %s: cannot be used as a folder (%s); name another",
                          folder, g_strerror(errno));
    for (const char *name; (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_suffix(name, SUFFIX) && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            !read_file(journal, path, error))
            return FALSE;
    }
    return TRUE;
}

SimJournal *sim_journal_open(const char *folder, const char *own_name, const char *digest,
                             GError **error)
{
    g_autoptr(SimJournal) journal = g_new0(SimJournal, 1);
    journal->path = g_strconcat(folder, "/", own_name, SUFFIX, NULL);
    journal->digest = g_strdup(digest);
    journal->results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    journal->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return read_folder(journal, folder, error) ? g_steal_pointer(&journal) : NULL;
}

void sim_journal_free(SimJournal *journal)
{
    if (journal->stream != NULL)
        (void)fclose(journal->stream);
    g_hash_table_unref(journal->values);
    g_hash_table_unref(journal->results);
    g_free(journal->digest);
    g_free(journal->path);
    g_free(journal);
}

const char *sim_journal_find(const SimJournal *journal, const SimSources *sources,
                             const cJSON *values, guint *n_outdated)
{
    g_autofree char *text = sim_json_print(values);
    if (!g_hash_table_contains(journal->values, text))
        return NULL;
    g_auto(GStrv) merged_paths = NULL;
    g_autofree char *key = find_key(sources, values, &merged_paths);
    const char *result = g_hash_table_lookup(journal->results, key);
    *n_outdated += result == NULL;
    return result;
}

static char *describe_entry(const SimJournal *journal, const SimSources *sources,
                            const cJSON *result, char *const *paths)
{
    g_auto(GStrv) merged_paths = NULL;
    g_autofree char *key = find_key(sources, sim_json_member(result, "values"), &merged_paths);
    g_autoptr(cJSON) entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "inputs", journal->digest);
    cJSON_AddStringToObject(entry, "point", key);
    cJSON *files = cJSON_AddObjectToObject(entry, "files");
    for (; *paths != NULL; paths++) {
        g_autofree char *digest = sim_files_read_digest(*paths);
        if (!g_strv_contains((const char *const *)merged_paths, *paths))
            cJSON_AddStringToObject(files, *paths, digest);
    }
    cJSON_AddItemReferenceToObject(entry, "result", (cJSON *)result);
    return sim_json_print(entry);
}

gboolean sim_journal_append(SimJournal *journal, const SimSources *sources, const cJSON *result,
                            char *const *paths, GError **error)
{
    g_autofree char *line = describe_entry(journal, sources, result, paths);
    gboolean resumes = journal->stream == NULL && g_file_test(journal->path, G_FILE_TEST_EXISTS);
    if (journal->stream == NULL)
        journal->stream = fopen(journal->path, "ae");
    if (journal->stream == NULL ||
        fprintf(journal->stream, "%s%s\n", resumes ? "\n" : "", line) < 0 ||
        fflush(journal->stream) != 0)
        return sim_fail(error, "--keep: writing %s failed: %s", journal->path, g_strerror(errno));
    return TRUE;
}
