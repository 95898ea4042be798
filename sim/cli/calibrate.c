#include "cli/files.h"
#include "fit/results.h"

enum { DEFAULT_RANKS = 2, DEFAULT_SECONDS = 20 };

static struct {
    char *output_path, *backend, *devices, *seconds, *collective, *ranks, *node_devices;
} options;

static gboolean measure_this_machine(const CliArguments *arguments, GError **error)
{
    if (options.collective != NULL || options.ranks != NULL || options.node_devices != NULL ||
        arguments->sources.platform != NULL || arguments->sources.assignments != NULL)
        return sim_refuse(error, "--platform, --set, --collective, --ranks and --node-devices "
                                 "describe logs of nccl-tests; name the logs, or remove them");
    gint64 n_ranks = DEFAULT_RANKS;
    gint64 seconds = DEFAULT_SECONDS;
    if (!sim_parse_count("--devices", options.devices, 1, 1024, &n_ranks, error) ||
        !sim_parse_count("--seconds", options.seconds, 1, 3600, &seconds, error))
        return FALSE;
    const SimBackendKind *backend = sim_find_backend(options.backend, error);
    return backend != NULL && cli_check_writable(options.output_path, error) &&
           cli_answer(arguments,
                      sim_calibration_result(backend, (guint)n_ranks, (double)seconds,
                                             options.output_path, error),
                      sim_print_calibration);
}

static gboolean fit_logs(const CliArguments *arguments, GError **error)
{
    if (options.backend != NULL || options.seconds != NULL)
        return sim_refuse(
            error,
            "--backend and --seconds are for measuring this machine; remove them, or the logs");
    SimLogOptions logs = {.collective = options.collective};
    return sim_parse_count("--devices", options.devices, 1, SIM_MAX_DEVICES, &logs.n_devices,
                           error) &&
           sim_parse_count("--ranks", options.ranks, 2, SIM_MAX_DEVICES, &logs.n_ranks, error) &&
           sim_parse_count("--node-devices", options.node_devices, 1, SIM_MAX_NODE_DEVICES,
                           &logs.node_devices, error) &&
           cli_answer(arguments,
                      sim_link_fit_result(&arguments->sources, &logs, options.output_path, error),
                      sim_print_link_fit);
}

static gboolean run(CliArguments *arguments, GError **error)
{
    if (options.output_path == NULL || g_str_has_suffix(options.output_path, ".gz"))
        return sim_refuse(error, "name the platform to write, as -o machine.xml");
    return cli_count_operands(arguments) > 0 ? fit_logs(arguments, error)
                                             : measure_this_machine(arguments, error);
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
