#include "core/kernel.h"

#include <inttypes.h>
#include <string.h>

const char *const sim_dtype_names[] = {"fp32", "tf32", "fp16", "bf16", "fp8", NULL};

const char *const sim_attention_names[] = {"unfused", "fused-softmax", "flash1",
                                           "flash2",  "vendor",        NULL};

const char *const sim_kernel_family_names[] = {
    "matmul", "attention", "norm", "softmax", "pointwise", "embedding", "optimizer", NULL,
};

gint64 sim_dtype_bytes(SimDtype dtype)
{
    static const gint64 sizes_bytes[] = {
        [SIM_FP32] = 4, [SIM_TF32] = 4, [SIM_FP16] = 2,
        [SIM_BF16] = 2, [SIM_FP8] = 1,  [SIM_MASK] = 1,
    };
    return sizes_bytes[dtype];
}

gboolean sim_kernel_equal(const SimKernel *a, const SimKernel *b)
{
    if (a->family != b->family || a->dtype != b->dtype || a->is_backward != b->is_backward ||
        a->traffic_bytes != b->traffic_bytes)
        return FALSE;
    if (a->family == SIM_KERNEL_MATMUL)
        return memcmp(&a->matmul, &b->matmul, sizeof a->matmul) == 0;
    if (a->family == SIM_KERNEL_ATTENTION)
        return a->attention.method == b->attention.method &&
               memcmp(&a->attention, &b->attention, offsetof(SimAttentionShape, method)) == 0;
    return memcmp(&a->block, &b->block, sizeof a->block) == 0;
}

/* A triangle for the first w queries, then a band w wide. */
double sim_attention_pairs(gint64 seq, gint64 window)
{
    double w = (double)MIN(seq, window);
    return w * (w + 1) / 2 + ((double)seq - w) * w;
}

char *sim_kernel_describe(const SimKernel *kernel)
{
    GString *text = g_string_new(sim_kernel_family_names[kernel->family]);
    if (kernel->family == SIM_KERNEL_MATMUL) {
        const SimMatmulShape *shape = &kernel->matmul;
        if (shape->batch > 1)
            g_string_append_printf(text, " %" PRId64 " of", shape->batch);
        g_string_append_printf(text, " %" PRId64 "x%" PRId64 "x%" PRId64, shape->m, shape->n,
                               shape->k);
    } else if (kernel->family == SIM_KERNEL_ATTENTION) {
        const SimAttentionShape *shape = &kernel->attention;
        g_string_append_printf(text, " %" PRId64 "x%" PRId64 "x%" PRId64 "x%" PRId64 " %s",
                               shape->batch, shape->heads, shape->seq, shape->head_dim,
                               sim_attention_names[shape->method]);
        if (shape->window < shape->seq)
            g_string_append_printf(text, " window %" PRId64, shape->window);
    } else {
        g_string_append_printf(text, " %" PRId64 "x%" PRId64, kernel->block.rows,
                               kernel->block.columns);
    }
    g_string_append_printf(text, " %s", sim_dtype_names[kernel->dtype]);
    return g_string_free(text, FALSE);
}
