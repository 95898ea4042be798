#include "study/experiment.h"

void sim_experiment_free(SimExperiment *experiment)
{
    g_clear_pointer(&experiment->trace, sim_import_free);
    g_free(experiment->placing.documents);
    g_free(experiment->placing.specs);
    g_clear_pointer(&experiment->placing.expert_loads, sim_expert_loads_free);
    g_clear_pointer(&experiment->placing.embeddings, sim_embedding_plan_free);
    g_clear_pointer(&experiment->placing.device_map, sim_device_map_free);
    g_clear_pointer(&experiment->schedule, sim_schedule_free);
    g_clear_pointer(&experiment->model, sim_model_free);
    g_clear_pointer(&experiment->platform, sim_platform_free);
    sim_workload_free((SimWorkload *)experiment->workload);
    g_free(experiment);
}

gboolean sim_experiment_ignores_platform(const SimExperiment *experiment)
{
    return experiment->trace != NULL && experiment->trace->ignores_platform &&
           !sim_settings_is_given(experiment->workload->settings, "platform");
}

guint sim_experiment_first_rank(const SimExperiment *experiment)
{
    const SimSchedule *schedule = experiment->schedule;
    guint rank = 0;
    while (rank + 1 < schedule->n_ranks && sim_schedule_program(schedule, rank)->is_stand_in)
        rank++;
    return rank;
}
