/* What a caller may choose about a sweep or a search. A field that is 0 or NULL has its default. */
#pragma once

#include <glib.h>
#include <signal.h>

enum { SIM_DEFAULT_TOP = 5, SIM_DEFAULT_LIMIT = 1000 };

/* How many simulations run at a time, and who hears of them. */
typedef struct {
    guint n_jobs; /* one for each core by default */

    /* Called in the caller's thread, and at last with @n_done = @n_all. */
    void (*show_progress)(guint n_done, guint n_all, const char *noun, gpointer data);
    gpointer data;
} SimWorkers;

typedef struct {
    char *const *variations; /* KEY=A,B,C, as after --vary; NULL ends the list */
    guint part, n_parts;     /* every @n_parts-th point, from point @part; the first is 0 */
    const char *keep_folder; /* saves each result there, and uses those that are there */
    SimWorkers workers;

    /* Once it is set, as by a signal, the sweep ends. Without @keep_folder, it then saves the
     * results so far in a new folder, which the error names. */
    const volatile sig_atomic_t *stops;
} SimSweepOptions;

typedef struct {
    char *const *variations; /* as for a sweep */
    gint64 n_devices;        /* the workload's own count by default */
    guint n_best;            /* --top */
    guint max_simulations;   /* --limit */
    gboolean is_exhaustive;
    gboolean needs_export; /* refuses at once a framework that has no flags or config to write */
    SimWorkers workers;
} SimSearchOptions;

/* The options as they are typed, for the program or the library. Each may be NULL. */
typedef struct {
    char **variations;
    char *keep_folder, *part, *jobs;
} SimSweepArguments;

typedef struct {
    char **variations;
    char *devices, *top, *limit, *jobs;
    gboolean is_exhaustive;
} SimSearchArguments;

/* Each sets all of its second argument, which then borrows from the first. */
gboolean sim_parse_jobs(const char *text, SimWorkers *workers, GError **error);
gboolean sim_parse_sweep_options(const SimSweepArguments *typed, SimSweepOptions *sweep,
                                 GError **error);
gboolean sim_parse_search_options(const SimSearchArguments *typed, SimSearchOptions *search,
                                  GError **error);

guint sim_workers_count(const SimWorkers *workers);
void sim_workers_report(const SimWorkers *workers, guint n_done, guint n_all, const char *noun);
