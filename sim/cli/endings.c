#include "cli/endings.h"

#include <cJSON.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "core/output.h"

static void die_tidily(int number)
{
    sim_output_remove_drafts();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

/* Once `head` has read enough, there is no more to do or say. Any other write fails with a cause,
 * which its writer reports. */
static void notice_failed_write(G_GNUC_UNUSED int number)
{
    struct pollfd out = {.fd = STDOUT_FILENO};
    if (poll(&out, 1, 0) > 0) {
        sim_output_remove_drafts();
        _exit(CLI_EXIT_FAILED);
    }
}

static void handle(int number, void (*handler)(int))
{
    struct sigaction earlier;
    if (sigaction(number, NULL, &earlier) == 0 && earlier.sa_handler != SIG_IGN) /* as by nohup */
        sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
}

static void end_without_memory(void)
{
    static const char message[] = "shardsim: out of memory; allow it more, or give a smaller job\n";
    sim_output_remove_drafts();
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(CLI_EXIT_FAILED);
}

static void notice_glib_error(const char *domain, GLogLevelFlags level, const char *message,
                              gpointer data)
{
    if (strstr(message, "failed to allocate") != NULL)
        end_without_memory();
    sim_output_remove_drafts();
    g_log_default_handler(domain, level, message, data);
}

/* GLib aborts if it lacks even the memory to log that. */
static void notice_abort(int number)
{
    if (errno == ENOMEM)
        end_without_memory();
    die_tidily(number);
}

void cli_prepare_endings(void)
{
    handle(SIGINT, die_tidily);
    handle(SIGTERM, die_tidily);
    handle(SIGHUP, die_tidily);
    handle(SIGABRT, notice_abort);
    handle(SIGPIPE, notice_failed_write);
    handle(SIGXFSZ, notice_failed_write);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, notice_glib_error, NULL);
    cJSON_InitHooks(&(cJSON_Hooks){g_malloc, g_free}); /* which never return NULL */
}
