#include <inttypes.h>
#include <stdio.h>

#include "cli/kinds.h"
#include "cli/mesh.h"
#include "input/schema.h"

static char *describe_recompute(const SimRecompute *recompute)
{
    if (recompute->mode == SIM_RECOMPUTE_KEEP)
        return g_strdup(recompute->offload != 0 ? "of what is not kept or offloaded"
                                                : "of what is not kept");
    GString *text =
        g_string_new(recompute->every > 1 ? "of" : sim_recompute_names[recompute->mode]);
    if (recompute->every > 1)
        g_string_append_printf(text, " 1 layer in %" PRId64, recompute->every);
    if (recompute->layers > 0)
        g_string_append_printf(text, ", up to %" PRId64 " layers of a chunk", recompute->layers);
    if (recompute->group > 1)
        g_string_append_printf(text, ", in groups of %" PRId64, recompute->group);
    return g_string_free(text, FALSE);
}

static void print_layout(const SimExperiment *experiment)
{
    const SimParallelism *parallel = &experiment->workload->parallel;
    printf("# layout    dp %" PRId64 " x tp %" PRId64 " x pp %" PRId64, parallel->dp, parallel->tp,
           parallel->pp);
    if (parallel->cp > 1)
        printf(" x cp %" PRId64 " (%s)", parallel->cp, sim_exchange_names[parallel->cp_exchange]);
    if (experiment->workload->transformer.experts > 0)
        printf(", experts on ep %" PRId64 " x tp %" PRId64, parallel->ep, parallel->expert_tp);
    if (parallel->zero > 0)
        printf(", zero %" PRId64 " over %" PRId64, parallel->zero, parallel->shard);
    if (parallel->sequence_parallel && parallel->tp > 1)
        printf(", sequence parallel");
    if (parallel->pp > 1)
        printf(", %s", experiment->schedule->order_name);
    if (parallel->pp > 1 && parallel->chunks > 1)
        printf(" x %" PRId64, parallel->chunks);
    g_autofree char *recompute = describe_recompute(&experiment->workload->runtime.recompute);
    printf(", recompute %s\n", recompute);
}

static void print_job(const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    const SimModel *model = experiment->model;
    g_autofree char *active =
        model->n_active_parameters == model->n_parameters
            ? g_strdup("")
            : g_strdup_printf(" (%s active)",
                              sim_format_count((double)model->n_active_parameters).text);
    printf("# model     %s: %s parameters%s, %" PRId64 " layers, %s, %s\n",
           workload->transformer.name != NULL ? workload->transformer.name : "transformer",
           sim_format_count((double)model->n_parameters).text, active, workload->transformer.layers,
           sim_dtype_names[workload->runtime.precision], workload->framework);
    printf("# batch     %s x %s tokens, in %u micro-batch%s of %" PRId64 " on each replica\n",
           sim_format_count((double)workload->parallel.global_batch).text,
           sim_format_count((double)workload->seq).text,
           sim_microbatches_per_step(&workload->parallel),
           sim_microbatches_per_step(&workload->parallel) > 1 ? "es" : "",
           workload->parallel.micro_batch);
    print_layout(experiment);
    if (workload->parallel.mesh.is_given)
        cli_print_mesh(experiment);
}

const CliKind cli_kind_transformer = {.items = "tokens",
                                      .print_job = print_job,
                                      .print_plan = cli_print_mesh_plan,
                                      .add_plan = cli_add_mesh_plan};
