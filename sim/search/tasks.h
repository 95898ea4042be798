/* Independent tasks on several cores. Each has a new thread, and so its own record of the files
 * that it reads. */
#pragma once

#include <glib.h>
#include <signal.h>

/* How many simulations run at a time, and who hears of them. */
typedef struct {
    gint64 n_jobs; /* one for each core by default */

    /* Called in the caller's thread, and at last with @n_done = @n_all. */
    void (*show_progress)(guint n_done, guint n_all, const char *noun, gpointer data);
    gpointer data;
} SimWorkers;

guint sim_workers_count(const SimWorkers *workers);
void sim_workers_report(const SimWorkers *workers, guint n_done, guint n_all, const char *noun);

typedef struct {
    guint n_tasks;
    gpointer data;

    /* Runs beside other tasks, so it changes only its own part of @data. */
    void (*work)(guint task, gpointer data);

    /* Runs in the caller as tasks end, in any order. The recent files of
     * core/io/files_read.h are those that the task read. */
    gboolean (*finish)(guint task, gpointer data, GError **error);

    /* Once it is set, as by a signal, the tasks under way are interrupted. May be NULL. */
    const volatile sig_atomic_t *stops;
} SimTasks;

/* Fails, and starts no further task, if @finish does or the system gives no thread. */
gboolean sim_tasks_run(const SimTasks *tasks, const SimWorkers *workers, GError **error);
