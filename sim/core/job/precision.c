#include "core/job/precision.h"

#include "core/integers.h"

enum { BLOCKWISE_ELEMENTS = 128 };    /* that share an fp32 scale in DeepSeek-V3's recipe */
enum { MOMENT_BLOCK_ELEMENTS = 256 }; /* that do so in bitsandbytes' 8-bit moments */

static gboolean is_blockwise(const SimRuntime *runtime, SimDtype dtype)
{
    return dtype == SIM_FP8 && runtime->fp8_recipe == SIM_RECIPE_BLOCKWISE;
}

gint64 sim_tensor_bytes(const SimRuntime *runtime, SimDtype dtype, gint64 elements)
{
    gint64 n_scales =
        is_blockwise(runtime, dtype) ? sim_divide_up(elements, BLOCKWISE_ELEMENTS) : 0;
    return sim_array_bytes(dtype, elements) + n_scales * sim_dtype_bytes(SIM_FP32);
}

gboolean sim_has_block_scales(const SimRuntime *runtime, SimDtype dtype)
{
    return dtype == SIM_MXFP8 || dtype == SIM_NVFP4 || is_blockwise(runtime, dtype);
}

gint64 sim_count_cast_copies(const SimRuntime *runtime, SimDtype dtype)
{
    return sim_has_block_scales(runtime, dtype) || !runtime->takes_any_fp8_layout ? 2 : 1;
}

/* A scale for the whole tensor takes a pass to find the maximum, unless it comes from earlier
 * steps. NVFP4 has such a scale too, and a third pass for the Hadamard transform of the copy by
 * columns. */
static gint64 count_cast_reads(const SimRuntime *runtime, SimDtype dtype)
{
    if (dtype == SIM_NVFP4)
        return 3;
    return dtype == SIM_FP8 && runtime->fp8_recipe == SIM_RECIPE_TENSORWISE ? 2 : 1;
}

gint64 sim_cast_traffic_bytes(const SimRuntime *runtime, SimDtype dtype, gint64 elements)
{
    return count_cast_reads(runtime, dtype) * sim_array_bytes(SIM_BF16, elements) +
           sim_count_cast_copies(runtime, dtype) * sim_tensor_bytes(runtime, dtype, elements);
}

gint64 sim_moment_bytes(const SimRuntime *runtime, gint64 elements, gint64 matrix_elements)
{
    if (runtime->optimizer == SIM_OPTIMIZER_ADAM_8BIT)
        return 2 * (elements +
                    sim_array_bytes(SIM_FP32, sim_divide_up(elements, MOMENT_BLOCK_ELEMENTS)));
    gboolean spares =
        runtime->optimizer == SIM_OPTIMIZER_MUON || runtime->optimizer == SIM_OPTIMIZER_ADAFACTOR;
    gint64 n_spared = spares ? matrix_elements : 0;
    return sim_array_bytes(runtime->optimizer_state_dtype,
                           sim_count_moments(runtime) * elements - n_spared);
}
