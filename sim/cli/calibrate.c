#include "replay/calibration/calibrate.h"

#include <stdio.h>

#include "cli/calibrate_logs.h"

enum { LEAST_HOSTS = 8, DEFAULT_RANKS = 2, DEFAULT_SECONDS = 20 };

static struct {
    char *output_path, *backend, *devices, *seconds, *collective, *ranks, *node_devices;
} options;

static void print_line(const char *label, double value, SimUnit unit, const char *remark)
{
    if (value > 0)
        printf("  %-22s%14s%s%s\n", label, sim_format(value, unit).text,
               *remark != '\0' ? "  " : "", remark);
}

static void print_text(const SimCalibration *calibration)
{
    const SimDevice *device = &calibration->device;
    g_autofree char *matmul_fit =
        g_strdup_printf("fits the shapes within %.1f%% (median)", 100 * calibration->matmul_error);
    printf("# %s\n# %s, measured on %u at once; spread %.1f%% from round to round\n\n",
           PACKAGE_STRING, device->name, calibration->n_ranks, 100 * calibration->spread);
    print_line("matmul", device->flops_per_s, SIM_UNIT_FLOPS_PER_S, matmul_fit);
    print_line("packing its operands", device->packing_bytes_per_s, SIM_UNIT_BYTES_PER_S, "");
    print_line("attention", device->flops_per_s * device->vendor_attention.efficiency,
               SIM_UNIT_FLOPS_PER_S, "");
    for (guint family = SIM_KERNEL_NORM; family < SIM_KERNEL_OPTIMIZER; family++)
        print_line(sim_kernel_family_names[family], device->family_bytes_per_s[family],
                   SIM_UNIT_BYTES_PER_S, "");
    print_line("memory, optimizer", device->memory_bytes_per_s, SIM_UNIT_BYTES_PER_S, "");
    print_line("copies with the host", device->host_link_bytes_per_s, SIM_UNIT_BYTES_PER_S, "");
    print_line("optimizer on the host", device->host_cpu_bytes_per_s, SIM_UNIT_BYTES_PER_S, "");
    print_line("NVMe", device->nvme_bytes_per_s, SIM_UNIT_BYTES_PER_S, "in host memory");
    print_line("launch", device->launch_s, SIM_UNIT_SECONDS, "");
    print_line("message latency", device->collective_latency_s, SIM_UNIT_SECONDS, "");
    for (guint collective = 0; collective < SIM_N_COLLECTIVES; collective++)
        print_line(sim_collective_names[collective],
                   calibration->link_bytes_per_s * device->collective_efficiencies[collective],
                   SIM_UNIT_BYTES_PER_S, "bus bandwidth");
    if (sim_device_is_serial(device))
        printf("\nTraffic and compute do not overlap.\n");
    else if (calibration->n_ranks > 1)
        printf("\nTraffic and compute overlap, and kernels then lose %.0f%%.\n",
               100 * device->collective_share);
    printf("Wrote %s; use it with --platform\n", options.output_path);
}

static void add_property(const char *name, const char *text, gpointer object)
{
    cJSON_AddStringToObject(object, name, text);
}

static cJSON *to_json(const SimCalibration *calibration, guint n_hosts)
{
    const SimDevice *device = &calibration->device;
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "platform", options.output_path);
    cJSON_AddNumberToObject(root, "devices", n_hosts);
    cJSON_AddNumberToObject(root, "measured_ranks", calibration->n_ranks);
    cJSON_AddNumberToObject(root, "flops_per_s", device->flops_per_s);
    cJSON_AddNumberToObject(root, "memory_bytes_per_s", device->memory_bytes_per_s);
    cJSON_AddNumberToObject(root, "launch_s", device->launch_s);
    cli_add_if_known(root, "link_bytes_per_s", calibration->link_bytes_per_s);
    cli_add_if_known(root, "message_latency_s", device->collective_latency_s);
    cJSON_AddItemToObject(root, "overlaps",
                          calibration->n_ranks > 1 ? cJSON_CreateBool(!sim_device_is_serial(device))
                                                   : cJSON_CreateNull());
    cJSON_AddNumberToObject(root, "matmul_fit_error", calibration->matmul_error);
    cli_add_if_known(root, "collective_fit_error", calibration->collective_error);
    cJSON_AddNumberToObject(root, "probes_s", calibration->probes_s);
    cJSON_AddNumberToObject(root, "spread", calibration->spread);
    sim_device_for_each_property(device, add_property, cJSON_AddObjectToObject(root, "properties"));
    return root;
}

