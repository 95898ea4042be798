/* Lookups, output_dist, and the way back. */
#include <math.h>

#include "plan/dlrm_writer.h"

enum { MAX_HOPS = 2, RADIX_BITS = 8, SORTED_ITEM_BYTES = 12 /* an id, and the bag that has it */ };

/* One collective of output_dist, going forward. */
typedef struct {
    SimEmbeddingAxis axis;
    gboolean reduces;
    double sent_elements, received_elements, most_elements;
} Hop;

typedef struct {
    guint count;
    Hop items[MAX_HOPS];
} Route;

static SimDtype output_dtype(const SimDlrmWriter *writer, const SimBundleState *state)
{
    return sim_bundle_is_copied(state) ? writer->dtype : writer->job->dlrm->output_dtype;
}

/* A node that holds none of the tables has nothing to reduce. */
static void add_hop(const SimDlrmWriter *writer, Route *route, Hop hop)
{
    if (sim_dlrm_group_size(writer, hop.axis) > 1 && !(hop.reduces && hop.sent_elements == 0))
        route->items[route->count++] = hop;
}

/* Where a pooled table's rows are cut, each rank has a partial sum for every sample. */
static Route find_route(const SimDlrmWriter *writer, const SimBundleState *state)
{
    const SimTableBundle *bundle = state->bundle;
    SimRowCut rows = sim_table_rules[bundle->sharding].rows;
    double own = state->load->output_elements;
    double most = bundle->most_output_elements;
    double arriving = bundle->arriving_elements;
    double node_size = sim_dlrm_group_size(writer, SIM_EMBEDDING_INTRA);
    Route route = {0};
    if (rows == SIM_ROWS_OVER_NODE) {
        add_hop(writer, &route, (Hop){SIM_EMBEDDING_INTRA, TRUE, own, own / node_size, own});
        add_hop(writer, &route,
                (Hop){SIM_EMBEDDING_CROSS, FALSE, own / node_size, arriving, most / node_size});
    } else if (rows != SIM_ROWS_COPIED) {
        gboolean reduces = rows == SIM_ROWS_OVER_GROUP && bundle->pooled;
        add_hop(writer, &route, (Hop){SIM_EMBEDDING_SHARD, reduces, own, arriving, most});
    }
    return route;
}

static void take_hop(SimDlrmWriter *writer, SimBundleState *state, const Hop *hop)
{
    gboolean is_back = writer->tape.phase == SIM_PHASE_BACKWARD;
    SimDtype dtype = output_dtype(writer, state);
    double element_bytes = (double)sim_dtype_bytes(dtype);
    const char *name = sim_dlrm_name(state->bundle->name, "output_dist");
    guint result =
        sim_tape_add_passing(&writer->tape, name, SIM_MEMORY_COMMUNICATION,
                             is_back ? hop->sent_elements : hop->received_elements, dtype);
    SimDlrmMessage message = {
        .axis = hop->axis,
        .collective = !hop->reduces ? SIM_ALL_TO_ALL
                      : is_back     ? SIM_ALL_GATHER
                                    : SIM_REDUCE_SCATTER,
        .size_bytes = MAX(hop->sent_elements, hop->received_elements) * element_bytes,
        .most_bytes = MAX(hop->most_elements, hop->received_elements) * element_bytes,
    };
    sim_dlrm_send(writer, name, message, SIM_USES(SIM_READ(state->value), SIM_WRITE(result)));
    state->value = result;
}

/* Tables of several widths share a kernel. Its shape is that of one table of their mean width. */
static SimKernel shape_lookup(SimDlrmWriter *writer, const SimBundleState *state)
{
    SimTape *tape = &writer->tape;
    const SimLookupLoad *load = state->load;
    double width = floor(load->output_elements / load->outputs);
    gboolean is_copied = sim_bundle_is_copied(state);
    SimBagShape shape = {
        .bags = sim_tape_count(tape, load->outputs),
        .columns = (gint64)width,
        .table_rows = sim_tape_count(tape, MAX(floor(load->table_elements / width), 1)),
        .ids = sim_tape_count(tape, load->id_elements / width),
        .touched_rows = sim_tape_count(tape, load->touched_elements / width),
    };
    shape.touched_rows = MIN(shape.touched_rows, shape.table_rows);
    gboolean is_backward = tape->phase == SIM_PHASE_BACKWARD;
    if (is_backward && !is_copied)
        shape.state_columns =
            sim_dlrm_state_columns(writer->job->dlrm->table_optimizer, shape.columns);
    return (SimKernel){SIM_FUNCTION_EMBEDDING_BAG,
                       is_copied ? writer->dtype : writer->job->dlrm->table_dtype, is_backward,
                       .bag = shape};
}

