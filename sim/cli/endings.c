/* Exit statuses, and the handlers for signals and for a lack of memory. */
#include "cli/endings.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "cli/terminal.h"
#include "core/error.h"
#include "core/io/output.h"

#define NO_MEMORY "out of memory; allow it more, or give a smaller job"

static pid_t json_printer; /* this process under --json, and never a child of it */
static volatile sig_atomic_t interruption;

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

static void handle(int number, void (*handler)(int), unsigned flags)
{
    struct sigaction earlier;
    if (sigaction(number, NULL, &earlier) == 0 && earlier.sa_handler != SIG_IGN) /* as by nohup */
        sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = (int)flags}, NULL);
}

static void handle_interruptions(void (*handler)(int), unsigned flags)
{
    handle(SIGINT, handler, flags);
    handle(SIGTERM, handler, flags);
    handle(SIGHUP, handler, flags);
}

static void notice_interruption(int number)
{
    interruption = number;
}

const volatile sig_atomic_t *cli_defer_interruption(void)
{
    handle_interruptions(notice_interruption, SA_RESETHAND | SA_RESTART);
    return &interruption;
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
    handle_interruptions(die_tidily, 0);
    handle(SIGABRT, notice_abort, 0);
    handle(SIGPIPE, notice_failed_write, 0);
    handle(SIGXFSZ, notice_failed_write, 0);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, notice_glib_error, NULL);
    cJSON_InitHooks(&(cJSON_Hooks){g_malloc, g_free}); /* which never return NULL */
}
