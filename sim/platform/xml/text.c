#include "platform/xml/text.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/io/file.h"
#include "core/io/files_read.h"
#include "core/job/parallelism.h"
#include "core/units.h"
#include "platform/xml/profile_markup.h"

enum { MAX_XML_MIB = 1024 };

typedef struct {
    SimXmlSource *source;
    const char **actor_feature;
    gboolean *has_profiles;
    GHashTable *property_ids; /* of the latest run of <prop> elements */
    double n_hosts;           /* in clusters */
} Check;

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

static gboolean check_attribute(Check *check, const char *name, const char *value, GError **error)
{
    check->source->sets_model |=
        g_str_equal(value, "network/model") || g_str_equal(value, "host/model");
    check->source->sets_latency |= g_str_equal(value, "network/latency-factor");
    if (g_str_has_suffix(name, "_file") && *value != '\0') {
        *check->actor_feature = g_intern_string(name);
        *check->has_profiles = TRUE;
    }
    if (g_str_equal(name, "sharing_policy") && g_str_equal(value, "WIFI"))
        return sim_refuse(error, "sharing_policy: WIFI links are not modelled; use a SHARED link "
                                 "in a Full zone");
    if (g_str_equal(name, "radical"))
        check->n_hosts += count_radical(value);
    return check->n_hosts <= SIM_MAX_DEVICES ||
           sim_refuse(error, "radical: %.15g hosts are over the limit of %s; give fewer",
                      check->n_hosts, sim_format_count(SIM_MAX_DEVICES).text);
}

static void check_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *element,
                          const char **names, const char **values, gpointer data, GError **error)
{
    Check *check = data;
    if (g_str_equal(element, "config") || g_str_equal(element, "trace"))
        *check->actor_feature = g_str_equal(element, "config") ? "<config>" : "<trace>";
    *check->has_profiles |= g_str_has_prefix(element, "trace");
    gboolean is_property = g_str_equal(element, "prop");
    if (!is_property)
        g_hash_table_remove_all(check->property_ids);
    for (; *names != NULL && check_attribute(check, *names, *values, error); names++, values++) {
        /* SimGrid would take the first of two in silence. */
        if (is_property && g_str_equal(*names, "id") &&
            !g_hash_table_add(check->property_ids, g_strdup(*values))) {
            (void)sim_refuse(error, "%s: given twice; keep one", *values);
            return;
        }
    }
}

static void end_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *element,
                        gpointer check, G_GNUC_UNUSED GError **error)
{
    if (!g_str_equal(element, "prop"))
        g_hash_table_remove_all(((Check *)check)->property_ids);
}

static gboolean check_markup(const char *path, const GString *text, Check check, GError **error)
{
    static const GMarkupParser parser = {.start_element = check_element,
                                         .end_element = end_element};
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    check.property_ids = ids;
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &check, NULL);
    g_autoptr(GError) cause = NULL;
    if (g_markup_parse_context_parse(context, text->str, (gssize)text->len, &cause))
        return TRUE;
    gint line = 0;
    g_markup_parse_context_get_position(context, &line, NULL);
    return cause->domain == SIM_ERROR
               ? sim_refuse(error, "%s:%d: %s", path, line, cause->message)
               : sim_refuse(error, "%s: not valid XML: %s; mend it there", path, cause->message);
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

gboolean sim_xml_text_check(const char *path, SimXmlSource *source, const char **actor_feature,
                            GError **error)
{
    sim_files_read_add(path);
    GStatBuf status;
    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return sim_refuse(error, "%s: missing, empty or not a readable file; check the path", path);
    g_autoptr(GString) text = sim_file_load(path, MAX_XML_MIB, error);
    /* The child has none of our open files, so a name such as /dev/stdin is resolved here. */
    source->path = g_str_has_prefix(path, "/dev/") ? realpath(path, NULL) : NULL;
    source->path = source->path != NULL ? source->path : g_canonicalize_filename(path, NULL);
    gboolean has_profiles = FALSE;
    if (text == NULL ||
        !check_markup(path, text, (Check){source, actor_feature, .has_profiles = &has_profiles},
                      error) ||
        (has_profiles && !sim_take_profiles(text, path, source, error)))
        return FALSE;
    add_doctype(text);
    if (blank_line_breaks(text) || has_profiles || text->len != (gsize)status.st_size)
        source->text = g_steal_pointer(&text);
    return TRUE;
}
