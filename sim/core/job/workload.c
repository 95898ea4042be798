#include "core/job/workload.h"

#include <math.h>

SimWorkload *sim_workload_new(SimSettings *settings)
{
    SimWorkload *workload = g_new0(SimWorkload, 1);
    workload->settings = settings;
    workload->platform.settings = settings;
    workload->notes = g_ptr_array_new_with_free_func(g_free);
    return workload;
}

void sim_workload_free(SimWorkload *workload)
{
    g_clear_pointer(&workload->parallel.stage_layers, g_array_unref);
    if (workload->details != NULL)
        workload->free_details(workload->details);
    sim_settings_free(workload->settings);
    g_ptr_array_unref(workload->notes);
    g_free(workload);
}

gboolean sim_workload_shards_by_tensor(const SimWorkload *workload)
{
    const SimFsdp *fsdp = &workload->runtime.fsdp;
    return fsdp->by_tensor && workload->kind == SIM_WORKLOAD_TRANSFORMER &&
           workload->runtime.habits.sharding_rules == SIM_RULES_TORCH &&
           workload->parallel.zero == 3 && workload->parallel.pp == 1 &&
           workload->runtime.overlap.dp && fsdp->prefetch == 1 &&
           fsdp->reshard_after_forward == 1 && fsdp->gradient_sync == SIM_SYNC_EVERY &&
           fsdp->padding == SIM_PADDING_FLAT;
}

static gboolean follows_fsdp(const SimWorkload *workload)
{
    return workload->kind == SIM_WORKLOAD_TRANSFORMER && !workload->parallel.mesh.is_given &&
           workload->runtime.habits.sharding_rules == SIM_RULES_TORCH &&
           workload->parallel.zero >= 2 && !workload->runtime.fsdp.by_tensor;
}

gboolean sim_workload_shards_alone(const SimWorkload *workload)
{
    return follows_fsdp(workload) && workload->parallel.zero == 3 &&
           workload->runtime.fsdp.fp32_shards;
}

gboolean sim_workload_packs_gradients(const SimWorkload *workload)
{
    return follows_fsdp(workload) &&
           (workload->parallel.shard > 1 || sim_workload_shards_alone(workload)) &&
           !workload->runtime.kernels.fused_accumulation &&
           workload->runtime.fsdp.gradient_sync == SIM_SYNC_EVERY;
}

gboolean sim_layer_has_experts(const SimTransformerShape *shape, gint64 layer)
{
    return shape->experts > 0 && layer >= shape->dense_layers &&
           layer % shape->expert_layer_period == shape->expert_layer_offset;
}

gboolean sim_layer_has_window(const SimTransformerShape *shape, gint64 layer)
{
    double full = 1 - shape->sliding_layer_fraction + 1e-9;
    gboolean is_full = floor((double)(layer + 1) * full) > floor((double)layer * full);
    return shape->sliding_window > 0 && !is_full;
}
