#include "plan/units.h"

#include "plan/overlap.h"
#include "plan/parameter_buffers.h"
#include "plan/recompute.h"
#include "plan/writer.h"
#include "shard/lowering.h"

/* The buffer that has activations of one name between units, or their gradients. */
static guint find_port_buffer(SimBuilder *builder, const char *name, gboolean is_gradient)
{
    gboolean is_stream = g_str_equal(name, SIM_HIDDEN);
    SimBuffer buffer = {sim_join_name(is_stream ? "layer input" : name, is_gradient ? ".grad" : ""),
                        SIM_MEMORY_ACTIVATIONS, SIM_SCOPE_PASS,
                        .dtype = sim_storage_dtype(builder->job->runtime)};
    gpointer index = NULL;
    if (!g_hash_table_lookup_extended(builder->port_buffers, buffer.name, NULL, &index)) {
        index = GUINT_TO_POINTER(sim_program_add_buffer(builder->program, buffer));
        g_hash_table_insert(builder->port_buffers, (gpointer)buffer.name, index);
    }
    return GPOINTER_TO_UINT(index);
}

/* An instance belongs to the unit that reads the activation first, or that gives the gradient. */
static void bind_port(SimBuilder *builder, SimWriter *writer, const SimLocalGraph *local,
                      const SimPort *port, const SimTensor *tensor, gint owner, guint flags)
{
    if (tensor == NULL)
        return;
    gint value = local->value_of_tensor[tensor->index];
    guint buffer = find_port_buffer(builder, port->name, tensor->gradient_of != NULL);
    sim_builder_buffer(builder, buffer)->size_bytes = sim_local_value(local, value)->size_bytes;
    sim_writer_bind(writer, value, (SimBufferUse){buffer, flags, owner, 0});
}

/* The writer of an activation allocates it. Its first reader, whose backward pass comes last, frees
 * it. A gradient is freed by the unit that takes it. */
static void bind_ports(SimBuilder *builder, SimWriter *writer, const SimLocalGraph *local)
{
    const SimGraph *graph = local->graph;
    for (const SimPort *in = graph->inputs; in < graph->inputs + graph->n_inputs; in++) {
        bind_port(builder, writer, local, in, in->tensor, in->first_reader,
                  in->first_reader == 0 ? SIM_USE_FREE : 0);
        bind_port(builder, writer, local, in, in->later_gradient, in->next_reader, SIM_USE_FREE);
        bind_port(builder, writer, local, in, in->gradient, 0, SIM_USE_ALLOCATE);
    }
    for (const SimPort *out = graph->outputs; out < graph->outputs + graph->n_outputs; out++) {
        bind_port(builder, writer, local, out, out->tensor, out->first_reader, SIM_USE_ALLOCATE);
        bind_port(builder, writer, local, out, out->gradient, out->first_reader, SIM_USE_FREE);
    }
}

static void bind_parameters(const SimBuilder *builder, SimWriter *writer,
                            const SimLocalGraph *local, SimStoredUnit *stored)
{
    for (guint i = 0; i < stored->parameters->len; i++) {
        const SimUnitParameter *parameter = &g_array_index(stored->parameters, SimUnitParameter, i);
        sim_writer_bind(writer, sim_weight_value(i), (SimBufferUse){.buffer = parameter->weights});
        sim_writer_bind(writer, sim_gradient_value(i),
                        parameter->own_gradient != 0
                            ? (SimBufferUse){parameter->own_gradient, .flags = SIM_USE_ALLOCATE}
                            : (SimBufferUse){.buffer = parameter->gradients});
    }
    for (gint value = 0; value < (gint)local->values->len; value++) {
        if (sim_local_value(local, value)->is_frozen) {
            stored->frozen_bytes += sim_local_value(local, value)->size_bytes;
            sim_writer_bind(writer, value,
                            (SimBufferUse){.buffer = builder->buffers.frozen_weights});
        }
    }
}

static void locate_parameters(const SimWriter *writer, const SimLocalGraph *local,
                              SimStoredUnit *stored)
{
    for (guint index = 0; index < local->ops->len; index++) {
        const SimLocalOp *op = sim_local_op(local, index);
        guint position = sim_writer_position(writer, index);
        for (guint i = 0; i < stored->parameters->len; i++) {
            SimUnitParameter *parameter = &g_array_index(stored->parameters, SimUnitParameter, i);
            gboolean gives_gradient = sim_value_set_has(&op->writes, sim_gradient_value(i));
            if (!gives_gradient && !sim_value_set_has(&op->reads, sim_weight_value(i)))
                continue;
            SimRange *uses = &parameter->uses[MIN(op->phase, SIM_PHASE_BACKWARD)];
            *uses = (SimRange){uses->end > 0 ? uses->first : position, position + 1};
            parameter->gradient_op = gives_gradient ? position : parameter->gradient_op;
        }
    }
}