static double index_bytes(const SimBundleState *state)
{
    return sim_index_bytes(state->load->lengths, state->load->ids, state->bundle->weighted);
}

/* Ids arrive by source and are wanted by table. Then each reads a row, and each bag writes one. */
static void look_up(SimDlrmWriter *writer, const SimBundleState *state)
{
    SimTape *tape = &writer->tape;
    const char *name = state->bundle->name;
    if (state->ids != writer->samples)
        sim_tape_map(tape, sim_dlrm_name(name, "sort ids by table"), SIM_FUNCTION_COPY, SIM_FP32,
                     2 * index_bytes(state), SIM_USES(SIM_READ(state->ids), SIM_WRITE(state->ids)));
    SimKernel kernel = shape_lookup(writer, state);
    guint table = sim_bundle_is_copied(state) ? writer->weights : writer->tables;
    sim_tape_kernel(tape, sim_dlrm_name(name, "lookup"), kernel,
                    index_bytes(state) +
                        state->load->id_elements * (double)sim_dtype_bytes(kernel.dtype) +
                        sim_tape_bytes(tape, state->value),
                    SIM_USES(SIM_READ(table), SIM_READ(state->ids), SIM_WRITE(state->value)));
}

void sim_dlrm_look_up(SimDlrmWriter *writer)
{
    for (SimBundleState *state = writer->bundles; state < writer->bundles + writer->n_bundles;
         state++) {
        state->value = sim_tape_add_passing(
            &writer->tape, sim_dlrm_name(state->bundle->name, "lookup"), SIM_MEMORY_ACTIVATIONS,
            state->load->output_elements, output_dtype(writer, state));
        if (state->load->outputs > 0)
            look_up(writer, state);
        Route route = find_route(writer, state);
        for (guint i = 0; i < route.count; i++)
            take_hop(writer, state, &route.items[i]);
    }
}

/* An all-to-all delivers by source, so its result is put in the order of samples. */
static void unpack(SimDlrmWriter *writer, SimBundleState *state)
{
    SimTape *tape = &writer->tape;
    const SimTableBundle *bundle = state->bundle;
    Route route = find_route(writer, state);
    if (bundle->pooled && (route.count == 0 || route.items[route.count - 1].reduces))
        return;
    const char *name = sim_dlrm_name(bundle->name, bundle->pooled ? "unpack" : "sum");
    guint result = sim_tape_add_passing(tape, name, SIM_MEMORY_ACTIVATIONS, bundle->pooled_elements,
                                        writer->dtype);
    sim_tape_map(tape, name, SIM_FUNCTION_COPY, writer->dtype,
                 sim_tape_bytes(tape, state->value) + sim_tape_bytes(tape, result),
                 SIM_USES(SIM_READ(state->value), SIM_WRITE(result)));
    state->value = result;
}

guint sim_dlrm_join(SimDlrmWriter *writer, guint bottom)
{
    SimTape *tape = &writer->tape;
    guint joined = sim_tape_add_passing(tape, "joined features", SIM_MEMORY_ACTIVATIONS,
                                        writer->batch * (double)writer->job->dense->joined_width,
                                        writer->dtype);
    g_autofree SimBufferUse *uses = g_new(SimBufferUse, writer->n_bundles + 2);
    double traffic_bytes = sim_tape_bytes(tape, bottom) + sim_tape_bytes(tape, joined);
    for (guint i = 0; i < writer->n_bundles; i++) {
        unpack(writer, &writer->bundles[i]);
        uses[i] = SIM_READ(writer->bundles[i].value);
        traffic_bytes += sim_tape_bytes(tape, writer->bundles[i].value);
    }
    uses[writer->n_bundles] = SIM_READ(bottom);
    uses[writer->n_bundles + 1] = SIM_WRITE(joined);
    sim_tape_map(tape, "join features", SIM_FUNCTION_COPY, writer->dtype, traffic_bytes,
                 (SimUses){uses, writer->n_bundles + 2});
    return joined;
}

