/* The program that the script self-check builds and runs.
 *
 * Each part runs in processes of its own, so that one that fails or hangs leaves the others to be
 * tried. CUDA does not survive a fork, so the parent never touches it. */
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "replay/check/self_check.h"
#include "replay/cuda/check_parts.h"
#include "replay/cuda/device.h"

enum { TIME_LIMIT_S = 300, EXIT_WRONG = 3 /* ran to the end, with failures */ };

/* A part is a SimKernelFamily, or one of these. */
enum { STREAMS = SIM_N_KERNEL_FAMILIES, HOST, MESSAGES, INTRODUCTION };

static int inboxes[SIM_CHECK_MAX_RANKS][2]; /* a pipe to each rank */
static char failed[256], skipped[256];      /* the names of those parts */

void sim_backend_fail(SimBackendFailure failure, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "self-check: %s\n", message);
    _exit((int)failure);
}

static void require(bool has_worked, const char *call)
{
    if (!has_worked)
        sim_backend_fail(SIM_BACKEND_FAILED, "%s: %s", call, strerror(errno));
}

/* Up to 512 bytes cross a pipe in one piece. */
void sim_backend_share(const SimGroupSetup *group, void *data, size_t size_bytes)
{
    if (group->index > 0)
        require(read(inboxes[group->ranks[group->index]][0], data, size_bytes) ==
                    (ssize_t)size_bytes,
                "read");
    for (int i = 1; group->index == 0 && i < group->n_members; i++)
        require(write(inboxes[group->ranks[i]][1], data, size_bytes) == (ssize_t)size_bytes,
                "write");
}

/* Also leaves the number of GPUs in the first pipe. */
static void introduce(const SimBackendDevice *device)
{
    int n_gpus = 0, runtime = 0, driver = 0;
    SIM_CUDA(cudaGetDeviceCount(&n_gpus));
    SIM_CUDA(cudaRuntimeGetVersion(&runtime));
    SIM_CUDA(cudaDriverGetVersion(&driver));
    printf("# %d x %s, %d SMs, %.1f GB; CUDA runtime %d, driver %d\n", n_gpus, device->name,
           (int)device->compute_units, (double)device->memory_bytes / 1e9, runtime, driver);
    require(write(inboxes[0][1], &n_gpus, sizeof n_gpus) == sizeof n_gpus, "write");
}

/* Returns the rank's exit status. */
static int run_rank(int part, int rank, int n_ranks)
{
    alarm(TIME_LIMIT_S);
    SimBackendDevice device =
        sim_backend_open(&(SimBackendSetup){rank, n_ranks, SIM_CHECK_STREAMS, SIM_CHECK_EVENTS});
    unsigned n_failures = 0;
    if (part == INTRODUCTION) {
        introduce(&device);
    } else if (part == STREAMS) {
        n_failures = sim_check_streams();
    } else if (part == HOST) {
        n_failures = sim_self_check_host();
#ifndef SIM_WITHOUT_NCCL
    } else if (part == MESSAGES) {
        n_failures = sim_check_messages(&device, rank, n_ranks);
#endif
    } else {
        n_failures = sim_self_check_family(&device, (SimKernelFamily)part);
        sim_print_speeds(&device, (SimKernelFamily)part);
    }
    SIM_CUDA(cudaDeviceSynchronize());
    return n_failures > 0 ? EXIT_WRONG : 0;
}

/* Waits for one of the ranks, strikes it from @pids, and returns its exit status. */
static int reap(pid_t *pids, int n_ranks)
{
    int status = 0, rank = 0;
    pid_t pid = wait(&status);
    require(pid > 0, "wait");
    while (rank < n_ranks - 1 && pids[rank] != pid)
        rank++;
    pids[rank] = 0;
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    printf("FAIL rank %d: %s\n", rank,
           WTERMSIG(status) == SIGALRM ? "hung" : strsignal(WTERMSIG(status)));
    return SIM_BACKEND_FAILED;
}

/* Returns the first exit status that is not 0. A rank that stops early takes the rest with it. */
static int run_part(int part, int n_ranks)
{
    pid_t pids[SIM_CHECK_MAX_RANKS];
    for (int rank = 0; rank < n_ranks; rank++) {
        require((pids[rank] = fork()) >= 0, "fork");
        if (pids[rank] == 0)
            exit(run_rank(part, rank, n_ranks));
    }
    int result = 0;
    for (int i = 0; i < n_ranks; i++) {
        int status = reap(pids, n_ranks);
        for (int rank = 0; status != 0 && status != EXIT_WRONG && rank < n_ranks; rank++) {
            if (pids[rank] != 0)
                (void)kill(pids[rank], SIGKILL);
        }
        result = result != 0 ? result : status;
    }
    return result;
}

static void note(char list[256], const char *name)
{
    size_t length = strlen(list);
    (void)snprintf(list + length, 256 - length, " %s", name);
}

static void try_part(const char *name, int part, int n_ranks)
{
    printf("\n# %s\n", name);
    if (run_part(part, n_ranks) != 0)
        note(failed, name);
}

static void try_parts(int n_gpus)
{
    for (int family = 0; family < SIM_N_KERNEL_FAMILIES; family++) {
#ifdef SIM_WITHOUT_CUDNN
        if (family == SIM_KERNEL_ATTENTION) {
            note(skipped, "attention");
            continue;
        }
#endif
        try_part(sim_kernel_family_names[family], family, 1);
    }
    try_part("streams", STREAMS, 1);
    try_part("host", HOST, 1);
#ifdef SIM_WITHOUT_NCCL
    (void)n_gpus;
    note(skipped, "messages");
#else
    try_part("messages", MESSAGES, n_gpus < SIM_CHECK_MAX_RANKS ? n_gpus : SIM_CHECK_MAX_RANKS);
    if (n_gpus == 1)
        note(skipped, "transfers");
#endif
}

int main(void)
{
    require(setvbuf(stdout, NULL, _IOLBF, 0) == 0, "setvbuf");
    for (int rank = 0; rank < SIM_CHECK_MAX_RANKS; rank++)
        require(pipe(inboxes[rank]) == 0, "pipe");
    int n_gpus = 0, status = run_part(INTRODUCTION, 1);
    if (status != 0)
        return status;
    require(read(inboxes[0][0], &n_gpus, sizeof n_gpus) == sizeof n_gpus, "read");

    try_parts(n_gpus);
    if (skipped[0] != '\0')
        printf("\nskipped:%s", skipped);
    printf("\n%s%s\n", failed[0] != '\0' ? "FAILED:" : "passed", failed);
    return failed[0] != '\0';
}