/* Only what the backward pass reads is worth a trip to the host. */
static void list_offloaded(SimProgram *program, const SimWriter *writer, const SimLocalGraph *local,
                           SimStoredUnit *stored)
{
    for (gint value = 0; value < (gint)local->values->len; value++) {
        gint last_op = 0;
        guint buffer = sim_writer_buffer(writer, value, &last_op);
        if (!sim_local_value(local, value)->is_offloaded || last_op < 0 ||
            sim_local_op(local, (guint)last_op)->phase == SIM_PHASE_FORWARD)
            continue;
        SimBuffer twin = *sim_program_buffer(program, buffer);
        twin.tier = SIM_TIER_HOST;
        SimOffloaded offloaded = {buffer, sim_program_add_buffer(program, twin)};
        g_array_append_val(stored->offloaded, offloaded);
    }
}

static SimLocalGraph *lower_unit(SimBuilder *builder, const SimStoredUnit *stored)
{
    const SimJob *job = builder->job;
    SimLocalGraph *local =
        sim_start_lowering(stored->graph, &job->layout, job->runtime, builder->rank_class);
    sim_lower_passes(local, stored->recompute, job->pipeline->schedule->splits_backward);
    sim_overlap_prefetch_weights(local);
    sim_overlap_split_matmuls(local);
    sim_overlap_assign_waiters(local);
    for (guint i = 0; i < local->ops->len; i++) {
        SimLocalOp *op = sim_local_op(local, i);
        if (op->kind == SIM_OP_COLLECTIVE)
            op->slot =
                sim_builder_slot(builder, (SimPeers){SIM_PEERS_AXES, op->axes, .group = op->group});
    }
    for (guint i = 0; i < stored->graph->n_inputs; i++) { /* for the sake of its later readers */
        const SimPort *input = &stored->graph->inputs[i];
        if (input->next_reader > 0)
            sim_local_hold(local, local->value_of_tensor[input->tensor->index]);
    }
    return local;
}

/* Stores the next operations that are of @phase. Recomputation is part of the backward pass. */
static guint store_pass(SimWriter *writer, const SimLocalGraph *local, guint *end, SimPhase phase)
{
    while (*end < local->ops->len && sim_pass_of_op(local, *end) == phase)
        ++*end;
    return sim_writer_store(writer, *end, phase, 0);
}

static void store_unit(SimBuilder *builder, SimStoredUnit *stored, guint unit)
{
    g_autoptr(SimLocalGraph) local = lower_unit(builder, stored);
    sim_assign_parameter_buffers(builder, stored, local, unit);
    g_autoptr(SimWriter) writer = sim_writer_new(builder->program, local);
    bind_parameters(builder, writer, local, stored);
    bind_ports(builder, writer, local);

    guint end = 0;
    stored->first_op = builder->program->ops->len;
    stored->first_backward_op = store_pass(writer, local, &end, SIM_PHASE_FORWARD);
    stored->first_deferred_op = store_pass(writer, local, &end, SIM_PHASE_BACKWARD);
    stored->end_op = store_pass(writer, local, &end, SIM_PHASE_WEIGHT_GRADIENT);
    stored->end_update_op = store_pass(writer, local, &end, SIM_PHASE_UPDATE);
    locate_parameters(writer, local, stored);
    list_offloaded(builder->program, writer, local, stored);
}

static SimStoredUnit *find_or_store_unit(SimBuilder *builder, guint unit, guint first_unit)
{
    const GPtrArray *units = builder->job->model->units;
    SimRecomputeMode recompute =
        sim_recompute_mode_of_unit(&builder->job->runtime->recompute, unit, first_unit, units->len);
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

void sim_store_units(SimBuilder *builder)
{
    builder->buffers.activation = find_port_buffer(builder, SIM_HIDDEN, FALSE);
    builder->buffers.activation_gradient = find_port_buffer(builder, SIM_HIDDEN, TRUE);
    for (guint chunk = 0; chunk < builder->job->pipeline->shape.n_chunks; chunk++) {
        SimRange units = sim_builder_units(builder, chunk);
        for (guint unit = units.first; unit < units.end; unit++) {
            builder->units[unit].stored = find_or_store_unit(builder, unit, units.first);
            sim_builder_buffer(builder, builder->buffers.frozen_weights)->size_bytes +=
                builder->units[unit].stored->frozen_bytes;
        }
    }
}

void sim_stored_unit_free(SimStoredUnit *stored)
{
    g_array_unref(stored->parameters);
    g_array_unref(stored->offloaded);
    g_free(stored);
}
