/* accelerate hooks each module of the map: its inputs are copied to its GPU before it runs, and the
 * copies are dropped when it returns. Code between such modules runs where its first operand is. */
#include "plan/device_map/schedule.h"

#include <string.h>

#include "plan/device_map/weights.h"
#include "shard/lowering.h"

static const double max_operations = 5e7;

/* Where a value of the whole model lies. */
typedef struct {
    gboolean is_made;
    gint gpu, value;
    gint copy;                  /* on the GPU of the running module, or SIM_NO_VALUE */
    const SimGraphCall *maker;  /* the call that made it */
    const SimGraphCall *holder; /* the latest that has listed it as carried */
} Place;

typedef struct {
    const SimLocalGraph *whole;
    const SimDeviceMap *map;
    SimGpus *gpus;
    SimMappedWeights weights;
    const SimGraphCall *call;
    guint end_op;    /* of that call */
    Place *places;   /* by value */
    GSList **held;   /* by operation: the values that Python holds until then */
    GSList *copied;  /* Place */
    GArray *carried; /* gint: values of earlier calls, which every repeat of this one needs */
} Dispatcher;

/* The module that an operation is named for: that of its weights, or else its caller. */
static const SimModule *module_of(const SimLocalOp *op)
{
    const SimTensor *parameter = sim_node_parameter(op->node);
    return parameter != NULL ? parameter->module->parent : op->node->caller;
}

/* Its path from the layer, so that layers that are alike have the same names. */
static const char *name_op(const SimLocalOp *op)
{
    const SimModule *module = module_of(op);
    const char *path = op->node->layer != NULL ? module->path + strlen(op->node->layer->path) : "";
    path += *path == '.';
    if (*path != '\0' && sim_node_parameter(op->node) != NULL &&
        op->node->kind != SIM_NODE_ATTENTION)
        return sim_join_name(path, op->node->kind == SIM_NODE_ADD ? ".bias" : "");
    g_autofree char *name = g_strconcat(path, *path != '\0' ? "." : "", op->name, NULL);
    return g_intern_string(name);
}

/* The largest module around an operation that one device holds, up to a component; or NULL. */
static const SimModule *find_hooked(const Dispatcher *dispatcher, const SimLocalOp *op)
{
    const SimModule *hooked = NULL;
    for (const SimModule *module = module_of(op);
         module != NULL && hooked != dispatcher->call->component &&
         dispatcher->map->locations[module->index] != SIM_NO_LOCATION;
         module = module->parent)
        hooked = module;
    return hooked;
}

static gint choose_gpu(const Dispatcher *dispatcher, const SimLocalOp *op)
{
    const Place *result = &dispatcher->places[op->writes.values[0]];
    const SimModule *hooked = find_hooked(dispatcher, op);
    const SimTensor *parameter = sim_node_parameter(op->node);
    if (result->is_made)
        return result->gpu;
    if (hooked != NULL || parameter != NULL)
        return sim_device_map_gpu(dispatcher->map, hooked != NULL ? hooked : parameter->module);
    return op->node->caller != NULL && op->reads.n_values > 0
               ? dispatcher->places[op->reads.values[0]].gpu
               : dispatcher->map->home_gpu;
}

static Place *touch(const Dispatcher *dispatcher, gint value)
{
    Place *place = &dispatcher->places[value];
    if (place->maker != dispatcher->call && place->holder != dispatcher->call) {
        place->holder = dispatcher->call;
        sim_local_value(sim_gpus_local(dispatcher->gpus, place->gpu), place->value)->outlives_pass =
            TRUE;
        g_array_append_val(dispatcher->carried, value);
    }
    return place;
}

static gint read_value(Dispatcher *dispatcher, gint value, gint gpu)
{
    Place *place = touch(dispatcher, value);
    if (place->gpu != gpu && place->copy == SIM_NO_VALUE) {
        place->copy = sim_gpus_transfer(dispatcher->gpus, place->gpu, place->value, gpu);
        dispatcher->copied = g_slist_prepend(dispatcher->copied, place);
    }
    return place->gpu == gpu ? place->value : place->copy;
}

