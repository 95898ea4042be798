/* accelerate hooks each module of the map: its inputs are copied to its GPU before it runs, and the
 * copies are dropped when it returns. Code between such modules runs where its first operand is. */
#include "plan/device_map/schedule.h"

#include <string.h>

#include "core/check.h"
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
    GArray *copied;  /* gint: values */
    GArray *carried; /* gint: values of earlier calls, which every repeat of this one needs */
} Dealer;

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
static const SimModule *find_hooked(const Dealer *dealer, const SimLocalOp *op)
{
    const SimModule *hooked = NULL;
    for (const SimModule *module = module_of(op);
         module != NULL && hooked != dealer->call->component &&
         dealer->map->locations[module->index] != SIM_NO_LOCATION;
         module = module->parent)
        hooked = module;
    return hooked;
}

static gint choose_gpu(const Dealer *dealer, const SimLocalOp *op)
{
    const Place *result = &dealer->places[op->writes.values[0]];
    const SimModule *hooked = find_hooked(dealer, op);
    const SimTensor *parameter = sim_node_parameter(op->node);
    if (result->is_made)
        return result->gpu;
    if (hooked != NULL || parameter != NULL)
        return sim_device_map_gpu(dealer->map, hooked != NULL ? hooked : parameter->module);
    return op->node->caller != NULL && op->reads.n_values > 0
               ? dealer->places[op->reads.values[0]].gpu
               : dealer->map->home_gpu;
}

static Place *touch(const Dealer *dealer, gint value)
{
    Place *place = &dealer->places[value];
    if (place->maker != dealer->call && place->holder != dealer->call) {
        place->holder = dealer->call;
        sim_local_value(sim_gpus_local(dealer->gpus, place->gpu), place->value)->outlives_pass =
            TRUE;
        g_array_append_val(dealer->carried, value);
    }
    return place;
}

static gint read_value(const Dealer *dealer, gint value, gint gpu)
{
    Place *place = touch(dealer, value);
    if (place->gpu != gpu && place->copy == SIM_NO_VALUE) {
        place->copy = sim_gpus_transfer(dealer->gpus, place->gpu, place->value, gpu);
        g_array_append_val(dealer->copied, value);
    }
    return place->gpu == gpu ? place->value : place->copy;
}

static gint write_value(const Dealer *dealer, gint value, gint gpu, const char *name)
{
    if (!dealer->places[value].is_made) {
        const SimValue *whole = sim_local_value(dealer->whole, value);
        gint own = sim_local_add_value(
            sim_gpus_local(dealer->gpus, gpu),
            (SimValue){name, whole->kind, whole->size_bytes, .dtype = whole->dtype});
        dealer->places[value] = (Place){TRUE, gpu, own, SIM_NO_VALUE, .maker = dealer->call};
    }
    return touch(dealer, value)->value;
}

/* Its copies are dropped when the thread leaves a hooked module. */
static void end_visit(const Dealer *dealer, guint index, gint gpu)
{
    const SimLocalOp *op = sim_local_op(dealer->whole, index);
    const SimModule *hooked = find_hooked(dealer, op);
    if (hooked != NULL && index + 1 < dealer->end_op && find_hooked(dealer, op + 1) == hooked &&
        choose_gpu(dealer, op + 1) == gpu)
        return;
    for (guint i = 0; i < dealer->copied->len; i++) {
        Place *place = &dealer->places[g_array_index(dealer->copied, gint, i)];
        sim_local_hold(sim_gpus_local(dealer->gpus, gpu), place->copy);
        place->copy = SIM_NO_VALUE;
    }
    g_array_set_size(dealer->copied, 0);
}

