/* The SimRenderer of each command. Text is for sim_render(), and a file is written as it comes. */
#pragma once

#include "report/text.h"

void sim_print_run(GString *out, const cJSON *result);
void sim_print_memory(GString *out, const cJSON *result);

/* A listing is its start, each of its operations, and its end, so that the operations need not all
 * be in memory. */
void sim_print_schedule_start(GString *out, const cJSON *result);
void sim_print_operation(GString *out, const cJSON *operation);
void sim_print_schedule_end(GString *out, const cJSON *result);
void sim_print_chakra_files(GString *out, const cJSON *result);

void sim_print_sweep(GString *out, const cJSON *sweep);
void sim_print_sweep_csv(GString *out, const cJSON *sweep);

/* What the table, the CSV and the page show of a @sweep. The caller frees it. */
cJSON *sim_summarise_sweep(const cJSON *sweep);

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
void sim_print_comparison(GString *out, const cJSON *result);

/* HTML. The result of a run needs its explanation, and it and that of a comparison a "timeline". */
void sim_print_run_page(GString *out, const cJSON *result);
void sim_print_comparison_page(GString *out, const cJSON *result);
void sim_print_sweep_page(GString *out, const cJSON *sweep);
