/* The keys of --explain: "critical_path", and for a simulated step "worth" and "links". */
#pragma once

#include "study/explain/explanation.h"
#include "study/result/result.h"

void sim_result_add_explanation(cJSON *result, const SimExplanation *explanation);
