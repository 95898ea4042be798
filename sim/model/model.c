#include "model/model.h"

#include <inttypes.h>
#include <string.h>

#include "model/operations.h"

typedef struct {
    const SimModelSpec *spec;
    const SimGraphOptions *options;
    SimModel *model;
    GHashTable *values; /* the latest SimTensor of each name */
} Recording;

SimModel *sim_model_new(void)
{
    SimModel *model = g_new0(SimModel, 1);
    model->graphs = g_ptr_array_new_with_free_func((GDestroyNotify)sim_graph_free);
    model->units = g_ptr_array_new();
    return model;
}

void sim_model_free(SimModel *model)
{
    g_ptr_array_unref(model->units);
    g_ptr_array_unref(model->graphs);
    g_free(model);
}

/* A reference model's weights are not counted as the model's. */
static void mark_reference(const SimGraph *graph, guint first_node, guint first_tensor)
{
    for (guint i = first_node; i < graph->forward->len; i++) {
        SimNode *node = graph->forward->pdata[i];
        node->is_reference = TRUE;
        node->name = sim_join_name("reference_", node->name);
    }
    for (guint i = first_tensor; i < graph->tensors->len; i++) {
        sim_graph_tensor(graph, i)->is_repeated = TRUE;
        sim_graph_tensor(graph, i)->keep_tag = 0;
    }
}

static void record_block(const Recording *recording, SimRecorder *rec, const SimBlock *block)
{
    SimBlockCall call = {.shape = block->shape};
    for (guint i = 0; i < SIM_MAX_PORTS; i++) {
        if (block->inputs[i] != NULL)
            call.inputs[i] = g_hash_table_lookup(recording->values, block->inputs[i]);
    }
    rec->is_frozen = block->is_frozen || !recording->spec->trains;
    rec->storage = block->storage;
    rec->parts = block->type->part;
    rec->reuses_weights = block->reuses_weights;
    guint first_node = rec->graph->forward->len;
    guint first_tensor = rec->graph->tensors->len;
    block->type->forward(rec, &call);
    if (block->is_reference)
        mark_reference(rec->graph, first_node, first_tensor);
    for (guint i = 0; i < SIM_MAX_PORTS && block->outputs[i] != NULL; i++)
        g_hash_table_insert(recording->values, (gpointer)block->outputs[i], call.outputs[i]);
}

/* A layer registers its blocks' modules before its norms. */
static void record_blocks(const Recording *recording, SimRecorder *rec, const SimModelUnit *unit)
{
    const SimBlock *blocks = sim_spec_block(recording->spec, unit->first_block);
    for (guint i = 0; i < unit->n_blocks; i++) {
        if (blocks[i].type->module != NULL)
            sim_module(rec, blocks[i].type->module);
    }
    for (guint i = 0; i < unit->n_blocks; i++)
        record_block(recording, rec, &blocks[i]);
}

static void end_call(SimGraph *graph, const SimModule *component, gint64 n_repeats)
{
    g_array_append_vals(graph->calls, &(SimGraphCall){component, graph->forward->len, n_repeats},
                        1);
}

static SimGraph *finish_graph(SimModel *model, SimRecorder *rec)
{
    model->is_too_large |= rec->is_too_large;
    model->indivisible = model->indivisible.name != NULL ? model->indivisible : rec->indivisible;
    SimGraph *graph = sim_recorder_finish(rec);
    g_array_index(graph->calls, SimGraphCall, graph->calls->len - 1).end_node = graph->forward->len;
    g_ptr_array_add(model->graphs, graph);
    return graph;
}

static void record_call(const Recording *recording, SimRecorder *rec, const SimModelCall *call)
{
    const SimModule *component = call->component != NULL ? sim_module(rec, call->component) : NULL;
    gboolean is_inside = FALSE;
    rec->tokens = call->tokens;
    for (guint i = 0; i < call->n_units; i++) {
        const SimModelUnit *unit = sim_spec_unit(recording->spec, call->first_unit + i);
        if (unit->module != NULL && !is_inside)
            sim_enter(rec, "%s", call->component);
        else if (unit->module == NULL && is_inside)
            sim_leave(rec, NULL);
        is_inside = unit->module != NULL;

        if (unit->index >= 0)
            sim_enter(rec, "%s.%" PRId64, unit->module, unit->index)->no_split_class =
                "DecoderLayer";
        record_blocks(recording, rec, unit);
        if (unit->index >= 0)
            sim_leave(rec, NULL);
    }
    g_assert(!is_inside);
    end_call(rec->graph, component, call->n_repeats);
}

