#include "plan/quantized_weights.h"

#include "core/job/precision.h"
#include "plan/issue.h"

/* FSDP's fp32 shards stay as they are. MXFP8 weights arrive in the buffer of the gradients, which
 * zero 2 does not have whole. */
gboolean sim_weights_rest_quantized(const SimBuilder *builder)
{
    const SimRuntime *runtime = builder->runtime;
    return sim_quantizes(runtime) && runtime->fp8_param_gather &&
           sim_builder_dtype(builder, builder->buffers.weights) != SIM_FP32 &&
           (sim_gathers_quantized(runtime) || builder->zero != 2);
}

/* Weights have a scale for 128 x 128 under the blockwise recipe, which is next to none. */
static gint64 copy_bytes(const SimBuilder *builder, gint64 elements)
{
    return sim_array_bytes(builder->runtime->precision, elements);
}

static gint64 spared_bytes(const SimBuilder *builder, gint64 elements)
{
    return sim_array_bytes(SIM_BF16, elements) - copy_bytes(builder, elements);
}

/* The embedding reads a tied table in 16 bits. */
static gboolean can_rest_quantized(const SimRankTensor *tensor)
{
    return tensor->whole->is_quantized_for_matmul && !tensor->whole->is_tied;
}

static guint count_shards(const SimBuilder *builder, const SimRankTensor *tensor)
{
    return sim_builder_size(builder, builder->layout->grids[tensor->grid].shard);
}

gint64 sim_count_spared_gather_bytes(const SimBuilder *builder, gpointer *tensors, guint n_tensors)
{
    if (!sim_gathers_quantized(builder->runtime))
        return 0;
    gint64 elements = 0;
    for (guint i = 0; i < n_tensors; i++) {
        const SimRankTensor *tensor = tensors[i];
        elements += can_rest_quantized(tensor) ? tensor->elements : 0;
    }
    gint64 multiple = sim_array_bytes(SIM_BF16, count_shards(builder, tensors[0]));
    return spared_bytes(builder, elements) / multiple * multiple;
}

/* Elements of the weights that this rank keeps in a quantized type. */
typedef struct {
    gint64 copied;   /* beside a wide copy */
    gint64 replaced; /* in place of one */
    gint64 owned;    /* those of the latter that it updates */
} Counts;

static Counts count_quantized(const SimBuilder *builder)
{
    Counts counts = {0};
    if (builder->runtime->offload_param.device != SIM_TIER_DEVICE)
        return counts;
    gboolean replaces = sim_weights_rest_quantized(builder);
    for (guint i = 0; i < builder->tensors->len; i++) {
        const SimRankTensor *tensor = builder->tensors->pdata[i];
        gint64 owned = tensor->elements / (builder->zero > 0 ? count_shards(builder, tensor) : 1);
        gint64 held = builder->zero == 3 ? owned : tensor->elements;
        if (replaces && can_rest_quantized(tensor)) {
            counts.replaced += held;
            counts.owned += owned;
        } else if (tensor->whole->is_quantized_for_matmul) {
            counts.copied += held;
        }
    }
    return counts;
}

/* Transformer Engine keeps both copies for the whole step. A shard has no copy by columns. */
static gint64 count_copies(const SimBuilder *builder)
{
    const SimRuntime *runtime = builder->runtime;
    return builder->zero == 3 ? 1 : sim_count_cast_copies(runtime, runtime->precision);
}

void sim_size_quantized_weights(SimBuilder *builder)
{
    if (!sim_quantizes(builder->runtime))
        return;
    Counts counts = count_quantized(builder);
    gint64 n_copies = count_copies(builder);
    sim_builder_buffer(builder, builder->buffers.weights)->size_bytes -=
        spared_bytes(builder, counts.replaced);
    sim_builder_buffer(builder, builder->buffers.quantized_weights)->size_bytes =
        copy_bytes(builder, n_copies * counts.copied + (n_copies - 1) * counts.replaced);
}

/* Where weights travel quantized, a rank casts only its own part, and transposes what arrives. */
void sim_cast_weights(SimBuilder *builder)
{
    const SimRuntime *runtime = builder->runtime;
    if (!sim_quantizes(runtime))
        return;
    Counts counts = count_quantized(builder);
    gboolean arrives_cast = sim_gathers_quantized(runtime);
    gint64 n_cast = counts.copied + (arrives_cast ? counts.owned : counts.replaced);
    gint64 n_transposed = arrives_cast ? (count_copies(builder) - 1) * counts.replaced : 0;
    gint64 traffic_bytes = sim_cast_traffic_bytes(runtime, runtime->precision, n_cast) +
                           2 * copy_bytes(builder, n_transposed);
    SimBufferUse uses[] = {{builder->buffers.weights, .flags = SIM_USE_READ},
                           {builder->buffers.quantized_weights, .flags = SIM_USE_WRITE}};
    SimDtype dtype = sim_builder_dtype(builder, uses[0].buffer);
    sim_issue_kernel(builder, "cast weights",
                     sim_flat_kernel(SIM_FUNCTION_COPY, dtype, n_cast, traffic_bytes), uses,
                     G_N_ELEMENTS(uses), SIM_NO_INDEX);
}
