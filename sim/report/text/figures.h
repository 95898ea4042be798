/* The figures that a sweep and a search show for each run: step, throughput and memory. */
#pragma once

#include "report/renderers.h"

typedef struct {
    const char *name;   /* in the CSV */
    const char *path;   /* in the result of a run; NULL for the sum over the axes */
    const char *format; /* only for a figure that most runs lack, which the text then adds */
} SimFigure;

extern const SimFigure sim_figures[]; /* one without a name ends it */

/* An object with those figures that @run has, and "is_tight". The caller frees it. */
cJSON *sim_take_figures(const cJSON *run);

/* The usual columns. @json has the "items" that a step has so many of, such as "tokens". */
void sim_print_figure_headings(GString *out, const cJSON *json);
void sim_print_figures(GString *out, const cJSON *figures, double first_step_s);
