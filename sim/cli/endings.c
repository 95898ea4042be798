#include "cli/endings.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "cli/terminal.h"
#include "core/error.h"
#include "core/io/output.h"

#define NO_MEMORY "out of memory; allow it more, or give a smaller job"

static pid_t json_printer; /* this process under --json, and never a child of it */

int cli_exit_status(const GError *error)
{
    return g_error_matches(error, SIM_ERROR, SIM_ERROR_INPUT) ? CLI_EXIT_BAD_INPUT
                                                              : CLI_EXIT_FAILED;
}

void cli_add_error(cJSON *root, const GError *error)
{
    cJSON_AddStringToObject(root, "error", error->message);
    cJSON_AddNumberToObject(root, "exit_status", cli_exit_status(error));
}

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
    static const char message[] = "shardsim: " NO_MEMORY "\n";
    static const char json[] = "{\"error\": \"" NO_MEMORY "\", \"exit_status\": 1}\n";
    sim_output_remove_drafts();
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    if (json_printer == getpid() && !cli_has_printed())
        (void)!write(STDOUT_FILENO, json, sizeof json - 1);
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

void cli_prepare_endings(gboolean wants_json)
{
    json_printer = wants_json ? getpid() : 0;
    handle(SIGINT, die_tidily);
    handle(SIGTERM, die_tidily);
    handle(SIGHUP, die_tidily);
    handle(SIGABRT, notice_abort);
    handle(SIGPIPE, notice_failed_write);
    handle(SIGXFSZ, notice_failed_write);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, notice_glib_error, NULL);
    cJSON_InitHooks(&(cJSON_Hooks){g_malloc, g_free}); /* which never return NULL */
}
