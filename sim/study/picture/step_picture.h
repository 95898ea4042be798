/* Draws an explained step as the "timeline" of its report, in the form of picture.h. */
#pragma once

#include "study/explain/explanation.h"
#include "study/picture/picture.h"

/* Shows lanes that have spans: all, or if there are many, those that matter most. */
cJSON *sim_picture_step(const SimSchedule *schedule, const SimExplanation *explanation,
                        guint fullest_rank);
