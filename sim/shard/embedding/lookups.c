#include "shard/embedding/lookups.h"

#include <math.h>

#include "shard/embedding/input_dist.h"

enum { RADIX_BITS = 8, SORTED_ITEM_BYTES = 12 /* an id, and the bag that has it */ };

void sim_keep_copied_tables(SimGraph *graph, const SimEmbeddingPlan *plan)
{
    double elements = 0;
    for (guint i = 0; i < plan->loads.bundles->len; i++) {
        if (sim_embedding_bundle(&plan->loads, i)->sharding == SIM_DATA_PARALLEL)
            elements += sim_embedding_loads_of(&plan->loads, 0)[i].table_elements;
    }
    for (guint i = 0; i < graph->forward->len; i++) {
        const SimNode *node = graph->forward->pdata[i];
        if (node->kind == SIM_NODE_EMBEDDING_BAGS)
            node->inputs->tensor->shape.dims->extent = (gint64)elements;
    }
}

static SimDtype dense_dtype(const SimLookups *lookups)
{
    return lookups->local->graph->dtype;
}

static double bytes_of(const SimLookups *lookups, gint value)
{
    return (double)sim_local_value(lookups->local, value)->size_bytes;
}

/* The elements of state that the tables' optimizer keeps for @rows of @elements in all. */
static double count_state(const SimLookups *lookups, double rows, double elements)
{
    SimDlrmOptimizer optimizer = lookups->plan->request->table_optimizer;
    return optimizer == SIM_DLRM_ROWWISE_ADAGRAD
               ? rows
               : elements * (double)sim_dlrm_state_columns(optimizer, 1);
}

/* A node that holds none of the tables has nothing to reduce. */
static void add_hop(const SimLookups *lookups, SimBundleState *state, SimHop hop)
{
    if (sim_embedding_group_size(&lookups->plan->grid, hop.axis) > 1 &&
        !(hop.reduces && hop.sent_elements == 0))
        state->hops[state->n_hops++] = hop;
}

/* Where a pooled table's rows are cut, each rank has a partial sum for every sample. */
static void list_hops(const SimLookups *lookups, SimBundleState *state)
{
    const SimTableBundle *bundle = state->bundle;
    SimRowCut rows = sim_table_rules[bundle->sharding].rows;
    double own = state->load->output_elements;
    double most = bundle->most_output_elements;
    double arriving = bundle->arriving_elements;
    double node_size = lookups->plan->grid.node_size;

    if (rows == SIM_ROWS_OVER_NODE) {
        add_hop(lookups, state, (SimHop){SIM_EMBEDDING_INTRA, TRUE, own, own / node_size, own});
        add_hop(lookups, state,
                (SimHop){SIM_EMBEDDING_CROSS, FALSE, own / node_size, arriving, most / node_size});
    } else if (rows != SIM_ROWS_COPIED) {
        gboolean reduces = rows == SIM_ROWS_OVER_GROUP && bundle->pooled;
        add_hop(lookups, state, (SimHop){SIM_EMBEDDING_SHARD, reduces, own, arriving, most});
    }
}

/* As in PyTorch, it is the compute stream that waits, even on behalf of another collective. */
static void await_value(const SimLookups *lookups, SimBundleState *state)
{
    if (state->sent != SIM_NO_VALUE)
        sim_lookups_wait(lookups, SIM_VALUES(state->value, state->sent));
    state->sent = SIM_NO_VALUE;
}

static void take_hop(const SimLookups *lookups, SimBundleState *state, const SimHop *hop)
{
    gboolean is_back = lookups->local->phase == SIM_PHASE_BACKWARD;
    SimValue result = {sim_join_name(state->bundle->name, " output_dist"), SIM_MEMORY_COMMUNICATION,
                       .dtype = state->output_dtype};
    await_value(lookups, state);
    state->sent = state->value;
    state->value = sim_lookups_add_value(lookups, result,
                                         is_back ? hop->sent_elements : hop->received_elements);
    SimLocalOp op = {
        .name = result.name,
        .reads = SIM_VALUES(state->sent),
        .writes = SIM_VALUES(state->value),
        .collective = !hop->reduces ? SIM_ALL_TO_ALL
                      : is_back     ? SIM_ALL_GATHER
                                    : SIM_REDUCE_SCATTER,
    };
    double element_bytes = (double)sim_dtype_bytes(result.dtype);
    sim_lookups_send(lookups, op, hop->axis,
                     MAX(hop->sent_elements, hop->received_elements) * element_bytes,
                     MAX(hop->most_elements, hop->received_elements) * element_bytes);
}

