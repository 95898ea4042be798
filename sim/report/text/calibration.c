/* The text of `calibrate`, for this machine and for a cluster's files. */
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

/* Such as "0 1 | 2 3", for the lists at @path. */
static void print_groups(GString *out, const cJSON *node, const char *path, const char *title)
{
    for (const cJSON *group = sim_first_at(node, path); group != NULL; group = group->next) {
        sim_print(out, "%s", group == sim_first_at(node, path) ? title : " | ");
        for (const cJSON *gpu = group->child; gpu != NULL; gpu = gpu->next)
            sim_print(out, "%d%s", gpu->valueint, gpu->next != NULL ? " " : "");
        sim_print(out, "%s", group->next == NULL ? "\n" : "");
    }
}

static void print_node(GString *out, const cJSON *result)
{
    const cJSON *node = sim_json_member(result, "node_topology");
    if (node == NULL)
        return;
    sim_fill(out, node,
             "\n{file}: a node of {gpus} GPU{gpus:s}\n"
             "  joined by\v{scale_up}[, {scale_up_bytes_per_s:rate} a GPU]\n");
    print_groups(out, node, "nvlink_groups", "  NVLink groups\v");
    for (const cJSON *at = sim_first_at(node, "nvlinks_between_peers"); at != NULL; at = at->next)
        sim_print(out, "%s%d%s",
                  at == sim_first_at(node, "nvlinks_between_peers") ? "  links between peers\v"
                                                                    : "",
                  at->valueint, at->next != NULL ? " or " : "\n");
    sim_fill(out, node, "  NICs\v{nics} listed, {nics_used} [{nics?}used|assumed]\n");
    print_groups(out, node, "nic_groups", "  sharing a NIC\v");
    print_groups(out, node, "pcie_switch_groups", "  sharing a PCIe switch\v");
    print_groups(out, node, "socket_groups", "  sockets\v");
    sim_fill(out, node, "  CPU affinity groups\v{cpu_affinity_groups}\n");
}

static void print_switches(GString *out, const cJSON *result)
{
    enum { MOST_SHOWN = 24 };
    const cJSON *tree = sim_json_member(result, "switches");
    if (tree == NULL)
        return;
    sim_fill(out, tree,
             "\n{file}: {distinct_nodes:count} distinct node{distinct_nodes:s}\n"
             "  levels of switches\v{levels}\n  leaves\v{leaves}\n");
    sim_fill_first(out, tree, "nodes_per_leaf", MOST_SHOWN, "  nodes under each\v", "{} ");
    g_string_truncate(out, out->len - 1);
    sim_print(out, "%s\n", sim_number_at(tree, "leaves") > MOST_SHOWN ? " ..." : "");
}

static void print_fit(GString *out, const cJSON *result)
{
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
        "\nMedian error on these rows: {error_before:share} before, {error_after:share} after\n");
}

void sim_print_link_fit(GString *out, const cJSON *result)
{
    sim_fill(
        out, result,
        "# shardsim {version}\n# {based_on} ({device})[, fitted to {rows} rows of nccl-tests]\n"
        "# {network}\n");
    print_node(out, result);
    print_switches(out, result);
    sim_fill(out, result, "[\n{hostfile.file}: a host file, whose nodes the platform has\n]");
    if (sim_length_at(result, "tables") > 0)
        print_fit(out, result);
    else
        sim_print(out, "\n");
    sim_fill(out, result,
             "Wrote {platform} with {devices:count} devices; use it with --platform\n");
    sim_print_warnings_and_notes(out, result);
}
