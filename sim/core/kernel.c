#include "core/kernel.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *const sim_dtype_names[] = {"fp32", "tf32",  "fp16",  "bf16",
                                       "fp8",  "mxfp8", "nvfp4", NULL};

const char *const sim_attention_names[] = {"unfused", "fused-softmax", "flash1",
                                           "flash2",  "vendor",        NULL};

const char *const sim_kernel_family_names[] = {
    "matmul",    "attention", "norm",      "softmax", "activation",
    "pointwise", "embedding", "optimizer", NULL,
};

static const struct {
    const char *name;
    SimKernelFamily family;
} functions[SIM_N_FUNCTIONS] = {
    [SIM_FUNCTION_MATMUL] = {"matmul", SIM_KERNEL_MATMUL},
    [SIM_FUNCTION_WEIGHT_GRADIENT] = {"matmul_add", SIM_KERNEL_MATMUL},
    [SIM_FUNCTION_ATTENTION] = {"attention", SIM_KERNEL_ATTENTION},
    [SIM_FUNCTION_LAYER_NORM] = {"layer_norm", SIM_KERNEL_NORM},
    [SIM_FUNCTION_RMS_NORM] = {"rms_norm", SIM_KERNEL_NORM},
    [SIM_FUNCTION_SOFTMAX] = {"softmax", SIM_KERNEL_SOFTMAX},
    [SIM_FUNCTION_LOSS] = {"loss", SIM_KERNEL_SOFTMAX},
    [SIM_FUNCTION_GELU] = {"gelu", SIM_KERNEL_ACTIVATION},
    [SIM_FUNCTION_GLU] = {"glu", SIM_KERNEL_ACTIVATION},
    [SIM_FUNCTION_DROPOUT] = {"dropout", SIM_KERNEL_ACTIVATION},
    [SIM_FUNCTION_ADD] = {"add", SIM_KERNEL_POINTWISE},
    [SIM_FUNCTION_COPY] = {"copy", SIM_KERNEL_POINTWISE},
    [SIM_FUNCTION_ROTARY] = {"rotary", SIM_KERNEL_POINTWISE},
    [SIM_FUNCTION_COLUMN_SUM] = {"column_sum", SIM_KERNEL_POINTWISE},
    [SIM_FUNCTION_EMBEDDING] = {"embedding", SIM_KERNEL_EMBEDDING},
    [SIM_FUNCTION_SQUARE_SUM] = {"square_sum", SIM_KERNEL_OPTIMIZER},
    [SIM_FUNCTION_CLEAR] = {"clear", SIM_KERNEL_OPTIMIZER},
    [SIM_FUNCTION_OPTIMIZER] = {"optimizer", SIM_KERNEL_OPTIMIZER},
    [SIM_FUNCTION_EMBEDDING_BAG] = {"embedding_bag", SIM_KERNEL_EMBEDDING},
    [SIM_FUNCTION_SCAN] = {"scan", SIM_KERNEL_MATMUL},
};

static const struct {
    int64_t bits;
    int64_t block; /* elements that share a scale of one byte, or 0 */
} formats[SIM_N_DTYPES] = {
    [SIM_FP32] = {32, 0}, [SIM_TF32] = {32, 0},  [SIM_FP16] = {16, 0},  [SIM_BF16] = {16, 0},
    [SIM_FP8] = {8, 0},   [SIM_MXFP8] = {8, 32}, [SIM_NVFP4] = {4, 16}, [SIM_MASK] = {8, 0},
};

int64_t sim_dtype_bytes(SimDtype dtype)
{
    return (formats[dtype].bits + 7) / 8;
}

double sim_element_bytes(SimDtype dtype)
{
    int64_t block = formats[dtype].block;
    return (double)formats[dtype].bits / 8 + (block > 0 ? 1 / (double)block : 0);
}

int64_t sim_array_bytes(SimDtype dtype, int64_t elements)
{
    int64_t block = formats[dtype].block;
    if (block == 0)
        return elements * sim_dtype_bytes(dtype);
    return (elements + block - 1) / block * (block * formats[dtype].bits / 8 + 1);
}

