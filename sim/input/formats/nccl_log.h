/* Reads the output of nccl-tests and rccl-tests, and hands on a table of times for each test. */
#pragma once

#include "core/program.h"

enum { SIM_MAX_LOG_MIB = 256 };

/* What a table's reduction column shows. */
typedef enum { SIM_REDOP_NO_COLUMN, SIM_REDOP_BLANK, SIM_REDOP_NONE, SIM_REDOP_SOME } SimRedop;

/* The out-of-place half of a row. */
typedef struct {
    gint64 size_bytes;
    double time_s;
    double algorithm_gb_per_s, bus_gb_per_s; /* as printed, to two decimals */
} SimNcclRow;

/* One run of one test. Counts are 0, and texts NULL, where the log is silent. */
typedef struct {
    char *origin; /* "PATH:LINE" */
    char *path, *test_name, *device_name;
    GArray *rows; /* SimNcclRow, without those of size 0 */
    guint n_ranks, node_devices;
    SimRedop redop;
    gboolean has_root;        /* that is not -1 */
    gboolean checks_in_place; /* which all-to-all and sendrecv never do */
    gboolean checks_out_of_place;
    SimCollective collective; /* once sim_nccl_identify() has run */
} SimNcclTable;

void sim_nccl_table_free(gpointer data);

/* Appends the tables of the log at @path to @tables, and refuses a log without one. */
gboolean sim_nccl_log_read(const char *path, GPtrArray *tables, GPtrArray *notes, GError **error);

/* Reads all_reduce, and also all-reduce, AllReduce and all_reduce_perf. */
gboolean sim_find_collective(const char *word, SimCollective *collective);
