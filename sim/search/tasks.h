/* Independent tasks on several cores. The library is not thread-safe, so each task has a process
 * of its own; its result then cannot depend on the tasks before it. */
#pragma once

#include <signal.h>

#include "core/io/json.h"

typedef struct {
    guint n_tasks, n_jobs; /* in all, and at a time */

    /* Runs in a child. Returns an object, or NULL with @error set. */
    cJSON *(*work)(guint task, gpointer data, GError **error);

    /* Runs in the caller as tasks end, in any order. It takes over @answer; where that is NULL,
     * @reason says why. The recent files of core/io/files_read.h are those that the task read. */
    void (*finish)(guint task, cJSON *answer, const char *reason, gpointer data);
    gpointer data;

    /* Once it is set, as by a signal, the tasks under way are dropped. May be NULL. */
    const volatile sig_atomic_t *stops;
} SimTasks;

/* Fails only if the system gives no process. */
gboolean sim_tasks_run(const SimTasks *tasks, GError **error);

/* The cores that this process may use. */
guint sim_count_usable_cores(void);