static gboolean read_options(const CliArguments *arguments, SimReplayOptions *replay,
                             gint64 *n_ranks, GError **error)
{
    if (options.collective != NULL || options.ranks != NULL || options.node_devices != NULL ||
        arguments->sources.platform != NULL || arguments->sources.assignments != NULL)
        return sim_refuse(error, "--platform, --set, --collective, --ranks and --node-devices "
                                 "describe logs of nccl-tests; name the logs, or remove them");
    gint64 seconds = DEFAULT_SECONDS;
    if ((options.devices != NULL &&
         !cli_parse_count("--devices", options.devices, 1, 1024, n_ranks, error)) ||
        (options.seconds != NULL &&
         !cli_parse_count("--seconds", options.seconds, 1, 3600, &seconds, error)))
        return FALSE;
    *replay = (SimReplayOptions){sim_find_backend(options.backend, error),
                                 .n_warmup = 1,
                                 .n_steps = 10000,
                                 .keeps_all = TRUE,
                                 .budget_s = (double)seconds,
                                 .timeout_s = SIM_DEFAULT_TIMEOUT_S};
    return replay->backend != NULL;
}

static gboolean measure_this_machine(const CliArguments *arguments, GError **error)
{
    SimReplayOptions replay;
    gint64 n_ranks = DEFAULT_RANKS;
    g_autoptr(SimOutput) writable = read_options(arguments, &replay, &n_ranks, error)
                                        ? sim_output_open(options.output_path, error)
                                        : NULL;
    if (writable == NULL)
        return FALSE;
    g_clear_pointer(&writable, sim_output_free); /* or Ctrl-C would leave its draft behind */

    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    SimCalibration calibration;
    if (!sim_calibrate(&replay, (guint)n_ranks, &calibration, notes, error))
        return FALSE;
    if (calibration.matmul_error > 0.15)
        sim_warn(notes, "the matmuls fit badly, so do not trust this platform; calibrate "
                        "again on an idle machine, or with more --seconds");
    else if (calibration.spread > 0.05)
        sim_note(notes, "the machine was busy at times; the platform describes its quiet moments");
    sim_note(notes, "host memory stands in for NVMe, as in a replay; for real drives, set "
                    "platform.device.nvme_bandwidth");
    guint n_real = replay.backend->runs_on_host ? g_get_num_processors() : (guint)n_ranks;
    guint n_hosts = n_ranks == 1 ? 1 : MAX(MAX(n_real, (guint)n_ranks), LEAST_HOSTS);
    g_autoptr(SimOutput) output = sim_output_open(options.output_path, error);
    if (output == NULL)
        return FALSE;
    sim_write_calibration(output, &calibration, n_hosts, n_real);
    if (!sim_output_commit(output, error))
        return FALSE;

    if (arguments->wants_json) {
        cJSON *root = to_json(&calibration, n_hosts);
        cli_add_notes(root, notes);
        cli_print_json(root);
    } else {
        print_text(&calibration);
        cli_print_notes(notes);
    }
    return TRUE;
}

static gboolean run(CliArguments *arguments, GError **error)
{
    if (options.output_path == NULL || g_str_has_suffix(options.output_path, ".gz"))
        return sim_refuse(error, "name the platform to write, as -o machine.xml");
    if (cli_count_operands(arguments) == 0)
        return measure_this_machine(arguments, error);
    if (options.backend != NULL || options.seconds != NULL)
        return sim_refuse(
            error,
            "--backend and --seconds are for measuring this machine; remove them, or the logs");
    CliLogOptions logs = {options.output_path, options.devices, options.collective, options.ranks,
                          options.node_devices};
    return cli_calibrate_logs(arguments, &logs, error);
}

static const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output_path, "The SimGrid file to write",
     "FILE.xml"},
    {"backend", 0, 0, G_OPTION_ARG_FILENAME, &options.backend, "cpu if absent", "cpu|cuda"},
    {"devices", 0, 0, G_OPTION_ARG_FILENAME, &options.devices,
     "Ranks to measure at once, 2 if absent; with logs, the platform's size, theirs if absent",
     "N"},
    {"seconds", 0, 0, G_OPTION_ARG_FILENAME, &options.seconds,
     "How long to run the probes; 20 if absent", "N"},
    {"collective", 0, 0, G_OPTION_ARG_FILENAME, &options.collective,
     "For logs that do not show theirs", "all_gather|..."},
    {"ranks", 0, 0, G_OPTION_ARG_FILENAME, &options.ranks, "Likewise", "N"},
    {"node-devices", 0, 0, G_OPTION_ARG_FILENAME, &options.node_devices,
     "Devices in a node; the logs' or the platform's if absent", "N"},
    {0},
};

const CliCommand cli_calibrate = {
    .name = "calibrate",
    .operands = "[LOG...]",
    .summary = "Write a platform that fits logs of nccl-tests, or else this machine",
    .example = "all_reduce-1node.log all_reduce-4nodes.log --devices 256 -o cluster.xml",
    .takes_platform = TRUE,
    .options = entries,
    .run = run,
};
