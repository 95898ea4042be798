#include "input/training.h"

#include "core/error.h"

gboolean sim_training_check(const SimWorkload *workload, GError **error)
{
    const SimSettings *settings = workload->settings;
    const SimTraining *training = &workload->training;
    if (!sim_settings_is_given(settings, "training"))
        return TRUE;
    if (training->tokens == 0)
        return sim_settings_refuse(settings, "training.tokens", error,
                                   "missing, and the other training keys need it; add the length "
                                   "of the run, such as 15e12");
    if (training->checkpoint_bytes_per_s == 0 &&
        (training->failure_rate > 0 || training->checkpoint_interval_s > 0))
        return sim_settings_refuse(
            settings, "training.checkpoint_bandwidth", error,
            "missing, and a run with failures or checkpoints needs it; add a rate such as 100GB/s");
    if (training->failure_rate == 0)
        sim_note(workload->notes, "the run never fails%s; set training.failure_rate",
                 training->restart_s > 0 ? ", so training.restart_time has no effect" : "");
    else if (!sim_settings_is_given(settings, "training.restart_time"))
        sim_note(workload->notes,
                 "after a failure the job reads its checkpoint at once; set "
                 "training.restart_time to what finding and replacing a node takes");
    return TRUE;
}
