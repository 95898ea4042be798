/* Reads a large JSON trace, plain or gzipped, and hands on one event at a time. */
#pragma once

#include "core/io/json.h"

typedef struct {
    /* A top-level member that is no list, or an item of any list but the events. May be NULL. */
    void (*on_member)(const char *name, const cJSON *value, gpointer data);
    /* An element of "traceEvents", which the callback may change. */
    void (*on_event)(cJSON *event, gpointer data);
    gpointer data;
} SimTraceVisitor;

gboolean sim_trace_stream(const char *path, const SimTraceVisitor *visitor, GError **error);

/* From now on, @report hears of each further tenth of a file of over 100 MB, unzipped. */
void sim_trace_report_progress(void (*report)(const char *path, guint percent));

/* For readers of other formats. The first refuses a file that unpacks to more than any trace does,
 * given how much of it has been read and what that has unpacked to. */
gboolean sim_trace_check_size(const char *path, gint64 packed_bytes, gint64 unpacked_bytes,
                              GError **error);
void sim_trace_tell_progress(const char *path, guint percent);
