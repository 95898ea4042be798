/* `shardsim calibrate` fits a platform to logs of nccl-tests, or measures this machine. */
#include "cli/files.h"
#include "fit/results.h"

enum { DEFAULT_RANKS = 2, DEFAULT_SECONDS = 20 };

static struct {
    const char *output_path, *backend, *devices;
    gint64 seconds;
} options = {.seconds = DEFAULT_SECONDS};
static SimLogOptions logs;

static gboolean measure_this_machine(const CliArguments *arguments, GError **error)
{
    if (cli_is_any_given(arguments, "platform set collective ranks node-devices"))
        return sim_refuse(error, "--platform, --set, --collective, --ranks and --node-devices "
                                 "describe a cluster; name its logs of nccl-tests or its topology "
                                 "files, or remove them");
    gint64 n_ranks = DEFAULT_RANKS;
    if (!sim_parse_count("--devices", options.devices, 1, 1024, &n_ranks, error))
        return FALSE;
    const SimBackendKind *backend = sim_find_backend(options.backend, error);
    return backend != NULL && cli_check_writable(options.output_path, error) &&
           cli_answer(arguments,
                      sim_calibration_result(backend, (guint)n_ranks, (double)options.seconds,
                                             options.output_path, error),
                      sim_print_calibration);
}

static gboolean read_cluster(const CliArguments *arguments, GError **error)
{
    if (cli_is_any_given(arguments, "backend seconds"))
        return sim_refuse(
            error,
            "--backend and --seconds are for measuring this machine; remove them, or the files");
    return sim_parse_count("--devices", options.devices, 1, SIM_MAX_DEVICES, &logs.n_devices,
                           error) &&
           cli_answer(arguments,
                      sim_link_fit_result(&arguments->sources, &logs, options.output_path, error),
                      sim_print_link_fit);
}

static gboolean run(CliArguments *arguments, GError **error)
{
    if (options.output_path == NULL || g_str_has_suffix(options.output_path, ".gz"))
        return sim_refuse(error, "name the platform to write, as -o machine.xml");
    return cli_count_operands(arguments) > 0 ? read_cluster(arguments, error)
                                             : measure_this_machine(arguments, error);
}

static const SimOption table[] = {
    {"output", "FILE.xml", "The SimGrid file to write", .text = &options.output_path,
     .letter = 'o'},
    {"backend", "cpu|cuda", "cpu if absent", .text = &options.backend},
    {"devices", "N",
     "Ranks to measure at once, 2 if absent; with files, the platform's size, theirs if absent",
     .text = &options.devices},
    {"seconds", "N", "How long to run the probes; 20 if absent", .count = &options.seconds, 1,
     3600},
    {"collective", "all_gather|...", "For logs that do not show theirs", .text = &logs.collective},
    {"ranks", "N", "Likewise", .count = &logs.n_ranks, 2, SIM_MAX_DEVICES},
    {"node-devices", "N", "Devices in a node; the logs' or the platform's if absent",
     .count = &logs.node_devices, 1, SIM_MAX_NODE_DEVICES},
    {0},
};

const CliCommand cli_calibrate = {
    .name = "calibrate",
    .operands = "[FILE...]",
    .summary = "Write a platform from a cluster's topology and nccl-tests logs, or this machine",
    .example = "topo.txt topology.conf all_reduce-1node.log all_reduce-4nodes.log -o cluster.xml",
    .takes_platform = TRUE,
    .options = table,
    .run = run,
};
