#include "search/difference.h"

#include <math.h>

#include "core/units.h"

static void add_part(cJSON *parts, const char *name, double time_s)
{
    cJSON *part = cJSON_GetObjectItemCaseSensitive(parts, name);
    if (part == NULL)
        part = cJSON_AddNumberToObject(parts, name, 0);
    part->valuedouble += time_s;
}

static void add_parts(cJSON *parts, const cJSON *result, double sign)
{
    const cJSON *breakdown = sim_json_member(result, "breakdown");
    add_part(parts, "compute", sign * sim_json_number(breakdown, "compute_s", 0));
    add_part(parts, "bubble", sign * sim_json_number(breakdown, "bubble_s", 0));
    add_part(parts, "host", sign * sim_json_number(breakdown, "host_s", 0));
    const cJSON *axes = sim_json_member(breakdown, "exposed_s");
    for (const cJSON *axis = axes->child; axis != NULL; axis = axis->next) {
        g_autofree char *name = g_strconcat("exposed ", axis->string, NULL);
        add_part(parts, name, sign * axis->valuedouble);
    }
}

/* Removes the part that is furthest from 0. The caller frees it. */
static cJSON *take_largest(cJSON *parts)
{
    cJSON *largest = parts->child;
    for (cJSON *part = largest; part != NULL; part = part->next)
        largest = fabs(part->valuedouble) > fabs(largest->valuedouble) ? part : largest;
    return cJSON_DetachItemViaPointer(parts, largest);
}

/* Up to three parts, of which none is under a tenth of the first. */
char *sim_describe_difference(const cJSON *result, const cJSON *winner)
{
    g_autoptr(cJSON) parts = cJSON_CreateObject();
    add_parts(parts, result, 1);
    add_parts(parts, winner, -1);
    double least_s = 1e-5 * sim_json_number(winner, "step_s", 0);
    GString *text = g_string_new("");
    for (guint i = 0; i < 3; i++) {
        g_autoptr(cJSON) part = take_largest(parts);
        double size_s = fabs(part->valuedouble);
        if (size_s > least_s)
            g_string_append_printf(text, "%s%s %c%s", i > 0 ? ", " : "", part->string,
                                   part->valuedouble > 0 ? '+' : '-',
                                   sim_format_seconds(size_s).text);
        least_s = fmax(least_s, 0.1 * size_s);
    }
    return g_string_free(g_string_append(text, text->len == 0 ? "the same" : ""), FALSE);
}