static void record_as_one(const Recording *recording)
{
    const SimModelSpec *spec = recording->spec;
    SimRecorder rec = sim_recorder_start(recording->options);
    if (spec->declared != NULL)
        sim_declare(&rec, spec->declared);
    for (guint i = 0; i < spec->calls->len; i++)
        record_call(recording, &rec, &g_array_index(spec->calls, SimModelCall, i));
    g_ptr_array_add(recording->model->units, finish_graph(recording->model, &rec));
}

/* The named activations that a unit takes and hands on, with no tensors yet. A NULL name ends each
 * list. */
typedef struct {
    SimPort inputs[SIM_MAX_PORTS], outputs[SIM_MAX_PORTS];
} Ports;

/* The latest activation of one name. */
typedef struct {
    guint writer;
    guint first_reader, last_reader; /* among later units */
    SimPort *last_input;             /* the last reader's; NULL if there is none yet */
} Latest;

static SimPort *add_port(SimPort *list, const char *name, gint first_reader)
{
    g_assert(list[SIM_MAX_PORTS - 1].name == NULL);
    while (list->name != NULL)
        list++;
    *list = (SimPort){name, .first_reader = first_reader};
    return list;
}

static void note_read(Ports *ports, Latest *latest, const char *name, guint unit)
{
    if (latest->writer == unit || latest->last_reader == unit)
        return;
    if (latest->last_input != NULL) {
        latest->last_input->next_reader = (gint)(unit - latest->last_reader);
    } else {
        add_port(ports[latest->writer].outputs, name, (gint)(unit - latest->writer));
        latest->first_reader = unit;
    }
    latest->last_reader = unit;
    latest->last_input = add_port(ports[unit].inputs, name, (gint)(latest->first_reader - unit));
}

static void note_block(Ports *ports, GHashTable *by_name, const SimBlock *block, guint unit)
{
    for (const char *const *name = block->inputs; name < block->inputs + SIM_MAX_PORTS; name++) {
        if (*name != NULL)
            note_read(ports, g_hash_table_lookup(by_name, *name), *name, unit);
    }
    for (guint i = 0; i < SIM_MAX_PORTS && block->outputs[i] != NULL; i++)
        g_hash_table_insert(by_name, (gpointer)block->outputs[i],
                            g_memdup2(&(Latest){.writer = unit}, sizeof(Latest)));
}

/* By unit. The caller frees it. */
static Ports *find_ports(const SimModelSpec *spec)
{
    Ports *ports = g_new0(Ports, spec->units->len);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint index = 0; index < spec->units->len; index++) {
        const SimModelUnit *unit = sim_spec_unit(spec, index);
        for (guint i = 0; i < unit->n_blocks; i++)
            note_block(ports, by_name, sim_spec_block(spec, unit->first_block + i), index);
    }
    return ports;
}

/* Its tensors' paths are from the unit's own module. */
static SimGraph *record_unit(const Recording *recording, const SimModelUnit *unit,
                             const Ports *ports)
{
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    SimRecorder rec = sim_recorder_start(recording->options);
    SimGraph *graph = rec.graph;
    rec.tokens = g_array_index(recording->spec->calls, SimModelCall, 0).tokens;
    rec.document_length = recording->spec->document_length;
    for (guint i = 0; i < SIM_MAX_PORTS && ports->inputs[i].name != NULL; i++) {
        SimPort port = ports->inputs[i];
        const SimTensor *source = g_hash_table_lookup(recording->values, port.name);
        port.tensor = sim_add_argument(&rec, i == 0 ? "input" : port.name, SIM_TENSOR_ACTIVATION,
                                       source->shape);
        port.tensor->needs_gradient = source->needs_gradient;
        port.tensor->keep_tag = i == 0 ? SIM_KEEP_INPUT : 0;
        g_hash_table_insert(values, (gpointer)port.name, port.tensor);
        graph->inputs[graph->n_inputs++] = port;
    }

    sim_enter(&rec, "%s", "");
    record_blocks(&(Recording){recording->spec, .values = values}, &rec, unit);
    sim_leave(&rec, NULL);
    sim_tune_graph(&rec, &recording->spec->tuning);
    end_call(graph, graph->modules->root, 1);
    for (guint i = 0; i < SIM_MAX_PORTS && ports->outputs[i].name != NULL; i++) {
        SimPort port = ports->outputs[i];
        port.tensor = g_hash_table_lookup(values, port.name);
        graph->outputs[graph->n_outputs++] = port;
    }
    return finish_graph(recording->model, &rec);
}

