/* Reads back a trace that run or replay wrote, and hands on the operations of each rank. */
#pragma once

#include "core/io/output.h"
#include "core/timeline.h"

/* The strings are interned. */
typedef struct {
    const char *name, *kind, *what, *phase, *unit;
    gint microbatch;
    double start_s, duration_s;
} SimRecordedOp;

typedef struct {
    GArray *ops; /* SimRecordedOp, in the file's order */
    double peak_bytes;
} SimRecordedRank;

typedef struct {
    char *path;
    gboolean is_measured;
    const char *precision;
    double step_s;
    GArray *shown_as;  /* gint, by rank: the rank in the file that stands for it, or -1 */
    GHashTable *ranks; /* a rank in the file, to its SimRecordedRank */
} SimRecording;

SimRecording *sim_recording_load(const char *path, GError **error);
void sim_recording_free(SimRecording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimRecording, sim_recording_free)

/* What stands for @rank, or NULL. */
const SimRecordedRank *sim_recording_rank(const SimRecording *recording, guint rank);

/* The timeline of a replay of @schedule, with a lane for each rank. Markers are not in a trace, and
 * get empty spans at time 0. */
SimTimeline *sim_read_spans(const SimSchedule *schedule, const char *path, GError **error);

/* One Perfetto file in which each rank of @first lies above the same rank of @second. */
gboolean sim_write_side_by_side(SimOutput *output, const SimRecording *first,
                                const SimRecording *second, GError **error);
