/* The text of `calibrate`, for this machine and for logs of nccl-tests. */
#include "report/studies/formats.h"
#include "report/studies/renderers.h"
#include "report/table.h"

static void print_rate(GString *out, const char *label, const cJSON *value, SimUnit unit,
                       const char *remark)
{
    if (cJSON_GetNumberValue(value) > 0)
        sim_print(out, "  %-22s%14s%s\n", label, sim_format(value->valuedouble, unit).text, remark);
}

static void print_rates(GString *out, const cJSON *result)
{
    g_autofree char *fit = g_strdup_printf("  fits the shapes within %.1f%% (median)",
                                           100 * sim_number_at(result, "matmul_fit_error"));
    const struct {
        const char *label, *key; /* with no label, an object with a line for each member */
        SimUnit unit;
        const char *remark;
    } lines[] = {
        {"matmul", "flops_per_s", SIM_UNIT_FLOPS_PER_S, fit},
        {"packing its operands", "packing_bytes_per_s", SIM_UNIT_BYTES_PER_S, ""},
        {"attention", "attention_flops_per_s", SIM_UNIT_FLOPS_PER_S, ""},
        {NULL, "family_bytes_per_s", SIM_UNIT_BYTES_PER_S, ""},
        {"memory, optimizer", "memory_bytes_per_s", SIM_UNIT_BYTES_PER_S, ""},
        {"copies with the host", "host_link_bytes_per_s", SIM_UNIT_BYTES_PER_S, ""},
        {"optimizer on the host", "host_cpu_bytes_per_s", SIM_UNIT_BYTES_PER_S, ""},
        {"NVMe", "nvme_bytes_per_s", SIM_UNIT_BYTES_PER_S, "  in host memory"},
        {"launch", "launch_s", SIM_UNIT_SECONDS, ""},
        {"message latency", "message_latency_s", SIM_UNIT_SECONDS, ""},
        {NULL, "busbw_bytes_per_s", SIM_UNIT_BYTES_PER_S, "  bus bandwidth"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++) {
        const cJSON *value = sim_json_member(result, lines[i].key);
        print_rate(out, lines[i].label, value, lines[i].unit, lines[i].remark);
        for (const cJSON *member = value->child; member != NULL; member = member->next)
            print_rate(out, member->string, member, lines[i].unit, lines[i].remark);
    }
}

void sim_print_calibration(GString *out, const cJSON *result)
{
    sim_print(
        out, "# shardsim %s\n# %s, measured on %.0f at once; spread %.1f%% from round to round\n\n",
        sim_text_at(result, "version"), sim_text_at(result, "device"),
        sim_number_at(result, "measured_ranks"), 100 * sim_number_at(result, "spread"));
    print_rates(out, result);
    if (sim_is_true_at(result, "overlaps"))
        sim_print(out, "\nTraffic and compute overlap, and kernels then lose %.0f%%.\n",
                  100 * sim_number_at(result, "collective_share"));
    else if (sim_number_at(result, "collective_share") >= 1)
        sim_print(out, "\nTraffic and compute do not overlap.\n");
    sim_print(out, "Wrote %s; use it with --platform\n", sim_text_at(result, "platform"));
    sim_print_warnings_and_notes(out, result);
}

static SimText format_us(double time_s)
{
    return sim_format_as("%.1f", time_s * 1e6);
}

static void print_table(GString *out, const cJSON *table)
{
    static const SimColumn columns[] = {
        {"size (B)", 14, "bytes", .format = sim_format_whole},
        {"measured (us)", 14, "measured_s", .format = format_us},
        {"before (us)", 14, "before_s", .format = format_us},
        {"after (us)", 14, "after_s", .format = format_us},
        {"error", 9, "error", .format = sim_format_change},
        {"algorithm", 11, .key = "algorithm"},
        {0},
    };
    double n_nodes = sim_number_at(table, "nodes");
    sim_print(out, "\n%s: %s, %.0f ranks on %.0f node%s\n", sim_text_at(table, "log"),
              sim_text_at(table, "op"), sim_number_at(table, "ranks"), n_nodes,
              sim_plural(n_nodes));
    sim_print_titles(out, columns);
    for (const cJSON *row = sim_first_at(table, "rows"); row != NULL; row = row->next) {
        sim_print(out, "\n");
        sim_print_cells(out, columns, row);
    }
    sim_print(out, "\n");
}

static SimText format_constant(const cJSON *constant, const char *key)
{
    const char *unit = sim_text_at(constant, "unit");
    double value = sim_number_at(constant, key);
    if (*unit == '\0')
        return sim_format_as("%.3g", value);
    return sim_format(value, g_str_equal(unit, "s") ? SIM_UNIT_SECONDS : SIM_UNIT_BYTES_PER_S);
}

static void print_constants(GString *out, const cJSON *result, const char *state, const char *title)
{
    for (const cJSON *constant = sim_first_at(result, "constants"); constant;
         constant = constant->next) {
        if (!g_str_equal(sim_text_at(constant, "state"), state))
            continue;
        sim_print(out, "%s  %-30s%12s", title, constant->string,
                  format_constant(constant, "after").text);
        if (g_str_equal(state, "fitted"))
            sim_print(out, "  from %s", format_constant(constant, "before").text);
        sim_print(out, "\n");
        title = "";
    }
}

void sim_print_link_fit(GString *out, const cJSON *result)
{
    sim_print(out, "# shardsim %s\n# %s (%s), fitted to %.0f rows of nccl-tests\n",
              sim_text_at(result, "version"), sim_text_at(result, "based_on"),
              sim_text_at(result, "device"), sim_number_at(result, "rows"));
    for (const cJSON *table = sim_first_at(result, "tables"); table != NULL; table = table->next)
        print_table(out, table);
    print_constants(out, result, "fitted", "\nFitted\n");
    print_constants(out, result, "given", "\nGiven with --set\n");
    print_constants(out, result, "kept", "\nKept from the catalogue, since the logs do not tell\n");
    sim_print(out, "\nMedian error on these rows: %.1f%% before, %.1f%% after\n",
              100 * sim_number_at(result, "error_before"),
              100 * sim_number_at(result, "error_after"));
    sim_print(out, "Wrote %s with %s devices; use it with --platform\n",
              sim_text_at(result, "platform"), sim_count_at(result, "devices").text);
    sim_print_warnings_and_notes(out, result);
}
