/* The text of `platform`, `collective`, `kernel` and `keys`. */
#include "report/studies/formats.h"
#include "report/studies/renderers.h"
#include "report/table.h"

static void print_device_kind(GString *out, const cJSON *device)
{
    static const struct {
        const char *label, *key;
        SimUnit unit;
    } lines[] = {
        {"bf16 peak", "flops_per_s", SIM_UNIT_FLOPS_PER_S},
        {"fp8 peak", "fp8_flops_per_s", SIM_UNIT_FLOPS_PER_S},
        {"fp32 peak", "fp32_flops_per_s", SIM_UNIT_FLOPS_PER_S},
        {"memory", "memory_bytes", SIM_UNIT_BYTES},
        {"memory bandwidth", "memory_bytes_per_s", SIM_UNIT_BYTES_PER_S},
        {"power limit", "power_limit_w", SIM_UNIT_WATTS},
    };
    sim_print(out, "\n%s x %s\n", sim_count_at(device, "count").text, sim_text_at(device, "name"));
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++) {
        double value = sim_number_at(device, lines[i].key);
        if (value > 0)
            sim_print(out, "  %-18s%s\n", lines[i].label, sim_format(value, lines[i].unit).text);
    }
}

void sim_print_platform(GString *out, const cJSON *result)
{
    sim_print(out, "%s: %s\n", sim_text_at(result, "platform"), sim_text_at(result, "network"));
    for (const cJSON *kind = sim_first_at(result, "device_kinds"); kind != NULL; kind = kind->next)
        print_device_kind(out, kind);
    if (*sim_text_at(result, "platform_file") != '\0')
        sim_print(out, "\nWrote %s\n", sim_text_at(result, "platform_file"));
    sim_print_warnings_and_notes(out, result);
}

static SimText format_us(double time_s)
{
    return sim_format_as("%.2f", time_s * 1e6);
}

static SimText format_gb_per_s(double bytes_per_s)
{
    return sim_format_as("%.2f", bytes_per_s / 1e9);
}

static SimText format_traffic(double bytes_per_s)
{
    return sim_format_as("%.1f", bytes_per_s / 1e9);
}

static SimText format_tflops(double flops_per_s)
{
    return sim_format_as("%.2f", flops_per_s / 1e12);
}

/* A line that starts with "#", as the headings of nccl-tests do. */
static void print_heading(GString *out, void (*print)(GString *, const SimColumn *),
                          const SimColumn *columns, const char *end)
{
    g_autoptr(GString) line = g_string_new("");
    print(line, columns);
    sim_print(out, "#%s%s\n", g_strchomp(line->str + 1), end);
}

/* The items of the list at @key. Where there is only one, its keys are in @object itself. */
static GPtrArray *list_items(const cJSON *object, const char *key)
{
    GPtrArray *items = g_ptr_array_new();
    for (const cJSON *item = sim_first_at(object, key); item != NULL; item = item->next)
        g_ptr_array_add(items, (gpointer)item);
    if (sim_json_member(object, key) == NULL)
        g_ptr_array_add(items, (gpointer)object);
    return items;
}

static void print_collective(GString *out, const cJSON *table, const char *version)
{
    static const SimColumn columns[] = {
        {"size", 14, "bytes", sim_format_whole, "(B)"},
        {"time", 14, "time_s", format_us, "(us)"},
        {"algbw", 10, "algbw_bytes_per_s", format_gb_per_s, "(GB/s)"},
        {"busbw", 10, "busbw_bytes_per_s", format_gb_per_s, "(GB/s)"},
        {"algorithm", 11, .key = "algorithm"},
        {"protocol", 10, .key = "protocol"},
        {0},
    };
    sim_print(out, "# shardsim %s\n# %s over %s devices of %s: %s\n#\n", version,
              sim_text_at(table, "op"), sim_count_at(table, "devices").text,
              sim_text_at(table, "platform"), sim_text_at(table, "network"));
    print_heading(out, sim_print_titles, columns, "");
    print_heading(out, sim_print_units, columns, "");
    g_autoptr(GPtrArray) rows = list_items(table, "results");
    for (guint i = 0; i < rows->len; i++) {
        sim_print_cells(out, columns, rows->pdata[i]);
        sim_print(out, "\n");
    }
}

void sim_print_collectives(GString *out, const cJSON *result)
{
    g_autoptr(GPtrArray) tables = list_items(result, "tables");
    for (guint i = 0; i < tables->len; i++)
        print_collective(out, tables->pdata[i], sim_text_at(result, "version"));
    sim_print_warnings_and_notes(out, result);
}

void sim_print_kernels(GString *out, const cJSON *result)
{
    static const SimColumn columns[] = {
        {"time", 12, "time_s", format_us, "(us)"},
        {"rate", 12, "flops_per_s", format_tflops, "(TFLOP/s)"},
        {"traffic", 10, "bytes_per_s", format_traffic, "(GB/s)"},
        {0},
    };
    sim_print(out, "# shardsim %s\n# one device of %s\n#\n", sim_text_at(result, "version"),
              sim_text_at(result, "platform"));
    print_heading(out, sim_print_titles, columns, "  kernel");
    print_heading(out, sim_print_units, columns, "");
    g_autoptr(GPtrArray) rows = list_items(result, "results");
    for (guint i = 0; i < rows->len; i++) {
        sim_print_cells(out, columns, rows->pdata[i]);
        sim_print(out, "  %s%s\n", sim_text_at(rows->pdata[i], "kernel"),
                  sim_is_true_at(rows->pdata[i], "backward") ? " backward" : "");
    }
    sim_print_warnings_and_notes(out, result);
}

static void print_catalogue(GString *out, const char *title, const cJSON *entry)
{
    sim_print(out, "%s\n", title);
    for (; entry != NULL; entry = entry->next)
        sim_print(out, "  %-17s %s\n", sim_text_at(entry, "name"), sim_text_at(entry, "about"));
}

void sim_print_platforms(GString *out, const cJSON *result)
{
    print_catalogue(out, "Platforms", sim_first_at(result, "platforms"));
}

static void print_key(GString *out, const cJSON *key)
{
    sim_print(out, "  %-29s %s", sim_text_at(key, "local_name"), sim_text_at(key, "help"));
    g_autofree char *choices = sim_join_texts(sim_json_member(key, "choices"), "");
    if (*choices != '\0')
        sim_print(out, " (%s)", choices);
    const char *remark =
        sim_is_true_at(key, "required") ? "required" : sim_json_text(key, "default_text");
    if (remark != NULL)
        sim_print(out, " [%s]", remark);
    sim_print(out, "\n");
}

void sim_print_keys(GString *out, const cJSON *result)
{
    const char *section = NULL;
    for (const cJSON *key = sim_first_at(result, "keys"); key != NULL; key = key->next) {
        if (g_strcmp0(section, sim_text_at(key, "section")) != 0)
            sim_print(out, "%s%s\n", section != NULL ? "\n" : "", sim_text_at(key, "section"));
        section = sim_text_at(key, "section");
        print_key(out, key);
    }
    print_catalogue(out, "\nModels", sim_first_at(result, "models"));
    print_catalogue(out, "\nFrameworks", sim_first_at(result, "frameworks"));
}
