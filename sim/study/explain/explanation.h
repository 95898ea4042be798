/* What --explain adds to a result: the critical path, the step without each cost, and link use. */
#pragma once

#include "study/experiment.h"
#include "study/explain/critical_path.h"
#include "study/explain/worth.h"

typedef struct {
    SimTimeline *timeline; /* with the spans of every lane, or if those are too many, of some */
    GArray *path;          /* SimPathStep; NULL if some lane has no spans */
    cJSON *totals;         /* of the path; likewise */
    GArray *worths;        /* SimWorth; NULL for a measured step */
    cJSON *links;          /* likewise */
} SimExplanation;

/* @first_run is the experiment's timeline, simulated with @no_fold. It needs no spans. */
SimExplanation *sim_explain(SimExperiment *experiment, const SimTimeline *first_run,
                            gboolean no_fold, GError **error);

/* The critical path alone, of the trace at @path that a replay of @schedule wrote. */
SimExplanation *sim_explain_measured(const SimSchedule *schedule, const char *path, GError **error);

/* "critical_path", and for a simulated step "worth" and "links". */
void sim_result_add_explanation(cJSON *result, const SimExplanation *explanation);

void sim_explanation_free(SimExplanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimExplanation, sim_explanation_free)