/* Tables of several widths share a kernel. Its shape is that of one table of their mean width. */
static SimKernel shape_lookup(const SimLookups *lookups, const SimBundleState *state)
{
    const SimEmbeddings *request = lookups->plan->request;
    const SimLookupLoad *load = state->load;
    double width = floor(load->output_elements / load->outputs);
    gboolean is_backward = lookups->local->phase == SIM_PHASE_BACKWARD;
    SimBagShape shape = {
        .bags = (gint64)load->outputs,
        .columns = (gint64)width,
        .table_rows = (gint64)MAX(floor(load->table_elements / width), 1),
        .ids = (gint64)ceil(load->id_elements / width),
        .touched_rows = (gint64)ceil(load->touched_elements / width),
    };
    shape.touched_rows = MIN(shape.touched_rows, shape.table_rows);
    if (is_backward && !state->is_copied)
        shape.state_columns = sim_dlrm_state_columns(request->table_optimizer, shape.columns);
    return (SimKernel){SIM_FUNCTION_EMBEDDING_BAG,
                       state->is_copied ? dense_dtype(lookups) : request->table_dtype, is_backward,
                       .bag = shape};
}

static double index_bytes(const SimBundleState *state)
{
    return sim_index_bytes(state->load->lengths, state->load->ids, state->bundle->weighted);
}

/* Ids arrive by source and are wanted by table. Then each reads a row, and each bag writes one. */
static void look_up(const SimLookups *lookups, const SimBundleState *state, gint copied_tables)
{
    const char *name = state->bundle->name;
    if (state->ids != lookups->samples)
        sim_lookups_add_copy(lookups, sim_join_name(name, " sort ids by table"), SIM_FP32,
                             2 * index_bytes(state), SIM_VALUES(state->ids), state->ids);
    SimKernel kernel = shape_lookup(lookups, state);
    kernel.traffic_bytes = (gint64)ceil(
        index_bytes(state) + state->load->id_elements * (double)sim_dtype_bytes(kernel.dtype) +
        bytes_of(lookups, state->value));
    gint tables = state->is_copied ? copied_tables : lookups->tables;
    sim_local_append_kernel(lookups->local, sim_join_name(name, " lookup"), kernel,
                            SIM_VALUES(tables, state->ids), state->value);
}

static SimLookups *start_lookups(SimLocalGraph *local)
{
    const SimEmbeddingPlan *plan = local->layout->embeddings;
    guint plan_rank = g_array_index(plan->class_ranks, guint, local->rank_class);
    const SimLookupLoad *loads = sim_embedding_loads_of(&plan->loads, plan_rank);
    guint n_bundles = plan->loads.bundles->len;
    SimLookups *lookups = g_malloc0(sizeof *lookups + n_bundles * sizeof(SimBundleState));
    *lookups = (SimLookups){local, plan, .n_bundles = n_bundles};
    double elements = 0;
    double rows = 0;
    for (guint i = 0; i < n_bundles; i++) {
        SimBundleState *state = &lookups->bundles[i];
        *state = (SimBundleState){sim_embedding_bundle(&plan->loads, i), &loads[i],
                                  .sent = SIM_NO_VALUE};
        state->is_copied = state->bundle->sharding == SIM_DATA_PARALLEL;
        state->output_dtype = state->is_copied ? dense_dtype(lookups) : plan->request->output_dtype;
        list_hops(lookups, state);
        elements += state->is_copied ? 0 : loads[i].table_elements;
        rows += state->is_copied ? 0 : loads[i].table_rows;
    }
    SimValue tables = {"embedding tables", SIM_MEMORY_WEIGHTS, .dtype = plan->request->table_dtype,
                       .is_resident = TRUE};
    SimValue state = {"embedding optimizer", SIM_MEMORY_OPTIMIZER, .dtype = SIM_FP32,
                      .is_resident = TRUE};
    lookups->tables = sim_lookups_add_value(lookups, tables, elements);
    lookups->table_state =
        sim_lookups_add_value(lookups, state, count_state(lookups, rows, elements));
    return lookups;
}

/* The graph's data are the numeric features, which come in the same batch as the ids. */
static void load_batch(SimLookups *lookups)
{
    const SimGraph *graph = lookups->local->graph;
    guint features = 0;
    while (sim_graph_tensor(graph, features)->role != SIM_TENSOR_DATA)
        features++;
    sim_start_input_dist(lookups, sim_columns(sim_graph_tensor(graph, features)));
    lookups->local->value_of_tensor[features] = lookups->samples;
    if (!lookups->plan->request->overlaps_input)
        sim_finish_input_dist(lookups);
}

