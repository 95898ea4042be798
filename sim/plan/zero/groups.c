#include "plan/zero/groups.h"

#include "core/job/precision.h"
#include "plan/quantized_weights.h"

/* The tied table that @chunk uses as it is, with no copy; else NULL. In FSDP, stages are separate
 * groups of parameters even on one rank. */
static SimRankTensor *find_shared_table(const SimBuilder *builder, guint chunk)
{
    gboolean shares =
        !builder->is_pipelined ||
        (builder->pipeline->schedule->placement != SIM_STAGES_LOOPED && builder->zero < 2);
    for (guint i = 0; i < builder->tensors->len; i++) {
        SimRankTensor *tensor = builder->tensors->pdata[i];
        if (tensor->whole->is_tied && (shares || tensor->chunk == chunk))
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
        const SimLocalParameter *local = &parameter->local;
        SimRankTensor *table =
            local->tensor->is_tied && unit > 0 ? find_shared_table(builder, chunk) : NULL;
        SimRankTensor *tensor = g_new(SimRankTensor, 1);
        *tensor = (SimRankTensor){parameter,
                                  local->tensor,
                                  local->grid,
                                  builder->tensors->len,
                                  unit,
                                  chunk,
                                  .elements = local->rows * local->row_elements,
                                  .original = table != NULL ? table : tensor};
        g_ptr_array_add(builder->tensors, tensor);
    }
}

/* A transient buffer comes just before the first gradient in it, which a head may give. */
static void hook_allocation(SimBuilder *builder, guint index, const SimRankTensor *tensor)
{
    for (guint i = tensor->whole->is_tied ? 0 : builder->tensors->len; i < builder->tensors->len;
         i++) {
        const SimRankTensor *view = builder->tensors->pdata[i];
        tensor = view->original == tensor ? view : tensor;
    }
    sim_builder_add_hook(builder, tensor->unit, TRUE,
                         (SimHook){tensor->parameter->first_gradient_op, SIM_HOOK_ALLOCATE, index});
}

/* Where weights are gathered one by one, a frozen one joins no group. It has a shard, and if it is
 * small it stays gathered. */
static void shard_frozen_tensors(SimBuilder *builder)
{
    SimBuffer *persistent = sim_builder_buffer(builder, builder->buffers.persistent_weights);
    for (guint i = 0; i < builder->tensors->len; i++) {
        SimRankTensor *tensor = builder->tensors->pdata[i];
        if (!sim_is_frozen(tensor) || tensor->original != tensor)
            continue;
        builder->elements.weights +=
            sim_divide_up(tensor->elements,
                          sim_builder_size(builder, builder->layout->grids[tensor->grid].shard));
        tensor->is_persistent = tensor->parameter->weights == builder->buffers.persistent_weights;
        if (tensor->is_persistent)
            persistent->size_bytes += tensor->elements * sim_dtype_bytes(persistent->dtype);
    }
}

void sim_form_groups(SimBuilder *builder)
{
    for (guint chunk = 0; chunk < builder->pipeline->shape.n_chunks; chunk++) {
        SimRange units = sim_builder_units(builder, chunk);
        for (guint unit = units.first; unit < units.end; unit++)
            list_tensors(builder, chunk, unit);
    }
    builder->scheme.form_groups(builder);
    if (!builder->scheme.is_by_unit)
        shard_frozen_tensors(builder);

    for (guint i = 0; i < builder->groups->len; i++) {
        const SimParameterGroup *group = builder->groups->pdata[i];
        if (group->time != SIM_REDUCE_AFTER_PASSES)
            sim_builder_add_hook(builder, group->unit, TRUE,
                                 (SimHook){group->last_op + 1, SIM_HOOK_REDUCE, i});
        if (group->is_transient && !builder->scheme.is_by_unit)
            hook_allocation(builder, i, group->tensors->pdata[0]);
    }
}

