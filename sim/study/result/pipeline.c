/* The job of training a stack of layers: its model, batch and layout. */
#include <inttypes.h>

#include "input/schema.h"
#include "study/result/sections.h"

static void append_recompute(GString *text, const SimRecompute *recompute)
{
    g_string_append(text, ", recompute ");
    if (recompute->mode == SIM_RECOMPUTE_KEEP) {
        g_string_append(text, recompute->offload != 0 ? "of what is not kept or offloaded"
                                                      : "of what is not kept");
        return;
    }
    if (recompute->every > 1)
        g_string_append_printf(text, "of 1 layer in %" PRId64, recompute->every);
    else
        g_string_append(text, sim_recompute_names[recompute->mode]);
    if (recompute->layers > 0)
        g_string_append_printf(text, ", up to %" PRId64 " layers of a chunk", recompute->layers);
    if (recompute->group > 1)
        g_string_append_printf(text, ", in groups of %" PRId64, recompute->group);
}

static void describe_layout(cJSON *result, const SimExperiment *experiment)
{
    const SimParallelism *parallel = &experiment->workload->parallel;
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "dp %" PRId64 " x tp %" PRId64 " x pp %" PRId64, parallel->dp,
                    parallel->tp, parallel->pp);
    if (parallel->cp > 1)
        g_string_append_printf(text, " x cp %" PRId64 " (%s)", parallel->cp,
                               sim_exchange_names[parallel->cp_exchange]);
    if (experiment->workload->transformer.experts > 0)
        g_string_append_printf(text, ", experts on ep %" PRId64 " x tp %" PRId64, parallel->ep,
                               parallel->expert_tp);
    if (parallel->zero > 0)
        g_string_append_printf(text, ", zero %" PRId64 " over %" PRId64, parallel->zero,
                               parallel->shard);
    if (parallel->sequence_parallel && parallel->tp > 1)
        g_string_append(text, ", sequence parallel");
    if (parallel->pp > 1)
        g_string_append_printf(text, ", %s", experiment->schedule->order_name);
    if (parallel->pp > 1 && parallel->chunks > 1)
        g_string_append_printf(text, " x %" PRId64, parallel->chunks);
    append_recompute(text, &experiment->workload->runtime.recompute);
    sim_result_describe(result, "layout", "%s", text->str);
}

void sim_result_add_pipeline(cJSON *result, const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    gint64 n_active = experiment->model->n_active_parameters;
    guint n_microbatches = sim_microbatches_per_step(&workload->parallel);
    g_autofree char *model = sim_describe_model(experiment, "transformer");
    g_autofree char *active =
        g_strdup_printf(" (%s active)", sim_format_count((double)n_active).text);
    sim_result_describe(result, "model", "%s%s, %" PRId64 " layers, %s, %s", model,
                        n_active != experiment->model->n_parameters ? active : "",
                        workload->transformer.layers, sim_dtype_names[workload->runtime.precision],
                        workload->framework);
    sim_result_describe(result, "batch",
                        "%s x %s tokens, in %u micro-batch%s of %" PRId64 " on each replica",
                        sim_format_count((double)workload->parallel.global_batch).text,
                        sim_format_count((double)workload->seq).text, n_microbatches,
                        n_microbatches > 1 ? "es" : "", workload->parallel.micro_batch);
    describe_layout(result, experiment);
    cJSON_AddNumberToObject(result, "pipeline_stages", (double)workload->parallel.pp);
}
