#include "core/io/files_read.h"

#include <glib/gstdio.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char *path;
    char *stamp;  /* when it was first read */
    char *digest; /* NULL until it is asked for */
    gboolean has_changed, is_recent;
} Entry;

typedef struct {
    GHashTable *entries;    /* by path */
    GHashTable *identities; /* a set */
    GPtrArray *recent;      /* Entry */
    SimKeptInput standard_input;
} Record;

static void free_entry(gpointer data)
{
    Entry *entry = data;
    g_free(entry->path);
    g_free(entry->stamp);
    g_free(entry->digest);
    g_free(entry);
}

static void free_record(gpointer data)
{
    Record *record = data;
    g_hash_table_unref(record->entries);
    g_hash_table_unref(record->identities);
    g_ptr_array_unref(record->recent);
    if (record->standard_input.bytes != NULL)
        g_string_free(record->standard_input.bytes, TRUE);
    g_clear_error(&record->standard_input.failure);
    g_free(record);
}

static GPrivate record_of_thread = G_PRIVATE_INIT(free_record);

static Record *get_record(void)
{
    Record *record = g_private_get(&record_of_thread);
    if (record == NULL) {
        record = g_new0(Record, 1);
        record->entries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_entry);
        record->identities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        record->recent = g_ptr_array_new();
        g_private_set(&record_of_thread, record);
    }
    return record;
}

void sim_files_read_forget(void)
{
    g_private_replace(&record_of_thread, NULL);
}

SimKeptInput *sim_files_read_stdin(void)
{
    return &get_record()->standard_input;
}

/* "DEVICE:INODE SIZE TIME", of which the first word is the file's identity; empty for no file. */
static char *stamp_file(const char *path)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return g_strdup("");
    return g_strdup_printf("%ju:%ju %jd %jd.%ld", (uintmax_t)status.st_dev,
                           (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                           (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

static char *identity_in(const char *stamp)
{
    return g_strndup(stamp, strcspn(stamp, " "));
}

static Entry *enter(const char *path, const char *stamp)
{
    Record *record = get_record();
    Entry *entry = g_hash_table_lookup(record->entries, path);
    if (entry == NULL) {
        entry = g_memdup2(&(Entry){g_strdup(path), .stamp = g_strdup(stamp)}, sizeof *entry);
        g_hash_table_insert(record->entries, entry->path, entry);
    }
    entry->has_changed |= !g_str_equal(entry->stamp, stamp);
    if (!entry->is_recent)
        g_ptr_array_add(record->recent, entry);
    entry->is_recent = TRUE;
    if (*stamp != '\0')
        g_hash_table_add(record->identities, identity_in(stamp));
    return entry;
}

void sim_files_read_add(const char *path)
{
    g_autofree char *stamp = stamp_file(path);
    enter(path, stamp);
}

gboolean sim_files_read_has(const char *path)
{
    g_autofree char *stamp = stamp_file(path);
    g_autofree char *identity = identity_in(stamp);
    return g_hash_table_contains(get_record()->identities, identity);
}

GStrv sim_files_read_take_recent(void)
{
    Record *record = get_record();
    GStrv paths = g_new0(char *, record->recent->len + 1);
    for (guint i = 0; i < record->recent->len; i++) {
        Entry *entry = record->recent->pdata[i];
        entry->is_recent = FALSE;
        paths[i] = g_strdup(entry->path);
    }
    g_ptr_array_set_size(record->recent, 0);
    return paths;
}

static char *digest_contents(const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL)
        return g_strdup("unreadable");
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    guchar chunk[1 << 14];
    for (gsize n_read = 0; (n_read = fread(chunk, 1, sizeof chunk, file)) > 0;)
        g_checksum_update(sum, chunk, (gssize)n_read);
    (void)fclose(file);
    return g_strndup(g_checksum_get_string(sum), 16);
}

char *sim_files_read_digest(const char *path)
{
    g_autofree char *stamp = stamp_file(path);
    Entry *entry = enter(path, stamp);
    if (entry->has_changed)
        return g_uuid_string_random();
    if (entry->digest == NULL)
        entry->digest = *stamp != '\0' ? digest_contents(path) : g_strdup("none");
    return g_strdup(entry->digest);
}

cJSON *sim_files_read_export(void)
{
    cJSON *files = cJSON_CreateObject();
    g_auto(GStrv) paths = sim_files_read_take_recent();
    for (char **path = paths; *path != NULL; path++) {
        const Entry *entry = g_hash_table_lookup(get_record()->entries, *path);
        cJSON_AddStringToObject(files, *path, entry->has_changed ? "changed" : entry->stamp);
    }
    return files;
}

void sim_files_read_import(const cJSON *files)
{
    const cJSON *file = NULL;
    cJSON_ArrayForEach(file, files) enter(file->string, file->valuestring);
}
