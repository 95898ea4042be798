/* A command line as it is written: flags in lines of a limited width. */
#pragma once

#include "input/workload.h"

typedef struct {
    const SimWorkload *workload;
    gboolean is_legacy;
    GString *text;
    gsize line_start;
} SimFlagText;

void sim_flags_end_line(SimFlagText *flags);

void sim_flag_if(SimFlagText *flags, gboolean applies, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Where @count is not what Megatron takes without the flag. */
void sim_flag_count(SimFlagText *flags, const char *name, gint64 count, gint64 usual);

/* @flag and the @names of the bits of @set, if it has any. */
void sim_flag_set(SimFlagText *flags, const char *flag, guint set, const char *const *names);
