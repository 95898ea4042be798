/* The text of `memory`, and the verdict that `run` gives too. */
#include "report/text/sections.h"

enum { MAX_NAMED_ROWS = 16 };

static gboolean peaks_at_startup(const cJSON *stage)
{
    return sim_number_at(stage, "startup_bytes") > sim_number_at(stage, "reserved_bytes");
}

static void print_host(GString *out, const cJSON *memory)
{
    sim_fill(out, memory, "Host    {host_bytes:bytes} a node[ of {host_capacity_bytes:bytes}: ]");
    double capacity_bytes = sim_number_at(memory, "host_capacity_bytes");
    if (capacity_bytes > 0)
        sim_print(out,
                  sim_number_at(memory, "host_bytes") > capacity_bytes ? "DOES NOT FIT" : "fits");
    sim_fill(out, memory, "[; and {nvme_bytes:bytes} on its NVMe drives]\n");
}

static void print_overflow(GString *out, const cJSON *memory)
{
    g_autofree char *largest = g_strdup_printf(
        "The largest part is {largest_kind} ({by_kind.%s_bytes:bytes}); the largest buffer is "
        "\"{largest_buffer}\" ({largest_buffer_bytes:bytes}).\n",
        sim_text_at(memory, "largest_kind"));
    sim_fill(out, memory, "DOES NOT FIT, over by {over_bytes:bytes}\n        ");
    sim_fill(out, memory,
             peaks_at_startup(memory) ? "A device builds the whole model before it is sharded; a "
                                        "step takes {reserved_bytes+runtime_bytes:bytes}.\n"
                                      : largest);
}

void sim_print_verdict(GString *out, const cJSON *result)
{
    const cJSON *memory = sim_json_member(result, "memory");
    if (sim_number_at(memory, "peak_bytes") == 0) {
        sim_print(out, "Memory  not modelled: the schedule has no buffers\n");
        return;
    }
    sim_fill(out, memory, "Memory  {needed_bytes:bytes}");
    sim_print(out, "%s", peaks_at_startup(memory) ? " at start-up," : "");
    sim_fill(out, memory, "[ of {capacity_bytes:bytes}: |; the capacity is unknown\n]");
    if (sim_is_true_at(memory, "is_tight"))
        sim_fill(out, memory,
                 "fits, but only if the allocator frees its cache; tensors leave "
                 "{reserved_bytes-peak_bytes:bytes} free\n");
    else if (sim_stage_overflows(memory))
        print_overflow(out, memory);
    else if (sim_number_at(memory, "capacity_bytes") > 0)
        sim_fill(out, memory, "fits, with {capacity_bytes-needed_bytes:bytes} to spare\n");
    if (sim_number_at(memory, "host_bytes") > 0)
        print_host(out, memory);
}

void sim_print_activation_peak(GString *out, const cJSON *result)
{
    if (g_str_equal(sim_text_at(result, "memory.peak_phase"), "update"))
        sim_fill(out, result,
                 "  The peak comes in the update. Before it, activations reach "
                 "{memory.most_activations_bytes:bytes}.\n");
}

static void print_stage(GString *out, const cJSON *stage)
{
    sim_fill_each(out, stage, "by_kind", "", "\t{:giga}");
    sim_fill(out, stage,
             "\t{peak_bytes:giga}\t{reserved_bytes:giga}\t{runtime_bytes:giga}\v{peak_phase}");
    if (sim_stage_overflows(stage))
        sim_print(out, ", does not fit%s\n", peaks_at_startup(stage) ? " at start-up" : "");
    else
        sim_fill(out, stage, "[{is_tight?}, tight]\n");
}

/* Whether the ranks of a stage differ, as in "stage 0, busiest". */
static gboolean has_classes(const cJSON *memory)
{
    return !g_str_equal(sim_json_text(sim_first_at(memory, "stages"), "name"), "stage 0");
}

/* A pipeline's stages are numbered. Other programs go by their names. */
static void print_stages(GString *out, const cJSON *memory, gboolean is_pipeline)
{
    sim_print(out,
              "\n%s\tweights\tgradients\toptimizer\tactivations\tcommunication\tpeak\treserved"
              "\truntime\vpeak in\n\tGB\tGB\tGB\tGB\tGB\tGB\tGB\tGB\n",
              is_pipeline ? "stage" : "");
    guint i = 0;
    for (const cJSON *stage = sim_first_at(memory, "stages"); stage; stage = stage->next, i++) {
        if (is_pipeline)
            sim_print(out, "%5u", i);
        else if (i < MAX_NAMED_ROWS || i == sim_number_at(memory, "stage"))
            sim_fill(out, stage, "{name}");
        else
            continue;
        print_stage(out, stage);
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
        print_stages(out, memory,
                     sim_length_at(result, "pipeline_stages") > 0 && !has_classes(memory));
    sim_print_details(out, result);
    sim_fill(out, result, "[{deepspeed?}\n]");
    sim_print_deepspeed(out, result);
    sim_print_notes(out, result);
    sim_print_remedies(out, result);
}
