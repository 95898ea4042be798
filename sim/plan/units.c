#include "plan/units.h"

#include "plan/exchanges.h"
#include "plan/host_work.h"
#include "plan/overlap.h"
#include "plan/pipeline/crossings.h"
#include "plan/recompute.h"
#include "plan/writer.h"
#include "shard/lowering.h"

/* The buffer that has activations of one name between units, or their gradients. */
static guint find_port_buffer(SimBuilder *builder, const char *name, gboolean is_gradient)
{
    gboolean is_stream = g_str_equal(name, SIM_HIDDEN);
    SimBuffer buffer = {sim_join_name(is_stream ? "layer input" : name, is_gradient ? ".grad" : ""),
                        SIM_MEMORY_ACTIVATIONS, SIM_SCOPE_PASS,
                        .dtype = sim_storage_dtype(builder->runtime)};
    guint index = GPOINTER_TO_UINT(g_datalist_get_data(&builder->port_buffers, buffer.name));
    if (index == 0) {
        index = sim_program_add_buffer(builder->program, buffer);
        g_datalist_set_data(&builder->port_buffers, buffer.name, GUINT_TO_POINTER(index));
    }
    return index;
}

/* An instance belongs to the unit that reads the activation first, or that gives the gradient. */
static void bind_port(SimBuilder *builder, SimWriter *writer, const SimPort *port,
                      const SimTensor *tensor, gint owner, guint flags)
{
    if (tensor == NULL)
        return;
    const SimLocalGraph *local = writer->local;
    gint value = local->value_of_tensor[tensor->index];
    guint buffer = find_port_buffer(builder, port->name, tensor->gradient_of != NULL);
    sim_builder_buffer(builder, buffer)->size_bytes = sim_local_value(local, value)->size_bytes;
    sim_writer_bind(writer, value, (SimBufferUse){buffer, flags, owner, 0});
}

/* The writer of an activation allocates it. Its first reader, whose backward pass comes last, frees
 * it. A gradient is freed by the unit that takes it. */
static void bind_ports(SimBuilder *builder, SimWriter *writer)
{
    const SimGraph *graph = writer->local->graph;
    for (const SimPort *in = graph->inputs; in < graph->inputs + graph->n_inputs; in++) {
        bind_port(builder, writer, in, in->tensor, in->first_reader,
                  in->first_reader == 0 ? SIM_USE_FREE : 0);
        bind_port(builder, writer, in, in->later_gradient, in->next_reader, SIM_USE_FREE);
        bind_port(builder, writer, in, in->gradient, 0, SIM_USE_ALLOCATE);
    }
    for (const SimPort *out = graph->outputs; out < graph->outputs + graph->n_outputs; out++) {
        bind_port(builder, writer, out, out->tensor, out->first_reader, SIM_USE_ALLOCATE);
        bind_port(builder, writer, out, out->gradient, out->first_reader, SIM_USE_FREE);
    }
}

/* The earlier parameter whose buffers @parameter shares, or NULL. In FSDP that is any of its unit
 * and grid, where the head belongs to the embedding's unit; otherwise only a tied table. */
static const SimUnitParameter *find_sharer(const SimBuilder *builder, const SimStoredUnit *stored,
                                           const SimLocalParameter *parameter, guint unit)
{
    gboolean joins_root = !builder->is_pipelined && (unit + 1 == builder->n_units ||
                                                     (unit > 0 && parameter->tensor->is_tied));
    if (!builder->scheme.is_by_unit && !(joins_root && parameter->tensor->is_tied))
        return NULL;
    const GArray *earlier = joins_root ? builder->units[0].stored->parameters : stored->parameters;
    for (guint i = 0; i < earlier->len; i++) {
        const SimUnitParameter *other = &g_array_index(earlier, SimUnitParameter, i);
        gboolean is_in_root = !builder->is_pipelined && unit > 0 && other->local.tensor->is_tied;
        if (other->local.grid == parameter->grid && (joins_root || !is_in_root))
            return other;
    }
    return NULL;
}

