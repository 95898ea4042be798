/* The text of `calibrate`, for this machine and for logs of nccl-tests. */
#include "report/renderers.h"

static void print_rates(GString *out, const cJSON *result)
{
    sim_fill(
        out, result,
        "  matmul\t{flops_per_s:flops}\vfits the shapes within {matmul_fit_error:share} (median)\n"
        "[  packing its operands\t{packing_bytes_per_s:rate}\n]"
        "[  attention\t{attention_flops_per_s:flops}\n]");
    sim_fill_each(out, result, "family_bytes_per_s", "", "[{?}  {#}\t{:rate}\n]");
    sim_fill(out, result,
             "[  memory, optimizer\t{memory_bytes_per_s:rate}\n]"
             "[  copies with the host\t{host_link_bytes_per_s:rate}\n]"
             "[  optimizer on the host\t{host_cpu_bytes_per_s:rate}\n]"
             "[  NVMe\t{nvme_bytes_per_s:rate}\vin host memory\n]"
             "[  launch\t{launch_s:time}\n]"
             "[  message latency\t{message_latency_s:time}\n]");
    sim_fill_each(out, result, "busbw_bytes_per_s", "", "[{?}  {#}\t{:rate}\vbus bandwidth\n]");
}

void sim_print_calibration(GString *out, const cJSON *result)
{
    sim_fill(out, result,
             "# shardsim {version}\n# {device}, measured on {measured_ranks} at once; "
             "spread {spread:share} from round to round\n\n");
    print_rates(out, result);
    if (sim_is_true_at(result, "overlaps"))
        sim_fill(
            out, result,
            "\nTraffic and compute overlap, and kernels then lose {collective_share:share}.\n");
    else if (sim_number_at(result, "collective_share") >= 1)
        sim_print(out, "\nTraffic and compute do not overlap.\n");
    sim_fill(out, result, "Wrote {platform}; use it with --platform\n");
    sim_print_warnings_and_notes(out, result);
}

static void print_constants(GString *out, const cJSON *result, const char *state, const char *title)
{
    for (const cJSON *at = sim_first_at(result, "constants"); at != NULL; at = at->next) {
        if (!g_str_equal(sim_text_at(at, "state"), state))
            continue;
        const char *unit = sim_text_at(at, "unit");
        const char *format = *unit == '\0' ? "%.3g" : g_str_equal(unit, "s") ? "time" : "rate";
        sim_print(out, "%s  %s\t%s", title, at->string,
                  sim_format_as(format, sim_number_at(at, "after")).text);
        if (g_str_equal(state, "fitted"))
            sim_print(out, "\vfrom %s", sim_format_as(format, sim_number_at(at, "before")).text);
        sim_print(out, "\n");
        title = "";
    }
}

void sim_print_link_fit(GString *out, const cJSON *result)
{
    sim_fill(
        out, result,
        "# shardsim {version}\n# {based_on} ({device}), fitted to {rows} rows of nccl-tests\n");
    for (const cJSON *table = sim_first_at(result, "tables"); table != NULL; table = table->next)
        sim_fill_each(out, table, "rows",
                      "\n{log}: {op}, {ranks} ranks on {nodes} node{nodes:s}\n"
                      "\tsize (B)\tmeasured (us)\tbefore (us)\tafter (us)\terror\talgorithm\n",
                      "\t{bytes:%.0f}\t{measured_s:us}\t{before_s:us}\t{after_s:us}\t{error:change}"
                      "\t{algorithm}\n");
    print_constants(out, result, "fitted", "\nFitted\n");
    print_constants(out, result, "given", "\nGiven with --set\n");
    print_constants(out, result, "kept", "\nKept from the catalogue, since the logs do not tell\n");
    sim_fill(
        out, result,
        "\nMedian error on these rows: {error_before:share} before, {error_after:share} after\n"
        "Wrote {platform} with {devices:count} devices; use it with --platform\n");
    sim_print_warnings_and_notes(out, result);
}
