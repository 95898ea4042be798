#include "input/precision.h"

#include "core/job/fsdp.h"
#include "core/job/precision.h"

void sim_derive_types(SimWorkload *workload)
{
    const SimSettings *settings = workload->settings;
    SimRuntime *runtime = &workload->runtime;
    SimDtype stored = sim_storage_dtype(runtime);
    if (sim_settings_get(settings, "grad_dtype") == NULL)
        runtime->grad_dtype = stored;
    if (runtime->fsdp.fp32_shards && sim_settings_is_given(settings, "fsdp.fp32_shards") &&
        !sim_settings_is_given(settings, "master_weights"))
        runtime->master_weights = TRUE; /* the user's word outranks the framework's */
    if (runtime->master_weights)
        return;
    if (!sim_settings_is_given(settings, "grad_dtype"))
        runtime->grad_dtype = stored;
    if (!sim_settings_is_given(settings, "optimizer_state_dtype"))
        runtime->optimizer_state_dtype = stored;
    if (!sim_settings_is_given(settings, "fsdp.fp32_shards"))
        runtime->fsdp.fp32_shards = FALSE;
    if (!sim_settings_is_given(settings, "habits.widens_gradients"))
        runtime->habits.widens_gradients = FALSE;
}

static gboolean check_stored(const SimWorkload *workload, const char *key, SimDtype dtype,
                             GError **error)
{
    return !sim_dtype_is_for_matmuls(dtype) ||
           sim_settings_refuse(workload->settings, key, error,
                               "%s is only for matmuls; use fp32, bf16 or fp16",
                               sim_dtype_names[dtype]);
}

static gboolean check_combinations(const SimWorkload *workload, GError **error)
{
    const SimRuntime *runtime = &workload->runtime;
    gboolean gathers = sim_quantizes(runtime) && runtime->fp8_param_gather;
    gboolean offloads = runtime->offload_optimizer.device != SIM_TIER_DEVICE;
    const struct {
        gboolean is_broken;
        const char *key, *message;
    } rules[] = {
        {gathers && !runtime->master_weights, "fp8_param_gather",
         "quantized weights are cast from a master copy; remove it, or master_weights"},
        {gathers && (runtime->habits.sharding_rules != SIM_RULES_TORCH ||
                     sim_shards_by_tensor(&workload->parallel, runtime)),
         "fp8_param_gather", "is modelled only for Megatron, DDP and FSDP; remove it"},
        {!runtime->master_weights && runtime->fsdp.fp32_shards &&
             sim_storage_dtype(runtime) != SIM_FP32,
         "fsdp.fp32_shards", "those are master weights; remove it, or master_weights"},
        {runtime->optimizer == SIM_OPTIMIZER_MUON && offloads, "optimizer",
         "Muon on the host is not modelled; remove offload_optimizer, or use adam"},
        {sim_has_fp8_part(runtime, SIM_FP8_ATTENTION) &&
             runtime->kernels.attention != SIM_ATTENTION_VENDOR,
         "fp8_parts", "only the vendor's attention runs in fp8; set kernels.attention to vendor"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (rules[i].is_broken)
            return sim_settings_refuse(workload->settings, rules[i].key, error, "%s",
                                       rules[i].message);
    }
    return TRUE;
}

gboolean sim_check_precision(const SimWorkload *workload, GError **error)
{
    const SimRuntime *runtime = &workload->runtime;
    return check_stored(workload, "grad_dtype", runtime->grad_dtype, error) &&
           check_stored(workload, "communication_data_type", runtime->communication_data_type,
                        error) &&
           check_stored(workload, "optimizer_state_dtype", runtime->optimizer_state_dtype, error) &&
           check_combinations(workload, error);
}
