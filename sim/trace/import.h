/* Finds the format of recorded traces, and hands on the schedule that its reader makes of them.
 * Each format is a row in import.c. */
#pragma once

#include "trace/format.h"

/* NULL if it has none. */
const SimTraceFormat *sim_trace_format_of(const char *path);

/* @paths, with each folder replaced by the traces in it, in natural order. */
GPtrArray *sim_list_traces(const GPtrArray *paths, GPtrArray *notes, GError **error);

/* Whether @path is a folder but a model's, a file in one of the formats, or the PREFIX of
 * PREFIX.RANK.et. */
gboolean sim_is_trace(const char *path);

/* As for a reader, but the paths of @request may be folders too. */
SimImport *sim_import(const SimImportRequest *request, GError **error);
void sim_import_free(SimImport *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimImport, sim_import_free)
