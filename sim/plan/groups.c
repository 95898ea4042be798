#include "plan/groups.h"

#include "core/units.h"

static guint add_resident(SimBuilder *builder, const char *name, SimMemoryKind kind, SimDtype dtype)
{
    return sim_program_add_buffer(builder->program,
                                  (SimBuffer){name, kind, SIM_SCOPE_RESIDENT, .dtype = dtype});
}

void sim_add_state_buffers(SimBuilder *builder)
{
    const SimJob *job = builder->job;
    gboolean keeps_fp32_shards = job->zero == 3 && job->workload->fsdp.fp32_shards;
    SimDtype weight_dtype =
        keeps_fp32_shards ? SIM_FP32 : sim_workload_storage_dtype(job->workload);
    SimDtype gradient_dtype = keeps_fp32_shards ? SIM_FP32 : job->workload->grad_dtype;
    builder->buffers.weights = add_resident(builder, "weights", SIM_MEMORY_WEIGHTS, weight_dtype);
    builder->buffers.gradients =
        add_resident(builder, "gradients", SIM_MEMORY_GRADIENTS, gradient_dtype);
    builder->buffers.optimizer =
        add_resident(builder, "optimizer state", SIM_MEMORY_OPTIMIZER, SIM_FP32);
    if (job->workload->precision == SIM_FP8)
        builder->buffers.fp8_weights =
            add_resident(builder, "fp8 weights", SIM_MEMORY_WEIGHTS, SIM_FP8);
}

static void set_elements(SimBuilder *builder, guint index, gint64 elements)
{
    SimBuffer *buffer = sim_program_buffer(builder->program, index);
    buffer->size_bytes = elements * sim_dtype_bytes(buffer->dtype);
}

/* ZeRO (Rajbhandari et al., 2020): stage 1 splits the optimizer's state, 2 the gradients and 3 the
 * weights. Narrow weights have a master copy in that state. */
static void size_resident_states(SimBuilder *builder)
{
    const SimJob *job = builder->job;
    gint64 whole = builder->n_elements;
    gint64 shard = whole / sim_mesh_size(&job->layout.mesh, job->layout.shard);
    gboolean has_master =
        sim_program_buffer(builder->program, builder->buffers.weights)->dtype != SIM_FP32;

    set_elements(builder, builder->buffers.optimizer,
                 shard * (sim_workload_moments(job->workload) + has_master));
    set_elements(builder, builder->buffers.gradients, job->zero < 2 ? whole : shard);
    set_elements(builder, builder->buffers.weights, job->zero < 3 ? whole : shard);
    if (job->workload->precision == SIM_FP8)
        set_elements(builder, builder->buffers.fp8_weights, job->zero < 3 ? whole : shard);
}

static void size_group_buffers(SimBuilder *builder, SimParameterGroup *group)
{
    const SimJob *job = builder->job;
    if (job->zero >= 2)
        set_elements(builder, group->gradients, group->elements);
    if (job->zero == 3)
        set_elements(builder, group->weights, group->elements);
    if (job->layout.near_shard != 0) {
        SimBuffer near = {"partly gathered weights", SIM_MEMORY_COMMUNICATION, SIM_SCOPE_UNIT,
                          .dtype = sim_workload_storage_dtype(job->workload)};
        group->near_weights = sim_program_add_buffer(builder->program, near);
        set_elements(builder, group->near_weights,
                     group->elements / sim_mesh_size(&job->layout.mesh, job->layout.near_shard));
    }
}

/* Ends @group at the operation @last_op of @unit, and starts the next. */
static void close_group(SimBuilder *builder, SimParameterGroup *group, guint unit, guint last_op)
{
    const SimLayout *layout = &builder->job->layout;
    group->elements = sim_round_up(group->elements, sim_mesh_size(&layout->mesh, layout->shard));
    group->first_unit = unit;
    group->last_op = last_op;
    group->weights = builder->block_of_unit[unit]->weights;
    group->gradients = builder->block_of_unit[unit]->gradients;
    group->gathered_event = sim_program_add_event(builder->program);
    group->reduced_event = sim_program_add_event(builder->program);
    size_group_buffers(builder, group);

    builder->n_elements += group->elements;
    g_array_append_val(builder->groups, *group);
    builder->groups_of_unit[unit].end = builder->groups->len;
    *group = (SimParameterGroup){.chunk = group->chunk};
}

