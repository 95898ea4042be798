/* Writes a workload as flags for Megatron's pretrain_gpt.py, and reads them back to find what they
 * cannot express. */
#include <inttypes.h>
#include <string.h>

#include "core/error.h"
#include "core/job/precision.h"
#include "input/formats/format.h"
#include "input/frameworks/flags.h"
#include "input/load.h"
#include "input/schema.h"
#include "plan/pipeline/pipeline.h"
#include "search/launchers.h"
#include "search/megatron_model.h"

/* Forced balancing ruins training, so it is written only where the workload asks for it. */
static void add_dispatch(SimFlagText *flags, const SimRuntime *runtime)
{
    const SimRouting *moe = &runtime->moe;
    const SimSettings *settings = flags->workload->settings;
    gboolean is_flex = sim_deduplicates(moe->dispatcher);
    sim_flag_if(flags, TRUE, "--moe-grouped-gemm --moe-token-dispatcher-type %s",
                is_flex                                      ? "flex"
                : moe->dispatcher == SIM_DISPATCH_ALL_TO_ALL ? "alltoall"
                                                             : "allgather");
    sim_flag_if(flags, is_flex,
                "--moe-flex-dispatcher-backend %s --moe-flex-dispatcher-num-sms %" PRId64,
                sim_dispatcher_names[moe->dispatcher], moe->n_sms);
    sim_flag_if(flags, moe->overlap, "--overlap-moe-expert-parallel-comm%s",
                flags->is_legacy ? "" : " --delay-wgrad-compute");
    sim_flag_if(flags, moe->shared_expert_overlap, "--moe-shared-expert-overlap");
    sim_flag_if(flags, moe->is_balanced && sim_settings_is_given(settings, "moe.balanced"),
                "--moe-router-force-load-balancing");
    sim_flag_if(flags, runtime->kernels.fused_permute, "--moe-permute-fusion --moe-router-fusion");
    sim_flag_if(flags, runtime->kernels.fused_experts, "--use-transformer-engine-op-fuser");
}

static void add_experts(SimFlagText *flags, const SimTransformerShape *model)
{
    const SimWorkload *workload = flags->workload;
    sim_flag_count(flags, "num-experts", model->experts, 0);
    sim_flag_count(flags, "moe-router-topk", model->top_k, 0);
    sim_flag_if(flags, model->top_k == 1, "--moe-router-pre-softmax");
    sim_flag_count(flags, "moe-ffn-hidden-size", model->expert_ffn, 0);
    sim_flag_count(flags, "moe-shared-expert-intermediate-size", model->shared_expert_ffn, 0);
    sim_flag_if(flags, model->shared_expert_gate, "--moe-shared-expert-gate");
    sim_flag_count(flags, "moe-latent-size", model->expert_latent, 0);
    sim_flag_if(flags, model->capacity_factor > 0, "--moe-expert-capacity-factor %s%s",
                sim_format_exact(model->capacity_factor).text,
                workload->runtime.moe.pad_to_capacity ? " --moe-pad-expert-input-to-capacity" : "");
    sim_flag_count(flags, "moe-router-num-groups", model->expert_groups, 0);
    sim_flag_count(flags, "moe-router-group-topk", model->top_groups, 0);
    add_dispatch(flags, &workload->runtime);
    sim_flag_count(flags, "expert-model-parallel-size", workload->parallel.ep, 1);
    sim_flag_count(flags, "expert-tensor-parallel-size", workload->parallel.expert_tp,
                   workload->parallel.tp);
}

static void add_recompute(SimFlagText *flags, const SimRecompute *recompute)
{
    gboolean is_block = recompute->layers > 0;
    sim_flag_if(flags, recompute->mode == SIM_RECOMPUTE_SELECTIVE,
                "--recompute-granularity selective");
    sim_flag_if(
        flags, recompute->mode == SIM_RECOMPUTE_FULL,
        "--recompute-granularity full --recompute-method %s --recompute-num-layers %" PRId64,
        is_block ? "block" : "uniform", is_block ? recompute->layers : recompute->group);
    sim_flag_set(flags, "--recompute-granularity selective --recompute-modules", recompute->modules,
                 sim_recomputed_module_names);
    sim_flag_set(flags, "--fine-grained-activation-offloading --offload-modules",
                 recompute->offload_modules, sim_offloaded_module_names);
}

