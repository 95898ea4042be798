/* `shardsim keys` lists the keys of a workload. */
#include "cli/command.h"
#include "study/listings.h"

static gboolean run(CliArguments *arguments, GError **error)
{
    if (cli_count_operands(arguments) > 0)
        return sim_refuse(error, "%s: `shardsim keys` takes no operand; remove it",
                          arguments->sources.files[0]);
    return cli_answer(arguments, sim_keys_result(), sim_print_keys);
}

const CliCommand cli_keys = {
    .name = "keys",
    .summary = "List the keys of a workload, the models and the frameworks",
    .example = "| grep fsdp",
    .run = run,
};
