#include "model/model.h"

#include <inttypes.h>
#include <string.h>

#include "model/operations.h"
#include "model/ports.h"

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

static void record_block(const Recording *recording, SimRecorder *rec, const SimBlock *block)
{
    SimTensor *inputs[SIM_MAX_PORTS] = {NULL};
    SimTensor *outputs[SIM_MAX_PORTS] = {NULL};
    for (guint i = 0; i < SIM_MAX_PORTS; i++) {
        if (block->inputs[i] != NULL)
            inputs[i] = g_hash_table_lookup(recording->values, block->inputs[i]);
    }
    rec->is_frozen = block->is_frozen || !recording->spec->trains;
    rec->storage = block->storage;
    block->type->forward(rec, block->shape, inputs, outputs);
    for (guint i = 0; i < SIM_MAX_PORTS && block->outputs[i] != NULL; i++)
        g_hash_table_insert(recording->values, (gpointer)block->outputs[i], outputs[i]);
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
    SimRecorder rec = sim_recorder_start(recording->options, spec->generates);
    if (spec->declared != NULL)
        sim_declare(&rec, spec->declared);
    for (guint i = 0; i < spec->calls->len; i++)
        record_call(recording, &rec, &g_array_index(spec->calls, SimModelCall, i));
    g_ptr_array_add(recording->model->units, finish_graph(recording->model, &rec));
}

/* Its tensors' paths are from the unit's own module. */
static SimGraph *record_unit(const Recording *recording, const SimModelUnit *unit,
                             const SimUnitPorts *ports, SimTokens tokens)
{
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    SimRecorder rec = sim_recorder_start(recording->options, FALSE);
    SimGraph *graph = rec.graph;
    rec.tokens = tokens;
    for (; graph->n_inputs < ports->n_inputs; graph->n_inputs++) {
        SimPort *port = &graph->inputs[graph->n_inputs];
        *port = ports->inputs[graph->n_inputs];
        const SimTensor *source = g_hash_table_lookup(recording->values, port->name);
        port->tensor = sim_add_argument(&rec, graph->n_inputs == 0 ? "input" : port->name,
                                        SIM_TENSOR_ACTIVATION, source->shape);
        port->tensor->needs_gradient = source->needs_gradient;
        port->tensor->keep_tag = graph->n_inputs == 0 ? SIM_KEEP_INPUT : 0;
        g_hash_table_insert(values, (gpointer)port->name, port->tensor);
    }

    sim_enter(&rec, "%s", "");
    record_blocks(&(Recording){recording->spec, .values = values}, &rec, unit);
    sim_leave(&rec, NULL);
    end_call(graph, graph->modules->root, 1);
    for (; graph->n_outputs < ports->n_outputs; graph->n_outputs++) {
        SimPort *port = &graph->outputs[graph->n_outputs];
        *port = ports->outputs[graph->n_outputs];
        port->tensor = g_hash_table_lookup(values, port->name);
    }
    return finish_graph(recording->model, &rec);
}

static gboolean blocks_equal(const SimModelSpec *spec, const SimModelUnit *a, const SimModelUnit *b)
{
    for (guint i = 0; i < a->n_blocks && a->n_blocks == b->n_blocks; i++) {
        const SimBlock *x = sim_spec_block(spec, a->first_block + i);
        const SimBlock *y = sim_spec_block(spec, b->first_block + i);
        if (memcmp(x, y, offsetof(SimBlock, is_frozen)) != 0 || x->is_frozen != y->is_frozen)
            return FALSE;
    }
    return a->n_blocks == b->n_blocks;
}

static gboolean takes_same_inputs(const Recording *recording, const SimGraph *graph)
{
    for (const SimPort *port = graph->inputs; port < graph->inputs + graph->n_inputs; port++) {
        const SimTensor *given = g_hash_table_lookup(recording->values, port->name);
        if (sim_rows(given) != sim_rows(port->tensor) ||
            sim_columns(given) != sim_columns(port->tensor) ||
            given->needs_gradient != port->tensor->needs_gradient)
            return FALSE;
    }
    return TRUE;
}

/* The graph of an earlier unit of the call that is like unit @index, or NULL. */
static SimGraph *find_alike(const Recording *recording, const SimUnitPorts *ports,
                            const GArray *recorded, guint index)
{
    const SimModelSpec *spec = recording->spec;
    for (guint i = 0; i < recorded->len; i++) {
        guint other = g_array_index(recorded, guint, i);
        SimGraph *graph = recording->model->units->pdata[other];
        if (sim_ports_equal(&ports[other], &ports[index]) &&
            blocks_equal(spec, sim_spec_unit(spec, other), sim_spec_unit(spec, index)) &&
            takes_same_inputs(recording, graph))
            return graph;
    }
    return NULL;
}

static void record_units(const Recording *recording, const SimUnitPorts *ports,
                         const SimModelCall *call)
{
    g_autoptr(GArray) recorded = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint index = call->first_unit; index < call->first_unit + call->n_units; index++) {
        SimGraph *graph = find_alike(recording, ports, recorded, index);
        if (graph == NULL) {
            graph = record_unit(recording, sim_spec_unit(recording->spec, index), &ports[index],
                                call->tokens);
            g_array_append_val(recorded, index);
        }
        g_ptr_array_add(recording->model->units, graph);
        for (const SimPort *port = graph->outputs; port < graph->outputs + graph->n_outputs; port++)
            g_hash_table_insert(recording->values, (gpointer)port->name, port->tensor);
    }
}

SimModel *sim_model_record(const SimModelSpec *spec, const SimGraphOptions *options)
{
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    const Recording recording = {spec, options, sim_model_new(), values};
    recording.model->spec = spec;
    if (options->runtime->is_eager) {
        record_as_one(&recording);
        return recording.model;
    }
    g_autofree SimUnitPorts *ports = sim_find_ports(spec);
    for (guint i = 0; i < spec->calls->len; i++)
        record_units(&recording, ports, &g_array_index(spec->calls, SimModelCall, i));
    return recording.model;
}

static void count_graph(SimModelCounts *counts, const SimGraph *graph)
{
    for (guint i = 0; i < graph->tensors->len; i++) {
        const SimTensor *tensor = sim_graph_tensor(graph, i);
        if (tensor->role == SIM_TENSOR_PARAMETER && !tensor->is_repeated) {
            counts->n_parameters += sim_elements(tensor);
            counts->n_active_parameters += tensor->active_elements;
        }
    }
    for (guint i = 0, node = 0; i < graph->calls->len; i++) {
        const SimGraphCall *call = &g_array_index(graph->calls, SimGraphCall, i);
        for (; node < call->end_node; node++)
            counts->flops +=
                (double)call->n_repeats * sim_node_step_flops(graph->forward->pdata[node]);
    }
}

SimModelCounts sim_model_count(const SimModel *model)
{
    SimModelCounts counts = {0};
    for (guint unit = 0; unit < model->units->len; unit++)
        count_graph(&counts, model->units->pdata[unit]);
    return counts;
}
