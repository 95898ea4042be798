/* accelerate hooks each module of the map: its inputs are copied to its GPU before it runs, and the
 * copies are dropped when it returns. Code between such modules runs where its first operand is. */
#include "plan/inference.h"

#include "core/check.h"
#include "core/error.h"
#include "plan/residence.h"

static const double max_operations = 5e7;

/* A module's kernels follow each other closely: a convolution and its bias, or the experts'. */
enum { WEIGHT_REUSE_STEPS = 3 };

typedef struct {
    gint gpu;
    guint buffer;
    guint copy;        /* 1 + its buffer on the GPU of the running module, or 0 */
    guint next_to_die; /* at the same step */
} Place;

typedef struct {
    const SimNetwork *net;
    const SimDeviceMap *map;
    SimTurns *turns;
    SimResidence *residence;
    const SimNetworkPass *pass;
    Place *places;       /* by value */
    guint *first_to_die; /* by step: a value, or 0 */
    GArray *copied;      /* guint: values */
    GArray *uses;        /* SimBufferUse, of the next kernel */
} Writer;

/* The largest module around a step that one device holds, up to a component; or NULL. */
static const SimModule *find_hooked(const Writer *writer, guint index)
{
    const SimStep *step = sim_net_step(writer->net, index);
    const SimModule *hooked = NULL;
    for (const SimModule *module = step->weights != NULL ? step->weights : step->caller;
         module != NULL && hooked != writer->pass->component &&
         writer->map->locations[module->index] != SIM_NO_LOCATION;
         module = module->parent)
        hooked = module;
    return hooked;
}

static gint choose_gpu(const Writer *writer, guint index)
{
    const SimStep *step = sim_net_step(writer->net, index);
    const SimModule *hooked = find_hooked(writer, index);
    if (sim_net_value(writer->net, step->output.value)->first_step != index)
        return writer->places[step->output.value].gpu;
    if (hooked != NULL)
        return sim_device_map_gpu(writer->map, hooked);
    return step->caller != NULL && step->inputs[0].value != 0
               ? writer->places[step->inputs[0].value].gpu
               : writer->map->home_gpu;
}

static void add_use(const Writer *writer, guint buffer, guint flags)
{
    guint i = 0;
    while (i < writer->uses->len && g_array_index(writer->uses, SimBufferUse, i).buffer != buffer)
        i++;
    if (i == writer->uses->len)
        g_array_append_vals(writer->uses, (SimBufferUse[]){sim_turns_use(writer->turns, buffer, 0)},
                            1);
    g_array_index(writer->uses, SimBufferUse, i).flags |= flags;
}

static void read_input(const Writer *writer, guint value, gint gpu)
{
    Place *place = &writer->places[value];
    if (place->gpu != gpu && place->copy == 0) {
        place->copy = 1 + sim_turns_transfer(writer->turns, place->gpu, place->buffer, gpu);
        g_array_append_val(writer->copied, value);
    }
    add_use(writer, place->gpu == gpu ? place->buffer : place->copy - 1, SIM_USE_READ);
}

static void read_weights(const Writer *writer, guint index)
{
    const SimModule *weights = sim_net_step(writer->net, index)->weights;
    gboolean is_last = TRUE;
    for (guint next = index + 1;
         next <= index + WEIGHT_REUSE_STEPS && next < writer->pass->end_step; next++)
        is_last &= sim_net_step(writer->net, next)->weights != weights;
    SimBufferUse use = sim_residence_use(writer->residence, weights, is_last);
    add_use(writer, use.buffer, use.flags);
}

static void write_output(const Writer *writer, guint index, gint gpu)
{
    guint number = sim_net_step(writer->net, index)->output.value;
    const SimNetworkValue *value = sim_net_value(writer->net, number);
    Place *place = &writer->places[number];
    if (value->first_step == index) {
        gboolean outlives_pass = value->last_step >= writer->pass->end_step;
        place->gpu = gpu;
        place->buffer = sim_turns_add_buffer(
            writer->turns, gpu,
            (SimBuffer){value->name,
                        value->is_weights ? SIM_MEMORY_WEIGHTS : SIM_MEMORY_ACTIVATIONS,
                        outlives_pass ? SIM_SCOPE_STEP : SIM_SCOPE_PASS, value->size_bytes,
                        value->dtype, SIM_TIER_DEVICE});
    }
    add_use(writer, place->buffer,
            SIM_USE_WRITE | (value->first_step == index ? SIM_USE_ALLOCATE : 0));
}

static gboolean ends_visit(const Writer *writer, guint index, gint gpu)
{
    const SimModule *hooked = find_hooked(writer, index);
    return hooked == NULL || index + 1 == writer->pass->end_step ||
           find_hooked(writer, index + 1) != hooked || choose_gpu(writer, index + 1) != gpu;
}

