#include "replay/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.h"
#include "replay/backend.h"
#include "replay/status.h"

enum { POLL_MS = 50 };

static const double longest_silence_s = 10; /* without a heartbeat, a rank is taken to be stopped */
static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static struct sigaction earlier_actions[G_N_ELEMENTS(interrupts)];
static volatile sig_atomic_t interruption;

static void on_interrupt(int number)
{
    interruption = number;
}

void sim_hold_interrupts(void)
{
    interruption = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(interrupts); i++) {
        sigaction(interrupts[i], &(struct sigaction){.sa_handler = on_interrupt},
                  &earlier_actions[i]);
        if (interrupts[i] == SIGHUP && earlier_actions[i].sa_handler == SIG_IGN) /* under nohup */
            sigaction(SIGHUP, &earlier_actions[i], NULL);
    }
}

void sim_release_interrupts(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(interrupts); i++)
        sigaction(interrupts[i], &earlier_actions[i], NULL);
    if (interruption != 0)
        (void)raise(interruption);
}

/* Time is counted in polls, so that no rank seems silent while this process is suspended. */
typedef struct {
    guint heartbeat, n_silent_polls;
} Heartbeat;

typedef struct {
    const SimSupervision *job;
    guint n_ranks;
    SimRankStatus *statuses;
    Heartbeat *heartbeats;
    guint progress, n_idle_polls; /* of all ranks together */
    GPid launcher;                /* 0 once it has been reaped */
    int launcher_status;
} Watch;

static gboolean launcher_has_ended(Watch *watch)
{
    if (watch->launcher != 0 && waitpid(watch->launcher, &watch->launcher_status, WNOHANG) != 0)
        watch->launcher = 0;
    return watch->launcher == 0;
}

static gboolean is_alive(const SimRankStatus *status)
{
    return status->pid > 0 && kill(status->pid, 0) == 0;
}

static gboolean report_rank(const Watch *watch, guint rank, const char *verb, const char *detail,
                            GError **error)
{
    g_autofree char *where =
        sim_describe_status(watch->job->schedule, rank, &watch->statuses[rank]);
    return sim_fail(error, "rank %u %s %s%s%s", rank, verb, where, *detail != '\0' ? ": " : "",
                    detail);
}

/* A rank that says why it failed is reported before one that is just gone, which mpirun may have
 * killed because of it. */
static gboolean check_ranks(Watch *watch, GError **error)
{
    for (guint rank = 0; rank < watch->n_ranks; rank++) {
        SimRankStatus *status = &watch->statuses[rank];
        gint exit_status = g_atomic_int_get(&status->exit_status);
        if (exit_status == SIM_BACKEND_REFUSED)
            return sim_refuse(error, "%s", status->message);
        if (exit_status != 0)
            return report_rank(watch, rank, "failed", status->message, error);
    }
    for (guint rank = 0; rank < watch->n_ranks; rank++) {
        SimRankStatus *status = &watch->statuses[rank];
        Heartbeat *last = &watch->heartbeats[rank];
        *last = (Heartbeat){status->heartbeat,
                            status->heartbeat == last->heartbeat ? last->n_silent_polls + 1 : 0};
        if (status->pid == 0) {
            last->n_silent_polls = 0;
        } else if (!is_alive(status) && !g_atomic_int_get(&status->is_done)) {
            return g_atomic_int_get(&status->exit_status) != 0
                       ? check_ranks(watch, error)
                       : report_rank(watch, rank, "died", "", error);
        } else if (!status->is_done && last->n_silent_polls * (POLL_MS / 1e3) >
                                           MIN(longest_silence_s, MAX(watch->job->timeout_s, 1))) {
            return report_rank(watch, rank, "hung", "its process has stopped", error);
        }
    }
    return TRUE;
}

