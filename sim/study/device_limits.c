#include "study/device_limits.h"

#include "core/error.h"
#include "input/formats/edits.h"

gboolean sim_needs_fp16_default(const SimWorkload *workload, const SimPlatform *platform)
{
    gboolean lacks_bf16 = FALSE;
    for (guint i = 0; i < platform->devices->len; i++)
        lacks_bf16 |=
            !sim_device_has_type(&g_array_index(platform->devices, SimDevice, i), SIM_BF16);
    return lacks_bf16 && workload->runtime.precision == SIM_BF16 &&
           !sim_settings_is_given(workload->settings, "precision");
}

static gboolean keep_to_fp16(SimWorkload *workload, const char *platform, GError **error)
{
    SimRuntime *runtime = &workload->runtime;
    const struct {
        const char *key;
        SimDtype *dtype;
    } types[] = {
        {"precision", &runtime->precision},
        {"grad_dtype", &runtime->grad_dtype},
        {"communication_data_type", &runtime->communication_data_type},
        {"optimizer_state_dtype", &runtime->optimizer_state_dtype},
        {"embeddings.dtype", &workload->parallel.embeddings.table_dtype},
        {"embeddings.output_dtype", &workload->parallel.embeddings.output_dtype},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++) {
        if (*types[i].dtype != SIM_BF16)
            continue;
        if (sim_settings_is_given(workload->settings, types[i].key))
            return sim_settings_refuse(workload->settings, types[i].key, error,
                                       "%s has no bf16; use fp16, as with --set %s=fp16", platform,
                                       types[i].key);
        *types[i].dtype = SIM_FP16;
    }
    return TRUE;
}

static gboolean keep_to_attention(SimWorkload *workload, const char *platform,
                                  const SimDevice *device, GError **error)
{
    SimAttentionMethod *method = &workload->runtime.kernels.attention;
    if (sim_device_has_attention(device, *method) || workload->parallel.embeddings.tables != NULL)
        return TRUE;
    g_autofree char *undoing = sim_describe_undoing(workload->settings, "kernels.attention");
    if (sim_settings_is_given(workload->settings, "kernels.attention"))
        return sim_settings_refuse(workload->settings, "kernels.attention", error,
                                   "%s has no FlashAttention; %s", platform,
                                   undoing != NULL ? undoing
                                                   : "use vendor for its own fused kernel, "
                                                     "fused-softmax or unfused");
    sim_note(workload->notes, "%s has no FlashAttention, so kernels.attention is vendor", platform);
    *method = SIM_ATTENTION_VENDOR;
    return TRUE;
}

gboolean sim_keep_to_devices(SimWorkload *workload, const SimPlatform *platform, GError **error)
{
    for (guint i = 0; i < platform->devices->len; i++) {
        const SimDevice *device = &g_array_index(platform->devices, SimDevice, i);
        if ((!sim_device_has_type(device, SIM_BF16) &&
             !keep_to_fp16(workload, platform->name, error)) ||
            !keep_to_attention(workload, platform->name, device, error))
            return FALSE;
        if (workload->runtime.precision == SIM_TF32 && device->tf32_flops_per_s == 0 &&
            device->fp32_flops_per_s > 0)
            sim_note(workload->notes, "%s has no tf32, so matmuls run in fp32", platform->name);
    }
    return TRUE;
}