void sim_for_each_grid(SimBuilder *builder, gboolean by_chunk,
                       void (*form)(SimBuilder *builder, const SimGrid *grid, GPtrArray *tensors))
{
    for (guint chunk = 0; chunk < (by_chunk ? builder->pipeline->shape.n_chunks : 1); chunk++) {
        for (guint grid = 0; grid < builder->layout->n_grids; grid++) {
            g_autoptr(GPtrArray) tensors = g_ptr_array_new();
            for (guint i = 0; i < builder->tensors->len; i++) {
                SimRankTensor *tensor = builder->tensors->pdata[i];
                if ((!by_chunk || tensor->chunk == chunk) && tensor->original == tensor &&
                    tensor->grid == grid && !sim_is_frozen(tensor))
                    g_ptr_array_add(tensors, tensor);
            }
            if (tensors->len > 0)
                form(builder, &builder->layout->grids[grid], tensors);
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

SimParameterGroup *sim_add_tensor_group(SimBuilder *builder, SimRankTensor *tensor,
                                        SimParameterGroup model)
{
    model.is_transient = tensor->elements > builder->scheme.max_staged_gradient;
    SimParameterGroup *group = sim_add_group(builder, model);
    sim_group_add_tensor(group, tensor);
    if (group->is_transient)
        sim_builder_set_elements(builder, group->gradients, group->elements);
    return group;
}

SimRange sim_add_buckets(SimBuilder *builder, const GPtrArray *tensors, const SimBucketRule *rule,
                         gboolean isolates_tied, SimParameterGroup model)
{
    g_autofree SimBucketItem *items = g_new(SimBucketItem, tensors->len);
    for (guint i = 0; i < tensors->len; i++) {
        const SimRankTensor *tensor = tensors->pdata[i];
        items[i] = (SimBucketItem){tensor->elements, tensor->whole->dtype, tensor->owner,
                                   .stands_alone = isolates_tied && tensor->whole->is_tied};
    }
    g_autoptr(GArray) sizes = sim_fill_buckets(rule, items, tensors->len);

    guint first = builder->groups->len;
    for (guint i = 0; i < sizes->len; i++)
        sim_add_group(builder, model)->elements = g_array_index(sizes, gint64, i);
    for (guint i = 0; i < tensors->len; i++)
        sim_group_add_tensor(builder->groups->pdata[first + items[i].bucket], tensors->pdata[i]);
    return (SimRange){first, builder->groups->len};
}

void sim_add_param_sync(SimBuilder *builder, SimCollective collective, gint64 elements,
                        gpointer *tensors, guint n_tensors)
{
    const SimRankTensor *first = tensors[0];
    gint64 size_bytes = elements * sim_dtype_bytes(first->whole->dtype) -
                        sim_count_spared_gather_bytes(builder, tensors, n_tensors);
    gboolean borrows_gradients =
        sim_weights_rest_quantized(builder) && !sim_gathers_quantized(builder->runtime);
    SimParamSync sync = {&builder->layout->grids[first->grid], collective, size_bytes,
                         borrows_gradients ? builder->buffers.gradients : first->parameter->weights,
                         sim_program_add_event(builder->program)};
    g_array_append_val(builder->param_syncs, sync);
    for (guint i = 0; i < n_tensors; i++)
        ((SimRankTensor *)tensors[i])->synced_event = sync.event;
}

/* ZeRO (Rajbhandari et al., 2020): stage 1 splits the optimizer's state, 2 the gradients and 3 the
 * weights. */
void sim_count_states(SimBuilder *builder, gint64 whole, gint64 owned)
{
    builder->elements.owned += owned;
    builder->elements.gradients += builder->zero < 2 ? whole : owned;
    builder->elements.weights += builder->zero < 3 ? whole : owned;
}

void sim_shard_group(SimBuilder *builder, const SimParameterGroup *group)
{
    sim_count_states(builder, group->elements,
                     group->elements / sim_builder_size(builder, group->grid->shard));
    if (builder->zero < 3)
        sim_add_param_sync(builder, SIM_ALL_GATHER, group->elements, group->tensors->pdata,
                           group->tensors->len);
}

gint64 sim_sum_elements(const GPtrArray *tensors)
{
    gint64 elements = 0;
    for (guint i = 0; i < tensors->len; i++)
        elements += sim_rank_tensor(tensors, i)->elements;
    return elements;
}

gint64 sim_largest_layer_elements(const SimBuilder *builder, gboolean counts_one_expert)
{
    gint64 largest = 0;
    for (guint unit = 1; unit + 1 < builder->n_units; unit++) {
        SimRange tensors = builder->units[unit].tensors;
        gint64 elements = 0;
        for (guint i = tensors.first; i < tensors.end; i++) {
            const SimRankTensor *tensor = builder->tensors->pdata[i];
            gint64 n_experts = tensor->whole->shape.dims->extent / builder->parallel->ep;
            elements += tensor->elements /
                        (counts_one_expert && tensor->whole->is_expert ? MAX(n_experts, 1) : 1);
        }
        largest = MAX(largest, elements);
    }
    return largest;
}

void sim_group_free(SimParameterGroup *group)
{
    g_ptr_array_unref(group->tensors);
    g_free(group);
}
