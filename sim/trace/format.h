/* What the reader of each trace format is asked, and the schedule that it hands back. */
#pragma once

#include "core/job/platform_request.h"
#include "core/schedule.h"

typedef struct {
    const GPtrArray *paths; /* files of one format, in natural order; at least one */
    gint64 step;            /* trace.step, or -1 */
    gboolean has_platform;  /* the user has named or changed one, and so asks a what-if */
    GPtrArray *notes;
    guint n_ranks; /* trace.ranks, or 0 */
    const SimPlatformRequest *platform;
} SimImportRequest;

/* A reader fills in what it knows; the rest stays 0. */
typedef struct {
    const char *format;    /* its title */
    SimSchedule *schedule; /* has passed sim_schedule_check() */
    guint n_files;
    const char *device;        /* that it was recorded on; interned */
    double span_s;             /* as recorded, from the first start to the last end */
    double peak_bytes;         /* allocated on the fullest rank, as recorded */
    guint n_steps;             /* of the profiler, that the schedule covers */
    guint n_retimed, n_kept;   /* collectives timed on the platform, and as recorded */
    gboolean ignores_platform; /* every time is the recorded one */
    gboolean ignores_device;   /* every kernel has a recorded time */
    gboolean includes_overlap; /* its kernel times have the slowing by collectives in them */
    cJSON *platform;           /* the section of the workload that it was exported from */
} SimImport;

typedef struct {
    const char *title; /* such as "PyTorch profiler trace" */
    /* @head is up to SIM_TRACE_HEAD_BYTES from the start of the file, unzipped, and then a NUL. */
    gboolean (*recognises)(const char *head, gsize size_bytes);
    gboolean (*read)(const SimImportRequest *request, SimImport *import, GError **error);
} SimTraceFormat;

enum { SIM_TRACE_HEAD_BYTES = 1 << 18 };

extern const SimTraceFormat sim_format_timeline, sim_format_kineto, sim_format_chakra;
