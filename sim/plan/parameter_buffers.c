#include "plan/parameter_buffers.h"

static guint add_weights(SimBuilder *builder, SimBufferScope scope)
{
    return sim_program_add_buffer(builder->program,
                                  (SimBuffer){"gathered weights", SIM_MEMORY_COMMUNICATION, scope,
                                              .dtype = sim_storage_dtype(builder->job->runtime)});
}

static guint add_gradients(SimBuilder *builder, SimBufferScope scope)
{
    const SimJob *job = builder->job;
    gboolean is_transient =
        !job->scheme.is_by_unit || job->runtime->fsdp.gradient_sync == SIM_SYNC_EVERY;
    SimBuffer buffer = {"unreduced gradients",
                        is_transient ? SIM_MEMORY_COMMUNICATION : SIM_MEMORY_GRADIENTS, scope,
                        .dtype = job->runtime->communication_data_type};
    return sim_program_add_buffer(builder->program, buffer);
}

/* The earlier parameter whose buffers @parameter shares, or NULL. In FSDP that is any of its unit
 * and grid, where the head belongs to the embedding's unit; otherwise only a tied table. */
static const SimUnitParameter *find_sharer(const SimBuilder *builder, const SimStoredUnit *stored,
                                           const SimLocalParameter *parameter, guint unit)
{
    const SimJob *job = builder->job;
    gboolean joins_root = job->pipeline->shape.n_ranks == 1 && unit + 1 == job->model->units->len;
    if (!job->scheme.is_by_unit && !(joins_root && parameter->tensor->is_tied))
        return NULL;
    const GArray *earlier = joins_root ? builder->units[0].stored->parameters : stored->parameters;
    for (guint i = 0; i < earlier->len; i++) {
        const SimUnitParameter *other = &g_array_index(earlier, SimUnitParameter, i);
        if (other->local.grid == parameter->grid)
            return other;
    }
    return NULL;
}

static void assign_buffers(SimBuilder *builder, SimUnitParameter *parameter, guint unit)
{
    const SimJob *job = builder->job;
    gint64 elements = parameter->local.rows * parameter->local.row_elements;
    SimBufferScope scope =
        job->pipeline->shape.n_ranks == 1 && unit == 0 ? SIM_SCOPE_STEP : SIM_SCOPE_UNIT;
    if (job->zero < 3)
        parameter->weights = builder->buffers.weights;
    else if (job->scheme.is_by_unit || elements > job->scheme.max_persistent_weight)
        parameter->weights = add_weights(builder, scope);
    else
        parameter->weights = builder->buffers.persistent_weights;

    if (job->zero < 2)
        parameter->gradients = builder->buffers.gradients;
    else if (job->scheme.is_by_unit || elements > job->scheme.max_staged_gradient)
        parameter->gradients = add_gradients(builder, scope);
    else
        parameter->gradients = builder->buffers.bucket;
}

void sim_assign_parameter_buffers(SimBuilder *builder, SimStoredUnit *stored,
                                  const SimLocalGraph *local, guint unit)
{
    for (guint i = 0; i < local->parameters->len; i++) {
        SimUnitParameter parameter = {.local =
                                          g_array_index(local->parameters, SimLocalParameter, i)};
        const SimUnitParameter *sharer = find_sharer(builder, stored, &parameter.local, unit);
        if (sharer != NULL) {
            parameter.weights = sharer->weights;
            parameter.gradients = sharer->gradients;
        } else {
            assign_buffers(builder, &parameter, unit);
        }
        if (sim_packs_gradients(builder->job->parallel, builder->job->runtime)) {
            const SimValue *value = sim_local_value(local, sim_gradient_value(i));
            parameter.own_gradient = sim_program_add_buffer(
                builder->program,
                (SimBuffer){"weights' gradients", SIM_MEMORY_GRADIENTS, SIM_SCOPE_PASS,
                            value->size_bytes, .dtype = value->dtype});
        }
        g_array_append_val(stored->parameters, parameter);
    }
}
