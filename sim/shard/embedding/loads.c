#include "shard/embedding/loads.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_BUNDLES = 64 };
static const double max_elements = 1e16; /* so that sizes in bytes stay within 63 bits */

/* A module is weighted or not, and an EmbeddingCollection has only one dim. */
static guint find_bundle(GArray *bundles, const SimTableCut *cut)
{
    const SimTable *table = cut->table;
    g_autofree char *kind = table->pooled ? g_strdup(table->weighted ? " weighted" : "")
                                          : g_strdup_printf(" sequence %" PRId64, table->dim);
    g_autofree char *name = g_strconcat(sim_table_sharding_names[cut->sharding], kind, NULL);
    SimTableBundle bundle = {g_intern_string(name), cut->sharding, table->pooled,
                             .weighted = table->weighted};
    guint index = 0;
    while (index < bundles->len &&
           g_array_index(bundles, SimTableBundle, index).name != bundle.name)
        index++;
    if (index == bundles->len)
        g_array_append_val(bundles, bundle);
    return index;
}

/* m uniform ids touch rows x (1 - (1 - 1 / rows)^m) distinct rows. */
static double count_touched(double rows, double n_ids)
{
    if (rows <= 1)
        return MIN(rows, n_ids);
    return MIN(round(-rows * expm1(n_ids * log1p(-1 / rows))), n_ids);
}

/* @n_samples look up the shard. An empty shard of a pooled table still gives them all zeros. */
static void add_shard(SimLookupLoad *load, const SimTable *table, SimTableShard shard,
                      double n_samples)
{
    double rows = (double)shard.rows;
    double width = (double)shard.columns;
    double n_ids = ceil(n_samples * table->ids_per_sample * rows / (double)table->rows);
    double n_outputs = table->pooled ? n_samples : n_ids;
    double n_touched = count_touched(rows, n_ids);
    load->lengths += n_samples;
    load->ids += n_ids;
    load->outputs += n_outputs;
    load->touched_rows += n_touched;
    load->table_rows += rows;
    load->id_elements += n_ids * width;
    load->output_elements += n_outputs * width;
    load->touched_elements += n_touched * width;
    load->table_elements += rows * width;
}

static void add_table(SimEmbeddingLoads *loads, const SimEmbeddingGrid *grid,
                      const SimTableCut *cut, double batch)
{
    const SimTable *table = cut->table;
    guint index = find_bundle(loads->bundles, cut);
    SimTableBundle *bundle = sim_embedding_bundle(loads, index);
    double n_ids = ceil(batch * table->ids_per_sample);
    bundle->sent_lengths += batch * sim_table_count_shards(cut);
    bundle->sent_ids += n_ids * cut->n_blocks;
    bundle->arriving_elements += (table->pooled ? batch : n_ids) * (double)table->dim;
    bundle->pooled_elements += batch * (double)table->dim;
    loads->batch_bytes += sim_index_bytes(batch, n_ids, table->weighted);

    double n_samples = batch * (cut->sharding == SIM_DATA_PARALLEL ? 1 : grid->n_plan_ranks);
    for (guint i = 0; i < sim_table_count_shards(cut); i++) {
        SimTableShard shard = sim_table_shard(cut, i);
        SimLookupLoad *load = sim_embedding_loads_of(loads, shard.plan_rank) + index;
        add_shard(load, table, shard, n_samples);
        bundle->most_lengths = MAX(bundle->most_lengths, load->lengths);
        bundle->most_ids = MAX(bundle->most_ids, load->ids);
        bundle->most_output_elements = MAX(bundle->most_output_elements, load->output_elements);
    }
}

static gboolean is_too_large(const SimEmbeddingLoads *loads, guint n_plan_ranks)
{
    double most = loads->batch_bytes;
    for (gsize i = 0; i < (gsize)n_plan_ranks * loads->bundles->len; i++) {
        const SimLookupLoad *load = &loads->loads[i];
        most = MAX(most, MAX(load->id_elements, MAX(load->output_elements, load->table_elements)));
    }
    for (guint i = 0; i < loads->bundles->len; i++) {
        const SimTableBundle *bundle = sim_embedding_bundle(loads, i);
        most = MAX(most, MAX(bundle->arriving_elements, bundle->sent_lengths + bundle->sent_ids));
    }
    return most > max_elements;
}

gboolean sim_count_embedding_loads(SimEmbeddingLoads *loads, const GArray *cuts,
                                   const SimEmbeddingGrid *grid, const SimParallelism *parallel,
                                   GError **error)
{
    loads->bundles = g_array_new(FALSE, FALSE, sizeof(SimTableBundle));
    for (guint i = 0; i < cuts->len; i++)
        find_bundle(loads->bundles, &g_array_index(cuts, SimTableCut, i));
    if (loads->bundles->len > MAX_BUNDLES)
        return sim_settings_refuse(parallel->settings, "model.tables", error,
                                   "they would need over %d lookups; give sequence tables fewer "
                                   "distinct dims",
                                   MAX_BUNDLES);

    loads->loads = g_new0(SimLookupLoad, (gsize)grid->n_plan_ranks * loads->bundles->len);
    for (guint i = 0; i < cuts->len; i++)
        add_table(loads, grid, &g_array_index(cuts, SimTableCut, i), (double)parallel->micro_batch);
    return !is_too_large(loads, grid->n_plan_ranks) ||
           sim_settings_refuse(parallel->settings, "global_batch", error,
                               "a tensor would be too large to count; lower it, or the model's "
                               "widths or ids_per_sample");
}