static void add_precision(SimFlagText *flags, const SimRuntime *runtime)
{
    static const char *const recipes[] = {"tensorwise", "delayed", "blockwise"};
    SimDtype stored = sim_storage_dtype(runtime);
    gboolean is_fp4 = runtime->precision == SIM_NVFP4;
    sim_flag_if(flags, stored != SIM_FP32, "--%s", sim_dtype_names[stored]);
    sim_flag_if(flags, sim_quantizes(runtime) && !is_fp4, "--fp8-format %s --fp8-recipe %s",
                runtime->precision == SIM_FP8 ? "hybrid" : "e4m3",
                runtime->precision == SIM_FP8 ? recipes[runtime->fp8_recipe] : "mxfp8");
    sim_flag_if(flags, is_fp4, "--fp4-format e2m1");
    sim_flag_if(flags, sim_quantizes(runtime) && runtime->fp8_param_gather, "--fp%d-param-gather",
                is_fp4 ? 4 : 8);
    sim_flag_if(flags, sim_has_fp8_part(runtime, SIM_FP8_HEAD) && runtime->precision != SIM_FP8,
                "--fp8-output-proj");
    sim_flag_if(flags, stored == SIM_FP16 && runtime->grad_dtype == SIM_FP32,
                "--accumulate-allreduce-grads-in-fp32");
    sim_flag_if(flags, stored == SIM_BF16 && runtime->grad_dtype == SIM_BF16,
                "--grad-reduce-in-bf16");
}

static void add_optimizer(SimFlagText *flags, const SimRuntime *runtime)
{
    gboolean offloads = runtime->offload_optimizer.device == SIM_TIER_HOST;
    gboolean narrows = runtime->optimizer_state_dtype != SIM_FP32;
    const char *moments = sim_dtype_names[runtime->optimizer_state_dtype];
    sim_flag_if(flags, runtime->optimizer >= SIM_OPTIMIZER_SGD, "--optimizer %s",
                runtime->optimizer == SIM_OPTIMIZER_MUON ? "muon" : "sgd");
    sim_flag_if(flags, offloads || narrows, "--use-precision-aware-optimizer");
    sim_flag_if(flags, narrows, "--exp-avg-dtype %s --exp-avg-sq-dtype %s", moments, moments);
    sim_flag_if(flags, offloads, "--optimizer-cpu-offload --optimizer-offload-fraction %s",
                sim_format_exact(runtime->offload_optimizer.ratio).text);
}

static void add_training(SimFlagText *flags)
{
    static const char *const backends[] = {"unfused", "unfused", "flash", "flash", NULL};
    const SimWorkload *workload = flags->workload;
    const SimRuntime *runtime = &workload->runtime;
    SimAttentionMethod attention = runtime->kernels.attention;
    sim_flag_count(flags, "seq-length", workload->seq, 0);
    sim_flag_count(flags, "global-batch-size", workload->parallel.global_batch, 0);
    sim_flag_count(flags, "micro-batch-size", workload->parallel.micro_batch, 0);
    add_precision(flags, runtime);
    add_optimizer(flags, runtime);
    sim_flag_if(flags, flags->is_legacy, "--transformer-impl local");
    sim_flag_if(flags, flags->is_legacy && attention > SIM_ATTENTION_FUSED_SOFTMAX,
                "--use-flash-attn");
    if (!flags->is_legacy && (gsize)attention < G_N_ELEMENTS(backends) &&
        backends[attention] != NULL)
        sim_flag_if(flags, TRUE, "--attention-backend %s", backends[attention]);
    sim_flag_if(flags, attention < SIM_ATTENTION_FUSED_SOFTMAX, "--no-masked-softmax-fusion");
    sim_flag_if(flags, runtime->kernels.fused_loss,
                "--cross-entropy-loss-fusion --cross-entropy-fusion-impl te");
    sim_flag_if(flags, runtime->kernels.jit_loss && !runtime->kernels.fused_loss,
                "--cross-entropy-loss-fusion");
    add_recompute(flags, &runtime->recompute);
    if (runtime->cuda_graphs & SIM_GRAPH_STEP)
        sim_flag_if(flags, TRUE,
                    "--cuda-graph-impl full_iteration --no-check-for-nan-in-loss-and-grad");
    else
        sim_flag_set(flags, "--cuda-graph-impl transformer_engine --cuda-graph-modules",
                     runtime->cuda_graphs, sim_graph_scope_names);
}

