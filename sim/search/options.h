/* What a caller may choose about a sweep or a search. A field that is 0 or NULL has its default. */
#pragma once

#include "core/options.h"
#include "search/tasks.h"

enum { SIM_DEFAULT_TOP = 5, SIM_DEFAULT_LIMIT = 1000, SIM_MAX_JOBS = 512 };

typedef struct {
    char **variations;       /* KEY=A,B,C, as after --vary; NULL ends the list */
    const char *part;        /* "K/N": every N-th point, from the K-th */
    const char *keep_folder; /* saves each result there, and uses those that are there */
    SimWorkers workers;

    /* Once it is set, as by a signal, the sweep ends. Without @keep_folder, it then saves the
     * results so far in a new folder, which the error names. */
    const volatile sig_atomic_t *stops;
} SimSweepOptions;

typedef struct {
    char **variations;      /* as for a sweep */
    gint64 n_devices;       /* the workload's own count by default */
    gint64 n_best;          /* --top */
    gint64 max_simulations; /* --limit */
    gboolean is_exhaustive;
    gboolean needs_export; /* refuses at once a framework that has no flags or config to write */
    SimWorkers workers;
} SimSearchOptions;

/* Each adds the options that the program and the library share, which fill its second argument. */
void sim_add_sweep_options(GArray *options, SimSweepOptions *sweep);
void sim_add_search_options(GArray *options, SimSearchOptions *search);