/* Sharded states are whole only in buffers of their own, which the scheme sizes later. */
static void assign_buffers(SimBuilder *builder, SimUnitParameter *parameter, guint unit)
{
    const SimShardingScheme *scheme = &builder->scheme;
    gint64 elements = parameter->local.rows * parameter->local.row_elements;
    SimBufferScope scope = !builder->is_pipelined && unit == 0 ? SIM_SCOPE_STEP : SIM_SCOPE_UNIT;
    SimBuffer weights = {"gathered weights", SIM_MEMORY_COMMUNICATION, scope,
                         .dtype = sim_storage_dtype(builder->runtime)};
    if (builder->zero < 3)
        parameter->weights = builder->buffers.weights;
    else if (scheme->is_by_unit || elements > scheme->max_persistent_weight)
        parameter->weights = sim_program_add_buffer(builder->program, weights);
    else
        parameter->weights = builder->buffers.persistent_weights;

    gboolean lasts = scheme->is_by_unit && builder->runtime->fsdp.gradient_sync != SIM_SYNC_EVERY;
    SimBuffer gradients = {"unreduced gradients",
                           lasts ? SIM_MEMORY_GRADIENTS : SIM_MEMORY_COMMUNICATION, scope,
                           .dtype = builder->runtime->communication_data_type};
    if (scheme->has_own_gradients)
        gradients = (SimBuffer){"gradients", SIM_MEMORY_GRADIENTS, scope,
                                .dtype = builder->runtime->grad_dtype};
    if (builder->zero < 2 && !scheme->has_own_gradients)
        parameter->gradients = builder->buffers.gradients;
    else if (scheme->is_by_unit || elements > scheme->max_staged_gradient)
        parameter->gradients = sim_program_add_buffer(builder->program, gradients);
    else
        parameter->gradients = builder->buffers.bucket;
}

/* Lists a parameter of @stored, which @unit is the first to use, and binds it to its buffers. */
static void add_parameter(SimBuilder *builder, SimWriter *writer, SimStoredUnit *stored, guint unit)
{
    guint index = stored->parameters->len;
    SimUnitParameter parameter = {
        .local = g_array_index(writer->local->parameters, SimLocalParameter, index)};
    const SimUnitParameter *sharer = find_sharer(builder, stored, &parameter.local, unit);
    if (sharer != NULL) {
        parameter.weights = sharer->weights;
        parameter.gradients = sharer->gradients;
    } else {
        assign_buffers(builder, &parameter, unit);
    }
    SimBufferUse gradient = {.buffer = parameter.gradients};
    if (builder->packs_gradients && parameter.local.tensor->needs_gradient) {
        const SimValue *value = sim_local_value(writer->local, sim_gradient_value(index));
        SimBuffer own = {"weights' gradients", SIM_MEMORY_GRADIENTS, SIM_SCOPE_PASS,
                         value->size_bytes, .dtype = value->dtype};
        parameter.own_gradient = sim_program_add_buffer(builder->program, own);
        gradient = (SimBufferUse){parameter.own_gradient, .flags = SIM_USE_ALLOCATE};
    }
    sim_writer_bind(writer, sim_weight_value(index), (SimBufferUse){.buffer = parameter.weights});
    sim_writer_bind(writer, sim_gradient_value(index), gradient);
    g_array_append_val(stored->parameters, parameter);
}

/* A tied table is counted with the embedding, unless a pipeline parts the two. */
static void bind_frozen_weights(const SimBuilder *builder, SimWriter *writer, SimStoredUnit *stored,
                                guint unit)
{
    SimBufferUse frozen = {.buffer = builder->buffers.frozen_weights};
    for (gint index = 0; index < (gint)writer->local->values->len; index++) {
        const SimValue *value = sim_local_value(writer->local, index);
        gboolean is_shared = value->is_tied && unit > 0 && !builder->is_pipelined;
        if (value->is_frozen) {
            stored->frozen_bytes += is_shared ? 0 : value->size_bytes;
            sim_writer_bind(writer, index, frozen);
        }
    }
}

