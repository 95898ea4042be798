#include "search/plan_changes.h"

#include <string.h>

#include "core/io/json.h"
#include "core/job/embeddings.h"

/* The shards of the tables that the planner placed; empty if there are none. */
static char *digest_plan(const cJSON *tables)
{
    g_autoptr(GString) plan = g_string_new("");
    for (const cJSON *table = cJSON_GetArrayItem(tables, 0); table != NULL; table = table->next) {
        if (!cJSON_IsTrue(sim_json_member(table, "planned")))
            continue;
        g_autofree char *shards = sim_json_print(sim_json_member(table, "shards"));
        g_string_append_printf(plan, "%s %s\n", sim_json_text_or_empty(table, "sharding"), shards);
    }
    return plan->len > 0 ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, plan->str, -1)
                         : g_strdup("");
}

static void append_counts(GString *text, const cJSON *tables)
{
    const char *separator = ":";
    for (guint sharding = 0; sharding < SIM_N_TABLE_SHARDINGS; sharding++) {
        const char *name = sim_table_sharding_names[sharding];
        guint n_tables = 0;
        for (const cJSON *table = tables->child; table != NULL; table = table->next)
            n_tables += g_str_equal(sim_json_text_or_empty(table, "sharding"), name);
        if (n_tables > 0) {
            g_string_append_printf(text, "%s %u %s", separator, n_tables, name);
            separator = ",";
        }
    }
}

static void add_reason(cJSON *result, const cJSON *tables, guint number)
{
    g_autoptr(GString) reason = g_string_new(sim_json_text_or_empty(result, "reason"));
    g_string_append_printf(reason, "%sthe planner chose another plan (plan %u",
                           reason->len > 0 ? "; " : "", number);
    append_counts(reason, tables);
    sim_json_set(result, "reason", cJSON_CreateString(g_string_append_c(reason, ')')->str));
}

void sim_mark_plan_changes(GPtrArray *results)
{
    g_autoptr(GPtrArray) plans = g_ptr_array_new_with_free_func(g_free);
    for (guint point = 0; point < results->len; point++) {
        char **text = (char **)&results->pdata[point];
        if (*text == NULL || strstr(*text, "\"embedding_plan\"") == NULL)
            continue;
        g_autoptr(cJSON) result = cJSON_Parse(*text);
        const cJSON *tables = sim_json_find(result, "embedding_plan.tables");
        g_autofree char *plan = digest_plan(tables);
        guint place = plans->len;
        if (*plan == '\0')
            continue;
        if (!g_ptr_array_find_with_equal_func(plans, plan, g_str_equal, &place))
            g_ptr_array_add(plans, g_steal_pointer(&plan));
        if (place == 0)
            continue;
        add_reason(result, tables, place + 1);
        g_free(*text);
        *text = sim_json_print(result);
    }
}
