#include "platform/xml/profile_markup.h"

#include "core/error.h"
#include "core/io/file.h"
#include "core/io/files_read.h"
#include "core/units.h"
#include "platform/xml/profile.h"

static const double max_events = 1e7;

/* By SimProfileKind. */
static const char *const trace_kinds[] = {"HOST_AVAIL", "SPEED",   "LINK_AVAIL",
                                          "BANDWIDTH",  "LATENCY", NULL};

static const struct {
    gboolean is_of_link;
    const char *name;
    SimProfileKind kind;
} attributes[] = {
    {FALSE, "state_file", SIM_PROFILE_HOST_STATE},   {FALSE, "speed_file", SIM_PROFILE_SPEED},
    {FALSE, "availability_file", SIM_PROFILE_SPEED}, {TRUE, "state_file", SIM_PROFILE_LINK_STATE},
    {TRUE, "bandwidth_file", SIM_PROFILE_BANDWIDTH}, {TRUE, "latency_file", SIM_PROFILE_LATENCY},
};

/* A <trace>, or what an attribute names. */
typedef struct {
    char *file; /* empty if the text is in the platform file */
    GString *text;
    guint line;
    double period_s;
} Trace;

typedef struct {
    const char *path;
    SimXmlSource *source;
    GHashTable *traces; /* by id */
    Trace *open_trace;
    double n_events;
} Search;

static void free_trace(gpointer data)
{
    Trace *trace = data;
    g_free(trace->file);
    g_string_free(trace->text, TRUE);
    g_free(trace);
}

/* Empty if it is absent. */
static const char *find_value(const char **names, const char **values, const char *name)
{
    for (; *names != NULL; names++, values++) {
        if (g_str_equal(*names, name))
            return *values;
    }
    return "";
}

static guint find_line(GMarkupParseContext *context)
{
    gint line = 0;
    g_markup_parse_context_get_position(context, &line, NULL);
    return (guint)line;
}

static gboolean add_profile(Search *search, SimProfileKind kind, const char *name,
                            const Trace *trace, GError **error)
{
    GArray *profiles = search->source->profiles;
    SimProfile profile = {kind, g_strdup(name), g_array_new(FALSE, FALSE, sizeof(SimProfileEvent)),
                          trace->period_s};
    SimProfile *added =
        &g_array_index(g_array_append_val(profiles, profile), SimProfile, profiles->len - 1);
    search->source->sets_latency |= kind == SIM_PROFILE_LATENCY;
    g_autofree char *folder = g_path_get_dirname(search->source->path);
    g_autofree char *path = g_canonicalize_filename(trace->file, folder);
    g_autofree char *text = NULL;
    if (*trace->file != '\0') {
        sim_files_read_add(path);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return sim_refuse(error,
                              "%s:%u: there is no file %s; correct the path, which starts at the "
                              "platform file's folder",
                              search->path, trace->line, path);
        if ((text = sim_text_load(path, error)) == NULL)
            return FALSE;
    }
    SimProfileText source =
        text != NULL ? (SimProfileText){text, path, 1, profiles->len}
                     : (SimProfileText){trace->text->str, search->path, trace->line, profiles->len};
    return sim_profile_read(added, source, error) &&
           ((search->n_events += added->events->len) <= max_events ||
            sim_refuse(error, "%s: its profiles have over %s lines together; give fewer",
                       search->path, sim_format_count(max_events).text));
}

static void open_trace(GMarkupParseContext *context, const char *element, const char **names,
                       const char **values, gpointer data, GError **error)
{
    Search *search = data;
    search->open_trace = NULL;
    if (!g_str_equal(element, "trace"))
        return;
    Trace *trace = search->open_trace = g_new(Trace, 1);
    *trace = (Trace){g_strdup(find_value(names, values, "file")), g_string_new(""),
                     .line = find_line(context)};
    const char *period = find_value(names, values, "periodicity");
    if (!g_hash_table_insert(search->traces, g_strdup(find_value(names, values, "id")), trace))
        (void)sim_refuse(error, "%s:%u: two traces have this id; rename one", search->path,
                         trace->line);
    else if (*period != '\0' && !sim_parse_quantity(period, SIM_UNIT_SECONDS, &trace->period_s))
        (void)sim_refuse(error, "%s:%u: periodicity: is not valid; give a time, or -1 for none",
                         search->path, trace->line);
    trace->period_s = MAX(trace->period_s, 0);
}

