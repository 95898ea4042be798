/* The one or two things that matter most about a step, in plain words. */
#pragma once

#include "study/breakdown.h"
#include "study/memory/footprint.h"

/* One or two strings. With @worths, a GArray of SimWorth, they say what the step would gain. With
 * NULL they say only where its time goes, which is not the same: a wait that is removed may uncover
 * another. */
GPtrArray *sim_list_findings(const SimExperiment *experiment, const SimTimeline *timeline,
                             const SimBreakdown *breakdown, const SimFootprint *footprint,
                             const GArray *worths);