static void locate_parameters(const SimWriter *writer, SimStoredUnit *stored)
{
    for (guint index = 0; index < writer->local->ops->len; index++) {
        const SimLocalOp *op = sim_local_op(writer->local, index);
        guint position = writer->positions[index];
        for (guint i = 0; i < stored->parameters->len; i++) {
            SimUnitParameter *parameter = &g_array_index(stored->parameters, SimUnitParameter, i);
            gboolean gives_gradient = sim_value_set_has(&op->writes, sim_gradient_value(i));
            if (!gives_gradient && !sim_value_set_has(&op->reads, sim_weight_value(i)))
                continue;
            SimRange *uses = &parameter->uses[MIN(op->phase, SIM_PHASE_BACKWARD)];
            *uses = (SimRange){uses->end > 0 ? uses->first : position, position + 1};
            if (gives_gradient && parameter->gradient_op == 0)
                parameter->first_gradient_op = position;
            parameter->gradient_op = gives_gradient ? position : parameter->gradient_op;
        }
    }
}

/* Only what the backward pass reads is worth a trip to the host. */
static void list_offloaded(const SimWriter *writer, SimStoredUnit *stored)
{
    for (gint value = 0; value < (gint)writer->local->values->len; value++) {
        SimLifetime life = writer->lifetimes[value];
        if (!sim_local_value(writer->local, value)->is_offloaded ||
            !(life.use.flags & SIM_USE_FREE) || life.last_op < 0 ||
            sim_local_op(writer->local, (guint)life.last_op)->phase == SIM_PHASE_FORWARD)
            continue;
        SimBuffer copy = *sim_program_buffer(writer->program, life.use.buffer);
        copy.tier = SIM_TIER_HOST;
        SimOffloaded offloaded = {life.use.buffer, sim_program_add_buffer(writer->program, copy)};
        g_array_append_val(stored->offloaded, offloaded);
    }
}

static SimLocalGraph *lower_unit(SimBuilder *builder, const SimStoredUnit *stored)
{
    SimLocalGraph *local =
        sim_start_lowering(stored->graph, builder->layout, builder->runtime, builder->rank_class);
    gboolean defers = builder->pipeline->schedule->splits_backward ||
                      (stored->graph == builder->model->units->pdata[builder->n_units - 1] &&
                       sim_count_deferred_heads(builder) > 0);
    sim_lower_passes(local, stored->recompute, defers);
    sim_fuse_experts(local);
    sim_overlap_shared_experts(local);
    sim_overlap_prefetch_weights(local);
    sim_overlap_split_matmuls(local);
    sim_add_host_work(local);
    sim_overlap_assign_waiters(local);
    for (guint i = 0; i < local->ops->len; i++) {
        SimLocalOp *op = sim_local_op(local, i);
        if (op->kind == SIM_OP_COLLECTIVE)
            op->slot = sim_builder_slot(builder, (SimPeers){op->axes, .group = op->group});
    }
    sim_plan_exchanges(local, builder->program);
    for (guint i = 0; i < stored->graph->n_inputs; i++) { /* for the sake of its later readers */
        const SimPort *input = &stored->graph->inputs[i];
        gint value = local->value_of_tensor[input->tensor->index];
        if (input->next_reader > 0 && value != SIM_NO_VALUE) {
            sim_local_hold(local, value);
            sim_local_value(local, value)->is_offloaded = FALSE;
        }
    }
    return local;
}

/* Stores the next operations that are of @phase. Recomputation is part of the backward pass. */
static guint store_pass(SimWriter *writer, SimPhase phase)
{
    guint end = sim_end_of_pass(writer->local, writer->n_stored, phase);
    return sim_writer_store(writer, end, phase, 0);
}

static void store_unit(SimBuilder *builder, SimStoredUnit *stored, guint unit)
{
    g_autoptr(SimLocalGraph) local = lower_unit(builder, stored);
    g_autoptr(SimWriter) writer = sim_writer_new(builder->program, local);
    while (stored->parameters->len < local->parameters->len)
        add_parameter(builder, writer, stored, unit);
    bind_frozen_weights(builder, writer, stored, unit);
    bind_ports(builder, writer);

    stored->first_op = builder->program->ops->len;
    stored->first_backward_op = store_pass(writer, SIM_PHASE_FORWARD);
    stored->first_deferred_op = store_pass(writer, SIM_PHASE_BACKWARD);
    stored->end_op = store_pass(writer, SIM_PHASE_WEIGHT_GRADIENT);
    stored->end_update_op = store_pass(writer, SIM_PHASE_UPDATE);
    locate_parameters(writer, stored);
    list_offloaded(writer, stored);
}

