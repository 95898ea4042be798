#include "replay/worker/watch.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/error.h"
#include "core/io/text.h"
#include "replay/backend.h"

static SimRankStatus unshared_status = {.position = -1};

/* Signal handlers and sim_backend_fail() take no context, so there is one of these. */
static struct {
    int rank;
    double timeout_s;
    const SimSchedule *schedule;
    SimRankStatus *status;
    volatile sig_atomic_t signal_number;
} watch = {.status = &unshared_status};

/* Launchers end the other ranks when one exits with a failure. */
void sim_backend_fail(SimBackendFailure failure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(watch.status->message, sizeof watch.status->message, format, arguments);
    va_end(arguments);
    g_atomic_int_set(&watch.status->exit_status, failure);

    if (watch.status == &unshared_status) {
        g_autofree char *where =
            sim_describe_status(watch.schedule, (guint)watch.rank, watch.status);
        g_autofree char *message = sim_text_escape_name(watch.status->message);
        if (failure == SIM_BACKEND_REFUSED)
            (void)fprintf(stderr, "%s: %s\n", g_get_prgname(), message);
        else
            (void)fprintf(stderr, "%s: rank %d, %s: %s\n", g_get_prgname(), watch.rank, where,
                          message);
    }
    _exit((int)failure);
}

void sim_watch_check(const GError *error)
{
    if (error != NULL)
        sim_backend_fail(g_error_matches(error, SIM_ERROR, SIM_ERROR_INPUT) ? SIM_BACKEND_REFUSED
                                                                            : SIM_BACKEND_FAILED,
                         "%s", error->message);
}

/* The watching thread prints the message, which a handler cannot do safely. */
static void on_signal(int number)
{
    watch.signal_number = number;
    sleep(2);
    _exit(128 + number);
}

static gpointer keep_watch(gpointer data G_GNUC_UNUSED)
{
    guint last_progress = 0;
    guint n_idle_beats = 0;
    while (!g_atomic_int_get(&watch.status->is_done)) {
        g_usleep(SIM_HEARTBEAT_MS * 1000UL);
        g_atomic_int_inc(&watch.status->heartbeat);
        guint progress = (guint)g_atomic_int_get(&watch.status->progress);
        n_idle_beats = progress == last_progress ? n_idle_beats + 1 : 0;
        last_progress = progress;

        if (watch.signal_number != 0)
            sim_backend_fail(SIM_BACKEND_FAILED, "ended by a signal (%s)",
                             g_strsignal(watch.signal_number));
        if (watch.status == &unshared_status &&
            n_idle_beats * (SIM_HEARTBEAT_MS / 1e3) > watch.timeout_s)
            sim_backend_fail(
                SIM_BACKEND_FAILED, "%s for %g s; if the operation is only slow, raise --timeout",
                watch.status->is_waiting ? "waited for other ranks" : "made no progress",
                watch.timeout_s);
    }
    return NULL;
}

static void share_status(const char *path)
{
    gsize size_bytes = (gsize)(watch.rank + 1) * sizeof(SimRankStatus);
    int file = open(path, O_RDWR | O_CLOEXEC);
    SimRankStatus *all = file >= 0
                             ? mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                             : MAP_FAILED;
    if (all == MAP_FAILED)
        sim_backend_fail(SIM_BACKEND_FAILED, "%s: cannot open the status file", path);
    close(file);
    all[watch.rank] = unshared_status;
    watch.status = &all[watch.rank];
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void sim_watch_start(int rank, const char *status_path, double timeout_s)
{
    static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTERM};
    watch.rank = rank;
    watch.timeout_s = timeout_s;
    unshared_status.pid = getpid();
    if (status_path != NULL)
        share_status(status_path);
    for (gsize i = 0; status_path == NULL && i < G_N_ELEMENTS(fatal_signals); i++)
        sigaction(fatal_signals[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    g_thread_unref(g_thread_new("watch", keep_watch, NULL));
}

void sim_watch_schedule(const SimSchedule *schedule)
{
    watch.schedule = schedule;
}

void sim_watch_stage(gboolean is_waiting, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(watch.status->stage, sizeof watch.status->stage, format, arguments);
    va_end(arguments);
    sim_watch_op((guint)-1, is_waiting);
}

void sim_watch_op(guint position, gboolean is_waiting)
{
    watch.status->position = (gint)position;
    watch.status->is_waiting = is_waiting;
    g_atomic_int_inc(&watch.status->progress);
}

void sim_watch_finish(void)
{
    g_atomic_int_set(&watch.status->is_done, TRUE);
}
