#include "input/optimizer.h"

#include "core/job/fsdp.h"
#include "core/job/precision.h"
#include "input/unused_settings.h"

void sim_derive_optimizer(SimWorkload *workload)
{
    SimRuntime *runtime = &workload->runtime;
    if (sim_is_bitsandbytes(runtime) || runtime->optimizer == SIM_OPTIMIZER_ADAFACTOR)
        runtime->optimizer_state_dtype = SIM_FP32;
    if (runtime->optimizer_in_backward &&
        !sim_settings_is_given(workload->settings, "habits.clips_gradients"))
        runtime->habits.clips_gradients = FALSE;
    runtime->kernels.fused_loss |= runtime->kernels.fused_linear_loss;
}

static void note_unused(const SimWorkload *workload)
{
    const SimRuntime *runtime = &workload->runtime;
    gboolean has_own_types =
        sim_is_bitsandbytes(runtime) || runtime->optimizer == SIM_OPTIMIZER_ADAFACTOR;
    const SimUnusedKey rows[] = {
        {"optimizer_state_dtype", has_own_types,
         "with adam-8bit, adafactor or optimizer_paged, which have types of their own"},
        {"kernels.optimizer", has_own_types || !sim_is_plain_adam(runtime),
         "unless the optimizer is PyTorch's own adam or adamw"},
        {"habits.wide_embedding_moments", runtime->optimizer != SIM_OPTIMIZER_ADAM_8BIT,
         "unless the optimizer is adam-8bit"},
        {"habits.frees_gradients",
         runtime->habits.frees_gradients && !sim_has_own_gradients(&workload->parallel, runtime) &&
             !sim_packs_gradients(&workload->parallel, runtime),
         "where gradients rest in buckets, or add up over a pipeline's passes"},
        {"optimizer_in_backward",
         runtime->optimizer_in_backward && !sim_steps_in_backward(&workload->parallel, runtime),
         "on memory below zero 2, as the buckets hold all gradients; only clipping is left out"},
    };
    sim_note_unused_keys(workload, rows, G_N_ELEMENTS(rows));
}

gboolean sim_check_optimizer(const SimWorkload *workload, GError **error)
{
    const SimRuntime *runtime = &workload->runtime;
    const SimParallelism *parallel = &workload->parallel;
    gboolean offloads = runtime->offload_optimizer.device != SIM_TIER_DEVICE;
    gboolean is_early = runtime->optimizer_in_backward;
    const char *early = "optimizer_in_backward";
    const struct {
        gboolean is_broken;
        const char *key, *message;
    } rules[] = {
        {offloads && sim_is_bitsandbytes(runtime),
         runtime->optimizer_paged ? "optimizer_paged" : "optimizer",
         "bitsandbytes' 8-bit and paged optimizers are modelled on the GPU only; use plain adamw, "
         "or remove offload_optimizer"},
        {offloads && runtime->optimizer == SIM_OPTIMIZER_ADAFACTOR, "optimizer",
         "Adafactor on the host is not modelled; remove offload_optimizer, or use adamw"},
        {runtime->optimizer_paged && !sim_is_plain_adam(runtime) &&
             runtime->optimizer != SIM_OPTIMIZER_ADAM_8BIT,
         "optimizer_paged", "is modelled for adam, adamw and adam-8bit; use one, or remove it"},
        {is_early && runtime->habits.sharding_rules != SIM_RULES_TORCH, early,
         "DeepSpeed and Paddle step only after the backward pass; remove it"},
        {is_early && parallel->pp > 1, early,
         "a pipeline adds up gradients over its passes; remove it, or set parallel.pp to 1"},
        {is_early && parallel->global_batch > parallel->dp * parallel->micro_batch, early,
         "gradients cannot be accumulated with it; remove it, or make global_batch equal to "
         "micro_batch x parallel.dp"},
        {is_early && runtime->habits.clips_gradients, early,
         "gradients cannot be clipped with it; remove it, or habits.clips_gradients"},
        {is_early && (offloads || runtime->optimizer == SIM_OPTIMIZER_MUON), early,
         "is not modelled with offload_optimizer or muon; remove one of them"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (rules[i].is_broken)
            return sim_settings_refuse(workload->settings, rules[i].key, error, "%s",
                                       rules[i].message);
    }
    note_unused(workload);
    return TRUE;
}
