#include "plan/zero/packing.h"

#include "plan/issue.h"

gboolean sim_drops_shards(const SimJob *job)
{
    return sim_packs_gradients(job->parallel, job->runtime) &&
           sim_shards_alone(job->parallel, job->runtime);
}

static void list_own_gradients(const SimBuilder *builder, const SimParameterGroup *group,
                               guint unit, GArray *uses)
{
    const GArray *parameters = builder->units[unit].stored->parameters;
    for (guint i = 0; i < parameters->len; i++) {
        const SimUnitParameter *parameter = &g_array_index(parameters, SimUnitParameter, i);
        SimBufferUse use = {parameter->own_gradient, SIM_USE_READ | SIM_USE_FREE,
                            .unit_offset = (gint)(unit - group->unit)};
        if (builder->units[unit].groups[parameter->local.grid] == group)
            g_array_append_val(uses, use);
    }
}

void sim_pack_gradients(SimBuilder *builder, SimParameterGroup *group)
{
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(SimBufferUse));
    list_own_gradients(builder, group, group->unit, uses);
    if (group->is_root)
        list_own_gradients(builder, group, builder->job->model->units->len - 1, uses);
    SimBufferUse packed = {group->gradients, .flags = SIM_USE_WRITE | SIM_USE_ALLOCATE};
    g_array_append_val(uses, packed);

    gint64 traffic_bytes = 0;
    for (guint i = 0; i < uses->len; i++)
        traffic_bytes +=
            sim_builder_buffer(builder, g_array_index(uses, SimBufferUse, i).buffer)->size_bytes;
    SimDtype dtype = sim_builder_buffer(builder, group->gradients)->dtype;
    sim_issue_kernel(builder, "gradients.pack",
                     sim_flat_kernel(SIM_FUNCTION_COPY, dtype, group->elements, traffic_bytes),
                     &g_array_index(uses, SimBufferUse, 0), uses->len, (gint)group->unit);
    if (group->n_reductions++ == 0 && group->shard != 0)
        sim_issue_mark(builder, group->shard, SIM_USE_ALLOCATE, SIM_NO_INDEX);
}

/* Between replicas the shard travels on, and is summed beside the compute stream. */
void sim_keep_shard(SimBuilder *builder, const SimParameterGroup *group)
{
    if (group->grid->shard != 0 && group->grid->shard != group->grid->data)
        return;
    gint64 wide_bytes = sim_dtype_bytes(SIM_FP32);
    gint64 elements = sim_builder_buffer(builder, group->shard)->size_bytes / wide_bytes;
    gint64 element_bytes = sim_dtype_bytes(sim_builder_buffer(builder, group->gradients)->dtype) +
                           (group->n_reductions > 1 ? 2 : 1) * wide_bytes;
    SimBufferUse uses[] = {{group->gradients, .flags = SIM_USE_READ},
                           {group->shard, .flags = SIM_USE_WRITE}};
    sim_issue_kernel(
        builder, "gradients.keep",
        sim_flat_kernel(SIM_FUNCTION_COPY, SIM_FP32, elements, elements * element_bytes), uses,
        G_N_ELEMENTS(uses), (gint)group->unit);
}

void sim_join_shards(SimBuilder *builder)
{
    for (guint i = 0; i < builder->groups->len; i++)
        sim_issue_mark(builder, ((const SimParameterGroup *)builder->groups->pdata[i])->shard,
                       SIM_USE_FREE, SIM_NO_INDEX);
    sim_issue_mark(builder, builder->buffers.gradients, SIM_USE_ALLOCATE, SIM_NO_INDEX);
}
