/* A folder in which a sweep keeps its results as they come, one line of JSON each. Every part of a
 * sweep appends to a file of its own and reads them all, which both resumes and merges. */
#pragma once

#include "input/sources.h"

typedef struct SimJournal SimJournal;

/* Identifies the command line, and this program with its catalogue. The caller frees it. */
char *sim_digest_inputs(const SimSources *sources);

/* Makes @folder if need be. Refuses one that has results under another @digest. */
SimJournal *sim_journal_open(const char *folder, const char *own_name, const char *digest,
                             GError **error);
void sim_journal_free(SimJournal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimJournal, sim_journal_free)

/* The text of the result for @values, if all that it read is still the same; else NULL. @sources
 * are those of the point, with its values. A result that is outdated adds 1 to @n_outdated. */
const char *sim_journal_find(const SimJournal *journal, const SimSources *sources,
                             const cJSON *values, guint *n_outdated);

/* @result has its "values", and came from reading the NULL-terminated @paths. */
gboolean sim_journal_append(SimJournal *journal, const SimSources *sources, const cJSON *result,
                            char *const *paths, GError **error);