void sim_dlrm_return_gradients(SimDlrmWriter *writer, guint joined)
{
    SimTape *tape = &writer->tape;
    for (guint i = writer->n_bundles; i-- > 0;) {
        SimBundleState *state = &writer->bundles[i];
        const char *name = sim_dlrm_name(state->bundle->name, "pack");
        state->value =
            sim_tape_add_passing(tape, name, SIM_MEMORY_COMMUNICATION,
                                 state->bundle->arriving_elements, output_dtype(writer, state));
        sim_tape_map(tape, name, SIM_FUNCTION_COPY, writer->dtype,
                     state->bundle->pooled_elements * (double)sim_dtype_bytes(writer->dtype) +
                         sim_tape_bytes(tape, state->value),
                     SIM_USES(SIM_READ(joined), SIM_WRITE(state->value)));
        Route route = find_route(writer, state);
        if (route.count > 0)
            take_hop(writer, state, &route.items[route.count - 1]);
    }
}

/* A radix sort brings each row's ids together, so that the row is updated once. */
static void group_ids(SimDlrmWriter *writer, const SimBundleState *state)
{
    double n_passes = ceil(log2(MAX(state->load->table_rows, 2)) / RADIX_BITS);
    double size_bytes = state->load->ids * SORTED_ITEM_BYTES;
    guint sorted =
        sim_tape_add_passing(&writer->tape, "ids by row", SIM_MEMORY_ACTIVATIONS,
                             2 * size_bytes / (double)sim_dtype_bytes(SIM_FP32), SIM_FP32);
    sim_tape_map(&writer->tape, sim_dlrm_name(state->bundle->name, "sort ids by row"),
                 SIM_FUNCTION_COPY, SIM_FP32, 2 * n_passes * size_bytes,
                 SIM_USES(SIM_READ(state->ids), SIM_WRITE(sorted)));
}

/* Each id reads its bag's gradient. Each touched row, with its state, is read and written; a
 * data-parallel table has a gradient in place of both. */
static void update(SimDlrmWriter *writer, const SimBundleState *state)
{
    const SimLookupLoad *load = state->load;
    gboolean is_copied = sim_bundle_is_copied(state);
    SimKernel kernel = shape_lookup(writer, state);
    double state_elements =
        is_copied ? 0 : sim_dlrm_table_state(writer, load->touched_rows, load->touched_elements);
    double traffic_bytes =
        index_bytes(state) +
        load->id_elements * (double)sim_dtype_bytes(output_dtype(writer, state)) +
        2 * load->touched_elements * (double)sim_dtype_bytes(is_copied ? SIM_FP32 : kernel.dtype) +
        2 * state_elements * (double)sim_dtype_bytes(SIM_FP32);
    SimUses uses =
        SIM_USES(SIM_READ(state->value), SIM_WRITE(is_copied ? writer->gradients : writer->tables),
                 SIM_WRITE(writer->table_state));
    uses.count -= kernel.bag.state_columns == 0 ? 1 : 0;
    sim_tape_kernel(&writer->tape,
                    sim_dlrm_name(state->bundle->name, is_copied ? "gradient" : "fused update"),
                    kernel, traffic_bytes, uses);
}

void sim_dlrm_update_tables(SimDlrmWriter *writer)
{
    for (guint i = writer->n_bundles; i-- > 0;) {
        SimBundleState *state = &writer->bundles[i];
        Route route = find_route(writer, state);
        if (route.count == MAX_HOPS)
            take_hop(writer, state, route.items);
        sim_tape_await_buffer(&writer->tape, state->value);
        if (state->load->ids > 0) {
            group_ids(writer, state);
            update(writer, state);
        }
        if (sim_bundle_is_copied(state))
            sim_dlrm_add_gradients(writer, state->load->table_elements);
    }
}
