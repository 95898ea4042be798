#include "simgrid/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.h"
#include "core/interrupt.h"

struct SimChild {
    pid_t pid;
    int socket;
    int log; /* takes the child's standard output and error */
    guint *progress;
};

/* The child keeps none of the caller's files. Were it to hold the socket of another thread's child,
 * that thread would never learn of its child's death. */
static void become_child(SimChild *child)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    (void)signal(SIGABRT, SIG_DFL);

    int socket = fcntl(child->socket, F_DUPFD, STDERR_FILENO + 1);
    dup2(child->log, STDOUT_FILENO);
    dup2(child->log, STDERR_FILENO);
    child->socket = dup2(socket, STDIN_FILENO);
    closefrom(STDERR_FILENO + 1);
    __fpurge(stdout);
}

SimChild *sim_child_start(void (*serve)(SimChild *parent, gconstpointer data), gconstpointer data,
                          GError **error)
{
    g_autoptr(SimChild) child = g_new(SimChild, 1);
    *child = (SimChild){
        .pid = -1,
        .socket = -1,
        .log = memfd_create("simgrid", MFD_CLOEXEC),
        .progress =
            mmap(NULL, sizeof(guint), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0),
    };
    int ends[2];
    if (child->log >= 0 && child->progress != MAP_FAILED &&
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0) {
        /* The parent's waits wake up now and then, to see whether it is interrupted. */
        const struct timeval period = {.tv_usec = 100000};
        setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &period, sizeof period);
        child->pid = fork();
        child->socket = ends[child->pid == 0];
        close(ends[child->pid != 0]);
    }
    if (child->pid < 0) {
        (void)sim_fail(error, "cannot start a process for SimGrid: %s", g_strerror(errno));
        return NULL;
    }
    if (child->pid == 0) {
        become_child(child);
        serve(child, data);
        _exit(0);
    }
    return g_steal_pointer(&child);
}

void sim_child_free(SimChild *child)
{
    if (child->pid > 0) {
        kill(child->pid, SIGKILL);
        waitpid(child->pid, NULL, 0);
    }
    if (child->socket >= 0)
        close(child->socket);
    if (child->log >= 0)
        close(child->log);
    if (child->progress != MAP_FAILED)
        munmap(child->progress, sizeof(guint));
    g_free(child);
}

static gboolean write_all(SimChild *peer, gconstpointer data, gsize size_bytes)
{
    for (gsize done = 0; done < size_bytes;) {
        ssize_t sent =
            send(peer->socket, (const char *)data + done, size_bytes - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return FALSE;
        done += (gsize)MAX(sent, 0);
    }
    return TRUE;
}

gboolean sim_child_send(SimChild *peer, gconstpointer data, gsize size_bytes)
{
    return write_all(peer, &size_bytes, sizeof size_bytes) && write_all(peer, data, size_bytes);
}

gboolean sim_child_read(SimChild *peer, gpointer data, gsize size_bytes)
{
    for (gsize done = 0; done < size_bytes;) {
        ssize_t received = recv(peer->socket, (char *)data + done, size_bytes - done, 0);
        if (received == 0 || (received < 0 && errno != EINTR && errno != EAGAIN) ||
            sim_is_interrupted())
            return FALSE;
        done += (gsize)MAX(received, 0);
    }
    return TRUE;
}

gboolean sim_child_receive(SimChild *child, GArray *array)
{
    gsize size_bytes = 0;
    if (!sim_child_read(child, &size_bytes, sizeof size_bytes))
        return FALSE;
    gsize element_bytes = g_array_get_element_size(array);
    guint n_before = array->len;
    g_array_set_size(array, n_before + (guint)(size_bytes / element_bytes));
    return size_bytes == 0 ||
           sim_child_read(child, array->data + n_before * element_bytes, size_bytes);
}

volatile guint *sim_child_progress(SimChild *peer)
{
    return peer->progress;
}

char *sim_child_last_words(SimChild *child)
{
    char raw[600] = "";
    if (pread(child->log, raw, sizeof raw - 1, 0) <= 0)
        return g_strdup("it stopped without a message");

    g_autofree char *valid = g_utf8_make_valid(raw, -1);
    g_autoptr(GRegex) noise = g_regex_new(
        "(?s)(\\[[^]]*\\]|\\s)+|(Backtrace|terminate called|Existing config keys).*", 0, 0, NULL);
    char *words = g_regex_replace_literal(noise, valid, -1, 0, " ", 0, NULL);
    return g_strstrip(words);
}

gboolean sim_child_is_ready(SimChild *child)
{
    return recv(child->socket, &(char){0}, 1, MSG_PEEK) >= 0 || (errno != EINTR && errno != EAGAIN);
}

GStrv sim_child_read_log(SimChild *child)
{
    char raw[4000] = "";
    gboolean is_read = pread(child->log, raw, sizeof raw - 1, 0) > 0;
    g_autofree char *valid = g_utf8_make_valid(is_read ? raw : "", -1);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
    g_autoptr(GStrvBuilder) logged = g_strv_builder_new();
    for (char **line = lines; *line != NULL && line[1] != NULL; line++) {
        if (g_str_has_prefix(*line, SIM_LOG_MARK))
            g_strv_builder_add(logged, *line + strlen(SIM_LOG_MARK));
    }
    return g_strv_builder_end(logged);
}
