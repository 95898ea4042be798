/* The forms of a sweep's answer. */
#pragma once

#include "core/io/output.h"
#include "search/sweep.h"

/* @notes are about the whole sweep. */
void cli_print_sweep(const SimSweep *sweep, const GPtrArray *notes);
void cli_print_sweep_json(const SimSweep *sweep, const GPtrArray *notes, const GError *failure);
void cli_write_sweep_page(SimOutput *output, const SimSweep *sweep, const GPtrArray *notes);

/* The caller frees it. */
char *cli_format_sweep_csv(const SimSweep *sweep);
