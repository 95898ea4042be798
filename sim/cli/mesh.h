/* Printing a named mesh: its mapping, its tensors, and the cause of each collective. */
#pragma once

#include "study/experiment.h"

/* The header's line. */
void cli_print_mesh(const SimExperiment *experiment);

/* Each does nothing without a mesh. */
void cli_print_mesh_plan(const SimExperiment *experiment);
void cli_add_mesh_plan(cJSON *root, const SimExperiment *experiment);
