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
