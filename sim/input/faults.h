/* Reads the workload's faults, such as stragglers and slow links, and checks them as far as that
 * can be done without a platform. */
#pragma once

#include "core/job/keys.h"

typedef struct {
    guint first, last;
} SimFaultRange;

/* faults.c has the meaning of each field. A number is 0 if absent, but for the latency. */
typedef struct {
    char *blame;       /* such as "job.json: faults[2]" */
    gboolean is_nodes; /* the ranges count nodes, not ranks */
    GArray *ranges;    /* SimFaultRange; empty for all */
    GPtrArray *links;  /* patterns of names, in place of the ranges */
    cJSON *device;     /* an object of device keys, or NULL */
    double slowdown, spread, jitter;
    gint64 seed;
    double bytes_per_s, bandwidth_share, oversubscription;
    double latency_s; /* negative if absent */
} SimFault;

extern const SimKey sim_fault_keys[];

/* A GArray of SimFault, empty if the settings name none. */
GArray *sim_faults_read(const SimSettings *settings, GError **error);

/* Such as "rank 5: kernels take 1.5 times as long". The caller frees it. */
GString *sim_fault_describe(const SimFault *fault);

/* Appends those of a text such as "0,8-15" to @ranges. */
gboolean sim_parse_ranges(const char *text, GArray *ranges);

static inline gboolean sim_fault_changes_links(const SimFault *fault)
{
    return fault->bytes_per_s > 0 || fault->bandwidth_share > 0 || fault->latency_s >= 0;
}

static inline gboolean sim_fault_changes_devices(const SimFault *fault)
{
    return fault->slowdown > 0 || fault->spread > 0 || fault->jitter > 0 || fault->device != NULL;
}
