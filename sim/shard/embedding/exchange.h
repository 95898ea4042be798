/* What the lookups of one class of ranks and their input_dist share: their values, and the calls by
 * which they append TorchRec's kernels and collectives to a local graph. */
#pragma once

#include "shard/embedding/plan.h"
#include "shard/local.h"

enum { SIM_MAX_HOPS = 2 };

/* One collective of output_dist, going forward. */
typedef struct {
    SimEmbeddingAxis axis;
    gboolean reduces;
    double sent_elements, received_elements, most_elements;
} SimHop;

/* One bundle of tables on this rank, and its values. */
typedef struct {
    const SimTableBundle *bundle;
    const SimLookupLoad *load;
    gboolean is_copied; /* on every rank, as data_parallel tables are */
    SimDtype output_dtype;
    guint n_hops;
    SimHop hops[SIM_MAX_HOPS];
    gint sorted_ids, arriving_ids, ids; /* the last two differ if batches overlap */
    gint value;                         /* its output or its gradient, as far as that has come */
    gint sent;                          /* what a collective is making that of, or SIM_NO_VALUE */
} SimBundleState;

typedef struct SimLookups {
    SimLocalGraph *local;
    const SimEmbeddingPlan *plan;
    gint tables, table_state; /* of the sharded ones */
    gint samples;             /* the batch as it comes from the host */
    gint sizes;               /* that input_dist's first all-to-all delivers, or SIM_NO_VALUE */
    guint n_bundles;
    SimBundleState bundles[];
} SimLookups;

/* @value gives all but the size. */
gint sim_lookups_add_value(const SimLookups *lookups, SimValue value, double elements);

/* A pointwise kernel that reads and writes @traffic_bytes in all. */
void sim_lookups_add_copy(const SimLookups *lookups, const char *name, SimDtype dtype,
                          double traffic_bytes, SimValueSet reads, gint result);

/* A collective of @op's kind along @axis, which only the readers of its result wait for. An uneven
 * one is timed at @most_bytes, the size on its most loaded member. */
void sim_lookups_send(const SimLookups *lookups, SimLocalOp op, SimEmbeddingAxis axis,
                      double size_bytes, double most_bytes);

/* The compute stream waits for whatever writes @values, which stay allocated until then. */
void sim_lookups_wait(const SimLookups *lookups, SimValueSet values);
