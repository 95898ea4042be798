/* The parts of an answer that several commands give, each as text and as JSON. */
#pragma once

#include "cli/command.h"
#include "study/memory/footprint.h"

/* Loads the workload that the arguments name. */
SimExperiment *cli_load_experiment(const CliArguments *arguments,
                                   const SimExperimentOptions *options, GError **error);

/* The inputs, as they were resolved. */
void cli_print_header(const SimExperiment *experiment);
void cli_add_header(cJSON *root, const SimExperiment *experiment);

/* Whether the job fits, and what the fullest rank holds. */
void cli_print_verdict(const SimFootprint *footprint);
void cli_add_footprint(cJSON *root, const SimFootprint *footprint);

/* Says how large the activations get, if they are gone at the peak. */
void cli_print_activation_peak(const SimFootprint *footprint);

/* One line of a bar chart. */
void cli_print_bar(const char *label, const char *value, double share);

void cli_print_traffic(const SimProgram *program, guint rank);
void cli_add_traffic(cJSON *root, const SimProgram *program);
