#include "search/tasks.h"

#include <locale.h>
#include <sched.h>

#include "core/error.h"
#include "core/interrupt.h"
#include "core/io/files_read.h"

/* What the threads take over from the caller's, and their way back to it. */
typedef struct {
    const SimTasks *tasks;
    locale_t locale;
    const GString *standard_input; /* NULL if the caller has not read it */
    GAsyncQueue *ended;            /* Task */
} Pool;

typedef struct {
    const Pool *pool;
    guint index;
    GThread *thread;
    cJSON *answer, *files_read;
    GError *error;
} Task;

static gpointer work(gpointer data)
{
    Task *task = data;
    const Pool *pool = task->pool;
    uselocale(pool->locale);
    sim_interrupt_watch(pool->tasks->stops);
    if (pool->standard_input != NULL)
        sim_files_read_stdin()->bytes =
            g_string_new_len(pool->standard_input->str, (gssize)pool->standard_input->len);

    task->answer = pool->tasks->work(task->index, pool->tasks->data, &task->error);
    task->files_read = sim_files_read_export();
    g_async_queue_push(pool->ended, task);
    return NULL;
}

static gboolean start(const Pool *pool, guint index, GError **error)
{
    Task *task = g_memdup2(&(Task){pool, .index = index}, sizeof *task);
    g_autoptr(GError) cause = NULL;
    task->thread = g_thread_try_new("shardsim", work, task, &cause);
    if (cause == NULL)
        return TRUE;
    g_free(task);
    return sim_fail(error, "%s; lower --jobs", cause->message);
}

static gboolean is_stopped(const SimTasks *tasks)
{
    return tasks->stops != NULL && *tasks->stops;
}

/* A task that was cut short may have taken that for a fault of its input, so it is dropped. */
static void finish_one(const Pool *pool)
{
    const SimTasks *tasks = pool->tasks;
    g_autofree Task *task = g_async_queue_pop(pool->ended);
    g_thread_join(task->thread);
    g_strfreev(sim_files_read_take_recent());
    sim_files_read_import(task->files_read);
    if (is_stopped(tasks))
        cJSON_Delete(task->answer);
    else
        tasks->finish(task->index, task->answer, task->answer == NULL ? task->error->message : NULL,
                      tasks->data);
    cJSON_Delete(task->files_read);
    g_clear_error(&task->error);
}

/* Unlike the C library's malloc, AddressSanitizer's can hang in a child (simgrid/child.h) that is
 * forked while another thread allocates. */
static guint count_threads(const SimTasks *tasks G_GNUC_UNUSED)
{
#ifdef __SANITIZE_ADDRESS__
    return 1;
#else
    return tasks->n_jobs;
#endif
}

gboolean sim_tasks_run(const SimTasks *tasks, GError **error)
{
    g_autoptr(GAsyncQueue) ended = g_async_queue_new();
    const Pool pool = {tasks, uselocale((locale_t)0), sim_files_read_stdin()->bytes, ended};
    gboolean has_started = TRUE;
    guint n_running = 0;
    for (guint next = 0; has_started && next < tasks->n_tasks && !is_stopped(tasks); next++) {
        has_started = start(&pool, next, error);
        if (has_started && ++n_running == count_threads(tasks)) {
            finish_one(&pool);
            n_running--;
        }
    }
    for (; n_running > 0; n_running--)
        finish_one(&pool);
    return has_started;
}

guint sim_count_usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (guint)CPU_COUNT(&cores)
                                                           : g_get_num_processors();
}
