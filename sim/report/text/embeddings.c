/* The text of "embedding_plan": the groups of ranks, and each table or, of many, their totals. */
#include <string.h>

#include "report/text/sections.h"

static void print_tables(GString *out, const cJSON *first)
{
    int width = (int)strlen("table");
    gboolean has_planned = FALSE;
    for (const cJSON *table = first; table != NULL; table = table->next)
        width = MAX(width, (int)strlen(sim_text_at(table, "name")));
    sim_print(out, "\n  %-*s  %-18s%7s%18s  %-26s%s\n", width, "table", "sharding", "shards",
              "largest", "DTensor placements", "plan ranks");
    for (const cJSON *table = first; table != NULL; table = table->next) {
        gboolean is_planned = sim_is_true_at(table, "planned");
        g_autofree char *sharding =
            g_strconcat(sim_text_at(table, "sharding"), is_planned ? "*" : "", NULL);
        g_autofree char *shape =
            g_strdup_printf("%s x %.0f", sim_count_at(table, "shard_rows").text,
                            sim_number_at(table, "shard_columns"));
        g_autofree char *placements = sim_join_texts(sim_json_member(table, "placements"), "none");
        sim_print(out, "  %-*s  %-18s%7.0f%18s  %-26s%s\n", width, sim_text_at(table, "name"),
                  sharding, sim_number_at(table, "shard_count"), shape, placements,
                  sim_text_at(table, "plan_ranks"));
        has_planned |= is_planned;
    }
    if (has_planned)
        sim_print(out, "  * chosen by the planner\n");
}

static void print_totals(GString *out, const cJSON *total)
{
    sim_print(out, "\n  %-18s%8s%9s%9s%18s  %s\n", "sharding", "tables", "planned", "shards",
              "parameters", "DTensor placements");
    for (; total != NULL; total = total->next) {
        g_autofree char *placements = sim_join_texts(sim_json_member(total, "placements"), "none");
        sim_print(out, "  %-18s%8.0f%9.0f%9.0f%18s  %s\n", total->string,
                  sim_number_at(total, "tables"), sim_number_at(total, "planned"),
                  sim_number_at(total, "shards"), sim_count_at(total, "parameters").text,
                  placements);
    }
    sim_print(out, "  --json has each table's shards and ranks\n");
}

void sim_print_embeddings(GString *out, const cJSON *result)
{
    const cJSON *plan = sim_json_member(result, "embedding_plan");
    if (plan == NULL)
        return;
    sim_print(out, "\nEmbedding plan; plan rank k is member k of each sharding group\n");
    for (const cJSON *at = sim_first_at(plan, "groups_in_use"); at != NULL; at = at->next) {
        g_autofree char *label = g_strdelimit(g_strdup(at->string), "_", ' ');
        sim_print(out, "  %-16s %s\n", label, at->valuestring);
    }
    if (sim_json_member(plan, "totals") != NULL)
        print_totals(out, sim_first_at(plan, "totals"));
    else
        print_tables(out, sim_first_at(plan, "tables"));
}
