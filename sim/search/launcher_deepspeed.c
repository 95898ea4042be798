/* Writes a workload as a DeepSpeed config, the JSON file that its launcher takes. */
#include "core/error.h"
#include "input/resolved.h"
#include "search/launchers.h"

static void add_offload(cJSON *zero, const char *name, SimOffload offload)
{
    if (offload.device == SIM_TIER_DEVICE)
        return;
    cJSON *object = cJSON_AddObjectToObject(zero, name);
    cJSON_AddStringToObject(object, "device", offload.device == SIM_TIER_HOST ? "cpu" : "nvme");
    cJSON_AddBoolToObject(object, "pin_memory", offload.pin_memory);
    if (offload.ratio < 1)
        cJSON_AddNumberToObject(object, "ratio", offload.ratio);
}

/* Our zero_optimization keys have DeepSpeed's names. */
static cJSON *describe_zero(const SimWorkload *workload, GPtrArray *notes)
{
    const SimParallelism *parallel = &workload->parallel;
    cJSON *zero = sim_settings_section(workload->settings, "zero_optimization");
    cJSON_AddNumberToObject(zero, "stage", (double)parallel->zero);
    cJSON_AddBoolToObject(zero, "overlap_comm", workload->runtime.overlap.dp);
    if (parallel->zero > 0 && parallel->shard < parallel->dp * parallel->cp) {
        cJSON_AddNumberToObject(zero, "mics_shard_size", (double)parallel->shard);
        sim_warn(notes, "parallel.shard needs MiCS, which DeepSpeed 0.20 has dropped; use an older "
                        "one, or do not set the key");
    }
    add_offload(zero, "offload_optimizer", workload->runtime.offload_optimizer);
    add_offload(zero, "offload_param", workload->runtime.offload_param);
    return zero;
}

static void add_types(cJSON *root, const SimWorkload *workload)
{
    const SimRuntime *runtime = &workload->runtime;
    SimDtype stored = sim_storage_dtype(runtime);
    if (stored != SIM_FP32)
        cJSON_AddTrueToObject(cJSON_AddObjectToObject(root, sim_dtype_names[stored]), "enabled");
    if (runtime->grad_dtype != stored)
        cJSON_AddStringToObject(cJSON_AddObjectToObject(root, "data_types"), "grad_accum_dtype",
                                sim_dtype_names[runtime->grad_dtype]);
    gboolean splits_sequence = workload->parallel.cp > 1;
    if (runtime->communication_data_type != (splits_sequence ? SIM_FP32 : stored) ||
        runtime->grad_dtype != stored)
        cJSON_AddStringToObject(root,
                                splits_sequence ? "seq_parallel_communication_data_type"
                                                : "communication_data_type",
                                sim_dtype_names[runtime->communication_data_type]);
}

/* ZeRO takes SGD only when told to. It offloads its own Adam, which the config must then name. */
static void add_optimizer(cJSON *root, const SimWorkload *workload)
{
    gboolean offloads = workload->runtime.offload_optimizer.device != SIM_TIER_DEVICE;
    gboolean is_adam =
        workload->runtime.optimizer < SIM_OPTIMIZER_SGD && !workload->runtime.optimizer_paged;
    if (is_adam && offloads)
        cJSON_AddStringToObject(cJSON_AddObjectToObject(root, "optimizer"), "type",
                                workload->runtime.optimizer == SIM_OPTIMIZER_ADAMW ? "AdamW"
                                                                                   : "Adam");
    if (!is_adam && workload->parallel.zero > 0)
        cJSON_AddTrueToObject(root, "zero_allow_untested_optimizer");
    if (!is_adam && offloads)
        cJSON_AddFalseToObject(root, "zero_force_ds_cpu_optimizer");
}

void sim_export_deepspeed(cJSON *result, const SimWorkload *workload, GString *left_out,
                          GPtrArray *notes)
{
    const SimRuntime *runtime = &workload->runtime;
    const SimParallelism *parallel = &workload->parallel;
    cJSON *root = cJSON_AddObjectToObject(result, "deepspeed_config");
    cJSON_AddNumberToObject(root, "train_batch_size", (double)parallel->global_batch);
    cJSON_AddNumberToObject(root, "train_micro_batch_size_per_gpu", (double)parallel->micro_batch);
    cJSON_AddNumberToObject(root, "gradient_accumulation_steps",
                            sim_microbatches_per_step(parallel));
    add_types(root, workload);
    add_optimizer(root, workload);
    if (parallel->tp > 1 && parallel->pp == 1) /* AutoTP knows no pipeline */
        cJSON_AddNumberToObject(cJSON_AddObjectToObject(root, "tensor_parallel"), "autotp_size",
                                (double)parallel->tp);
    cJSON_AddItemToObject(root, "zero_optimization", describe_zero(workload, notes));

    const struct {
        const char *key;
        gboolean matters;
    } in_code[] = {
        {"parallel.pp", parallel->pp > 1},
        {"parallel.tp", parallel->pp > 1 && parallel->tp > 1},
        {"parallel.embedding_is_layer", parallel->pp > 1 && parallel->embedding_is_layer},
        {"parallel.cp", parallel->cp > 1},
        {"parallel.ep", parallel->ep > 1},
        {"parallel.sequence_parallel", parallel->tp > 1 && parallel->sequence_parallel},
        {"nvme_path", runtime->offload_optimizer.device == SIM_TIER_NVME ||
                          runtime->offload_param.device == SIM_TIER_NVME},
        {"recompute", runtime->recompute.mode != SIM_RECOMPUTE_NONE},
        {"optimizer", runtime->optimizer >= SIM_OPTIMIZER_ADAM_8BIT || runtime->optimizer_paged},
        {"loss_chunks", runtime->loss_chunks > 1},
        {"kernels.fused_linear_loss", runtime->kernels.fused_linear_loss},
        {"precision", runtime->precision != sim_storage_dtype(runtime)},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(in_code); i++) {
        if (in_code[i].matters)
            g_string_append_printf(left_out, ", %s", in_code[i].key);
    }
}
