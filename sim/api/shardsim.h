/* shardsim as a library: a workload in, and the answer of `shardsim run --json` out.
 *
 *     cc program.c $(pkg-config --cflags --libs shardsim)
 *
 * Nothing here prints, or exits on bad input. A run may fork a child process for SimGrid, and has
 * reaped it when it returns. Make runs from one thread at a time. */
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

/* Simulates a step. The result is never NULL, and keeps no pointer into @sources. */
ShardsimResult *shardsim_run(const ShardsimSources *sources);

/* Frees @result, which may be NULL, and the strings that came from it. */
void shardsim_free(ShardsimResult *result);

ShardsimStatus shardsim_status(const ShardsimResult *result);

/* Why there is no answer, with the file, the key and the remedy. NULL if there is one. */
const char *shardsim_error(const ShardsimResult *result);

/* The answer in UTF-8, with its "notes" on what was assumed or not modelled. NULL after an error.
 */
const char *shardsim_json(const ShardsimResult *result);

/* The number at a dotted @path of the answer, in seconds or bytes: "step_s", "tokens_per_s", "mfu",
 * "devices", "memory.peak_bytes" and so on. True and false, as in "fits", are 1 and 0.
 * NaN if the figure is unknown, if there is no such number, and after an error. */
double shardsim_number(const ShardsimResult *result, const char *path);

/* Such as "0.1.0". */
const char *shardsim_version(void);

#ifdef __cplusplus
}
#endif

#endif
