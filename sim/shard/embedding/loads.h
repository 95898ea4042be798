/* What each plan rank holds and looks up. TorchRec fuses the tables of one module and one sharding
 * type, here a bundle, into one kernel and one set of collectives. Ids are taken to be uniform. */
#pragma once

#include "core/job/parallelism.h"
#include "shard/embedding/shards.h"

/* Sums over one rank's shards of a bundle. All are whole numbers. */
typedef struct {
    double lengths, ids, outputs, touched_rows, table_rows;
    double id_elements, output_elements, touched_elements, table_elements; /* those, by width */
} SimLookupLoad;

typedef struct {
    const char *name;
    SimTableSharding sharding;
    gboolean pooled, weighted;

    /* For the batch of any one rank: */
    double sent_lengths, sent_ids;
    double arriving_elements;
    double pooled_elements; /* once sequences are summed too */

    double most_lengths, most_ids, most_output_elements; /* in any rank's load */
} SimTableBundle;

typedef struct {
    GArray *bundles;      /* SimTableBundle */
    SimLookupLoad *loads; /* by plan rank, then by bundle */
    double batch_bytes;   /* of one rank's ids, lengths and weights */
} SimEmbeddingLoads;

/* @cuts are placed. The caller frees the two arrays of @loads, even after a failure. */
gboolean sim_count_embedding_loads(SimEmbeddingLoads *loads, const GArray *cuts,
                                   const SimEmbeddingGrid *grid, const SimParallelism *parallel,
                                   GError **error);

static inline SimTableBundle *sim_embedding_bundle(const SimEmbeddingLoads *loads, guint index)
{
    return &g_array_index(loads->bundles, SimTableBundle, index);
}

/* A load for each bundle. */
static inline SimLookupLoad *sim_embedding_loads_of(const SimEmbeddingLoads *loads, guint plan_rank)
{
    return loads->loads + (gsize)plan_rank * loads->bundles->len;
}
