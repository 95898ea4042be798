/* Independent tasks on several cores, whose answers are handed back to the calling thread. Each
 * task has a new thread, and so its own record of the files that it reads. */
#pragma once

#include <signal.h>

#include "core/io/json.h"

typedef struct {
    guint n_tasks, n_jobs; /* in all, and at a time */

    /* Runs beside other tasks, so it changes nothing in @data. Returns an object, or NULL with
     * @error set. */
    cJSON *(*work)(guint task, gpointer data, GError **error);

    /* Runs in the caller as tasks end, in any order. It takes over @answer; where that is NULL,
     * @reason says why. The recent files of core/io/files_read.h are those that the task read. */
    void (*finish)(guint task, cJSON *answer, const char *reason, gpointer data);
    gpointer data;

    /* Once it is set, as by a signal, the tasks under way are interrupted and dropped. May be NULL.
     */
    const volatile sig_atomic_t *stops;
} SimTasks;

/* Fails only if the system gives no thread. */
gboolean sim_tasks_run(const SimTasks *tasks, GError **error);

/* The cores that this process may use. */
guint sim_count_usable_cores(void);