const char *sim_function_name(SimFunction function)
{
    return functions[function].name;
}

SimKernelFamily sim_kernel_family(const SimKernel *kernel)
{
    return sim_kernel_permutes(kernel) ? SIM_KERNEL_EMBEDDING : functions[kernel->function].family;
}

unsigned sim_kernel_n_extents(const SimKernel *kernel)
{
    if (kernel->function == SIM_FUNCTION_EMBEDDING_BAG)
        return sizeof kernel->bag / sizeof(int64_t);
    SimKernelFamily family = sim_kernel_family(kernel);
    size_t size_bytes = family == SIM_KERNEL_MATMUL      ? sizeof kernel->matmul
                        : family == SIM_KERNEL_ATTENTION ? sizeof kernel->attention
                                                         : sizeof kernel->block;
    return (unsigned)(size_bytes / sizeof(int64_t));
}

bool sim_kernel_equal(const SimKernel *a, const SimKernel *b)
{
    return a->function == b->function && a->dtype == b->dtype && a->is_backward == b->is_backward &&
           a->traffic_bytes == b->traffic_bytes && a->is_looped == b->is_looped &&
           a->is_blockwise == b->is_blockwise && a->is_strided == b->is_strided &&
           memcmp(a->extents, b->extents, sim_kernel_n_extents(a) * sizeof(int64_t)) == 0;
}

/* A triangle for the first w queries, then a band w wide. */
double sim_attention_pairs(int64_t seq, int64_t window)
{
    double w = (double)(window < seq ? window : seq);
    return w * (w + 1) / 2 + ((double)seq - w) * w;
}

__attribute__((format(printf, 2, 3))) static void append(SimKernelText *result, const char *format,
                                                         ...)
{
    size_t length = strlen(result->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(result->text + length, sizeof result->text - length, format, arguments);
    va_end(arguments);
}

static void append_attention(SimKernelText *result, const SimAttentionShape *shape)
{
    append(result, " %" PRId64 "x%" PRId64 "x%" PRId64 "x%" PRId64, shape->batch, shape->heads,
           shape->seq, shape->head_dim);
    if (shape->kv_heads < shape->heads)
        append(result, " kv_heads %" PRId64, shape->kv_heads);
    if (shape->value_dim > 0)
        append(result, " value_dim %" PRId64, shape->value_dim);
    if (shape->n_unmasked_keys > 0)
        append(result, " unmasked keys %" PRId64, shape->n_unmasked_keys);
    else if (shape->window < shape->seq)
        append(result, " window %" PRId64, shape->window);
    append(result, " %s", sim_attention_names[shape->method]);
}

SimKernelText sim_kernel_describe(const SimKernel *kernel)
{
    SimKernelText result = {""};
    append(&result, "%s%s", kernel->is_looped && kernel->matmul.batch > 1 ? "looped " : "",
           sim_function_name(kernel->function));
    if (sim_kernel_family(kernel) == SIM_KERNEL_MATMUL) {
        const SimMatmulShape *shape = &kernel->matmul;
        if (shape->batch > 1)
            append(&result, " %" PRId64 " of", shape->batch);
        append(&result, " %" PRId64 "x%" PRId64 "x%" PRId64, shape->m, shape->n, shape->k);
    } else if (kernel->function == SIM_FUNCTION_ATTENTION) {
        append_attention(&result, &kernel->attention);
    } else {
        append(&result, " %" PRId64 "x%" PRId64, kernel->block.rows, kernel->block.columns);
    }
    if (kernel->function == SIM_FUNCTION_EMBEDDING_BAG)
        append(&result, " ids %" PRId64 " distinct %" PRId64, kernel->bag.ids,
               kernel->bag.touched_rows);
    append(&result, " %s%s", sim_dtype_names[kernel->dtype],
           kernel->is_blockwise ? " blockwise" : "");
    return result;
}
