#include "study/similar_runs.h"

void cli_print_accuracy(const SimSimilarRuns *similar);
void cli_add_accuracy(cJSON *root, const SimSimilarRuns *similar);
