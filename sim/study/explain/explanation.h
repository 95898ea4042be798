/* All that takes more than one simulation to say about a step. */
#pragma once

#include "study/explain/link_use.h"
#include "study/explain/path_totals.h"
#include "study/explain/worth.h"

typedef struct {
    SimTimeline *timeline; /* with the spans of every lane, or if those are too many, of some */
    GArray *path;          /* SimPathStep; NULL if some lane has no spans */
    SimPathTotals *totals; /* likewise */
    GArray *worths;        /* SimWorth; NULL for a measured step */
    GArray *links;         /* SimLinkUse; likewise */
} SimExplanation;

/* @outline is the experiment's timeline, simulated with @no_fold. It needs no spans. */
SimExplanation *sim_explain(SimExperiment *experiment, const SimTimeline *outline, gboolean no_fold,
                            GError **error);

/* The critical path alone, of the trace at @path that a replay of @schedule wrote. */
SimExplanation *sim_explain_measured(const SimSchedule *schedule, const char *path, GError **error);

void sim_explanation_free(SimExplanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimExplanation, sim_explanation_free)
