/* Whether predictions rank the layouts of a job as the measurements do.
 *
 * A job is five or more timed runs of one source with the same model, sequence length, global
 * batch, platform and device count. */
#pragma once

#include <glib.h>

#include "fit/mean.h"

/* @pairs_ordered: the share of pairs within a job, measured over 5% apart, that are predicted in
 * the same order. @regret: how much slower than the fastest the run predicted fastest really is, as
 * a mean over jobs. Both stay empty if there is no such pair among @runs, which are SimMeasuredRun.
 */
void sim_score_ranking(const GPtrArray *runs, SimMean *pairs_ordered, SimMean *regret);
