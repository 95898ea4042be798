/* Sorts the keys of each source among the readers of other programs' formats, and runs those. */
#pragma once

#include "input/formats/edits.h"
#include "input/formats/reader.h"

enum { SIM_N_FORMATS = 14 };

typedef struct {
    SimReader each[SIM_N_FORMATS];
} SimReaders;

/* The readers will translate into @ours, and add to @missing and @notes. */
SimReaders *sim_readers_new(SimSettings *ours, SimSettings *missing, GPtrArray *notes);
void sim_readers_free(SimReaders *readers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimReaders, sim_readers_free)

/* Moves the keys of @source that belong to some format to its reader. What is left is ours. */
void sim_readers_take(SimReaders *readers, SimSettings *source, gboolean is_file);

/* @name is that of a format. */
const SimFormat *sim_format_called(const char *name);

/* Whether any format but a recipe's has @key. */
gboolean sim_formats_know(const char *key);

/* Once every source is in. Also resolves the batch and the world size, with notes on those in
 * @batch_notes. Our settings then take over those of the readers that had a file. */
gboolean sim_readers_translate(SimReaders *readers, GPtrArray *batch_notes, GError **error);

/* Changes what a file said, once all files are taken. An edit of one of our own keys is skipped. */
void sim_readers_edit(SimReaders *readers, const SimEdit *edit);