static gboolean ports_equal(const SimPort *a, const SimPort *b)
{
    return g_strcmp0(a->name, b->name) == 0 && a->first_reader == b->first_reader &&
           a->next_reader == b->next_reader;
}

static gboolean blocks_equal(const SimModelSpec *spec, const SimModelUnit *a, const SimModelUnit *b)
{
    for (guint i = 0; i < a->n_blocks && a->n_blocks == b->n_blocks; i++) {
        const SimBlock *x = sim_spec_block(spec, a->first_block + i);
        const SimBlock *y = sim_spec_block(spec, b->first_block + i);
        if (memcmp(x, y, offsetof(SimBlock, is_frozen)) != 0 || x->is_frozen != y->is_frozen ||
            x->reuses_weights != y->reuses_weights)
            return FALSE;
    }
    return a->n_blocks == b->n_blocks;
}

/* Whether @graph has @ports, and takes the tensors that now have their names. */
static gboolean has_ports(const Recording *recording, const SimGraph *graph, const Ports *ports)
{
    for (guint i = 0; i < SIM_MAX_PORTS; i++) {
        if (!ports_equal(&graph->inputs[i], &ports->inputs[i]) ||
            !ports_equal(&graph->outputs[i], &ports->outputs[i]))
            return FALSE;
    }
    for (const SimPort *port = graph->inputs; port < graph->inputs + graph->n_inputs; port++) {
        const SimTensor *given = g_hash_table_lookup(recording->values, port->name);
        if (sim_rows(given) != sim_rows(port->tensor) ||
            sim_columns(given) != sim_columns(port->tensor) ||
            given->needs_gradient != port->tensor->needs_gradient)
            return FALSE;
    }
    return TRUE;
}

/* The graph of an earlier unit that is like @unit; or else a new one. */
static SimGraph *find_graph(const Recording *recording, const SimModelUnit *unit,
                            const Ports *ports)
{
    const SimModel *model = recording->model;
    for (guint i = 0, first_user = 0; i < model->graphs->len; i++) {
        SimGraph *graph = model->graphs->pdata[i];
        while (model->units->pdata[first_user] != graph)
            first_user++;
        if (has_ports(recording, graph, ports) &&
            blocks_equal(model->spec, sim_spec_unit(model->spec, first_user), unit))
            return graph;
    }
    return record_unit(recording, unit, ports);
}

static void record_units(const Recording *recording)
{
    g_assert(recording->spec->calls->len == 1);
    g_autofree Ports *ports = find_ports(recording->spec);
    for (guint i = 0; i < recording->spec->units->len; i++) {
        SimGraph *graph = find_graph(recording, sim_spec_unit(recording->spec, i), &ports[i]);
        g_ptr_array_add(recording->model->units, graph);
        for (const SimPort *port = graph->outputs; port < graph->outputs + graph->n_outputs; port++)
            g_hash_table_insert(recording->values, (gpointer)port->name, port->tensor);
    }
}

static void count_graph(SimModel *model, guint unit)
{
    const SimGraph *graph = model->units->pdata[unit];
    guint n_later_units = model->units->len - 1 - unit;
    gboolean is_mtp = n_later_units > 0 && n_later_units <= model->spec->n_mtp_units;
    for (guint i = 0; i < graph->tensors->len && !is_mtp; i++) {
        const SimTensor *tensor = sim_graph_tensor(graph, i);
        if (tensor->role == SIM_TENSOR_PARAMETER && !tensor->is_repeated) {
            model->n_parameters += tensor->is_adapter ? 0 : sim_elements(tensor);
            model->n_trainable_parameters += tensor->needs_gradient ? sim_elements(tensor) : 0;
            model->n_active_parameters += tensor->is_adapter ? 0 : tensor->active_elements;
        }
    }
    for (guint i = 0, node = 0; i < graph->calls->len; i++) {
        const SimGraphCall *call = &g_array_index(graph->calls, SimGraphCall, i);
        for (; node < call->end_node; node++)
            model->step_flops +=
                (double)call->n_repeats * sim_node_step_flops(graph->forward->pdata[node]);
    }
}

SimModel *sim_model_record(const SimModelSpec *spec, const SimGraphOptions *options)
{
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    SimModel *model = sim_model_new();
    model->spec = spec;
    SimGraphOptions own = *options;
    own.batch *= sim_sample_sequences(&spec->tuning);
    (options->runtime->is_eager ? record_as_one
                                : record_units)(&(Recording){spec, &own, model, values});
    for (guint unit = 0; unit < model->units->len && !model->is_too_large; unit++)
        count_graph(model, unit);
    return model;
}
