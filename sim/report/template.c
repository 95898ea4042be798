#include "report/template.h"

#include <math.h>
#include <string.h>

#include "core/io/text.h"

static SimText format_rate(double bytes_per_s)
{
    return sim_format(bytes_per_s, SIM_UNIT_BYTES_PER_S);
}

static SimText format_flops(double flops_per_s)
{
    return sim_format(flops_per_s, SIM_UNIT_FLOPS_PER_S);
}

/* Three digits, or all those of a larger number. */
static SimText format_figure(double value)
{
    return value >= 99.5 && value < 1e21 ? sim_format_count(value) : sim_format_as("%.3g", value);
}

static SimText join(const char *first, const char *second)
{
    SimText text;
    g_snprintf(text.text, sizeof text.text, "%s%s", first, second);
    return text;
}

static SimText format_duration(double time_s)
{
    static const struct {
        double unit_s;
        const char *name;
    } units[] = {{86400, " days"}, {3600, " h"}, {60, " min"}};
    for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
        if (time_s >= 2 * units[i].unit_s)
            return join(format_figure(time_s / units[i].unit_s).text, units[i].name);
    }
    return sim_format_seconds(time_s);
}

static SimText format_time_change(double time_s)
{
    return join(time_s < 0 ? "-" : "+", sim_format_seconds(fabs(time_s)).text);
}

/* Never -0.0%. */
static SimText format_share(double share)
{
    return join(sim_format_as("%.1f", fabs(share) < 5e-4 ? 0 : 100 * share).text, "%");
}

static SimText format_change(double share)
{
    return join(share > -5e-4 ? "+" : "", format_share(share).text);
}

static SimText format_plural(double count)
{
    return join(sim_plural(count), "");
}

/* One without a function has two decimals, in a unit that the column's heading names. */
static const struct {
    const char *name;
    SimText (*format)(double value);
    double unit;
} formats[] = {
    {"", sim_format_exact, 1},
    {"count", sim_format_count, 1},
    {"figure", format_figure, 1},
    {"s", format_plural, 1},
    {"share", format_share, 1},
    {"change", format_change, 1},
    {"time", sim_format_seconds, 1},
    {"+time", format_time_change, 1},
    {"duration", format_duration, 1},
    {"bytes", sim_format_bytes, 1},
    {"rate", format_rate, 1},
    {"flops", format_flops, 1},
    {"us", NULL, 1e-6},
    {"giga", NULL, 1e9},
    {"tera", NULL, 1e12},
    {"GiB", NULL, 1 << 30},
};

SimText sim_format_as(const char *format, double value)
{
    SimText text = {"-"};
    if (!isfinite(value))
        return text;
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_str_equal(formats[i].name, format))
            return formats[i].format != NULL ? formats[i].format(value)
                                             : sim_format_as("%.2f", value / formats[i].unit);
    }
    g_assert(*format == '%');
    g_ascii_formatd(text.text, sizeof text.text, format, value);
    return text;
}

typedef struct {
    const cJSON *item, *whole;
} Scope;

static const cJSON *find(Scope scope, const char *start, gsize length)
{
    g_autofree char *path = g_strndup(start, length);
    return *path == '$' ? sim_json_find(scope.whole, path + 1) : sim_json_find(scope.item, path);
}

/* The value of the field at @field, after its "{". A worked-out one is kept in @own. */
static const cJSON *evaluate(Scope scope, const char *field, cJSON *own)
{
    if (*field == '#') {
        *own = (cJSON){.type = cJSON_String, .valuestring = scope.item->string};
        return own;
    }
    const char *sign = field + strcspn(field, "+-/:?}");
    const cJSON *value = find(scope, field, (gsize)(sign - field));
    if (strchr("+-/", *sign) == NULL)
        return value;
    double a = cJSON_GetNumberValue(value);
    double b = cJSON_GetNumberValue(find(scope, sign + 1, strcspn(sign + 1, ":?}")));
    *own = (cJSON){.type = cJSON_Number,
                   .valuedouble = *sign == '+'   ? a + b
                                  : *sign == '-' ? a - b
                                                 : a / b};
    return own;
}