static gint write_value(const Dispatcher *dispatcher, gint value, gint gpu, const char *name)
{
    if (!dispatcher->places[value].is_made) {
        const SimValue *whole = sim_local_value(dispatcher->whole, value);
        gint own = sim_local_add_value(
            sim_gpus_local(dispatcher->gpus, gpu),
            (SimValue){name, whole->kind, whole->size_bytes, .dtype = whole->dtype});
        dispatcher->places[value] =
            (Place){TRUE, gpu, own, SIM_NO_VALUE, .maker = dispatcher->call};
    }
    return touch(dispatcher, value)->value;
}

/* Its copies are dropped when the thread leaves a hooked module. */
static void leave_module(Dispatcher *dispatcher, guint index, gint gpu)
{
    const SimLocalOp *op = sim_local_op(dispatcher->whole, index);
    const SimModule *hooked = find_hooked(dispatcher, op);
    if (hooked != NULL && index + 1 < dispatcher->end_op &&
        find_hooked(dispatcher, op + 1) == hooked && choose_gpu(dispatcher, op + 1) == gpu)
        return;
    for (const GSList *copied = dispatcher->copied; copied != NULL; copied = copied->next) {
        Place *place = copied->data;
        sim_local_hold(sim_gpus_local(dispatcher->gpus, gpu), place->copy);
        place->copy = SIM_NO_VALUE;
    }
    g_clear_slist(&dispatcher->copied, NULL);
}

static void dispatch_op(Dispatcher *dispatcher, guint index)
{
    const SimLocalOp *source = sim_local_op(dispatcher->whole, index);
    const SimModule *layer = source->node->layer;
    const SimTensor *parameter = sim_node_parameter(source->node);
    gint gpu = choose_gpu(dispatcher, source);
    sim_gpus_set_unit(dispatcher->gpus, layer == NULL           ? "caller"
                                        : layer->parent == NULL ? "model"
                                                                : layer->path);
    SimLocalOp op = {name_op(source), .kernel = source->kernel};
    for (guint i = 0; i < source->reads.n_values; i++) {
        if (!sim_local_value(dispatcher->whole, source->reads.values[i])->is_frozen)
            sim_value_set_add(&op.reads, read_value(dispatcher, source->reads.values[i], gpu));
    }
    if (parameter != NULL)
        sim_value_set_add(&op.reads, sim_fetch_weights(&dispatcher->weights, parameter->module));
    for (guint i = 0; i < source->writes.n_values; i++)
        sim_value_set_add(&op.writes,
                          write_value(dispatcher, source->writes.values[i], gpu, op.name));
    sim_gpus_append(dispatcher->gpus, gpu, op);

    leave_module(dispatcher, index, gpu);
    for (const GSList *held = dispatcher->held[index]; held != NULL; held = held->next) {
        const Place *place = touch(dispatcher, GPOINTER_TO_INT(held->data));
        sim_local_hold(sim_gpus_local(dispatcher->gpus, place->gpu), place->value);
    }
    g_clear_pointer(&dispatcher->held[index], g_slist_free);
}

/* What a repeated call takes from earlier ones lasts until its last repeat is over. */
static void dispatch_call(Dispatcher *dispatcher, guint first_op)
{
    sim_switch_component(&dispatcher->weights, dispatcher->call->component);
    sim_gpus_begin_pass(dispatcher->gpus, dispatcher->call->n_repeats);
    for (guint index = first_op; index < dispatcher->end_op; index++)
        dispatch_op(dispatcher, index);

    sim_gpus_begin_pass(dispatcher->gpus, 1);
    sim_gpus_set_unit(dispatcher->gpus, "caller");
    for (guint i = 0; i < dispatcher->carried->len && dispatcher->call->n_repeats > 1; i++) {
        const Place *place = &dispatcher->places[g_array_index(dispatcher->carried, gint, i)];
        sim_gpus_append(
            dispatcher->gpus, place->gpu,
            (SimLocalOp){"free", .kind = SIM_OP_MARKER, .reads = SIM_VALUES(place->value)});
    }
    g_array_set_size(dispatcher->carried, 0);
}

