#include "report/text/memory.h"

#include <string.h>

#include "report/table.h"
#include "report/text/sections.h"

enum { MAX_NAMED_ROWS = 16 };

static SimText format_gb(double size_bytes)
{
    SimText text;
    g_ascii_formatd(text.text, sizeof text.text, "%.2f", size_bytes / 1e9);
    return text;
}

static const SimColumn sizes[] = {
    {"weights", 12, "by_kind.weights_bytes", format_gb, "GB"},
    {"gradients", 12, "by_kind.gradients_bytes", format_gb, "GB"},
    {"optimizer", 12, "by_kind.optimizer_bytes", format_gb, "GB"},
    {"activations", 12, "by_kind.activations_bytes", format_gb, "GB"},
    {"communication", 15, "by_kind.communication_bytes", format_gb, "GB"},
    {"peak", 10, "peak_bytes", format_gb, "GB"},
    {"reserved", 10, "reserved_bytes", format_gb, "GB"},
    {"runtime", 10, "runtime_bytes", format_gb, "GB"},
    {0},
};

static const char *remark_on(const cJSON *stage)
{
    if (!sim_stage_overflows(stage))
        return sim_is_true_at(stage, "is_tight") ? ", tight" : "";
    return sim_stage_peaks_at_startup(stage) ? ", does not fit at start-up" : ", does not fit";
}

/* A pipeline's stages are numbered. Other programs go by their names. */
static void print_stages(GString *out, const cJSON *memory, gboolean is_pipeline)
{
    const cJSON *first = sim_first_at(memory, "stages");
    int width = (int)strlen("stage");
    for (const cJSON *stage = first; !is_pipeline && stage != NULL; stage = stage->next)
        width = MAX(width, (int)strlen(sim_json_text(stage, "name")));
    sim_print(out, "\n%*s", width, is_pipeline ? "stage" : "");
    sim_print_titles(out, sizes);
    sim_print(out, "  peak in\n%*s", width, "");
    sim_print_units(out, sizes);
    sim_print(out, "\n");

    guint i = 0;
    for (const cJSON *stage = first; stage != NULL; stage = stage->next, i++) {
        if (is_pipeline)
            sim_print(out, "%*u", width, i);
        else if (i < MAX_NAMED_ROWS || i == sim_json_number(memory, "stage", 0))
            sim_print(out, "%-*s", width, sim_text_at(stage, "name"));
        else
            continue;
        sim_print_cells(out, sizes, stage);
        sim_print(out, "  %s%s\n", sim_text_at(stage, "peak_phase"), remark_on(stage));
    }
    if (!is_pipeline && i > MAX_NAMED_ROWS)
        sim_print(out, "These are the first and the fullest of %u; --json has all.\n", i);
}

void sim_print_memory(GString *out, const cJSON *result)
{
    const cJSON *memory = sim_json_member(result, "memory");
    sim_print_header(out, result);
    if (cJSON_IsNull(memory)) {
        sim_print_deepspeed(out, result);
        sim_print_warnings_and_notes(out, result);
        return;
    }
    sim_print_verdict(out, result);
    sim_print_activation_peak(out, result);
    sim_print_warnings(out, result);
    if (sim_number_at(memory, "peak_bytes") > 0)
        print_stages(out, memory, sim_json_member(result, "pipeline_stages") != NULL);
    sim_print_details(out, result);
    if (sim_json_member(result, "deepspeed") != NULL)
        sim_print(out, "\n");
    sim_print_deepspeed(out, result);
    sim_print_notes(out, result);
}