/* When nothing moves, the rank at fault is one that is not waiting for the others. */
static gboolean check_progress(Watch *watch, GError **error)
{
    guint progress = 0;
    guint suspect = 0;
    gboolean is_done = TRUE;
    for (guint rank = watch->n_ranks; rank-- > 0;) {
        const SimRankStatus *status = &watch->statuses[rank];
        const SimRankStatus *other = &watch->statuses[suspect];
        progress += status->progress;
        is_done &= status->is_done;
        gboolean is_silent =
            watch->heartbeats[rank].n_silent_polls * POLL_MS > 5 * SIM_HEARTBEAT_MS;
        if (!status->is_done && (is_silent || (!status->is_waiting && other->is_waiting)))
            suspect = rank;
    }
    watch->n_idle_polls = progress == watch->progress ? watch->n_idle_polls + 1 : 0;
    watch->progress = progress;
    double limit_s =
        progress == 0 || is_done ? MAX(watch->job->timeout_s, 600) : watch->job->timeout_s;
    if (watch->n_idle_polls * (POLL_MS / 1e3) <= limit_s)
        return TRUE;
    g_autofree char *detail = g_strdup_printf(
        "no rank moved for %g s%s; if the operation is only slow, raise --timeout", limit_s,
        watch->statuses[suspect].is_waiting
            ? ", and all wait for a message, so the fault may be a peer's"
            : "");
    return report_rank(watch, suspect, "hung", detail, error);
}

static gboolean report_launcher(const Watch *watch, GError **error)
{
    if (watch->launcher_status == 0)
        return TRUE;
    g_autofree char *log = NULL;
    g_file_get_contents(watch->job->log_path, &log, NULL, NULL);
    return sim_fail(error, "mpirun failed, and printed:\n%.2000s",
                    log != NULL ? g_strstrip(log) : "");
}

static gboolean keep_watch(Watch *watch, GError **error)
{
    for (;;) {
        gboolean has_ended = launcher_has_ended(watch);
        if (interruption != 0)
            return sim_fail(error, "interrupted");
        if (!check_ranks(watch, error) || !check_progress(watch, error))
            return FALSE;
        if (has_ended)
            return report_launcher(watch, error);
        g_usleep(POLL_MS * 1000UL);
    }
}

/* mpirun gets a moment to remove its shared memory. Workers die with it in any case. */
static void end_job(Watch *watch)
{
    for (guint rank = 0; watch->launcher != 0 && rank < watch->n_ranks; rank++) {
        if (is_alive(&watch->statuses[rank]))
            kill(watch->statuses[rank].pid, SIGKILL);
    }
    if (watch->launcher != 0)
        kill(watch->launcher, SIGTERM);
    for (guint n_polls = 0; !launcher_has_ended(watch); n_polls++) {
        if (n_polls * POLL_MS > 4000)
            kill(-watch->launcher, SIGKILL);
        g_usleep(POLL_MS * 1000UL);
    }
}

/* In a process group of its own, mpirun does not race us to handle Ctrl-C. */
static void set_up_launcher(gpointer data G_GNUC_UNUSED)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static gboolean start_launcher(Watch *watch, GError **error)
{
    const SimSupervision *job = watch->job;
    int log = open(job->log_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    g_autoptr(GError) cause = NULL;
    g_spawn_async_with_fds(NULL, job->command, job->environment,
                           G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, set_up_launcher, NULL,
                           &watch->launcher, -1, log, log, &cause);
    if (log >= 0)
        close(log);
    return cause == NULL ||
           sim_fail(error, "%s; Open MPI has it, and ./bootstrap installs that", cause->message);
}

gboolean sim_supervise(const SimSupervision *job, GError **error)
{
    guint n_ranks = job->schedule->n_ranks;
    gsize size_bytes = n_ranks * sizeof(SimRankStatus);
    int file = open(job->status_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    int cause = file >= 0 ? posix_fallocate(file, 0, (off_t)size_bytes) : errno;
    SimRankStatus *statuses =
        cause == 0 ? mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                   : MAP_FAILED;
    if (file >= 0)
        close(file);
    if (statuses == MAP_FAILED)
        return sim_fail(error, "%s: %s", job->status_path, g_strerror(cause != 0 ? cause : errno));

    g_autofree Heartbeat *heartbeats = g_new0(Heartbeat, n_ranks);
    Watch watch = {job, n_ranks, statuses, .heartbeats = heartbeats};
    gboolean has_succeeded = start_launcher(&watch, error) && keep_watch(&watch, error);
    end_job(&watch);
    munmap(statuses, size_bytes);
    return has_succeeded;
}