static gboolean is_set(const cJSON *value)
{
    if (cJSON_IsNumber(value))
        return value->valuedouble != 0 && isfinite(value->valuedouble);
    if (cJSON_IsString(value))
        return g_strcmp0(value->valuestring, "") != 0;
    return cJSON_IsTrue(value) || cJSON_GetArrayItem(value, 0) != NULL;
}

/* Users' text keeps to its line and its column. */
static void print_text(GString *out, const char *text)
{
    g_autofree char *visible = sim_text_escape(text, -1, "\t\n");
    g_string_append(out, sim_text_join_lines(visible));
}

static void print_value(GString *out, const cJSON *value, const char *format)
{
    if (cJSON_IsString(value)) {
        print_text(out, value->valuestring);
    } else if (cJSON_IsBool(value)) {
        g_string_append(out, cJSON_IsTrue(value) ? "yes" : "no");
    } else if (cJSON_IsArray(value) && (*format != '\0' || cJSON_IsString(value->child))) {
        const char *separator = *format != '\0' ? format : ", ";
        for (const cJSON *item = value->child; item != NULL; item = item->next)
            print_value(g_string_append(out, item != value->child ? separator : ""), item, "");
    } else if (cJSON_IsArray(value) || cJSON_IsObject(value)) {
        g_autofree char *json = sim_json_print(value);
        g_string_append(out, json);
    } else {
        g_string_append(out, sim_format_as(format, cJSON_GetNumberValue(value)).text);
    }
}

/* Each of the next three prints a part of a template from @at, and returns what is left. */
static const char *fill_text(GString *out, Scope scope, const char *at);

static const char *fill_field(GString *out, Scope scope, const char *at)
{
    const char *mark = at + strcspn(at, ":?}");
    const char *end = strchr(mark, '}');
    g_autofree char *format = g_strndup(mark + 1, *mark == ':' ? (gsize)(end - mark - 1) : 0);
    if (*mark != '?')
        print_value(out, evaluate(scope, at, &(cJSON){0}), format);
    return end + 1;
}

static const char *fill_choice(GString *out, Scope scope, const char *at)
{
    gboolean holds = is_set(evaluate(scope, strchr(at, '{') + 1, &(cJSON){0}));
    g_autoptr(GString) dropped = g_string_new("");
    at = fill_text(holds ? out : dropped, scope, at);
    if (*at == '|')
        at = fill_text(holds ? dropped : out, scope, at + 1);
    return at + 1;
}

static const char *fill_text(GString *out, Scope scope, const char *at)
{
    while (strchr("|]", *at) == NULL) {
        if (*at == '{')
            at = fill_field(out, scope, at + 1);
        else if (*at == '[')
            at = fill_choice(out, scope, at + 1);
        else
            g_string_append_c(out, *at++);
    }
    return at;
}

void sim_fill(GString *out, const cJSON *json, const char *template)
{
    fill_text(out, (Scope){json, json}, template);
}

void sim_fill_first(GString *out, const cJSON *json, const char *path, guint n_most,
                    const char *heading, const char *row)
{
    g_autoptr(GString) rows = g_string_new("");
    const cJSON *item = cJSON_GetArrayItem(sim_json_find(json, path), 0);
    for (guint i = 0; item != NULL && i < n_most; i++, item = item->next)
        fill_text(rows, (Scope){item, json}, row);
    if (rows->len > 0)
        sim_fill(out, json, heading);
    g_string_append(out, rows->str);
}

void sim_fill_each(GString *out, const cJSON *json, const char *path, const char *heading,
                   const char *row)
{
    sim_fill_first(out, json, path, G_MAXUINT, heading, row);
}
