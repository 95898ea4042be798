/* What a runtime's number types cost in bytes: quantized tensors with their scales, the casts that
 * make them, and the optimizer's state. `shard` and `plan` size kernels and buffers by these. */
#pragma once

#include "core/job/runtime.h"

static inline gboolean sim_quantizes(const SimRuntime *runtime)
{
    return sim_dtype_is_quantized(runtime->precision);
}

static inline gboolean sim_has_fp8_part(const SimRuntime *runtime, SimFp8Part part)
{
    return sim_quantizes(runtime) && (runtime->fp8_parts & part) != 0;
}

/* What @elements of any @dtype take, with the scales that the recipe gives them. */
gint64 sim_tensor_bytes(const SimRuntime *runtime, SimDtype dtype, gint64 elements);

/* Blocks run along the summed dimension, which differs between a layer's three matmuls. So one copy
 * cannot be made from the other, and each is cast, and sent, by itself. */
gboolean sim_has_block_scales(const SimRuntime *runtime, SimDtype dtype);

/* The copies of a quantized matrix that training needs: by rows, and perhaps by columns. */
gint64 sim_count_cast_copies(const SimRuntime *runtime, SimDtype dtype);

/* The memory traffic of casting @elements from 16 bits to all those copies. */
gint64 sim_cast_traffic_bytes(const SimRuntime *runtime, SimDtype dtype, gint64 elements);

/* Whether quantized weights travel as they are. MXFP8's travel in bf16, and are cast on arrival. */
static inline gboolean sim_gathers_quantized(const SimRuntime *runtime)
{
    return sim_quantizes(runtime) && runtime->fp8_param_gather && runtime->precision != SIM_MXFP8;
}

/* Running averages that the optimizer keeps for each parameter. Muon has only one for a matrix. */
static inline gint64 sim_count_moments(const SimRuntime *runtime)
{
    if (runtime->optimizer == SIM_OPTIMIZER_MOMENTUM ||
        runtime->optimizer == SIM_OPTIMIZER_ADAFACTOR)
        return 1;
    return runtime->optimizer == SIM_OPTIMIZER_SGD ? 0 : 2;
}

static inline gboolean sim_is_plain_adam(const SimRuntime *runtime)
{
    return runtime->optimizer == SIM_OPTIMIZER_ADAM || runtime->optimizer == SIM_OPTIMIZER_ADAMW;
}

static inline gboolean sim_is_bitsandbytes(const SimRuntime *runtime)
{
    return runtime->optimizer == SIM_OPTIMIZER_ADAM_8BIT || runtime->optimizer_paged;
}

/* The moments of @elements parameters, of which @matrix_elements are in the layers' matrices. Muon
 * spares a moment for those, and Adafactor has next to none. */
gint64 sim_moment_bytes(const SimRuntime *runtime, gint64 elements, gint64 matrix_elements);
