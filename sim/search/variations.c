#include "search/variations.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/job/keys.h"

#define NUMBER "(-?[0-9]+(?:\\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)"
#define UNIT "([A-Za-z/]*)"

enum { FIRST = 1, FIRST_UNIT, LAST, LAST_UNIT, TIMES, STEP, STEP_UNIT, N_RANGE_PARTS };

static const char range_pattern[] =
    "^" NUMBER UNIT "\\.\\." NUMBER UNIT "(?::([x*]?)" NUMBER UNIT ")?$";

static void free_variation(gpointer data)
{
    SimVariation *variation = data;
    g_free(variation->key);
    g_ptr_array_unref(variation->values);
    g_free(variation);
}

static gboolean refuse_size(GError **error)
{
    return sim_refuse(error, "--vary: makes over %s points; give fewer values",
                      sim_format_count(SIM_MAX_POINTS).text);
}

/* Twelve digits, so that 0.1..0.3:0.1 ends at 0.3. */
static gboolean add_steps(SimVariation *variation, char *const *parts, GError **error)
{
    double first = g_ascii_strtod(parts[FIRST], NULL);
    double last = g_ascii_strtod(parts[LAST], NULL);
    double step = *parts[STEP] != '\0' ? g_ascii_strtod(parts[STEP], NULL) : 1;
    gboolean multiplies = *parts[TIMES] != '\0';
    double n_steps = multiplies ? log(last / first) / log(step) : (last - first) / step;
    if (!(n_steps >= 0) || !isfinite(n_steps) || !isfinite(step) || (multiplies && step <= 0))
        return sim_refuse(error,
                          "--vary: %s: the range %s never gets to its end; write it as 1..4, "
                          "8..64:8, 64..8:-8 or 1..1024:x2",
                          variation->key, parts[0]);
    if (n_steps + variation->values->len > SIM_MAX_POINTS)
        return refuse_size(error);
    for (guint i = 0; i <= n_steps + 1e-9; i++) {
        double value = multiplies ? first * pow(step, i) : first + i * step;
        value = !multiplies && fabs(value) < 1e-9 * fabs(step) ? 0 : value;
        g_ptr_array_add(
            variation->values,
            g_strdup_printf(value == floor(value) ? "%.0f%s" : "%.12g%s", value, parts[LAST_UNIT]));
    }
    return TRUE;
}

static gboolean add_range(SimVariation *variation, const char *text, GError **error)
{
    g_autoptr(GRegex) pattern = g_regex_new(range_pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, text, 0, &match))
        return sim_refuse(error,
                          "--vary: %s: %s is not a range; write it as 1..4, 8..64:8 or 1..1024:x2",
                          variation->key, text);
    g_auto(GStrv) parts = g_new0(char *, N_RANGE_PARTS + 1);
    for (gint i = 0; i < N_RANGE_PARTS; i++) {
        g_autofree char *part = g_match_info_fetch(match, i);
        parts[i] = g_strdup(part != NULL ? part : "");
    }
    const char *unit = parts[LAST_UNIT];
    if ((*parts[FIRST_UNIT] != '\0' && !g_str_equal(parts[FIRST_UNIT], unit)) ||
        (*parts[STEP_UNIT] != '\0' && !g_str_equal(parts[STEP_UNIT], unit)))
        return sim_refuse(error,
                          "--vary: %s: the range %s mixes units; use one, as in "
                          "400Gbps..3200Gbps:x2",
                          variation->key, text);
    return add_steps(variation, parts, error);
}

/* Up to the next comma that is outside JSON's brackets and quotes. */
static gsize measure_value(const char *text)
{
    gint depth = 0;
    gboolean is_quoted = FALSE;
    const char *at = text;
    for (; *at != '\0' && (*at != ',' || depth > 0 || is_quoted); at++) {
        if (is_quoted && *at == '\\' && at[1] != '\0')
            at++;
        else if (*at == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted)
            depth += (strchr("[{", *at) != NULL) - (strchr("]}", *at) != NULL);
    }
    return (gsize)(at - text);
}

