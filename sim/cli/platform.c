/* `shardsim platform` lists the platforms, or describes one. */
#include "cli/command.h"
#include "input/workload.h"
#include "study/listings.h"
#include "study/machine.h"

static struct {
    gint64 n_devices;
    const char *output_path;
} options;

static gboolean run(CliArguments *arguments, GError **error)
{
    SimSources sources = arguments->sources;
    guint n_names = cli_count_operands(arguments) + (sources.platform != NULL);
    if (n_names == 0 && !cli_is_any_given(arguments, "output devices set"))
        return cli_answer(arguments, sim_platforms_result(), sim_print_platforms);
    if (n_names > 1)
        return sim_refuse(error, "name one platform; `shardsim platform` lists them");
    if (cli_count_operands(arguments) > 0)
        sources.platform = sources.files[0];
    return cli_answer(
        arguments,
        sim_platform_result(&sources, (guint)options.n_devices, options.output_path, error),
        sim_print_platform);
}

static const SimOption table[] = {
    {"devices", "N", "The size of the machine", .count = &options.n_devices, 1, SIM_MAX_DEVICES},
    {"output", "FILE.xml", "Write it as a SimGrid file", .text = &options.output_path,
     .letter = 'o'},
    {0},
};

const CliCommand cli_platform = {
    .name = "platform",
    .operands = "[NAME|FILE.xml]",
    .summary = "List the platforms, describe one, or write it as SimGrid XML",
    .example = "dgx-h100 --devices 64 --set platform.node_bandwidth=1600Gbps -o cluster.xml",
    .takes_platform = TRUE,
    .options = table,
    .run = run,
};
