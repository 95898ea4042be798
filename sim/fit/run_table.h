/* Measured runs as a CSV table whose columns are dotted keys. */
#pragma once

#include "core/io/json.h"

/* What a run's record may hold, NULL-terminated. */
extern const char *const sim_run_members[];

/* Gets a row as the object that a JSON line would be, and may take parts out of it. */
typedef gboolean (*SimRunVisitor)(cJSON *record, const char *path, guint line, gpointer data,
                                  GError **error);

gboolean sim_run_table_read(const char *text, const char *path, SimRunVisitor visit, gpointer data,
                            GPtrArray *notes, GError **error);
