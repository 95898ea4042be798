/* The result of `run`: one step, simulated. docs/commands.md lists its keys. */
#pragma once

#include "study/loading.h"

/* All zeros give what `run --json` prints. */
typedef struct {
    gboolean no_fold, explains;
    gboolean draws_timeline; /* explains, and adds "timeline" and "machine" for the page */
    gboolean is_brief;       /* as for sim_job_result() */

    /* Files to write, and their ranks: "all" or such as "0,8-15". Each may be NULL. */
    const char *trace_path, *paje_path, *kineto_folder, *trace_ranks;

    char **beside; /* the workloads of jobs that share the platform; or NULL */
    void (*show_progress)(guint n_done, guint n_all, const char *noun, gpointer data); /* or NULL */
} SimRunRequest;

/* Each returns a result that the caller frees, or NULL with @error set. */
cJSON *sim_run_result(const SimSources *sources, const SimRunRequest *request, GError **error);
cJSON *sim_run_experiment(SimExperiment *experiment, const SimRunRequest *request, GError **error);

/* Loads the experiment as sim_run_experiment() needs it for @request. */
SimExperiment *sim_run_load(const SimSources *sources, const SimRunRequest *request,
                            GError **error);
