/* The text of `schedule` and `replay`, which list, write or run a schedule. */
#include "report/text/sections.h"

/* The operations are printed one by one, so their columns have fixed widths. */
#define ROW_FORMAT "%-10s%5s  %-10s %-11s %-28s %s"

void sim_print_traffic(GString *out, const cJSON *result)
{
    sim_fill_each(out, result, "collectives",
                  "\nTraffic of rank {collectives_rank}\tsize\tranks\tcalls\n",
                  "  {axis} {op}\t{bytes:bytes}\t{group_size}\t{count:count}\n");
}

void sim_print_schedule_start(GString *out, const cJSON *result)
{
    sim_print_header(out, result);
    sim_fill(
        out, result,
        "Rank {rank} runs {stage_name}: {operation_count:count} operations, in issue order\n\n");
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
    sim_print_traffic(out, result);
    sim_print_warnings_and_notes(out, result);
}

void sim_print_chakra_files(GString *out, const cJSON *result)
{
    const cJSON *files = sim_json_member(result, "files");
    int n_files = cJSON_GetArraySize(files);
    sim_print_header(out, result);
    sim_fill_first(out, result, "files", 1, "Wrote {nodes:count} Chakra nodes to ", "{}");
    sim_fill(out, cJSON_GetArrayItem(files, n_files - 1), n_files > 1 ? " ... {}\n" : "\n");
    sim_print_warnings_and_notes(out, result);
}

void sim_print_replay(GString *out, const cJSON *result)
{
    sim_print_header(out, result);
    g_string_append(out, sim_text_at(result, "summary"));
    sim_print_explanation(out, result);
    sim_fill(out, result,
             "[\nWrote {trace_file}, the median step; give it to compare, or open it at "
             "https://ui.perfetto.dev\n]");
    sim_print_warnings_and_notes(out, result);
}

void sim_print_written_schedule(GString *out, const cJSON *result)
{
    g_autofree char *quoted = g_shell_quote(sim_text_at(result, "schedule"));
    sim_print_header(out, result);
    sim_fill(out, result,
             "Wrote {schedule}. Replay it with mpirun or srun:\n"
             "  mpirun -n {devices} shardsim-worker-{backend} ");
    sim_print(out, "%s --trace measured.json\n", quoted);
    sim_print_warnings_and_notes(out, result);
}
