/* The text of a device map: its modules, what each device holds, the copies and the checkpoint. */
#include "report/table.h"
#include "report/text/sections.h"

enum { MAX_LISTED_FILES = 16 };

static const SimColumn placed_sizes[] = {
    {"budget", 11, "budget_bytes", .format = sim_format_bytes},
    {"weights", 11, "weights_bytes", .format = sim_format_bytes},
    {0},
};

static const SimColumn gpu_sizes[] = {
    {"peak", 11, "peak_bytes", .format = sim_format_bytes},
    {"reserved", 11, "reserved_bytes", .format = sim_format_bytes},
    {"runtime", 11, "runtime_bytes", .format = sim_format_bytes},
    {"capacity", 11, "capacity_bytes", .format = sim_format_bytes},
    {0},
};

static SimText name_device(const cJSON *row)
{
    SimText text;
    if (sim_json_text(row, "device") != NULL)
        g_strlcpy(text.text, sim_json_text(row, "device"), sizeof text.text);
    else
        g_snprintf(text.text, sizeof text.text, "GPU %.0f", sim_number_at(row, "device"));
    return text;
}

/* The GPUs come first, in the order of memory.stages. */
static void print_devices(GString *out, const cJSON *result)
{
    sim_print(out, "\n%-9s", "Devices");
    sim_print_titles(out, placed_sizes);
    sim_print_titles(out, gpu_sizes);
    sim_print(out, "\n");
    const cJSON *stage = sim_first_at(result, "memory.stages");
    for (const cJSON *row = sim_first_at(result, "placement"); row != NULL; row = row->next) {
        if (stage == NULL && sim_number_at(row, "weights_bytes") == 0)
            continue;
        sim_print(out, "  %-7s", name_device(row).text);
        sim_print_cells(out, placed_sizes, row);
        if (stage != NULL) {
            sim_print_cells(out, gpu_sizes, stage);
            sim_print(out, "%s",
                      sim_stage_overflows(stage)                ? "  OUT OF MEMORY"
                      : sim_number_at(stage, "peak_bytes") == 0 ? "  unused"
                                                                : "");
            stage = stage->next;
        }
        sim_print(out, "\n");
    }
}

static void print_copies(GString *out, const cJSON *copies)
{
    static const struct {
        const char *label, *key;
    } rows[] = {
        {"between GPUs", "between_gpus_bytes"},
        {"NVMe to host", "disk_to_host_bytes"},
        {"host to device", "host_to_device_bytes"},
        {"device to host", "device_to_host_bytes"},
    };
    const char *title = "\nCopied in one call\n";
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (sim_number_at(copies, rows[i].key) == 0)
            continue;
        sim_print(out, "%s  %-18s%10s\n", title, rows[i].label,
                  sim_bytes_at(copies, rows[i].key).text);
        title = "";
    }
}

static void print_checkpoint(GString *out, const cJSON *checkpoint)
{
    int n_files = sim_length_at(checkpoint, "files");
    sim_print(out, "\nCheckpoint: %s in %s file%s", sim_bytes_at(checkpoint, "bytes").text,
              sim_format_count(n_files).text, sim_plural(n_files));
    if (sim_number_at(checkpoint, "load_s") > 0)
        sim_print(out, ", loaded in %s at the full rate of the drives and links",
                  sim_seconds_at(checkpoint, "load_s").text);
    sim_print(out, "\n");
    const cJSON *file = sim_first_at(checkpoint, "files");
    for (guint i = 0; file != NULL && i < MAX_LISTED_FILES; i++, file = file->next)
        sim_print(out, "  %-64s%10s\n", sim_text_at(file, "name"),
                  sim_bytes_at(file, "bytes").text);
    if (file != NULL)
        sim_print(out, "  and %s more, which --json lists\n",
                  sim_format_count(n_files - MAX_LISTED_FILES).text);
}

void sim_print_device_map(GString *out, const cJSON *result)
{
    if (sim_json_member(result, "device_map") == NULL)
        return;
    sim_print(out, "\nDevice map\n");
    for (const cJSON *row = sim_first_at(result, "modules"); row != NULL; row = row->next)
        sim_print(out, "  %-44s%10s  %s\n", sim_text_at(row, "name"),
                  sim_number_at(row, "bytes") > 0 ? sim_bytes_at(row, "bytes").text : "tied",
                  name_device(row).text);
    print_devices(out, result);
    print_copies(out, sim_json_member(result, "copies"));
    print_checkpoint(out, sim_json_member(result, "checkpoint"));
}
