#include "plan/zero/groups.h"

static SimRankTensor *find_table(const SimBuilder *builder)
{
    for (guint i = 0; i < builder->tensors->len; i++) {
        SimRankTensor *tensor = builder->tensors->pdata[i];
        if (tensor->parameter->local.tensor->is_tied)
            return tensor;
    }
    return NULL;
}

static void list_tensors(SimBuilder *builder, guint chunk, guint unit)
{
    const GArray *parameters = builder->units[unit].stored->parameters;
    builder->units[unit].tensors =
        (SimRange){builder->tensors->len, builder->tensors->len + parameters->len};
    for (guint i = 0; i < parameters->len; i++) {
        const SimUnitParameter *parameter = &g_array_index(parameters, SimUnitParameter, i);
        SimRankTensor *tensor = g_new(SimRankTensor, 1);
        gboolean is_view =
            parameter->local.tensor->is_tied && unit > 0 && sim_builder_shares_table(builder);
        *tensor = (SimRankTensor){parameter,
                                  unit,
                                  chunk,
                                  parameter->local.rows * parameter->local.row_elements,
                                  is_view ? find_table(builder) : tensor,
                                  .param_sync = -1};
        g_ptr_array_add(builder->tensors, tensor);
    }
}

/* A transient buffer comes just before the first gradient in it, which a head may give. */
static void hook_allocation(SimBuilder *builder, guint index, const SimRankTensor *tensor)
{
    for (guint i = tensor->parameter->local.tensor->is_tied ? 0 : builder->tensors->len;
         i < builder->tensors->len; i++) {
        const SimRankTensor *view = builder->tensors->pdata[i];
        tensor = view->original == tensor ? view : tensor;
    }
    sim_builder_add_hook(builder, tensor->unit, TRUE,
                         (SimHook){tensor->parameter->gradient_op, SIM_HOOK_ALLOCATE, index});
}

void sim_form_groups(SimBuilder *builder)
{
    for (guint chunk = 0; chunk < builder->job->pipeline->shape.n_chunks; chunk++) {
        SimRange units = sim_builder_units(builder, chunk);
        for (guint unit = units.first; unit < units.end; unit++)
            list_tensors(builder, chunk, unit);
    }
    builder->job->scheme.form_groups(builder);

    for (guint i = 0; i < builder->groups->len; i++) {
        const SimParameterGroup *group = builder->groups->pdata[i];
        if (group->time != SIM_REDUCE_AFTER_PASSES)
            sim_builder_add_hook(builder, group->unit, TRUE,
                                 (SimHook){group->last_op + 1, SIM_HOOK_REDUCE, i});
        if (group->is_transient && !builder->job->scheme.is_by_unit)
            hook_allocation(builder, i, group->tensors->pdata[0]);
    }
}

void sim_for_each_grid(SimBuilder *builder, gboolean by_chunk,
                       void (*form)(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors))
{
    const SimJob *job = builder->job;
    for (guint chunk = 0; chunk < (by_chunk ? job->pipeline->shape.n_chunks : 1); chunk++) {
        for (guint grid = 0; grid < job->layout.n_grids; grid++) {
            g_autoptr(GPtrArray) tensors = g_ptr_array_new();
            for (guint i = 0; i < builder->tensors->len; i++) {
                SimRankTensor *tensor = builder->tensors->pdata[i];
                if ((!by_chunk || tensor->chunk == chunk) && tensor->original == tensor &&
                    tensor->parameter->local.grid == grid)
                    g_ptr_array_add(tensors, tensor);
            }
            if (tensors->len > 0)
                form(builder, &job->layout.grids[grid], tensors);
        }
    }
}

static gint compare_gradient_order(gconstpointer first, gconstpointer second)
{
    const SimRankTensor *a = *(SimRankTensor *const *)first;
    const SimRankTensor *b = *(SimRankTensor *const *)second;
    return a->unit != b->unit ? (gint)b->unit - (gint)a->unit
                              : (gint)a->parameter->gradient_op - (gint)b->parameter->gradient_op;
}

void sim_sort_by_gradient(GPtrArray *tensors)
{
    g_ptr_array_sort(tensors, compare_gradient_order);
}

SimParameterGroup *sim_add_group(SimBuilder *builder, SimParameterGroup model)
{
    model.tensors = g_ptr_array_new();
    model.n_calls = 1;
    model.gradients = model.is_staged ? builder->buffers.bucket : builder->buffers.gradients;
    model.reduced_event = sim_program_add_event(builder->program);
    SimParameterGroup *group = g_memdup2(&model, sizeof model);
    g_ptr_array_add(builder->groups, group);
    return group;
}

void sim_group_add_tensor(SimParameterGroup *group, SimRankTensor *tensor)
{
    guint op = tensor->parameter->gradient_op;
    if (group->tensors->len == 0 || tensor->unit < group->unit ||
        (tensor->unit == group->unit && op > group->last_op)) {
        group->unit = tensor->unit;
        group->last_op = op;
    }
    if (group->tensors->len == 0 && !group->is_staged)
        group->gradients = tensor->parameter->gradients;
    g_ptr_array_add(group->tensors, tensor);
}

SimRange sim_add_buckets(SimBuilder *builder, const GPtrArray *tensors, const SimBucketRule *rule,
                         gboolean isolates_tied, SimParameterGroup model)
{
    g_autofree SimBucketItem *items = g_new(SimBucketItem, tensors->len);
    for (guint i = 0; i < tensors->len; i++) {
        const SimRankTensor *tensor = tensors->pdata[i];
        const SimTensor *whole = tensor->parameter->local.tensor;
        items[i] = (SimBucketItem){tensor->elements, whole->dtype, tensor->owner,
                                   .stands_alone = isolates_tied && whole->is_tied};
    }
    g_autoptr(GArray) sizes = sim_fill_buckets(rule, items, tensors->len);

    guint first = builder->groups->len;
    for (guint i = 0; i < sizes->len; i++)
        sim_add_group(builder, model)->elements = g_array_index(sizes, gint64, i);
    for (guint i = 0; i < tensors->len; i++)
        sim_group_add_tensor(builder->groups->pdata[first + items[i].bucket], tensors->pdata[i]);
    return (SimRange){first, builder->groups->len};
}

void sim_add_param_sync(SimBuilder *builder, const SimGrid *grid, SimCollective collective,
                        gint64 elements, SimRankTensor *const *tensors, guint n_tensors)
{
    for (guint i = 0; i < n_tensors; i++)
        tensors[i]->param_sync = (gint)builder->param_syncs->len;
    const SimUnitParameter *first = tensors[0]->parameter;
    SimParamSync param_sync = {grid, collective,
                               elements * sim_dtype_bytes(first->local.tensor->dtype),
                               first->weights, sim_program_add_event(builder->program)};
    g_array_append_val(builder->param_syncs, param_sync);
}

/* ZeRO (Rajbhandari et al., 2020): stage 1 splits the optimizer's state, 2 the gradients and 3 the
 * weights. */
void sim_count_states(SimBuilder *builder, gint64 whole, gint64 owned)
{
    builder->elements.owned += owned;
    builder->elements.gradients += builder->job->zero < 2 ? whole : owned;
    builder->elements.weights += builder->job->zero < 3 ? whole : owned;
}

gint64 sim_sum_elements(const GPtrArray *tensors)
{
    gint64 elements = 0;
    for (guint i = 0; i < tensors->len; i++)
        elements += ((const SimRankTensor *)tensors->pdata[i])->elements;
    return elements;
}

void sim_group_free(SimParameterGroup *group)
{
    g_ptr_array_unref(group->tensors);
    g_free(group);
}
