/* The text of `replay`. */
#include "report/studies/renderers.h"
#include "report/text/sections.h"

void sim_print_replay(GString *out, const cJSON *result)
{
    sim_print_header(out, result);
    g_string_append(out, sim_text_at(result, "summary"));
    sim_print_explanation(out, result);
    if (*sim_text_at(result, "trace_file") != '\0')
        sim_print(out,
                  "\nWrote %s, the median step; give it to compare, or open it at "
                  "https://ui.perfetto.dev\n",
                  sim_text_at(result, "trace_file"));
    sim_print_warnings_and_notes(out, result);
}

void sim_print_written_schedule(GString *out, const cJSON *result)
{
    const char *path = sim_text_at(result, "schedule");
    g_autofree char *quoted = g_shell_quote(path);
    sim_print_header(out, result);
    sim_print(out,
              "Wrote %s. Replay it with mpirun or srun:\n"
              "  mpirun -n %.0f shardsim-worker-%s %s --trace measured.json\n",
              path, sim_number_at(result, "devices"), sim_text_at(result, "backend"), quoted);
    sim_print_warnings_and_notes(out, result);
}