/* The layers of a tower are counted apart from those of the model behind it. A unit with no
 * backward pass has nothing to compute again. */
static SimRecomputeMode choose_recompute(const SimBuilder *builder, guint unit, guint first_unit)
{
    const SimModelSpec *spec = builder->model->spec;
    const SimGraph *graph = builder->model->units->pdata[unit];
    gboolean is_in_tower = unit > 0 && unit <= spec->n_tower_units;
    gint64 layer = is_in_tower ? sim_spec_unit(spec, unit)->index : 0;
    if (graph->backward->len == 0 || layer < 0)
        return SIM_RECOMPUTE_NONE;
    guint n_before = is_in_tower ? unit - 1 - (guint)layer : MIN(unit, spec->n_tower_units);
    return sim_recompute_mode_of_unit(&builder->runtime->recompute, unit - n_before,
                                      MAX(first_unit, n_before) - n_before,
                                      builder->n_units - n_before);
}

static SimStoredUnit *find_or_store_unit(SimBuilder *builder, guint unit, guint first_unit)
{
    const GPtrArray *units = builder->model->units;
    SimRecomputeMode recompute = choose_recompute(builder, unit, first_unit);
    for (guint i = 0; i < builder->stored_units->len; i++) {
        SimStoredUnit *stored = builder->stored_units->pdata[i];
        if (stored->graph == units->pdata[unit] && stored->recompute == recompute)
            return stored;
    }

    SimStoredUnit *stored = g_new0(SimStoredUnit, 1);
    stored->graph = units->pdata[unit];
    stored->recompute = recompute;
    stored->parameters = g_array_new(FALSE, FALSE, sizeof(SimUnitParameter));
    stored->offloaded = g_array_new(FALSE, FALSE, sizeof(SimOffloaded));
    store_unit(builder, stored, unit);
    g_ptr_array_add(builder->stored_units, stored);
    return stored;
}

/* A stage may only pass an activation on, so no unit of its own need have sized the buffer. */
static guint find_crossing_buffer(SimBuilder *builder, const SimPort *port, gboolean is_gradient)
{
    guint buffer = find_port_buffer(builder, port->name, is_gradient);
    SimPlacement resting = sim_layout_place(builder->layout, port->tensor);
    sim_builder_set_elements(builder, buffer,
                             sim_elements(port->tensor) /
                                 sim_builder_size(builder, sim_placement_split_axes(&resting)));
    return buffer;
}

static GArray *list_crossings(SimBuilder *builder, guint cut)
{
    GArray *crossings = sim_list_crossings(builder->model, cut);
    for (guint i = 0; i < crossings->len; i++) {
        SimCrossing *crossing = &g_array_index(crossings, SimCrossing, i);
        crossing->buffer = find_crossing_buffer(builder, crossing->port, FALSE);
        crossing->gradient_buffer = find_crossing_buffer(builder, crossing->port, TRUE);
    }
    return crossings;
}

void sim_store_units(SimBuilder *builder)
{
    builder->buffers.activation = find_port_buffer(builder, SIM_HIDDEN, FALSE);
    for (guint chunk = 0; chunk < builder->pipeline->shape.n_chunks; chunk++) {
        SimRange units = sim_builder_units(builder, chunk);
        for (guint unit = units.first; unit < units.end; unit++) {
            builder->units[unit].stored = find_or_store_unit(builder, unit, units.first);
            sim_builder_buffer(builder, builder->buffers.frozen_weights)->size_bytes +=
                builder->units[unit].stored->frozen_bytes;
        }
        if (builder->is_pipelined) {
            builder->units[units.first].inputs = list_crossings(builder, units.first);
            builder->units[units.end - 1].outputs = list_crossings(builder, units.end);
        }
    }
    g_datalist_clear(&builder->port_buffers);
}

void sim_stored_unit_free(SimStoredUnit *stored)
{
    g_array_unref(stored->parameters);
    g_array_unref(stored->offloaded);
    g_free(stored);
}