static void drop_copies(const Writer *writer)
{
    for (guint i = 0; i < writer->copied->len; i++) {
        Place *place = &writer->places[g_array_index(writer->copied, guint, i)];
        add_use(writer, place->copy - 1, SIM_USE_FREE);
        place->copy = 0;
    }
    g_array_set_size(writer->copied, 0);
}

/* What an earlier pass made is needed by every repeat of this one. */
static gboolean dies_after_pass(const Writer *writer, guint value)
{
    return writer->pass->n_repeats > 1 &&
           sim_net_value(writer->net, value)->first_step < writer->pass->first_step;
}

static void write_step(const Writer *writer, guint index)
{
    const SimStep *step = sim_net_step(writer->net, index);
    gint gpu = choose_gpu(writer, index);
    sim_turns_set_unit(writer->turns, step->block == NULL           ? "caller"
                                      : step->block->parent == NULL ? "model"
                                                                    : step->block->path);
    g_array_set_size(writer->uses, 0);
    for (guint i = 0; i < SIM_MAX_STEP_INPUTS; i++) {
        if (step->inputs[i].value != 0)
            read_input(writer, step->inputs[i].value, gpu);
    }
    if (step->weights != NULL)
        read_weights(writer, index);
    write_output(writer, index, gpu);
    if (ends_visit(writer, index, gpu))
        drop_copies(writer);

    for (guint value = writer->first_to_die[index]; value != 0;
         value = writer->places[value].next_to_die) {
        const Place *place = &writer->places[value];
        if (dies_after_pass(writer, value))
            continue;
        if (place->gpu == gpu)
            add_use(writer, place->buffer, SIM_USE_FREE);
        else
            sim_turns_release(writer->turns, place->gpu, place->buffer);
    }
    sim_turns_write(writer->turns, gpu,
                    &(SimOp){SIM_OP_KERNEL, .name = step->name, .kernel = step->kernel,
                             .uses = (SimBufferUse *)writer->uses->data,
                             .n_uses = writer->uses->len});
}

/* Returns FALSE if the schedule would be too long. */
static gboolean write_pass(const Writer *writer)
{
    const SimNetworkPass *pass = writer->pass;
    sim_turns_set_unit(writer->turns, "caller");
    sim_residence_switch(writer->residence, pass->component);
    sim_turns_issue(writer->turns, 1);

    for (guint index = pass->first_step; index < pass->end_step; index++)
        write_step(writer, index);
    if (sim_turns_count(writer->turns, pass->n_repeats) > max_operations)
        return FALSE;
    sim_turns_issue(writer->turns, pass->n_repeats);

    for (guint index = pass->first_step; index < pass->end_step; index++) {
        for (guint value = writer->first_to_die[index]; value != 0;
             value = writer->places[value].next_to_die) {
            if (dies_after_pass(writer, value))
                sim_turns_release(writer->turns, writer->places[value].gpu,
                                  writer->places[value].buffer);
        }
    }
    return TRUE;
}

static gboolean write_passes(Writer *writer)
{
    const SimNetwork *net = writer->net;
    for (guint value = 1; value < net->values->len; value++) {
        guint *first = &writer->first_to_die[sim_net_value(net, value)->last_step];
        writer->places[value].next_to_die = *first;
        *first = value;
    }
    for (guint i = 0; i < net->passes->len; i++) {
        writer->pass = &g_array_index(net->passes, SimNetworkPass, i);
        if (!write_pass(writer))
            return FALSE;
    }
    sim_residence_switch(writer->residence, NULL);
    sim_turns_issue(writer->turns, 1);
    return TRUE;
}

SimSchedule *sim_plan_inference(const SimWorkload *workload, const SimNetwork *net,
                                const SimDeviceMap *map, GError **error)
{
    const SimInference *inference = workload->details;
    g_autoptr(SimSchedule) schedule = sim_schedule_new(sim_count_devices(&workload->parallel));
    schedule->precision = workload->runtime.precision;
    schedule->launch_s = workload->runtime.habits.launch_s;
    schedule->order_name = "in turn";

    g_autoptr(SimTurns) turns = sim_turns_new(schedule);
    g_autoptr(SimResidence) residence =
        sim_residence_new(turns, net, map, inference->model_cpu_offload);
    g_autofree Place *places = g_new0(Place, net->values->len);
    g_autofree guint *first_to_die = g_new0(guint, net->steps->len);
    g_autoptr(GArray) copied = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(SimBufferUse));
    if (!write_passes(
            &(Writer){net, map, turns, residence, NULL, places, first_to_die, copied, uses})) {
        sim_settings_set_error(workload->settings,
                               inference->n_components > 0 ? "num_inference_steps"
                                                           : "max_new_tokens",
                               error, "makes a schedule of over 50 million operations; lower it");
        return NULL;
    }
    return sim_schedule_check(schedule, error) ? g_steal_pointer(&schedule) : NULL;
}