static gboolean add_values(SimVariation *variation, const char *list, GError **error)
{
    do {
        gsize length = measure_value(list);
        g_autofree char *value = g_strstrip(g_strndup(list, length));
        list += length;
        if (*value == '\0')
            return sim_refuse(error, "--vary: %s: a value is empty; give a list such as 1,2,4",
                              variation->key);
        if (!g_ascii_isdigit(value[*value == '-']) || !strstr(value, "..") || strstr(value, "../"))
            g_ptr_array_add(variation->values, g_steal_pointer(&value));
        else if (!add_range(variation, value, error))
            return FALSE;
    } while (*list++ != '\0');
    return TRUE;
}

gboolean sim_assigns_key(const char *assignment, const char *key)
{
    g_autofree char *own = g_strstrip(g_strndup(assignment, strcspn(assignment, "=")));
    return g_str_equal(own, key);
}

static gboolean add_variation(GPtrArray *variations, const char *text, GError **error)
{
    const char *equals = strchr(text, '=');
    if (equals == NULL || sim_assigns_key(text, ""))
        return sim_refuse(error, "--vary: %s: expected KEY=A,B,C, such as parallel.tp=1,2,4", text);
    for (guint i = 0; i < variations->len; i++) {
        const char *key = sim_variations_key(variations, i);
        if (sim_assigns_key(text, key))
            return sim_refuse(error, "--vary: %s: is varied twice; give all its values at once",
                              key);
    }
    double n_before = sim_variations_count_points(variations);
    SimVariation *variation = g_new(SimVariation, 1);
    *variation = (SimVariation){g_strstrip(g_strndup(text, (gsize)(equals - text))),
                                g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(variations, variation);
    return add_values(variation, equals + 1, error) &&
           (n_before * variation->values->len <= SIM_MAX_POINTS || refuse_size(error));
}

GPtrArray *sim_variations_parse(char *const *texts, GError **error)
{
    g_autoptr(GPtrArray) variations = g_ptr_array_new_with_free_func(free_variation);
    for (; texts != NULL && *texts != NULL; texts++) {
        if (!add_variation(variations, *texts, error))
            return NULL;
    }
    return g_steal_pointer(&variations);
}

guint sim_variations_count_points(const GPtrArray *variations)
{
    guint n_points = 1;
    for (guint i = 0; i < variations->len; i++)
        n_points *= ((const SimVariation *)variations->pdata[i])->values->len;
    return n_points;
}

const char *sim_variations_key(const GPtrArray *variations, guint which)
{
    return ((const SimVariation *)variations->pdata[which])->key;
}

const char *sim_variations_value(const GPtrArray *variations, guint which, guint point)
{
    for (guint i = variations->len - 1; i > which; i--)
        point /= ((const SimVariation *)variations->pdata[i])->values->len;
    const GPtrArray *values = ((const SimVariation *)variations->pdata[which])->values;
    return values->pdata[point % values->len];
}

GStrv sim_variations_assign(const GPtrArray *variations, guint point, char *const *given)
{
    g_autoptr(GStrvBuilder) assignments = g_strv_builder_new();
    for (; given != NULL && *given != NULL; given++)
        g_strv_builder_add(assignments, *given);
    for (guint i = 0; i < variations->len; i++) {
        g_autofree char *text = g_strconcat(sim_variations_key(variations, i), "=",
                                            sim_variations_value(variations, i, point), NULL);
        g_strv_builder_add(assignments, text);
    }
    return g_strv_builder_end(assignments);
}

cJSON *sim_variations_describe(const GPtrArray *variations, guint point)
{
    cJSON *object = cJSON_CreateObject();
    for (guint i = 0; i < variations->len; i++)
        cJSON_AddItemToObject(object, sim_variations_key(variations, i),
                              sim_parse_bare_value(sim_variations_value(variations, i, point)));
    return object;
}
