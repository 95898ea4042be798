#include <stdio.h>

#include "cli/kinds.h"
#include "cli/mesh.h"
#include "core/job/einsums.h"

static void print_job(const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    const SimEinsumProgram *program = workload->details;
    printf("# model     %s: %s parameters, %s, %s%s\n", program->widths != NULL ? "MLP" : "einsums",
           sim_format_count((double)experiment->model->n_parameters).text,
           sim_dtype_names[workload->runtime.precision], workload->framework,
           program->trains ? "" : ", forward only");
    printf("# batch     %s\n", sim_format_count((double)workload->parallel.global_batch).text);
    cli_print_mesh(experiment);
}

const CliKind cli_kind_einsums = {
    .items = "samples",
    .print_job = print_job,
    .print_plan = cli_print_mesh_plan,
    .add_plan = cli_add_mesh_plan,
};