static void look_up_all(SimLookups *lookups, gint copied_tables)
{
    load_batch(lookups);
    for (guint i = 0; i < lookups->n_bundles; i++) {
        SimBundleState *state = &lookups->bundles[i];
        SimValue output = {sim_join_name(state->bundle->name, " lookup"), SIM_MEMORY_ACTIVATIONS,
                           .dtype = state->output_dtype};
        state->value = sim_lookups_add_value(lookups, output, state->load->output_elements);
        if (state->load->outputs > 0)
            look_up(lookups, state, copied_tables);
        for (guint hop = 0; hop < state->n_hops; hop++)
            take_hop(lookups, state, &state->hops[hop]);
    }
}

/* An all-to-all delivers by source, so its result is put in the order of samples. */
static void unpack(const SimLookups *lookups, SimBundleState *state)
{
    const SimTableBundle *bundle = state->bundle;
    if (bundle->pooled && (state->n_hops == 0 || state->hops[state->n_hops - 1].reduces))
        return;
    SimValue unpacked = {sim_join_name(bundle->name, bundle->pooled ? " unpack" : " sum"),
                         SIM_MEMORY_ACTIVATIONS, .dtype = dense_dtype(lookups)};
    gint result = sim_lookups_add_value(lookups, unpacked, bundle->pooled_elements);
    await_value(lookups, state);
    sim_lookups_add_copy(lookups, unpacked.name, unpacked.dtype,
                         bytes_of(lookups, state->value) + bytes_of(lookups, result),
                         SIM_VALUES(state->value), result);
    state->value = result;
}

/* A value for one rank's samples of the dense @tensor. */
static gint add_result(const SimLookups *lookups, const SimTensor *tensor)
{
    SimValue value = {tensor->name, SIM_MEMORY_ACTIVATIONS, .dtype = tensor->dtype};
    return lookups->local->value_of_tensor[tensor->index] = sim_lookups_add_value(
               lookups, value, (double)lookups->plan->batch * (double)sim_columns(tensor));
}

/* One kernel lists only so many operands. The others are held until it ends. */
static void join_features(SimLookups *lookups, const SimNode *node)
{
    gint bottom = lookups->local->value_of_tensor[node->inputs[1].tensor->index];
    gint joined = add_result(lookups, node->outputs->tensor);
    double traffic_bytes = bytes_of(lookups, bottom) + bytes_of(lookups, joined);
    SimValueSet reads = {0};
    for (guint i = 0; i < lookups->n_bundles; i++)
        unpack(lookups, &lookups->bundles[i]);
    for (guint i = 0; i < lookups->n_bundles; i++) {
        await_value(lookups, &lookups->bundles[i]);
        traffic_bytes += bytes_of(lookups, lookups->bundles[i].value);
        if (i + 1 < SIM_MAX_LOCAL_OPERANDS)
            sim_value_set_add(&reads, lookups->bundles[i].value);
    }
    sim_value_set_add(&reads, bottom);
    sim_lookups_add_copy(lookups, "join features", dense_dtype(lookups), traffic_bytes, reads,
                         joined);
    for (guint i = 0; i < lookups->n_bundles; i++)
        sim_local_hold(lookups->local, lookups->bundles[i].value);
}

/* The tables' gradients go on their way before the bottom MLP takes its own. */
static void split_features(SimLookups *lookups, const SimNode *node)
{
    gint joined = lookups->local->value_of_tensor[node->inputs->tensor->index];
    SimDtype dtype = dense_dtype(lookups);
    for (guint i = lookups->n_bundles; i-- > 0;) {
        SimBundleState *state = &lookups->bundles[i];
        SimValue packed = {sim_join_name(state->bundle->name, " pack"), SIM_MEMORY_COMMUNICATION,
                           .dtype = state->output_dtype};
        state->value = sim_lookups_add_value(lookups, packed, state->bundle->arriving_elements);
        sim_lookups_add_copy(lookups, packed.name, dtype,
                             state->bundle->pooled_elements * (double)sim_dtype_bytes(dtype) +
                                 bytes_of(lookups, state->value),
                             SIM_VALUES(joined), state->value);
        if (state->n_hops > 0)
            take_hop(lookups, state, &state->hops[state->n_hops - 1]);
    }
    gint bottom = add_result(lookups, node->outputs[1].tensor);
    sim_lookups_add_copy(lookups, "split features", dtype, 2 * bytes_of(lookups, bottom),
                         SIM_VALUES(joined), bottom);
}

