/* What ran on each rank and when, as read from PyTorch's profiler or from a timeline of ours. */
#pragma once

#include "trace/names.h"

enum {
    SIM_PROFILE_STREAMS = 31, /* a program's last stream is left for the host's waits */
    SIM_ANY_STREAM = -1,
};

/* The members of a collective: first, first + stride, ..., or those in @listed. */
typedef struct {
    guint first, stride, n_ranks; /* no ranks if they are unknown */
    const char *listed;           /* "0,1,5" if the stride is uneven; else NULL */
    const char *name, *label;     /* the process group's; interned, like the list */
    gboolean is_assumed;          /* the trace names no group, so it is everyone */
} SimProfileGroup;

/* Why a collective keeps its recorded time. */
typedef enum {
    SIM_MATCH_SIZED, /* it need not: it has a size and a group */
    SIM_MATCH_UNSIZED,
    SIM_MATCH_POINT_TO_POINT,
    SIM_MATCH_NO_GROUP,
    SIM_MATCH_DISAGREES, /* its members' traces have different collectives */
    SIM_N_MATCHES,
} SimMatchKind;

/* What the traces of all members say about a collective. */
typedef struct {
    SimMatchKind kind;
    gboolean has_peers; /* if not, it runs alone, and the rest is not set */
    guint slot;         /* in the profile's program */
    gboolean
        ends_early; /* a member ended before another began, so they do not wait for each other */
    double last_start_s; /* among its members */
    gint64 size_bytes;   /* of the most loaded member */
} SimMatch;

typedef struct {
    SimCollective collective; /* SIM_SENDRECV for sends, receives and all that has no model */
    gint64 size_bytes;        /* as nccl-tests counts; 0 if unknown */
    SimProfileGroup group;
    SimMatch match; /* set by sim_match_collectives() */
} SimProfileMessage;

/* A kernel, a copy or a collective. In a trace without a device, an outermost operator. */
typedef struct {
    double issued_s, start_s, end_s;
    const char *name;   /* interned */
    gint64 correlation; /* the profiler's number of its launch */
    guint thread;       /* of the host, that issued it */
    guint stream;
    guint message; /* index, if it is communication */
    guint8 work;   /* a SimWork */
    guint8 follows_wait;
} SimActivity;

typedef enum {
    SIM_WAIT_IN_STREAM,  /* a stream's next activity waits for an event; the host goes on */
    SIM_WAIT_FOR_STREAM, /* in the rest, the host waits */
    SIM_WAIT_FOR_EVENT,
    SIM_WAIT_FOR_DEVICE,
    SIM_WAIT_FOR_ROOM, /* a slow launch, which may have found the queue full */
} SimWaitKind;

/* A call of the host. Most traces do not say which streams it concerns. */
typedef struct {
    SimWaitKind kind;
    guint thread;
    gint stream, awaited_stream;
    double start_s, end_s;
    double recorded_s; /* it waits for what was issued on the awaited stream up to this time */
} SimHostWait;

typedef struct {
    char *path;
    gint rank, world_size; /* -1 if the file does not say */
    const char *device;    /* interned, or NULL */
    double origin_us;      /* of its times, on the clock that ranks share */
    double peak_bytes;
    guint n_steps;
    gboolean is_on_cpu;
    gboolean names_waits; /* it says what waits for what, so nothing is inferred */

    GArray *activities;  /* SimActivity, in issue order; those of a stream do not overlap */
    GArray *messages;    /* SimProfileMessage */
    GArray *waits;       /* SimHostWait, by end */
    GPtrArray *streams;  /* names, interned; the busiest with kernels comes first */
    GHashTable *awaited; /* in our exports: by correlation, a GSList of those that it waits for */
} SimProfile;

SimProfile *sim_profile_new(const char *path);
void sim_profile_free(SimProfile *profile);

static inline SimActivity *sim_profile_activity(const SimProfile *profile, guint index)
{
    return &g_array_index(profile->activities, SimActivity, index);
}

static inline SimProfileMessage *sim_profile_message(const SimProfile *profile,
                                                     const SimActivity *activity)
{
    return &g_array_index(profile->messages, SimProfileMessage, activity->message);
}

/* Puts a reader's activities and waits, which may be in any order, into the order above. */
void sim_profile_sort(SimProfile *profile, GPtrArray *notes);

/* Joins runs of up to @run_length kernels that wait for nothing but each other and the host. Each
 * run keeps its end and its kernels' total time. */
void sim_profile_coarsen(SimProfile *profile, guint run_length);

/* Adds @shift_s to all its times. */
void sim_profile_shift(SimProfile *profile, double shift_s);

typedef struct {
    guint n_ranks;
    GPtrArray *profiles; /* SimProfile, by rank; their times count from the first start */
    GArray *shown_as;    /* gint: in a timeline of ours, the rank that stands for each, or -1 */
    gboolean is_ours;    /* its times then count from the start of the step */
    gboolean is_simulated;
} SimProfiles;

/* @step is the number of one step of the profiler, or -1. Our own files have only one, and
 * are read whole. */
SimProfiles *sim_profiles_load(const GPtrArray *files, gint64 step, GPtrArray *notes,
                               GError **error);
void sim_profiles_free(SimProfiles *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimProfiles, sim_profiles_free)

static inline SimProfile *sim_profiles_at(const SimProfiles *set, guint index)
{
    return set->profiles->pdata[index];
}

/* The index of the profile that stands for @rank: its own, that of its class, or else that of the
 * nearest rank below it. */
guint sim_profiles_stand_in(const SimProfiles *set, guint rank);

/* Moves time 0 to the first start, and returns the last end. */
double sim_profiles_rebase(SimProfiles *set);
