#include "shard/embedding/input_dist.h"

#include <math.h>

/* Ids and lengths are kept in fp32 buffers, as words of four bytes. */
enum { WORD_BYTES = 4, SIZE_BYTES = 8 };

static gint add_words(const SimLookups *lookups, const char *name, SimMemoryKind kind,
                      double size_bytes)
{
    SimValue value = {name, kind, .dtype = SIM_FP32, .is_resident = TRUE};
    return sim_lookups_add_value(lookups, value, size_bytes / WORD_BYTES);
}

static gboolean overlaps(const SimLookups *lookups)
{
    return lookups->plan->request->overlaps_input;
}

static gboolean travels(const SimLookups *lookups, const SimBundleState *state)
{
    return !state->is_copied && lookups->plan->grid.n_plan_ranks > 1;
}

/* A sample also has a label. */
static void copy_batch(SimLookups *lookups, gint64 dense_features)
{
    const SimEmbeddingPlan *plan = lookups->plan;
    double size_bytes =
        plan->loads.batch_bytes + (double)plan->batch * (double)(dense_features + 1) * WORD_BYTES;
    gint arriving = lookups->samples =
        add_words(lookups, "batch", SIM_MEMORY_ACTIVATIONS, size_bytes);
    if (overlaps(lookups))
        arriving = add_words(lookups, "later batches", SIM_MEMORY_ACTIVATIONS, 2 * size_bytes);
    if (!plan->copies_batch)
        return;

    gint source = add_words(lookups, "pinned batch", SIM_MEMORY_ACTIVATIONS, size_bytes);
    sim_local_value(lookups->local, source)->tier = SIM_TIER_HOST;
    SimLocalOp copy = {
        .name = "copy batch",
        .kind = SIM_OP_OFFLOAD,
        .kernel.traffic_bytes = (gint64)ceil(size_bytes),
        .reads = SIM_VALUES(source),
        .writes = SIM_VALUES(arriving),
        .resource = SIM_HOST_LINK_IN,
        .is_async = TRUE,
        .is_ready = TRUE,
        .is_prefetch = overlaps(lookups),
    };
    sim_local_append(lookups->local, copy);
    if (!overlaps(lookups))
        sim_lookups_wait(lookups, copy.writes);
}

static void sort_ids(const SimLookups *lookups, SimBundleState *state)
{
    const SimTableBundle *bundle = state->bundle;
    double sent_bytes = sim_index_bytes(bundle->sent_lengths, bundle->sent_ids, bundle->weighted);
    double kept_bytes = sim_index_bytes(state->load->lengths, state->load->ids, bundle->weighted);
    state->ids = state->arriving_ids =
        add_words(lookups, "ids", SIM_MEMORY_ACTIVATIONS, kept_bytes);
    if (overlaps(lookups))
        state->arriving_ids = add_words(lookups, "ids", SIM_MEMORY_ACTIVATIONS, kept_bytes);
    state->sorted_ids = add_words(lookups, "sorted ids", SIM_MEMORY_COMMUNICATION, sent_bytes);
    sim_lookups_add_copy(lookups, sim_join_name(bundle->name, " sort ids by rank"), SIM_FP32,
                         2 * sent_bytes, SIM_VALUES(lookups->samples), state->sorted_ids);
}

/* Each rank tells each other its batch size, and the size of each tensor that it will send. */
static void send_sizes(SimLookups *lookups, guint n_sizes)
{
    double size_bytes = (double)n_sizes * SIZE_BYTES * lookups->plan->grid.n_plan_ranks;
    gint own = add_words(lookups, "sizes", SIM_MEMORY_COMMUNICATION, size_bytes);
    lookups->sizes = add_words(lookups, "sizes", SIM_MEMORY_COMMUNICATION, size_bytes);
    SimLocalOp op = {"input_dist sizes", .reads = SIM_VALUES(own),
                     .writes = SIM_VALUES(lookups->sizes), .collective = SIM_ALL_TO_ALL};
    sim_lookups_send(lookups, op, SIM_EMBEDDING_SHARD, size_bytes, 0);
}

void sim_start_input_dist(SimLookups *lookups, gint64 dense_features)
{
    copy_batch(lookups, dense_features);
    guint n_sizes = 0;
    for (guint i = 0; i < lookups->n_bundles; i++) {
        SimBundleState *state = &lookups->bundles[i];
        state->ids = lookups->samples;
        if (travels(lookups, state)) {
            sort_ids(lookups, state);
            n_sizes += state->bundle->weighted ? 4 : 3;
        }
    }
    lookups->sizes = SIM_NO_VALUE;
    if (n_sizes > 0)
        send_sizes(lookups, n_sizes);
}

static void send_tensor(const SimLookups *lookups, const SimBundleState *state, const char *action,
                        double n_sent, double n_received, double n_most, double item_bytes)
{
    SimLocalOp op = {
        .name = sim_join_name(state->bundle->name, action),
        .reads = SIM_VALUES(state->sorted_ids),
        .writes = SIM_VALUES(state->arriving_ids),
        .collective = SIM_ALL_TO_ALL,
        .is_ready = TRUE,
        .is_prefetch = overlaps(lookups),
    };
    sim_lookups_send(lookups, op, SIM_EMBEDDING_SHARD, MAX(n_sent, n_received) * item_bytes,
                     MAX(n_sent, n_most) * item_bytes);
}

static void send_ids(const SimLookups *lookups, const SimBundleState *state)
{
    const SimTableBundle *bundle = state->bundle;
    send_tensor(lookups, state, " input_dist lengths", bundle->sent_lengths, state->load->lengths,
                bundle->most_lengths, SIM_LENGTH_BYTES);
    send_tensor(lookups, state, " input_dist ids", bundle->sent_ids, state->load->ids,
                bundle->most_ids, SIM_ID_BYTES);
    if (bundle->weighted)
        send_tensor(lookups, state, " input_dist weights", bundle->sent_ids, state->load->ids,
                    bundle->most_ids, SIM_ID_WEIGHT_BYTES);
}

void sim_finish_input_dist(const SimLookups *lookups)
{
    if (lookups->sizes == SIM_NO_VALUE)
        return;
    SimLocalOp wait = {"await sizes", .kind = SIM_OP_HOST_WAIT, .reads = SIM_VALUES(lookups->sizes),
                       .stream = "data_dist"};
    sim_local_append(lookups->local, wait);

    gint last_ids = SIM_NO_VALUE;
    for (guint i = 0; i < lookups->n_bundles; i++) {
        if (travels(lookups, &lookups->bundles[i])) {
            send_ids(lookups, &lookups->bundles[i]);
            last_ids = lookups->bundles[i].arriving_ids;
        }
    }
    if (!overlaps(lookups))
        sim_lookups_wait(lookups, SIM_VALUES(last_ids));
}
