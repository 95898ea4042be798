#include "trace/import.h"

#include <string.h>
#include <zlib.h>

#include "core/error.h"
#include "core/io/files_read.h"
#include "input/hub.h"

static const SimTraceFormat *const formats[] = {
    &sim_format_timeline,
    &sim_format_kineto,
    &sim_format_chakra,
    NULL,
};

/* A pipe can be read only once, so it is never taken for a trace. */
const SimTraceFormat *sim_trace_format_of(const char *path)
{
    gzFile file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? gzopen(path, "rb") : NULL;
    if (file == NULL)
        return NULL;
    g_autofree char *head = g_malloc0(SIM_TRACE_HEAD_BYTES + 1);
    int n_read = gzread(file, head, SIM_TRACE_HEAD_BYTES);
    (void)gzclose(file);
    const SimTraceFormat *const *format = formats;
    while (*format != NULL && !(n_read > 0 && (*format)->recognises(head, (gsize)n_read)))
        format++;
    return *format;
}

/* A file with such a name is never left out: if it is damaged, that would hide a rank. */
static gboolean is_named_as_trace(const char *path)
{
    return g_str_has_suffix(path, ".et") || g_str_has_suffix(path, ".et.gz");
}

/* Where no file is named @prefix, adds those named PREFIX.RANK.et and returns whether there are
 * any. */
static gboolean list_prefixed(const char *prefix, GPtrArray *files)
{
    g_autofree char *folder = g_path_get_dirname(prefix);
    g_autofree char *base = g_path_get_basename(prefix);
    g_autoptr(GDir) entries =
        g_file_test(prefix, G_FILE_TEST_EXISTS) ? NULL : g_dir_open(folder, 0, NULL);
    g_autoptr(GRegex) ending =
        entries != NULL ? g_regex_new("^\\.\\d+\\.et(\\.gz)?$", G_REGEX_RAW, 0, NULL) : NULL;
    guint n_earlier = files->len;
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        const char *rest = g_str_has_prefix(name, base) ? name + strlen(base) : "";
        if (g_regex_match(ending, rest, 0, NULL))
            g_ptr_array_add(files, g_strconcat(prefix, rest, NULL));
    }
    return files->len > n_earlier;
}

/* Chakra has no magic number, so a model's weights or its tokenizer could pass for that. */
static gboolean holds_model_only(const char *folder)
{
    g_autofree char *config = sim_model_find_config(folder);
    g_autoptr(GDir) entries = config != NULL ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (is_named_as_trace(path) || sim_trace_format_of(path) == &sim_format_kineto)
            return FALSE;
    }
    return config != NULL;
}

gboolean sim_is_trace(const char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return !holds_model_only(path);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    return sim_trace_format_of(path) != NULL || is_named_as_trace(path) ||
           list_prefixed(path, files);
}

/* rank2 comes before rank10. */
static gint compare_paths(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static gboolean list_folder(const char *folder, GPtrArray *files, GPtrArray *notes, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, &cause);
    if (entries == NULL)
        return sim_refuse(error, "%s; check the path", cause->message);
    guint n_earlier = files->len;
    guint n_others = 0;
    g_autofree char *other = NULL;
    for (const char *name; (name = g_dir_read_name(entries)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name == '.')
            continue;
        if (is_named_as_trace(path) || sim_trace_format_of(path) != NULL)
            g_ptr_array_add(files, g_steal_pointer(&path));
        else if (n_others++ == 0)
            other = g_filename_display_name(name);
    }
    if (n_others > 0)
        sim_note(notes, "%s: left out, as no trace: %s%s", folder, other,
                 n_others > 1 ? " and others" : "");
    return files->len > n_earlier ||
           sim_refuse(error,
                      "%s: is a directory with no trace in it; name a workload, a trace, "
                      "a model's folder with its config.json, or the folder that has a trace for "
                      "each rank",
                      folder);
}

static const SimTraceFormat *find_common_format(const GPtrArray *files, GError **error)
{
    const SimTraceFormat *first = NULL;
    for (guint i = 0; i < files->len; i++) {
        const char *path = files->pdata[i];
        sim_files_read_add(path);
        const SimTraceFormat *format = sim_trace_format_of(path);
        if (format == NULL) {
            (void)sim_refuse(
                error, "%s: is missing, or is no trace of a known format; check the path", path);
            return NULL;
        }
        if (first != NULL && format != first) {
            (void)sim_refuse(error, "%s is a %s, and %s a %s; give traces of one format", path,
                             format->title, (const char *)files->pdata[0], first->title);
            return NULL;
        }
        first = format;
    }
    return first;
}

GPtrArray *sim_list_traces(const GPtrArray *paths, GPtrArray *notes, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (list_prefixed(path, files))
            continue;
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(files, g_strdup(path));
        else if (!list_folder(path, files, notes, error))
            return NULL;
    }
    g_ptr_array_sort(files, compare_paths);
    return g_steal_pointer(&files);
}

SimImport *sim_import(const SimImportRequest *request, GError **error)
{
    g_autoptr(GPtrArray) files = sim_list_traces(request->paths, request->notes, error);
    const SimTraceFormat *format = files != NULL ? find_common_format(files, error) : NULL;
    if (format == NULL)
        return NULL;

    g_autoptr(SimImport) import = g_new0(SimImport, 1);
    import->format = format->title;
    import->n_files = files->len;
    SimImportRequest of_files = *request;
    of_files.paths = files;
    return format->read(&of_files, import, error) ? g_steal_pointer(&import) : NULL;
}

void sim_import_free(SimImport *import)
{
    g_clear_pointer(&import->schedule, sim_schedule_free);
    cJSON_Delete(import->platform);
    g_free(import);
}
