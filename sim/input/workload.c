#include "input/workload.h"

SimWorkload *sim_workload_new(SimSettings *settings)
{
    SimWorkload *workload = g_new0(SimWorkload, 1);
    workload->settings = settings;
    workload->parallel.settings = workload->platform.settings = settings;
    workload->notes = g_ptr_array_new_with_free_func(g_free);
    return workload;
}

void sim_workload_free(SimWorkload *workload)
{
    GArray *arrays[] = {
        workload->parallel.stage_layers,
        workload->parallel.documents.lengths,
        workload->parallel.documents.replica_lengths,
        workload->parallel.embeddings.tables,
        workload->parallel.device_map.entries,
        workload->transformer.patterns,
        workload->transformer.mtp_patterns,
        workload->runtime.moe.expert_tokens,
        workload->towers.towers[SIM_TOWER_VISION].full_layers,
        workload->towers.towers[SIM_TOWER_VISION].deepstack_layers,
        workload->towers.towers[SIM_TOWER_VISION].projector_widths,
        workload->towers.towers[SIM_TOWER_AUDIO].projector_widths,
        workload->dlrm.bottom_mlp,
        workload->dlrm.top_mlp,
        workload->einsums.tensors,
        workload->einsums.widths,
    };
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_clear_pointer(&arrays[i], g_array_unref);
    g_clear_pointer(&workload->model, sim_spec_free);
    g_clear_pointer(&workload->trace.paths, g_ptr_array_unref);
    g_free(workload->call);
    sim_settings_free(workload->settings);
    g_ptr_array_unref(workload->notes);
    g_free(workload);
}