/* A radix sort brings each row's ids together, so that the row is updated once. */
static void group_ids(const SimLookups *lookups, const SimBundleState *state)
{
    double n_passes = ceil(log2(MAX(state->load->table_rows, 2)) / RADIX_BITS);
    double size_bytes = state->load->ids * SORTED_ITEM_BYTES;
    gint sorted = sim_lookups_add_value(
        lookups, (SimValue){"ids by row", SIM_MEMORY_ACTIVATIONS, .dtype = SIM_FP32},
        2 * size_bytes / (double)sim_dtype_bytes(SIM_FP32));
    sim_lookups_add_copy(lookups, sim_join_name(state->bundle->name, " sort ids by row"), SIM_FP32,
                         2 * n_passes * size_bytes, SIM_VALUES(state->ids), sorted);
}

/* Each id reads its bag's gradient. Each touched row, with its state, is read and written; a
 * data-parallel table has a gradient in place of both. */
static void update(const SimLookups *lookups, const SimBundleState *state, gint copied_gradients)
{
    const SimLookupLoad *load = state->load;
    SimLocalOp op = {
        .name =
            sim_join_name(state->bundle->name, state->is_copied ? " gradient" : " fused update"),
        .kernel = shape_lookup(lookups, state),
        .reads = SIM_VALUES(state->value),
        .writes = SIM_VALUES(state->is_copied ? copied_gradients : lookups->tables),
    };
    if (op.kernel.bag.state_columns > 0)
        sim_value_set_add(&op.writes, lookups->table_state);
    double state_elements =
        state->is_copied ? 0 : count_state(lookups, load->touched_rows, load->touched_elements);
    op.kernel.traffic_bytes = (gint64)ceil(
        index_bytes(state) + load->id_elements * (double)sim_dtype_bytes(state->output_dtype) +
        2 * load->touched_elements *
            (double)sim_dtype_bytes(state->is_copied ? SIM_FP32 : op.kernel.dtype) +
        2 * state_elements * (double)sim_dtype_bytes(SIM_FP32));
    sim_local_append(lookups->local, op);
}

static void update_all(SimLookups *lookups, gint copied_gradients)
{
    for (guint i = lookups->n_bundles; i-- > 0;) {
        SimBundleState *state = &lookups->bundles[i];
        if (state->n_hops == SIM_MAX_HOPS)
            take_hop(lookups, state, state->hops);
        await_value(lookups, state);
        if (state->load->ids > 0) {
            group_ids(lookups, state);
            update(lookups, state, copied_gradients);
        }
    }
}

void sim_lower_tables(SimLocalGraph *local, const SimNode *node)
{
    gboolean is_backward = node->gradient_of != NULL;
    if (local->lookups == NULL)
        local->lookups = start_lookups(local);
    if (node->kind == SIM_NODE_JOIN_FEATURES) {
        (is_backward ? split_features : join_features)(local->lookups, node);
        return;
    }
    guint copied = (guint)local->value_of_tensor[sim_node_forward(node)->inputs->tensor->index] / 2;
    if (is_backward)
        update_all(local->lookups, sim_gradient_value(copied));
    else
        look_up_all(local->lookups, sim_weight_value(copied));
}

void sim_finish_table_inputs(SimLocalGraph *local)
{
    if (local->lookups != NULL && local->lookups->plan->request->overlaps_input)
        sim_finish_input_dist(local->lookups);
}

/* The step is the mean one, so it takes its share of a sync that comes every few steps. The average
 * is made in place; a replay only sums, so it gets no room to overwrite the tables. */
static void average(const SimLookups *lookups, const char *name, gint value)
{
    SimValue source = *sim_local_value(lookups->local, value);
    gint64 element_bytes = sim_dtype_bytes(source.dtype);
    gint64 elements =
        sim_divide_up(source.size_bytes / element_bytes, lookups->plan->request->sync_interval);
    if (elements == 0)
        return;
    gint result = sim_lookups_add_value(
        lookups, (SimValue){name, SIM_MEMORY_COMMUNICATION, .dtype = source.dtype}, 0);
    SimLocalOp op = {name, .reads = SIM_VALUES(value), .writes = SIM_VALUES(result),
                     .collective = SIM_ALL_REDUCE};
    sim_lookups_send(lookups, op, SIM_EMBEDDING_REPLICATE, (double)(elements * element_bytes), 0);
    sim_lookups_wait(lookups, op.writes);
}

void sim_sync_tables(SimLocalGraph *local)
{
    SimLookups *lookups = local->lookups;
    if (lookups == NULL || lookups->plan->groups[SIM_EMBEDDING_REPLICATE].axes == 0)
        return;
    local->phase = SIM_PHASE_UPDATE;
    average(lookups, "sync tables", lookups->tables);
    if (sim_embedding_syncs_state(lookups->plan->request))
        average(lookups, "sync optimizer", lookups->table_state);
}
