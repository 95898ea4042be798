#include "cli/kinds.h"

static const CliKind *const kinds[SIM_N_WORKLOAD_KINDS] = {
    [SIM_WORKLOAD_TRANSFORMER] = &cli_kind_transformer,
    [SIM_WORKLOAD_DLRM] = &cli_kind_dlrm,
    [SIM_WORKLOAD_INFERENCE] = &cli_kind_mapped_model,
    [SIM_WORKLOAD_DIFFUSION] = &cli_kind_diffusion,
    [SIM_WORKLOAD_EINSUMS] = &cli_kind_einsums,
    [SIM_WORKLOAD_TRACE] = &cli_kind_trace,
};

const CliKind *cli_kind_of(const SimExperiment *experiment)
{
    return kinds[experiment->workload->kind];
}

void cli_print_plan(const SimExperiment *experiment)
{
    if (cli_kind_of(experiment)->print_plan != NULL)
        cli_kind_of(experiment)->print_plan(experiment);
}