/* Such as Et*3|t*4|t*4|t*3L. */
static void add_stage_layout(SimFlagText *flags, const SimPipeline *pipeline)
{
    guint n_stages = sim_pipeline_n_stages(pipeline);
    g_autoptr(GString) layout = g_string_new("E");
    for (guint stage = 0; stage < n_stages; stage++) {
        guint n_layers = pipeline->first_units[stage + 1] - pipeline->first_units[stage] -
                         (stage == 0) -
                         (stage + 1 == n_stages ? 1 + flags->workload->model->n_mtp_units : 0);
        if (n_layers > 0)
            g_string_append_printf(layout, n_layers > 1 ? "t*%u" : "t", n_layers);
        for (gint64 i = 0; stage + 1 == n_stages && i < flags->workload->transformer.mtp_layers;
             i++)
            g_string_append_c(layout, 'm');
        g_string_append_c(layout, stage + 1 < n_stages ? '|' : 'L');
    }
    sim_flag_if(flags, TRUE, "--pipeline-model-parallel-layout '%s'", layout->str);
}

static void add_pipeline(SimFlagText *flags, const SimPipeline *pipeline)
{
    const SimWorkload *workload = flags->workload;
    const SimParallelism *parallel = &workload->parallel;
    gint64 n_slots = workload->transformer.layers + (parallel->embedding_is_layer ? 2 : 0);
    sim_flag_count(flags, "pipeline-model-parallel-size", parallel->pp, 1);
    gboolean is_cut = sim_megatron_takes_pattern(&workload->transformer);
    if (!is_cut && (parallel->stage_layers != NULL || parallel->balance_stages ||
                    n_slots % sim_pipeline_n_stages(pipeline) != 0)) {
        add_stage_layout(flags, pipeline);
    } else if (!is_cut) {
        sim_flag_count(flags, "num-virtual-stages-per-pipeline-rank", parallel->chunks, 1);
        sim_flag_if(flags, parallel->embedding_is_layer,
                    "--account-for-embedding-in-pipeline-split");
        sim_flag_if(flags, parallel->embedding_is_layer, "--account-for-loss-in-pipeline-split");
    }
    if (parallel->chunks > 1)
        sim_flag_count(flags, "microbatch-group-size-per-virtual-pipeline-stage",
                       pipeline->shape.group_size, parallel->pp);
    sim_flag_if(flags, parallel->chunks > 1 && !workload->runtime.overlap.pp,
                "--no-overlap-p2p-communication");
    sim_flag_if(flags, workload->runtime.habits.n_deferred_head_gradients > 0,
                "--defer-embedding-wgrad-compute --wgrad-deferral-limit %" PRId64,
                workload->runtime.habits.n_deferred_head_gradients);
}

static void add_parallelism(SimFlagText *flags, const SimPipeline *pipeline)
{
    static const char *const exchanges[] = {"p2p", "a2a", "all_gather"};
    const SimWorkload *workload = flags->workload;
    const SimRuntime *runtime = &workload->runtime;
    const SimParallelism *parallel = &workload->parallel;
    sim_flag_count(flags, "tensor-model-parallel-size", parallel->tp, 1);
    sim_flag_if(flags, parallel->tp > 1 && parallel->sequence_parallel, "--sequence-parallel");
    sim_flag_if(flags, parallel->tp > 1 && runtime->overlap.tp, "--tp-comm-overlap");
    sim_flag_if(flags, parallel->cp > 1, "--context-parallel-size %" PRId64 " --cp-comm-type %s",
                parallel->cp, exchanges[parallel->cp_exchange]);
    if (parallel->pp > 1)
        add_pipeline(flags, pipeline);
    sim_flag_if(flags, g_str_equal(parallel->order, "tp-cp-ep-pp-dp"), "--use-tp-pp-dp-mapping");
    sim_flag_if(flags, parallel->zero > 0, "--use-distributed-optimizer");
    sim_flag_if(flags, parallel->zero > 1,
                "--use-megatron-fsdp --data-parallel-sharding-strategy %s",
                parallel->zero == 2 ? "optim_grads" : "optim_grads_params");
    sim_flag_if(flags, parallel->zero == 3 && runtime->habits.model_init != SIM_INIT_WHOLE,
                "--init-model-with-meta-device");
    sim_flag_if(flags, parallel->zero > 1, "--ckpt-format fsdp_dtensor");
    sim_flag_if(flags, parallel->zero > 1 && runtime->grad_dtype == SIM_FP32,
                "--megatron-fsdp-main-grads-dtype fp32");
    if (parallel->zero > 0)
        sim_flag_count(flags, "num-distributed-optimizer-instances",
                       parallel->dp * parallel->cp / parallel->shard, 1);
    sim_flag_if(flags, runtime->overlap.dp, "--overlap-grad-reduce");
    sim_flag_if(flags,
                runtime->overlap.dp && parallel->zero > 0 && runtime->habits.overlap_param_gather,
                "--overlap-param-gather");
    sim_flag_if(flags, sim_settings_is_given(workload->settings, "buckets.size"),
                "--ddp-bucket-size %" PRId64, runtime->buckets.size);
    sim_flag_if(flags, runtime->buckets.pad_for_high_busbw,
                "--ddp-pad-buckets-for-high-nccl-busbw");
}

