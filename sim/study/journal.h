/* A folder in which a sweep keeps its results as they come, one line of JSON each. Every part of a
 * sweep appends to a file of its own and reads them all, which both resumes and merges. */
#pragma once

#include "input/sources.h"

typedef struct SimJournal SimJournal;

/* Identifies @sources, the files that they name, and this program with its catalogue. The caller
 * frees it. */
char *sim_digest_inputs(const SimSources *sources);

/* Makes @folder if need be. Refuses one that has results under another @digest. */
SimJournal *sim_journal_open(const char *folder, const char *own_name, const char *digest,
                             GError **error);
void sim_journal_free(SimJournal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimJournal, sim_journal_free)

/* The text of the result whose "values" are @values, or NULL. */
const char *sim_journal_find(const SimJournal *journal, const cJSON *values);

/* @result is an object on one line. */
gboolean sim_journal_append(SimJournal *journal, const char *result, GError **error);
