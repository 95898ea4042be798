/* Explanations and findings, as text and JSON. */
#pragma once

#include "study/explain/explanation.h"

void cli_print_explanation(const SimExplanation *explanation);

/* Adds "critical_path", and for a simulated step "worth" and "links". */
void cli_add_explanation(cJSON *root, const SimExplanation *explanation);

void cli_print_findings(const GPtrArray *findings);
void cli_add_findings(cJSON *root, const GPtrArray *findings);