static gboolean have_same_value(const SimKey *key, gconstpointer a, gconstpointer b)
{
    gboolean is_narrow =
        key->type == SIM_KEY_FLAG || key->type == SIM_KEY_CHOICE || key->type == SIM_KEY_CHOICE_SET;
    return key->type == SIM_KEY_FREE_FORM || key->type == SIM_KEY_COUNT_LIST ||
           memcmp((const char *)a + key->offset, (const char *)b + key->offset,
                  is_narrow ? sizeof(guint) : sizeof(gint64)) == 0;
}

/* Whether a difference in @key can change the step. Pipelines are compared as a whole, and every
 * pattern of expert layers can be written. */
static gboolean matters(const char *key, const SimWorkload *workload)
{
    const SimParallelism *parallel = &workload->parallel;
    const struct {
        const char *key;
        gboolean matters;
    } rows[] = {
        {"model.qk_norm", workload->transformer.mla.kv_rank == 0},
        {"model.sliding_layer_fraction", workload->transformer.sliding_window > 0},
        {"optimizer", workload->runtime.optimizer == SIM_OPTIMIZER_SGD},
        {"fp8_recipe", workload->runtime.precision == SIM_FP8},
        {"fp8_param_gather", sim_quantizes(&workload->runtime)},
        {"fp8_parts", sim_quantizes(&workload->runtime)},
        {"model.mtp_shared", workload->transformer.mtp_layers > 0},
        {"moe.sms", sim_deduplicates(workload->runtime.moe.dispatcher)},
        {"kernels.fused_permute", workload->transformer.experts > 0},
        {"habits.deferred_head_gradients", parallel->pp > 1},
        {"moe.pad_to_capacity", workload->transformer.capacity_factor > 0},
        {"parallel.expert_tp", workload->transformer.experts > 0},
        {"parallel.sequence_parallel", parallel->tp > 1},
        {"overlap.tp", parallel->tp > 1},
        {"overlap.pp", parallel->pp > 1},
        {"parallel.chunks", parallel->pp > 1},
        {"parallel.cp_exchange", parallel->cp > 1},
        {"parallel.shard", parallel->zero > 0},
        {"habits.overlap_param_gather", parallel->zero > 0 && workload->runtime.overlap.dp},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (sim_key_is_within(key, rows[i].key))
            return rows[i].matters;
    }
    return !sim_list_has(
        "platform.* training.* moe.imbalance moe.balanced parallel.balance_stages "
        "model.name model.dense_layers model.expert_layer_* "
        "parallel.schedule parallel.embedding_is_layer parallel.microbatch_group habits.model_init",
        key);
}

