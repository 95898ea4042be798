/* Opens trace files, plain or gzipped, one after another. It limits what they unpack to, and
 * reports the progress through large ones. */
#pragma once

#include <glib.h>
#include <zlib.h>

typedef struct {
    const char *path; /* of the open file */
    gzFile file;

    const char *title;                            /* of all the files, in reports of progress */
    double total_bytes;                           /* of all the files, as stored */
    gint64 earlier_bytes, earlier_unpacked_bytes; /* of those before the open one */
    guint told_percent;
} SimTraceInput;

/* From now on, @report hears of each further tenth of an input of over 100 MB, unpacked. */
void sim_trace_report_progress(void (*report)(const char *title, guint percent));

SimTraceInput sim_trace_input_start(const char *title, const char *const *paths, guint n_paths);
void sim_trace_input_clear(SimTraceInput *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SimTraceInput, sim_trace_input_clear)

/* Closes the open file, if any, and goes on to @path. */
gboolean sim_trace_input_open(SimTraceInput *input, const char *path, GError **error);

/* Call now and then while reading. Refuses a file that unpacks to more than any trace does. */
gboolean sim_trace_input_check(SimTraceInput *input, GError **error);

/* Z_OK, Z_BUF_ERROR if a gzipped file is cut short, or another of zlib's errors. */
static inline int sim_trace_input_status(const SimTraceInput *input)
{
    int outcome = Z_OK;
    gzerror(input->file, &outcome);
    return outcome;
}
