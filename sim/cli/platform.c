#include "cli/command.h"
#include "core/job/workload.h"
#include "study/listings.h"
#include "study/machine.h"

static struct {
    char *devices, *output_path;
} options;

static gboolean run(CliArguments *arguments, GError **error)
{
    SimSources sources = arguments->sources;
    guint n_names = cli_count_operands(arguments) + (sources.platform != NULL);
    if (n_names == 0 && options.output_path == NULL && options.devices == NULL &&
        sources.assignments == NULL)
        return cli_answer(arguments, sim_platforms_result(), sim_print_platforms);
    if (n_names > 1)
        return sim_refuse(error, "name one platform; `shardsim platform` lists them");
    if (cli_count_operands(arguments) > 0)
        sources.platform = sources.files[0];

    gint64 n_devices = 0;
    return sim_parse_count("--devices", options.devices, 1, SIM_MAX_DEVICES, &n_devices, error) &&
           cli_answer(arguments,
                      sim_platform_result(&sources, (guint)n_devices, options.output_path, error),
                      sim_print_platform);
}

static const GOptionEntry entries[] = {
    {"devices", 0, 0, G_OPTION_ARG_FILENAME, &options.devices, "The size of the machine", "N"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output_path, "Write it as a SimGrid file",
     "FILE.xml"},
    {0},
};

const CliCommand cli_platform = {
    .name = "platform",
    .operands = "[NAME|FILE.xml]",
    .summary = "List the platforms, describe one, or write it as SimGrid XML",
    .example = "dgx-h100 --devices 64 --set platform.node_bandwidth=1600Gbps -o cluster.xml",
    .takes_platform = TRUE,
    .options = entries,
    .run = run,
};