/* The elements that @parameter adds to its group. A head on the embedding's rank has no table of
 * its own. */
static gint64 count_parameter(SimBuilder *builder, guint unit, const SimLocalParameter *parameter)
{
    const SimJob *job = builder->job;
    gboolean has_both_ends = job->pipeline->shape.n_ranks == 1;
    if (parameter->is_tied && unit > 0 && has_both_ends)
        return 0;

    gint64 rows = parameter->rows;
    if (job->zero >= 2 && job->workload->fsdp.padding == SIM_PADDING_PER_TENSOR)
        rows = sim_round_up(rows, sim_mesh_size(&job->layout.mesh, job->layout.shard));
    gint64 elements = rows * parameter->row_elements;
    builder->n_tied_elements += parameter->is_tied && !has_both_ends ? elements : 0;
    builder->n_tp_summed_elements += parameter->partial & job->layout.tp ? elements : 0;
    return elements;
}

/* A bucket takes parameters as their gradients appear, and closes once it has reached its size. */
static void form_buckets(SimBuilder *builder, guint chunk)
{
    const SimWorkload *workload = builder->job->workload;
    gboolean is_first_stage = builder->rank == 0 && chunk == 0;
    gboolean is_divided =
        workload->overlap.dp && (is_first_stage || !workload->buckets.first_stage_only);
    SimRange units = sim_builder_units(builder, chunk);
    SimParameterGroup bucket = {.chunk = chunk};

    for (guint unit = units.end; unit-- > units.first;) {
        const GArray *parameters = builder->block_of_unit[unit]->parameters;
        builder->groups_of_unit[unit] = (SimRange){builder->groups->len, builder->groups->len};
        for (guint i = 0; i < parameters->len; i++) {
            const SimLocalParameter *parameter = &g_array_index(parameters, SimLocalParameter, i);
            bucket.elements += count_parameter(builder, unit, parameter);
            gboolean is_last = unit == units.first && i + 1 == parameters->len;
            if (is_last || (is_divided && bucket.elements >= workload->buckets.size))
                close_group(builder, &bucket, unit, parameter->last_op);
        }
    }
}

static void form_unit_groups(SimBuilder *builder, guint chunk)
{
    gboolean has_root = builder->job->pipeline->shape.n_ranks == 1;
    SimRange units = sim_builder_units(builder, chunk);
    SimParameterGroup root = {.chunk = chunk, .is_root = TRUE};

    for (guint unit = units.end; unit-- > units.first;) {
        const SimBlock *block = builder->block_of_unit[unit];
        SimParameterGroup own = {.chunk = chunk};
        SimParameterGroup *group =
            has_root && (unit == units.first || unit + 1 == units.end) ? &root : &own;
        for (guint i = 0; i < block->parameters->len; i++)
            group->elements += count_parameter(
                builder, unit, &g_array_index(block->parameters, SimLocalParameter, i));
        builder->groups_of_unit[unit] = (SimRange){builder->groups->len, builder->groups->len};
        if (group == &own || unit == units.first)
            close_group(builder, group, unit, block->end_op - 1);
    }
}

void sim_form_groups(SimBuilder *builder)
{
    for (guint chunk = builder->job->pipeline->shape.n_chunks; chunk-- > 0;) {
        if (builder->job->zero >= 2)
            form_unit_groups(builder, chunk);
        else
            form_buckets(builder, chunk);
    }
    size_resident_states(builder);
}

SimParameterGroup *sim_group_of_unit(const SimBuilder *builder, guint unit)
{
    SimRange own = builder->groups_of_unit[unit];
    return sim_builder_group(builder,
                             own.first < own.end ? own.first : builder->groups_of_unit[0].first);
}
