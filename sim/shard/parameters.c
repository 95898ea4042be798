#include "shard/parameters.h"

#include "core/job/precision.h"

static SimLocalParameter place(const SimLayout *layout, const SimTensor *tensor)
{
    SimPlacement resting = sim_layout_place(layout, tensor);
    SimLocalParameter parameter = {
        1, 1, .tensor = tensor, .grid = tensor->is_expert ? layout->n_grids - 1 : SIM_GRID_DENSE};
    for (guint dim = 0; dim < tensor->shape.rank; dim++)
        *(dim < tensor->n_row_dims ? &parameter.rows : &parameter.row_elements) *=
            tensor->shape.dims[dim].extent / sim_mesh_size(&layout->mesh, resting.dims[dim]);
    return parameter;
}

/* Quantized weights are sharded and gathered as they are stored, packed in the tensor's type.
 * FSDP2 takes their scales along. Elsewhere bitsandbytes keeps those whole on every rank. */
static gint64 packed_bytes(const SimLocalGraph *local, const SimTensor *tensor, gint64 elements)
{
    return tensor->storage.bits == 0 || local->runtime->fsdp.padding == SIM_PADDING_PER_TENSOR
               ? sim_stored_bytes(tensor, elements)
               : sim_divide_up(elements * tensor->storage.bits, 8);
}

static gint add_planned(SimLocalGraph *local, const SimTensor *tensor)
{
    SimLocalParameter parameter = place(local->layout, tensor);
    if (tensor->storage.bits > 0)
        parameter.row_elements =
            sim_divide_up(packed_bytes(local, tensor, parameter.rows * parameter.row_elements),
                          parameter.rows * sim_dtype_bytes(tensor->dtype));
    g_array_append_val(local->parameters, parameter);

    gint64 elements = parameter.rows * parameter.row_elements;
    SimDtype gradient_dtype = sim_packs_gradients(local->layout->parallel, local->runtime)
                                  ? tensor->dtype
                                  : local->runtime->grad_dtype;
    gint weights = sim_local_add_value(local, (SimValue){tensor->name, SIM_MEMORY_WEIGHTS,
                                                         elements * sim_dtype_bytes(tensor->dtype),
                                                         .dtype = tensor->dtype});
    sim_local_add_value(local, (SimValue){tensor->name, SIM_MEMORY_GRADIENTS,
                                          elements * sim_dtype_bytes(gradient_dtype),
                                          .dtype = gradient_dtype});
    return weights;
}

static gint add_frozen(SimLocalGraph *local, const SimTensor *tensor, gint64 size_bytes)
{
    return sim_local_add_value(local, (SimValue){tensor->name, SIM_MEMORY_WEIGHTS, size_bytes,
                                                 tensor->dtype, .is_frozen = TRUE,
                                                 .is_tied = tensor->is_tied});
}

/* In a quantized precision, frozen weights also have the copy that matmuls read, or only that. */
static gint64 frozen_bytes(const SimRuntime *runtime, const SimTensor *tensor, gint64 elements)
{
    if (!tensor->is_quantized_for_matmul)
        return sim_stored_bytes(tensor, elements);
    return sim_tensor_bytes(runtime, runtime->precision, elements) +
           (runtime->fp8_param_gather ? 0 : sim_stored_bytes(tensor, elements));
}

/* Whether the planner moves @tensor: to update it, or only to gather or fetch it. */
static gboolean is_planned(const SimLocalGraph *local, const SimTensor *tensor)
{
    gboolean is_sharded = local->layout->parallel->zero == 3 &&
                          (local->layout->grids[SIM_GRID_DENSE].shard != 0 ||
                           local->runtime->offload_param.device != SIM_TIER_DEVICE);
    return tensor->role == SIM_TENSOR_PARAMETER && (tensor->needs_gradient || is_sharded);
}

void sim_lower_parameters(SimLocalGraph *local)
{
    const SimGraph *graph = local->graph;
    for (guint i = 0; i < graph->tensors->len; i++) {
        const SimTensor *tensor = sim_graph_tensor(graph, i);
        local->value_of_tensor[i] =
            is_planned(local, tensor) ? add_planned(local, tensor) : SIM_NO_VALUE;
    }
    for (guint i = 0; i < graph->tensors->len; i++) {
        const SimTensor *tensor = sim_graph_tensor(graph, i);
        if (tensor->role != SIM_TENSOR_PARAMETER)
            continue;
        SimLocalParameter part = place(local->layout, tensor);
        gint64 elements = part.rows * part.row_elements;
        if (!is_planned(local, tensor))
            local->value_of_tensor[i] =
                add_frozen(local, tensor, frozen_bytes(local->runtime, tensor, elements));
        else if (tensor->storage.scale_group > 0)
            add_frozen(local, tensor,
                       sim_stored_bytes(tensor, elements) - packed_bytes(local, tensor, elements));
    }
}
