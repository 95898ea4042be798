#include "platform/xml_text.h"

#include <glib/gstdio.h>
#include <string.h>

#include "core/error.h"
#include "core/io/file.h"
#include "core/io/files_read.h"
#include "core/job/workload.h"
#include "core/units.h"

enum { MAX_XML_MIB = 1024 };

/* SimGrid features that change a platform over time, or the way that it is simulated. */
static void note_features(const char *path, const char *text, GPtrArray *notes)
{
    static const char *const features[] = {
        "<config", "<trace", "bandwidth_file", "latency_file", "speed_file", "state_file", "WIFI"};
    for (gsize i = 0; i < G_N_ELEMENTS(features); i++) {
        if (strstr(text, features[i]) != NULL)
            sim_warn(notes, "%s: %s%s is not modelled", path, features[i],
                     *features[i] == '<' ? ">" : "");
    }
}

/* The hosts of a list such as 0-7,16. */
static double count_radical(const char *list)
{
    double n_hosts = 0;
    for (char *end = NULL;; list = end + 1) {
        double first = (double)g_ascii_strtoll(list, &end, 10);
        double last = *end == '-' ? (double)g_ascii_strtoll(end + 1, &end, 10) : first;
        n_hosts += MAX(last - first, 0) + 1;
        if (*end != ',')
            return n_hosts;
    }
}

static double count_cluster_hosts(const GString *text)
{
    double n_hosts = 0;
    const char *end = text->str + text->len;
    for (const char *at = text->str; (at = memmem(at, (gsize)(end - at), "radical", 7)) != NULL;) {
        at += strlen("radical");
        at += strspn(at, " \t\n=");
        if (*at == '"' || *at == '\'')
            n_hosts += count_radical(at + 1);
    }
    return n_hosts;
}

/* The id of the <prop> at @tag, or NULL. The caller frees it. */
static char *read_property_id(const char *tag)
{
    const char *end = tag + 1 + strcspn(tag + 1, "<>");
    for (const char *at = tag; (at = memmem(at, (gsize)(end - at), "id", 2)) != NULL; at += 2) {
        const char *quote = at + 2 + strspn(at + 2, " \t\n=");
        if (g_ascii_isspace(at[-1]) && (*quote == '"' || *quote == '\''))
            return g_strndup(quote + 1, strcspn(quote + 1, "\"'<"));
    }
    return NULL;
}

/* SimGrid would take the first of two in silence. */
static gboolean check_properties(const char *path, const char *text, GError **error)
{
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *tag = text; tag != NULL && (tag = strchr(tag, '<')) != NULL;) {
        gboolean is_comment = strncmp(tag, "<!--", 4) == 0;
        g_autofree char *id = strncmp(tag, "<prop", 5) == 0 ? read_property_id(tag) : NULL;
        if (id != NULL && !g_hash_table_add(ids, g_strdup(id)))
            return sim_refuse(error, "%s:%u: %s: given twice; keep one", path,
                              sim_line_of(text, tag), id);
        if (id == NULL && !is_comment && strncmp(tag, "</prop", 6) != 0)
            g_hash_table_remove_all(ids);
        tag = is_comment ? strstr(tag, "-->") : tag + 1;
    }
    return TRUE;
}

/* On the line of <platform>, so that line numbers hold. */
static void add_doctype(GString *text)
{
    const char *root = strstr(text->str, "<platform");
    if (root != NULL && strstr(text->str, "<!DOCTYPE") == NULL)
        g_string_insert(text, root - text->str,
                        "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">");
}

/* A line break in a name would pass for a line of the answer. Returns whether there was any. */
static gboolean blank_line_breaks(GString *text)
{
    gboolean has_any = FALSE;
    for (char *at = text->str, *end = NULL; (at = strstr(at, "&#")) != NULL; at += 2) {
        gboolean is_hex = at[2] == 'x';
        guint64 code = g_ascii_strtoull(at + 2 + is_hex, &end, is_hex ? 16 : 10);
        if (*end == ';' && (code == '\n' || code == '\t')) {
            memset(at, ' ', (gsize)(end + 1 - at));
            has_any = TRUE;
        }
    }
    return has_any;
}

gboolean sim_xml_text_check(const char *path, GString **mended, GPtrArray *notes, GError **error)
{
    sim_files_read_add(path);
    GStatBuf status;
    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return sim_refuse(error, "%s: missing, empty or not a readable file; check the path", path);
    g_autoptr(GString) text = sim_file_load(path, MAX_XML_MIB, error);
    if (text == NULL || !check_properties(path, text->str, error))
        return FALSE;
    double n_hosts = count_cluster_hosts(text);
    if (n_hosts > SIM_MAX_DEVICES)
        return sim_refuse(error, "%s: radical: %.15g hosts are over the limit of %s; give fewer",
                          path, n_hosts, sim_format_count(SIM_MAX_DEVICES).text);
    note_features(path, text->str, notes);
    add_doctype(text);
    if (blank_line_breaks(text) || text->len != (gsize)status.st_size)
        *mended = g_steal_pointer(&text);
    return TRUE;
}
