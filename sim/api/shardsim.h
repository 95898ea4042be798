/* shardsim as a library: a workload in, and what the program prints with --json out.
 *
 *     cc program.c $(pkg-config --cflags --libs shardsim)
 *
 * Nothing here prints, or exits on bad input. Calls may be made from any number of threads at once.
 * Only a SimGrid file, or the SimGrid engine, takes a child process, which is reaped before the
 * call returns. */
#ifndef SHARDSIM_H
#define SHARDSIM_H

#ifdef __cplusplus
extern "C" {
#endif

/* Each field overrides those before it, and any may be NULL. A list ends with NULL. */
typedef struct {
    const char *json;            /* the text of a workload */
    const char *const *files;    /* paths of whatever `shardsim run` takes */
    const char *const *settings; /* "KEY=VALUE", as after --set */
    const char *platform;        /* a catalogue name or a SimGrid file, as after --platform */
} ShardsimSources;

/* The program's exit statuses. */
typedef enum {
    SHARDSIM_ANSWERED = 0, /* also if the job does not fit */
    SHARDSIM_FAILED = 1,
    SHARDSIM_BAD_INPUT = 2
} ShardsimStatus;

typedef struct ShardsimResult ShardsimResult;

/* Simulates a step. A result is never NULL, and keeps no pointer into the arguments. */
ShardsimResult *shardsim_run(const ShardsimSources *sources);

/* The commands of the same names. @options are words of their command lines, such as
 * {"--vary", "seq=2048,4096", "--jobs=2", NULL}, and may be NULL. */

/* --total-params, --largest-layer-params, --gpus-per-node, --nodes, --buffer-factor */
ShardsimResult *shardsim_memory(const ShardsimSources *sources, const char *const *options);

/* --vary, --keep, --part, --jobs. A sweep in which no point has figures is an error. */
ShardsimResult *shardsim_sweep(const ShardsimSources *sources, const char *const *options);

/* --devices, --vary, --top, --limit, --exhaustive, --jobs */
ShardsimResult *shardsim_search(const ShardsimSources *sources, const char *const *options);

/* Frees @result, which may be NULL, and the strings that came from it. */
void shardsim_free(ShardsimResult *result);

ShardsimStatus shardsim_status(const ShardsimResult *result);

/* Why there is no answer, with the file, the key and the remedy. NULL if there is one. */
const char *shardsim_error(const ShardsimResult *result);

/* The answer in UTF-8, with its "notes" on what was assumed. NULL after an error. */
const char *shardsim_json(const ShardsimResult *result);

/* The number at a dotted @path of the answer, in seconds or bytes: "step_s", "tokens_per_s", "mfu",
 * "devices", "memory.peak_bytes" and so on. Lists count from 0, as in "results.0.step_s".
 * True and false, as in "fits", are 1 and 0.
 * NaN if the figure is unknown, if there is no such number, and after an error. */
double shardsim_number(const ShardsimResult *result, const char *path);

/* Such as "0.1.0". */
const char *shardsim_version(void);

#ifdef __cplusplus
}
#endif

#endif