/* Flags give one size to all blocks of a type, and Megatron fixes those that have no flag. */
static void compare_blocks(const SimBlockType *type, const SimWorkload *workload,
                           const SimWorkload *read, GString *left_out)
{
    g_autoptr(GPtrArray) ours = sim_list_layer_blocks(&workload->transformer, type);
    g_autoptr(GPtrArray) theirs = sim_list_layer_blocks(&read->transformer, type);
    for (const SimKey *key = type->keys; theirs->len > 0 && key != NULL && key->name != NULL;
         key++) {
        gboolean is_same = TRUE;
        for (guint i = 0; i < ours->len; i++) {
            gboolean is_absent = key->type == SIM_KEY_COUNT &&
                                 G_STRUCT_MEMBER(gint64, ours->pdata[i], key->offset) == 0;
            is_same &= is_absent || have_same_value(key, ours->pdata[i], theirs->pdata[0]);
        }
        if (!is_same)
            g_string_append_printf(left_out, ", model.%s.%s", type->name, key->name);
    }
}

static void read_back(const SimFlagText *flags, const SimPipeline *pipeline, GString *left_out)
{
    const SimWorkload *workload = flags->workload;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) root = sim_flags_parse(flags->text->str, "the flags", notes, &error);
    g_autofree char *devices =
        g_strdup_printf("devices=%u", sim_count_devices(&workload->parallel));
    /* No flag that Megatron still takes says that it is the legacy one. */
    char *framework = flags->is_legacy ? (char *)"framework=megatron-legacy" : NULL;
    SimSources sources = {.assignments = (char *[]){devices, framework, NULL},
                          .object = root,
                          .object_origin = "the flags"};
    g_autoptr(SimWorkload) read = root != NULL ? sim_workload_load(&sources, &error) : NULL;
    if (read == NULL) {
        g_string_append_printf(left_out, ", %s", error->message);
        return;
    }
    for (const SimKey *key = sim_workload_keys; key->name != NULL; key++) {
        if (matters(key->name, workload) && !have_same_value(key, workload, read))
            g_string_append_printf(left_out, ", %s", key->name);
    }
    for (const SimBlockType *const *type = sim_layer_blocks; *type != NULL; type++)
        compare_blocks(*type, workload, read, left_out);
    if (pipeline->schedule != &sim_pipeline_1f1b && pipeline->schedule != &sim_pipeline_interleaved)
        g_string_append(left_out, ", parallel.schedule");
}

/* With one hardware queue, a collective starts before the kernel that it overlaps. Megatron's FSDP
 * needs several. */
static void add_environment(cJSON *result, const SimParallelism *parallel, GPtrArray *notes)
{
    const char *setting = "CUDA_DEVICE_MAX_CONNECTIONS=1";
    if (parallel->zero > 1) {
        sim_note(notes,
                 "Megatron's FSDP refuses to start if CUDA_DEVICE_MAX_CONNECTIONS is 1; unset it");
    } else if (parallel->tp * parallel->cp > 1) {
        cJSON_AddStringToObject(result, "megatron_environment", setting);
        sim_note(notes,
                 "on GPUs before Blackwell, Megatron takes these flags only after `export %s`",
                 setting);
    }
}

void sim_export_megatron(cJSON *result, const SimWorkload *workload, GString *left_out,
                         GPtrArray *notes)
{
    g_autoptr(SimPipeline) pipeline = sim_pipeline_new(workload->model, &workload->parallel,
                                                       &workload->runtime, workload->notes, NULL);
    if (pipeline == NULL)
        return;

    g_autoptr(GString) text = g_string_new("");
    SimFlagText flags = {workload, g_ascii_strcasecmp(workload->framework, "megatron-legacy") == 0,
                         text, 0};
    sim_flag_model(&flags, pipeline);
    sim_flags_end_line(&flags);
    if (workload->transformer.experts > 0)
        add_experts(&flags, &workload->transformer);
    sim_flags_end_line(&flags);
    add_training(&flags);
    sim_flags_end_line(&flags);
    add_parallelism(&flags, pipeline);
    sim_flags_end_line(&flags);
    read_back(&flags, pipeline, left_out);
    cJSON_AddStringToObject(result, "megatron_flags", text->str);
    add_environment(result, &workload->parallel, notes);
    if (sim_megatron_takes_pattern(&workload->transformer))
        sim_note(notes, "a hybrid's flags are for Megatron's pretrain_hybrid.py");
    if (flags.is_legacy)
        sim_note(notes,
                 "Megatron 0.21 has no legacy models, and runs these flags on Core's own layers; "
                 "read them back with --set framework=megatron-legacy");
}
