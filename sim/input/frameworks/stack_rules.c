/* Checks a job against what its framework's sharding supports. */
#include "input/frameworks/framework.h"

#include "core/error.h"
#include "core/job/fsdp.h"

/* FSDP has one switch, which moves all of a rank's states to the host's memory. */
static gboolean check_fsdp_offload(SimWorkload *workload, GError **error)
{
    SimRuntime *runtime = &workload->runtime;
    const SimSettings *settings = workload->settings;
    if (!sim_fsdp_offloads(&workload->parallel, runtime) ||
        !sim_packs_gradients(&workload->parallel, runtime))
        return sim_settings_refuse(
            settings, "offload_param.device", error,
            "is modelled for DeepSpeed's stage 3, and for FSDP with zero 3 that reduces in every "
            "pass; "
            "set framework to deepspeed or fsdp2 and parallel.zero to 3, or remove it");
    if (runtime->offload_param.device == SIM_TIER_NVME ||
        runtime->offload_optimizer.device == SIM_TIER_NVME)
        return sim_settings_refuse(
            settings,
            runtime->offload_param.device == SIM_TIER_NVME ? "offload_param.device"
                                                           : "offload_optimizer.device",
            error, "FSDP cannot offload to NVMe; use cpu, or set framework to deepspeed");
    if (runtime->offload_optimizer.device == SIM_TIER_DEVICE ||
        runtime->offload_optimizer.ratio < 1)
        return sim_settings_refuse(settings, "offload_param.device", error,
                                   "FSDP offloads the whole optimizer with the weights; set "
                                   "offload_optimizer.device to cpu, with a ratio of 1");
    return TRUE;
}

static gboolean check_offload(SimWorkload *workload, GError **error)
{
    if (workload->runtime.offload_optimizer.ratio == 0)
        workload->runtime.offload_optimizer.device = SIM_TIER_DEVICE;
    if (workload->runtime.offload_param.device == SIM_TIER_DEVICE)
        return TRUE;
    if (workload->runtime.habits.sharding_rules != SIM_RULES_DEEPSPEED)
        return check_fsdp_offload(workload, error);
    if (workload->parallel.zero < 3) {
        sim_note(workload->notes, "offload_param has no effect below stage 3");
        workload->runtime.offload_param.device = SIM_TIER_DEVICE;
    }
    return TRUE;
}

/* The type in which gradients accumulate has no bearing on the one in which they travel. */
static void settle_deepspeed_types(SimWorkload *workload)
{
    SimDtype stored = sim_storage_dtype(&workload->runtime);
    if (sim_settings_get(workload->settings, "communication_data_type") == NULL)
        workload->runtime.communication_data_type = workload->parallel.cp > 1 ? SIM_FP32 : stored;
    if (workload->parallel.zero == 0 && workload->runtime.grad_dtype != stored)
        sim_warn(workload->notes,
                 "DeepSpeed 0.20 does not start stage 0 with %s weights and %s gradients; use "
                 "stage 1, or set grad_dtype=%s",
                 sim_dtype_names[stored], sim_dtype_names[workload->runtime.grad_dtype],
                 sim_dtype_names[stored]);
}

/* Why stage 2 can take more memory in a pipeline than stage 1. */
static void explain_pipelined_gradients(const SimWorkload *workload)
{
    const SimParallelism *parallel = &workload->parallel;
    if (parallel->zero < 2 || parallel->pp == 1 || parallel->shard == 1)
        return;
    SimSyncRule sync = workload->runtime.fsdp.gradient_sync;
    if (sync != SIM_SYNC_EVERY)
        sim_note(workload->notes,
                 "this pipeline holds whole gradients until %s, and their shards as well, so "
                 "they can take more than with zero 1; fsdp.gradient_sync=every holds only shards",
                 sync == SIM_SYNC_LAST ? "its last backward pass" : "it turns to another chunk");
    if (workload->transformer.tied_embeddings &&
        sim_find_name(parallel->schedule,
                      (const char *const[]){"zbv", "dualpipe", "dualpipev", NULL}) >= 0)
        sim_note(workload->notes,
                 "each stage is sharded by itself, so the rank with the embedding and the head "
                 "has two copies of the tied table and its states, where zero 1 has one");
}

static gboolean check_deepspeed(const SimWorkload *workload, GError **error)
{
    const SimParallelism *parallel = &workload->parallel;
    const SimOffload *offload = &workload->runtime.offload_optimizer;
    if (parallel->zero == 3 && parallel->ep > 1)
        return sim_settings_refuse(
            workload->settings, "parallel.ep", error,
            "is not modelled in DeepSpeed's stage 3; set it to 1, or use stage 2");
    if (parallel->zero < 3 && offload->device != SIM_TIER_DEVICE && offload->ratio < 1)
        return sim_settings_refuse(workload->settings, "offload_optimizer.ratio", error,
                                   "DeepSpeed offloads a part only in stage 3; set it to 1");
    return TRUE;
}

gboolean sim_check_framework_rules(SimWorkload *workload, GError **error)
{
    SimShardingRules rules = workload->runtime.habits.sharding_rules;
    const char *name = rules == SIM_RULES_DEEPSPEED ? "DeepSpeed" : "Paddle";
    if (rules != SIM_RULES_TORCH && workload->parallel.zero >= 2 && workload->parallel.pp > 1)
        return sim_settings_refuse(
            workload->settings, "parallel.zero", error,
            "%s's pipeline refuses stages 2 and 3; use stage 1, or set parallel.pp to 1", name);
    if (rules == SIM_RULES_PADDLE && workload->runtime.paddle.split_param &&
        workload->runtime.paddle.tensor_fusion)
        return sim_settings_refuse(workload->settings, "paddle.tensor_fusion", error,
                                   "Paddle refuses it with split_param; remove one of the two");
    if (rules != SIM_RULES_DEEPSPEED &&
        workload->runtime.communication_data_type != workload->runtime.grad_dtype) {
        sim_note(workload->notes, "communication_data_type has no effect unless the framework is "
                                  "deepspeed; gradients travel as grad_dtype");
        workload->runtime.communication_data_type = workload->runtime.grad_dtype;
    }
    if (rules == SIM_RULES_DEEPSPEED)
        settle_deepspeed_types(workload);
    explain_pipelined_gradients(workload);
    return check_offload(workload, error) &&
           (rules != SIM_RULES_DEEPSPEED || check_deepspeed(workload, error));
}