/* Sets @ends, by call, to the end of its operations. */
static SimLocalGraph *lower_calls(const SimGraph *graph, const SimLayout *layout,
                                  const SimRuntime *runtime, guint *ends)
{
    SimLocalGraph *whole = sim_start_lowering(graph, layout, runtime, 0);
    for (guint i = 0, first_node = 0; i < graph->calls->len; i++) {
        guint end_node = g_array_index(graph->calls, SimGraphCall, i).end_node;
        sim_lower_nodes(whole, (SimNode **)graph->forward->pdata + first_node,
                        end_node - first_node, SIM_PHASE_FORWARD, NULL);
        ends[i] = whole->ops->len;
        first_node = end_node;
    }
    return whole;
}

static void dispatch_calls(Dispatcher *dispatcher, const guint *ends)
{
    const SimLocalGraph *whole = dispatcher->whole;
    const GArray *calls = whole->graph->calls;
    for (gint value = 0; value < (gint)whole->values->len; value++) {
        guint held_until = sim_local_value(whole, value)->held_until;
        if (held_until > 0)
            dispatcher->held[held_until] =
                g_slist_prepend(dispatcher->held[held_until], GINT_TO_POINTER(value));
    }
    g_autoptr(GPtrArray) components = sim_graph_list_components(whole->graph);
    for (guint i = 0; i < components->len; i++)
        sim_place_component(&dispatcher->weights, components->pdata[i]);

    sim_gpus_begin_pass(dispatcher->gpus, 1);
    sim_gpus_set_unit(dispatcher->gpus, "caller");
    for (guint i = 0; i < calls->len; i++) {
        dispatcher->call = &g_array_index(calls, SimGraphCall, i);
        dispatcher->end_op = ends[i];
        dispatch_call(dispatcher, i > 0 ? ends[i - 1] : 0);
    }
    sim_switch_component(&dispatcher->weights, NULL);
}

SimSchedule *sim_plan_mapped(const SimModel *model, const SimLayout *layout,
                             const SimDeviceMap *map, const SimRuntime *runtime, GError **error)
{
    const SimParallelism *parallel = layout->parallel;
    const SimGraph *graph = model->units->pdata[0];
    g_autoptr(SimSchedule) schedule = sim_schedule_new(sim_count_devices(parallel));
    schedule->precision = runtime->precision;
    schedule->launch_s = runtime->habits.launch_s;
    schedule->order_name = "in turn";

    g_autofree guint *ends = g_new(guint, graph->calls->len);
    g_autoptr(SimLocalGraph) whole = lower_calls(graph, layout, runtime, ends);
    g_autoptr(SimGpus) gpus = sim_gpus_new(schedule);
    g_autofree gint *resting_values = g_new0(gint, graph->modules->modules->len);
    g_autofree Place *places = g_new0(Place, whole->values->len);
    g_autofree GSList **held = g_new0(GSList *, whole->ops->len);
    g_autoptr(GArray) carried = g_array_new(FALSE, FALSE, sizeof(gint));
    SimMappedWeights weights = {gpus,
                                map,
                                graph->dtype,
                                parallel->device_map.model_cpu_offload,
                                &runtime->habits,
                                .resting_values = resting_values};
    dispatch_calls(&(Dispatcher){whole, map, gpus, weights, .places = places, .held = held,
                                 .carried = carried},
                   ends);

    if (!sim_gpus_write(gpus, max_operations)) {
        gboolean generates = sim_settings_is_given(parallel->settings, "max_new_tokens");
        sim_settings_set_error(parallel->settings,
                               generates ? "max_new_tokens" : "num_inference_steps", error,
                               "makes a schedule of over 50 million operations; lower it");
        return NULL;
    }
    return sim_schedule_check(schedule, error) ? g_steal_pointer(&schedule) : NULL;
}
