/* Reads the events of one file of PyTorch's profiler, and hands on a SimProfile. Only a few numbers
 * of each event are kept. */
#pragma once

#include "core/io/json.h"
#include "core/timeline.h"
#include "trace/kineto/profile.h"

typedef enum {
    SIM_CALL_LAUNCH,
    SIM_CALL_BLOCKING_COPY,
    SIM_CALL_RECORD,
    SIM_CALL_WAIT, /* plus a SimWaitKind */
} SimCallKind;

/* Of the CUDA or HIP runtime. */
typedef struct {
    gint64 correlation;
    SimSpan span;
    guint thread, kind;
} SimRuntimeCall;

/* What a "cuda_sync" event adds to the call with its correlation. */
typedef struct {
    gint64 correlation, record_correlation;
    gint stream, awaited_stream;
} SimSyncDetail;

/* An operator on the host, or an annotation such as "nccl:all_reduce". */
typedef struct {
    SimSpan span;
    const char *name;
    guint thread;
    guint message; /* of an annotation */
} SimHostSlice;

typedef struct {
    gint64 number;
    SimSpan span;
} SimProfilerStep;

/* The profile's activities are not yet issued, and its messages have only their own arguments. */
typedef struct {
    SimProfile *profile;
    GArray *calls;       /* SimRuntimeCall */
    GArray *details;     /* SimSyncDetail */
    GArray *operators;   /* SimHostSlice; only while no device has been seen */
    GArray *annotations; /* SimHostSlice */
    GArray *steps;       /* SimProfilerStep */
} SimKinetoEvents;

/* events.c: adds the profile in @path to @set, or all those of a timeline of ours. */
gboolean sim_kineto_read(const char *path, gint64 step, SimProfiles *set, GPtrArray *notes,
                         GError **error);

/* messages.c: what the arguments of a kernel or an annotation say about a collective. The
 * size is that of the input until sim_kineto_complete_message(). */
SimProfileMessage sim_kineto_message(const char *name, const cJSON *args);
void sim_kineto_complete_message(SimProfileMessage *message, gint world_size);

/* link.c: joins activities to their launches, or makes them from operators; and keeps those
 * of @step unless it is -1. */
gboolean sim_kineto_link(SimKinetoEvents *events, gint64 step, GError **error);
