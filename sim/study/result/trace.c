/* The section "trace": what was recorded, and how much of it is timed anew. */
#include "study/result/sections.h"

void sim_result_add_trace(cJSON *result, const SimExperiment *experiment)
{
    const SimImport *import = experiment->trace;
    guint n_ranks = experiment->schedule->n_ranks;
    sim_result_describe(result, "trace", "%s: %u file%s, %s rank%s%s%s", import->format,
                        import->n_files, sim_plural(import->n_files),
                        sim_format_count(n_ranks).text, sim_plural(n_ranks),
                        import->device ? ", on " : "", import->device ? import->device : "");
    if (import->n_steps > 1)
        sim_result_describe(result, "steps", "%u of the profiler, which count as one step below",
                            import->n_steps);

    cJSON *trace = cJSON_AddObjectToObject(result, "trace");
    cJSON_AddStringToObject(trace, "format", import->format);
    cJSON_AddNumberToObject(trace, "files", import->n_files);
    sim_add_text_if_known(trace, "device", import->device);
    sim_add_if_known(trace, "span_s", import->span_s);
    sim_add_if_known(trace, "profiler_steps", import->n_steps);
    sim_add_if_known(trace, "peak_bytes", import->peak_bytes);
    cJSON_AddNumberToObject(trace, "collectives_retimed", import->n_retimed);
    cJSON_AddNumberToObject(trace, "collectives_as_recorded", import->n_kept);
}
