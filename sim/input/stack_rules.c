#include "input/stack_rules.h"

#include "core/error.h"

static gboolean check_offload(SimWorkload *workload, GError **error)
{
    if (workload->offload_optimizer.ratio == 0)
        workload->offload_optimizer.device = SIM_TIER_DEVICE;
    if (workload->offload_param.device == SIM_TIER_DEVICE)
        return TRUE;
    if (workload->habits.sharding_rules != SIM_RULES_DEEPSPEED)
        return sim_settings_refuse(
            workload->settings, "offload_param.device", error,
            "is modelled only for DeepSpeed's stage 3; set framework to deepspeed, or remove it");
    if (workload->parallel.zero < 3) {
        sim_note(workload->notes, "offload_param has no effect below stage 3");
        workload->offload_param.device = SIM_TIER_DEVICE;
    }
    return TRUE;
}

static gboolean check_deepspeed(const SimWorkload *workload, GError **error)
{
    const SimParallelism *parallel = &workload->parallel;
    const SimOffload *offload = &workload->offload_optimizer;
    if (parallel->zero == 3 && parallel->ep > 1)
        return sim_settings_refuse(
            workload->settings, "parallel.ep", error,
            "DeepSpeed's stage 3 has no expert parallelism; set it to 1, or use stage 2");
    if (parallel->zero < 3 && offload->device != SIM_TIER_DEVICE && offload->ratio < 1)
        return sim_settings_refuse(workload->settings, "offload_optimizer.ratio", error,
                                   "DeepSpeed offloads a part only in stage 3; set it to 1");
    return TRUE;
}

gboolean sim_check_framework_rules(SimWorkload *workload, GError **error)
{
    SimShardingRules rules = workload->habits.sharding_rules;
    const char *name = rules == SIM_RULES_DEEPSPEED ? "DeepSpeed" : "Paddle";
    if (rules != SIM_RULES_TORCH && workload->parallel.zero >= 2 && workload->parallel.pp > 1)
        return sim_settings_refuse(
            workload->settings, "parallel.zero", error,
            "%s's pipeline refuses stages 2 and 3; use stage 1, or set parallel.pp to 1", name);
    if (rules == SIM_RULES_PADDLE && workload->paddle.split_param && workload->paddle.tensor_fusion)
        return sim_settings_refuse(workload->settings, "paddle.tensor_fusion", error,
                                   "Paddle refuses it with split_param; remove one of the two");
    if (rules != SIM_RULES_DEEPSPEED && workload->communication_data_type != workload->grad_dtype) {
        sim_note(workload->notes, "communication_data_type has no effect unless the framework is "
                                  "deepspeed; gradients travel as grad_dtype");
        workload->communication_data_type = workload->grad_dtype;
    }
    return check_offload(workload, error) &&
           (rules != SIM_RULES_DEEPSPEED || check_deepspeed(workload, error));
}
