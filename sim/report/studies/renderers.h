/* Text, CSV and pages for the commands that study many runs or one machine. Each takes the JSON
 * result of its command, and nothing else. */
#pragma once

#include "core/io/output.h"
#include "report/text.h"

void sim_render_sweep(GString *out, const cJSON *sweep);
void sim_render_sweep_csv(GString *out, const cJSON *sweep);
void sim_write_sweep_page(SimOutput *output, const cJSON *sweep);

void sim_render_search(GString *out, const cJSON *search);

/* The winner of a @search that has one: as a workload file, and in its framework's terms. */
void sim_render_winner(GString *out, const cJSON *search);
void sim_render_export(GString *out, const cJSON *search);