static void deal_op(Dealer *dealer, guint index)
{
    const SimLocalOp *source = sim_local_op(dealer->whole, index);
    const SimModule *layer = source->node->layer;
    const SimTensor *parameter = sim_node_parameter(source->node);
    gint gpu = choose_gpu(dealer, source);
    sim_gpus_set_unit(dealer->gpus, layer == NULL           ? "caller"
                                    : layer->parent == NULL ? "model"
                                                            : layer->path);
    SimLocalOp op = {name_op(source), .kernel = source->kernel};
    for (guint i = 0; i < source->reads.n_values; i++) {
        if (!sim_local_value(dealer->whole, source->reads.values[i])->is_frozen)
            sim_value_set_add(&op.reads, read_value(dealer, source->reads.values[i], gpu));
    }
    if (parameter != NULL)
        sim_value_set_add(&op.reads, sim_fetch_weights(&dealer->weights, parameter->module));
    for (guint i = 0; i < source->writes.n_values; i++)
        sim_value_set_add(&op.writes, write_value(dealer, source->writes.values[i], gpu, op.name));
    sim_gpus_append(dealer->gpus, gpu, op);

    end_visit(dealer, index, gpu);
    for (const GSList *held = dealer->held[index]; held != NULL; held = held->next) {
        const Place *place = touch(dealer, GPOINTER_TO_INT(held->data));
        sim_local_hold(sim_gpus_local(dealer->gpus, place->gpu), place->value);
    }
    g_clear_pointer(&dealer->held[index], g_slist_free);
}

/* What a repeated call takes from earlier ones lasts until its last repeat is over. */
static void deal_call(Dealer *dealer, guint first_op)
{
    sim_switch_component(&dealer->weights, dealer->call->component);
    sim_gpus_begin_pass(dealer->gpus, dealer->call->n_repeats);
    for (guint index = first_op; index < dealer->end_op; index++)
        deal_op(dealer, index);

    sim_gpus_begin_pass(dealer->gpus, 1);
    sim_gpus_set_unit(dealer->gpus, "caller");
    for (guint i = 0; i < dealer->carried->len && dealer->call->n_repeats > 1; i++) {
        const Place *place = &dealer->places[g_array_index(dealer->carried, gint, i)];
        sim_gpus_append(
            dealer->gpus, place->gpu,
            (SimLocalOp){"free", .kind = SIM_OP_MARKER, .reads = SIM_VALUES(place->value)});
    }
    g_array_set_size(dealer->carried, 0);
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

static void deal_calls(Dealer *dealer, const guint *ends)
{
    const SimLocalGraph *whole = dealer->whole;
    const GArray *calls = whole->graph->calls;
    for (gint value = 0; value < (gint)whole->values->len; value++) {
        guint held_until = sim_local_value(whole, value)->held_until;
        if (held_until > 0)
            dealer->held[held_until] =
                g_slist_prepend(dealer->held[held_until], GINT_TO_POINTER(value));
    }
    g_autoptr(GPtrArray) components = sim_graph_list_components(whole->graph);
    for (guint i = 0; i < components->len; i++)
        sim_house_component(&dealer->weights, components->pdata[i]);

    sim_gpus_begin_pass(dealer->gpus, 1);
    sim_gpus_set_unit(dealer->gpus, "caller");
    for (guint i = 0; i < calls->len; i++) {
        dealer->call = &g_array_index(calls, SimGraphCall, i);
        dealer->end_op = ends[i];
        deal_call(dealer, i > 0 ? ends[i - 1] : 0);
    }
    sim_switch_component(&dealer->weights, NULL);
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
    g_autofree gint *homes = g_new0(gint, graph->modules->modules->len);
    g_autofree Place *places = g_new0(Place, whole->values->len);
    g_autofree GSList **held = g_new0(GSList *, whole->ops->len);
    g_autoptr(GArray) copied = g_array_new(FALSE, FALSE, sizeof(gint));
    g_autoptr(GArray) carried = g_array_new(FALSE, FALSE, sizeof(gint));
    SimMappedWeights weights = {gpus, map, graph->dtype, parallel->device_map.model_cpu_offload,
                                .homes = homes};
    deal_calls(&(Dealer){whole, map, gpus, weights, .places = places, .held = held,
                         .copied = copied, .carried = carried},
               ends);

    if (sim_gpus_count_ops(gpus) > max_operations) {
        gboolean generates = sim_settings_is_given(parallel->settings, "max_new_tokens");
        sim_settings_set_error(parallel->settings,
                               generates ? "max_new_tokens" : "num_inference_steps", error,
                               "makes a schedule of over 50 million operations; lower it");
        return NULL;
    }
    sim_gpus_write(gpus);
    return sim_schedule_check(schedule, error) ? g_steal_pointer(&schedule) : NULL;
}