static void add_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length,
                     gpointer data, G_GNUC_UNUSED GError **error)
{
    Trace *trace = ((Search *)data)->open_trace;
    if (trace != NULL)
        g_string_append_len(trace->text, text, (gssize)length);
}

static gboolean connect_trace(Search *search, guint line, const char **names, const char **values,
                              GError **error)
{
    const char *kind = find_value(names, values, "kind");
    gint index = *kind != '\0' ? sim_find_name(kind, trace_kinds) : SIM_PROFILE_HOST_STATE;
    const Trace *trace = g_hash_table_lookup(search->traces, find_value(names, values, "trace"));
    if (index < 0 || trace == NULL)
        return sim_refuse(error,
                          "%s:%u: trace_connect: give the id of a <trace>, and as its kind "
                          "HOST_AVAIL, SPEED, LINK_AVAIL, BANDWIDTH or LATENCY",
                          search->path, line);
    return add_profile(search, (SimProfileKind)index, find_value(names, values, "element"), trace,
                       error);
}

static void add_profiles(GMarkupParseContext *context, const char *element, const char **names,
                         const char **values, gpointer search, GError **error)
{
    if (g_str_equal(element, "trace_connect")) {
        (void)connect_trace(search, find_line(context), names, values, error);
        return;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(attributes); i++) {
        const char *file = find_value(names, values, attributes[i].name);
        if (*file == '\0')
            continue;
        if (attributes[i].is_of_link == g_str_equal(element, "link") &&
            !add_profile(search, attributes[i].kind, find_value(names, values, "id"),
                         &(Trace){(char *)file, .line = find_line(context)}, error))
            return;
    }
}

static gboolean parse(const GString *text, GMarkupParser parser, Search *search, GError **error)
{
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, search, NULL);
    return g_markup_parse_context_parse(context, text->str, (gssize)text->len, error);
}

static void blank(GString *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(regex, text->str, (gssize)text->len, 0, 0, &match, NULL);
    for (gint at = 0, end = 0; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        for (g_match_info_fetch_pos(match, 0, &at, &end); at < end; at++)
            text->str[at] = text->str[at] == '\n' ? '\n' : ' ';
    }
}

/* An attribute on the wrong element stays, for SimGrid to refuse. */
static void blank_profiles(GString *text)
{
    blank(text, "<!--.*?-->|<trace(_connect)?\\s[^>]*(?<=/)>|<trace\\s.*?</trace\\s*>|"
                "<trace_connect\\s.*?</trace_connect\\s*>");
    static const char *const owners[][2] = {{"link", "state"},      {"link", "bandwidth"},
                                            {"link", "latency"},    {"host|peer", "state"},
                                            {"host|peer", "speed"}, {"host|peer", "availability"}};
    for (gsize i = 0; i < G_N_ELEMENTS(owners); i++) {
        g_autofree char *pattern =
            g_strdup_printf("<(%s)(?=\\s)[^>]*?\\s\\K%s_file\\s*=\\s*(\"[^\"]*\"|'[^']*')",
                            owners[i][0], owners[i][1]);
        blank(text, pattern);
    }
}

gboolean sim_take_profiles(GString *text, const char *path, SimXmlSource *source, GError **error)
{
    g_autoptr(GHashTable) traces =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_trace);
    Search search = {path, source, .traces = traces};
    source->profiles = g_array_new(FALSE, FALSE, sizeof(SimProfile));
    g_array_set_clear_func(source->profiles, sim_profile_clear);
    if (!parse(text, (GMarkupParser){.start_element = open_trace, .text = add_text}, &search,
               error) ||
        !parse(text, (GMarkupParser){.start_element = add_profiles}, &search, error))
        return FALSE;
    blank_profiles(text);
    return TRUE;
}
