#include "search/tasks.h"

#include <locale.h>
#include <sched.h>

#include "core/error.h"
#include "core/interrupt.h"
#include "core/io/files_read.h"

typedef struct {
    /* What the thread takes over from the caller's, and its way back to it. */
    const SimTasks *tasks;
    locale_t locale;
    const GString *standard_input; /* NULL if the caller has not read it */
    GAsyncQueue *ended;            /* Task */

    guint index;
    GThread *thread;
    cJSON *files_read;
} Task;

static gpointer work(gpointer data)
{
    Task *task = data;
    uselocale(task->locale);
    sim_interrupt_watch(task->tasks->stops);
    if (task->standard_input != NULL)
        sim_files_read_stdin()->bytes =
            g_string_new_len(task->standard_input->str, (gssize)task->standard_input->len);

    task->tasks->work(task->index, task->tasks->data);
    task->files_read = sim_files_read_export();
    g_async_queue_push(task->ended, task);
    return NULL;
}

static gboolean start(const Task *next, GError **error)
{
    Task *task = g_memdup2(next, sizeof *task);
    g_autoptr(GError) cause = NULL;
    task->thread = g_thread_try_new("shardsim", work, task, &cause);
    if (cause == NULL)
        return TRUE;
    g_free(task);
    return sim_fail(error, "%s; lower --jobs", cause->message);
}

static gboolean finish_one(const SimTasks *tasks, GAsyncQueue *ended, GError **error)
{
    g_autofree Task *task = g_async_queue_pop(ended);
    g_thread_join(task->thread);
    g_strfreev(sim_files_read_take_recent());
    sim_files_read_import(task->files_read);
    cJSON_Delete(task->files_read);
    return tasks->finish(task->index, tasks->data, error);
}

/* Unlike the C library's malloc, AddressSanitizer's can hang in a child (simgrid/child.h) that is
 * forked while another thread allocates. */
static guint count_threads(const SimWorkers *workers G_GNUC_UNUSED)
{
#ifdef __SANITIZE_ADDRESS__
    return 1;
#else
    return sim_workers_count(workers);
#endif
}

gboolean sim_tasks_run(const SimTasks *tasks, const SimWorkers *workers, GError **error)
{
    g_autoptr(GAsyncQueue) ended = g_async_queue_new();
    Task next = {tasks, uselocale((locale_t)0), sim_files_read_stdin()->bytes, ended, .index = 0};
    guint n_threads = count_threads(workers);
    gboolean goes_on = TRUE;
    guint n_running = 0;
    for (; goes_on && next.index < tasks->n_tasks && !(tasks->stops && *tasks->stops);
         next.index++) {
        goes_on = start(&next, error);
        if (goes_on && ++n_running == n_threads) {
            goes_on = finish_one(tasks, ended, error);
            n_running--;
        }
    }
    for (; n_running > 0; n_running--)
        goes_on &= finish_one(tasks, ended, goes_on ? error : NULL);
    return goes_on;
}

guint sim_workers_count(const SimWorkers *workers)
{
    if (workers->n_jobs > 0)
        return (guint)workers->n_jobs;
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (guint)CPU_COUNT(&cores)
                                                           : g_get_num_processors();
}

void sim_workers_report(const SimWorkers *workers, guint n_done, guint n_all, const char *noun)
{
    if (workers->show_progress != NULL)
        workers->show_progress(n_done, n_all, noun, workers->data);
}
