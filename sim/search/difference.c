#include "search/difference.h"

#include <math.h>

#include "core/units.h"

typedef struct {
    const char *name;
    double excess_s;
} Part;

static gint compare_excesses(gconstpointer a, gconstpointer b)
{
    double difference_s = fabs(((const Part *)b)->excess_s) - fabs(((const Part *)a)->excess_s);
    return (difference_s > 0) - (difference_s < 0);
}

static void add_part(GArray *parts, const char *name, double time_s)
{
    guint i = 0;
    while (i < parts->len && !g_str_equal(g_array_index(parts, Part, i).name, name))
        i++;
    if (i == parts->len)
        g_array_append_vals(parts, &(Part){g_intern_string(name), 0}, 1);
    g_array_index(parts, Part, i).excess_s += time_s;
}

static void add_parts(GArray *parts, const cJSON *result, double sign)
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

char *sim_describe_difference(const cJSON *result, const cJSON *winner)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    add_parts(parts, result, 1);
    add_parts(parts, winner, -1);
    g_array_sort(parts, compare_excesses);
    double least_s = fmax(0.1 * fabs(g_array_index(parts, Part, 0).excess_s),
                          1e-5 * sim_json_number(winner, "step_s", 0));
    GString *text = g_string_new("");
    for (guint i = 0; i < 3 && fabs(g_array_index(parts, Part, i).excess_s) > least_s; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        g_string_append_printf(text, "%s%s %c%s", i > 0 ? ", " : "", part->name,
                               part->excess_s > 0 ? '+' : '-',
                               sim_format_seconds(fabs(part->excess_s)).text);
    }
    return g_string_free(g_string_append(text, text->len == 0 ? "the same" : ""), FALSE);
}
