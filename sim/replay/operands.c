#include "replay/operands.h"

static SimDtype stored(SimDtype dtype)
{
    return dtype == SIM_TF32 ? SIM_FP32 : dtype;
}

static SimOperandRoles matmul_roles(const SimKernel *kernel)
{
    const SimMatmulShape *shape = &kernel->matmul;
    bool is_gradient = kernel->function == SIM_FUNCTION_WEIGHT_GRADIENT;
    SimDtype dtype = stored(kernel->dtype);
    SimOperandRole a = {shape->batch * shape->m * shape->k, dtype, .is_fixed = true};
    /* A batch is one of experts, with weights, or of attention's heads, with none. */
    SimOperandRole b = {shape->batch * shape->k * shape->n, dtype, true, .is_state = !is_gradient,
                        .is_adaptable = !is_gradient && shape->batch > 1};
    SimOperandRole c = {shape->batch * shape->m * shape->n, dtype == SIM_FP8 ? SIM_BF16 : dtype,
                        .is_state = is_gradient, .is_updated = is_gradient};
    return (SimOperandRoles){2, 1, {a, b}, {c}};
}

static SimOperandRoles attention_roles(const SimKernel *kernel)
{
    const SimAttentionShape *shape = &kernel->attention;
    int64_t n_queries = shape->batch * shape->seq * shape->heads;
    int64_t n_keys = shape->batch * sim_attention_key_length(shape) * shape->kv_heads;
    int64_t value_dim = sim_attention_value_dim(shape);
    SimOperandRole q = {n_queries * shape->head_dim, stored(kernel->dtype), .is_fixed = true};
    SimOperandRole k = {n_keys * shape->head_dim, q.dtype, .is_fixed = true};
    SimOperandRole v = {n_keys * value_dim, q.dtype, .is_fixed = true};
    SimOperandRole out = {n_queries * value_dim, q.dtype, .is_fixed = true};
    SimOperandRole lse = {n_queries, SIM_FP32, .is_fixed = true};
    if (kernel->is_backward)
        return (SimOperandRoles){6, 3, {out, q, k, v, out, lse}, {q, k, v}};
    return (SimOperandRoles){3, 2, {q, k, v}, {out, lse}};
}

static SimOperandRole updated(SimOperandRole role)
{
    role.is_state = role.is_updated = true;
    return role;
}

/* The kernel's type is that of the weights. */
static SimOperandRoles optimizer_roles(const SimKernel *kernel, SimOperandRole weights)
{
    SimOperandRole gradients = {weights.elements, SIM_FP32, .is_fixed = true, .is_state = true};
    SimOperandRole state = updated(gradients);
    state.elements *= kernel->block.depth + (weights.dtype != SIM_FP32);
    weights.is_fixed = true;
    return (SimOperandRoles){1, 2, {gradients}, {state, updated(weights)}};
}

static SimOperandRoles bag_roles(const SimKernel *kernel)
{
    const SimBagShape *shape = &kernel->bag;
    int64_t n_rows = kernel->is_backward ? shape->touched_rows : shape->ids;
    SimOperandRole y = {shape->bags * shape->columns, .dtype = stored(kernel->dtype)};
    SimOperandRole table = {shape->table_rows * shape->columns, y.dtype, .is_state = true,
                            .n_touched = n_rows * shape->columns};
    SimOperandRole state = {shape->table_rows * shape->state_columns, SIM_FP32, .is_fixed = true,
                            .n_touched = n_rows * shape->state_columns};
    if (!kernel->is_backward)
        return (SimOperandRoles){1, 1, {table}, {y}};
    return (SimOperandRoles){
        1, shape->state_columns > 0 ? 2 : 1, {y}, {updated(table), updated(state)}};
}

SimOperandRoles sim_kernel_roles(const SimKernel *kernel)
{
    if (kernel->function == SIM_FUNCTION_EMBEDDING_BAG)
        return bag_roles(kernel);
    if (sim_kernel_family(kernel) == SIM_KERNEL_MATMUL)
        return matmul_roles(kernel);
    if (kernel->function == SIM_FUNCTION_ATTENTION)
        return attention_roles(kernel);

    bool back = kernel->is_backward;
    /* Copies and sums also fill buckets and accumulate gradients. */
    SimOperandRole x = {kernel->block.rows * kernel->block.columns, stored(kernel->dtype),
                        .is_adaptable = kernel->function == SIM_FUNCTION_COPY ||
                                        kernel->function == SIM_FUNCTION_ADD};
    SimOperandRole mask = {x.elements, SIM_MASK, .is_fixed = true};
    SimOperandRole state = {x.elements, x.dtype, .is_state = true};
    SimOperandRole row = {kernel->block.columns, x.dtype, .is_state = true};
    SimOperandRole table = {kernel->block.depth * kernel->block.columns, x.dtype, .is_state = true,
                            .n_touched = back ? 0 : x.elements};
    switch (kernel->function) {
    case SIM_FUNCTION_LAYER_NORM:
    case SIM_FUNCTION_RMS_NORM:
        return back ? (SimOperandRoles){3, 1, {x, x, row}, {x}}
                    : (SimOperandRoles){2, 1, {x, row}, {x}};
    case SIM_FUNCTION_SOFTMAX:
    case SIM_FUNCTION_GELU:
        return (SimOperandRoles){back ? 2 : 1, 1, {x, x}, {x}};
    case SIM_FUNCTION_GLU:
        return (SimOperandRoles){back ? 3 : 2, back ? 2 : 1, {x, x, x}, {x, x}};
    case SIM_FUNCTION_DROPOUT:
        return (SimOperandRoles){back ? 2 : 1, back ? 1 : 2, {x, mask}, {x, mask}};
    case SIM_FUNCTION_ADD:
        return (SimOperandRoles){2, 1, {x, x}, {x}};
    case SIM_FUNCTION_COLUMN_SUM:
        return (SimOperandRoles){1, 1, {x}, {updated(row)}};
    case SIM_FUNCTION_EMBEDDING:
        return back ? (SimOperandRoles){1, 1, {x}, {updated(table)}}
                    : (SimOperandRoles){1, 1, {table}, {x}};
    case SIM_FUNCTION_SQUARE_SUM:
        return (SimOperandRoles){1, 1, {state}, {{1, SIM_FP32, .is_fixed = true}}};
    case SIM_FUNCTION_CLEAR:
        return (SimOperandRoles){.n_outputs = 1, .outputs = {state}};
    case SIM_FUNCTION_OPTIMIZER:
        return optimizer_roles(kernel, x);
    default:
        return (SimOperandRoles){1, 1, {x}, {x}};
    }
}

int64_t sim_roles_traffic_bytes(const SimOperandRoles *roles)
{
    int64_t traffic_bytes = 0;
    for (unsigned i = 0; i < roles->n_inputs + roles->n_outputs; i++) {
        const SimOperandRole *role =
            i < roles->n_inputs ? &roles->inputs[i] : &roles->outputs[i - roles->n_inputs];
        traffic_bytes += (role->n_touched > 0 ? role->n_touched : role->elements) *
                         sim_dtype_bytes(role->dtype) * (role->is_updated ? 2 : 1);
    }
    return traffic_bytes;
}
