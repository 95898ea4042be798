/* Text, CSV and pages for the commands that study many runs or one machine. Each takes the JSON
 * result of its command, and nothing else. */
#pragma once

#include "core/io/output.h"
#include "report/text.h"

void sim_print_sweep(GString *out, const cJSON *sweep);
void sim_print_sweep_csv(GString *out, const cJSON *sweep);
void sim_write_sweep_page(SimOutput *output, const cJSON *sweep);

void sim_print_search(GString *out, const cJSON *search);

/* The winner of a @search that has one: as a workload file, and in its framework's terms. */
void sim_print_winner(GString *out, const cJSON *search);
void sim_print_export(GString *out, const cJSON *search);

void sim_print_platform(GString *out, const cJSON *result);
void sim_print_collectives(GString *out, const cJSON *result);
void sim_print_kernels(GString *out, const cJSON *result);
void sim_print_platforms(GString *out, const cJSON *result);
void sim_print_keys(GString *out, const cJSON *result);

void sim_print_validation(GString *out, const cJSON *result);
void sim_print_calibration(GString *out, const cJSON *result);
void sim_print_link_fit(GString *out, const cJSON *result);
void sim_print_replay(GString *out, const cJSON *result);
void sim_print_written_schedule(GString *out, const cJSON *result);

/* The page needs a result with a "timeline". */
void sim_print_comparison(GString *out, const cJSON *result);
void sim_write_comparison_page(SimOutput *output, const cJSON *result);
