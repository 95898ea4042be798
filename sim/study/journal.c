#include "study/journal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "core/catalogue.h"
#include "core/error.h"
#include "core/json.h"

#define SUFFIX ".sweep.jsonl"

struct SimJournal {
    char *path, *digest;
    GHashTable *results; /* by their values, both as text */
    FILE *stream;
};

static void digest_text(GChecksum *sum, const char *text)
{
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static gboolean digest_file(GChecksum *sum, const char *path)
{
    g_autoptr(GMappedFile) file = path != NULL && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                      ? g_mapped_file_new(path, FALSE, NULL)
                                      : NULL;
    if (file != NULL)
        g_checksum_update(sum, (const guchar *)g_mapped_file_get_contents(file),
                          (gssize)g_mapped_file_get_length(file));
    return file != NULL;
}

/* A file counts by its contents, so that parts may run in different folders. */
char *sim_digest_inputs(const SimSources *sources)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    digest_text(sum, PACKAGE_VERSION);
    for (const SimCatalogueFile *file = sim_catalogue_files; file->folder != NULL; file++)
        digest_text(sum, file->text);
    for (char **path = sources->files; path != NULL && *path != NULL; path++) {
        if (!digest_file(sum, *path))
            digest_text(sum, *path);
    }
    for (char **text = sources->assignments; text != NULL && *text != NULL; text++)
        digest_text(sum, *text);
    if (sources->platform != NULL && !digest_file(sum, sources->platform))
        digest_text(sum, sources->platform);

    g_autoptr(SimSettings) settings = sim_sources_merge(sources, NULL, NULL, NULL);
    for (guint i = 0; settings != NULL && i < settings->entries->len; i++)
        digest_file(sum, cJSON_GetStringValue(((SimSetting *)settings->entries->pdata[i])->value));
    return g_strndup(g_checksum_get_string(sum), 12);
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
        g_hash_table_replace(journal->results, sim_json_print(sim_json_member(result, "values")),
                             sim_json_print(result));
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
    return read_folder(journal, folder, error) ? g_steal_pointer(&journal) : NULL;
}

void sim_journal_free(SimJournal *journal)
{
    if (journal->stream != NULL)
        (void)fclose(journal->stream);
    g_hash_table_unref(journal->results);
    g_free(journal->digest);
    g_free(journal->path);
    g_free(journal);
}

const char *sim_journal_find(const SimJournal *journal, const cJSON *values)
{
    g_autofree char *key = sim_json_print(values);
    return g_hash_table_lookup(journal->results, key);
}

gboolean sim_journal_append(SimJournal *journal, const char *result, GError **error)
{
    gboolean resumes = journal->stream == NULL && g_file_test(journal->path, G_FILE_TEST_EXISTS);
    if (journal->stream == NULL)
        journal->stream = fopen(journal->path, "ae");
    if (journal->stream == NULL ||
        fprintf(journal->stream, "%s{\"inputs\":\"%s\",\"result\":%s}\n", resumes ? "\n" : "",
                journal->digest, result) < 0 ||
        fflush(journal->stream) != 0)
        return sim_fail(error, "--keep: writing %s failed: %s", journal->path, g_strerror(errno));
    return TRUE;
}
