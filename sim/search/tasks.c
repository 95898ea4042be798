#include "search/tasks.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.h"
#include "core/io/files_read.h"

typedef struct {
    pid_t pid;
    guint task;
    GString *reply; /* JSON: "read", and "answer" or "reason" */
} Worker;

/* The first @n_busy of each list belong together. */
typedef struct {
    const SimTasks *tasks;
    Worker *workers;
    struct pollfd *pipes;
    guint n_busy;
} Pool;

G_GNUC_NORETURN static void serve(const SimTasks *tasks, guint task, int pipe_end)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    GError *error = NULL;
    g_strfreev(sim_files_read_take_recent());
    cJSON *answer = tasks->work(task, tasks->data, &error);
    cJSON *reply = cJSON_CreateObject();
    cJSON_AddItemToObject(reply, "read", sim_files_read_export());
    if (answer != NULL)
        cJSON_AddItemToObject(reply, "answer", answer);
    else
        cJSON_AddStringToObject(reply, "reason", error->message);
    char *text = cJSON_PrintUnformatted(reply);
    _exit(dprintf(pipe_end, "%s", text) < 0);
}

static gboolean start(Pool *pool, guint task, GError **error)
{
    int ends[2];
    if (pipe(ends) != 0)
        return sim_fail(error, "cannot make a pipe: %s; lower --jobs", g_strerror(errno));
    (void)fflush(NULL);
    pid_t pid = fork();
    int cause = errno;
    if (pid == 0)
        serve(pool->tasks, task, ends[1]);
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return sim_fail(error, "cannot start a process: %s; lower --jobs", g_strerror(cause));
    }
    pool->workers[pool->n_busy] = (Worker){pid, task, g_string_new("")};
    pool->pipes[pool->n_busy++] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    return TRUE;
}

/* Returns the worker's exit status. The last worker takes its slot. */
static int release(Pool *pool, guint slot)
{
    int status = 0;
    close(pool->pipes[slot].fd);
    waitpid(pool->workers[slot].pid, &status, 0);
    g_string_free(pool->workers[slot].reply, TRUE);
    pool->workers[slot] = pool->workers[--pool->n_busy];
    pool->pipes[slot] = pool->pipes[pool->n_busy];
    return status;
}

static void finish(Pool *pool, guint slot)
{
    const SimTasks *tasks = pool->tasks;
    guint task = pool->workers[slot].task;
    g_autoptr(cJSON) reply = cJSON_Parse(pool->workers[slot].reply->str);
    int status = release(pool, slot);
    g_strfreev(sim_files_read_take_recent());
    sim_files_read_import(sim_json_member(reply, "read"));
    cJSON *answer = cJSON_DetachItemFromObjectCaseSensitive(reply, "answer");
    if (answer != NULL) {
        tasks->finish(task, answer, NULL, tasks->data);
        return;
    }
    const char *reason = sim_json_text(reply, "reason");
    g_autofree char *death = g_strdup_printf(
        "its process ended: %s", WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "no answer");
    tasks->finish(task, NULL, reason != NULL ? reason : death, tasks->data);
}

static gboolean listen_to_workers(Pool *pool, GError **error)
{
    if (poll(pool->pipes, pool->n_busy, -1) < 0)
        return errno == EINTR || sim_fail(error, "cannot wait for workers: %s", g_strerror(errno));
    for (guint slot = pool->n_busy; slot-- > 0;) {
        if (pool->pipes[slot].revents == 0)
            continue;
        char chunk[1 << 14];
        ssize_t n_read = read(pool->pipes[slot].fd, chunk, sizeof chunk);
        if (n_read > 0)
            g_string_append_len(pool->workers[slot].reply, chunk, n_read);
        else if (n_read == 0 || errno != EINTR)
            finish(pool, slot);
    }
    return TRUE;
}

gboolean sim_tasks_run(const SimTasks *tasks, GError **error)
{
    g_autofree Worker *workers = g_new0(Worker, tasks->n_jobs);
    g_autofree struct pollfd *pipes = g_new0(struct pollfd, tasks->n_jobs);
    Pool pool = {tasks, workers, pipes, 0};
    gboolean is_well = TRUE;
    for (guint next = 0; is_well && (next < tasks->n_tasks || pool.n_busy > 0);) {
        if (tasks->stops != NULL && *tasks->stops)
            break;
        gboolean can_start = next < tasks->n_tasks && pool.n_busy < tasks->n_jobs;
        is_well = can_start ? start(&pool, next++, error) : listen_to_workers(&pool, error);
    }
    while (pool.n_busy > 0) {
        kill(workers[0].pid, SIGKILL);
        release(&pool, 0);
    }
    return is_well;
}

guint sim_count_usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (guint)CPU_COUNT(&cores)
                                                           : g_get_num_processors();
}
