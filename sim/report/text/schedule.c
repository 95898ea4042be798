#include "report/text/schedule.h"

#include "report/text/sections.h"

#define ROW_FORMAT "%-10s%5s  %-10s %-11s %-28s %s"

void sim_print_schedule_start(GString *out, const cJSON *result)
{
    sim_print_header(out, result);
    sim_print(out, "Rank %.0f runs %s: %s operations, in issue order\n\n",
              sim_number_at(result, "rank"), sim_text_at(result, "stage_name"),
              sim_count_at(result, "operation_count").text);
    sim_print(out, ROW_FORMAT "\n", "phase", "batch", "unit", "stream", "operation", "details");
}

void sim_print_operation(GString *out, const cJSON *operation)
{
    const cJSON *microbatch = sim_json_member(operation, "microbatch");
    const cJSON *event = sim_json_member(operation, "signals_event");
    const char *details = sim_json_text(operation, "details");
    const char *waits = sim_json_text(operation, "after");
    char number[16] = "";
    if (microbatch != NULL)
        g_snprintf(number, sizeof number, "%d", microbatch->valueint);
    sim_print(out, ROW_FORMAT, sim_json_text(operation, "phase"), number,
              sim_json_text_or_empty(operation, "unit"), sim_json_text(operation, "stream"),
              sim_json_text(operation, "name"), details);
    if (waits != NULL)
        sim_print(out, "%safter %s", *details != '\0' ? "; " : "", waits);
    if (event != NULL)
        sim_print(out, "; signals event %d", event->valueint);
    g_string_append_c(out, '\n');
}

void sim_print_schedule_end(GString *out, const cJSON *result)
{
    sim_print_traffic(out, result, sim_number_at(result, "rank"));
    sim_print_warnings_and_notes(out, result);
}

void sim_print_chakra_files(GString *out, const cJSON *result)
{
    const cJSON *files = sim_json_member(result, "files");
    int n_files = cJSON_GetArraySize(files);
    sim_print_header(out, result);
    sim_print(out, "Wrote %s Chakra nodes to %s", sim_count_at(result, "nodes").text,
              files->child->valuestring);
    if (n_files > 1)
        sim_print(out, " ... %s", cJSON_GetArrayItem(files, n_files - 1)->valuestring);
    sim_print(out, "\n");
    sim_print_warnings_and_notes(out, result);
}
