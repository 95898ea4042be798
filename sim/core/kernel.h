/* A kernel: what one launch computes on one device, with its shapes and type. */
#pragma once

#include <glib.h>

typedef enum {
    SIM_FP32,
    SIM_TF32,
    SIM_FP16,
    SIM_BF16,
    SIM_FP8,
    SIM_MASK, /* a byte for each element */
} SimDtype;

/* The types that users can name, in the order of SimDtype. */
extern const char *const sim_dtype_names[];

gint64 sim_dtype_bytes(SimDtype dtype);

typedef enum {
    SIM_ATTENTION_UNFUSED,
    SIM_ATTENTION_FUSED_SOFTMAX,
    SIM_ATTENTION_FLASH1,
    SIM_ATTENTION_FLASH2,
    SIM_ATTENTION_VENDOR,
} SimAttentionMethod;

extern const char *const sim_attention_names[];

typedef enum {
    SIM_KERNEL_MATMUL,
    SIM_KERNEL_ATTENTION,
    SIM_KERNEL_NORM,
    SIM_KERNEL_SOFTMAX,
    SIM_KERNEL_POINTWISE,
    SIM_KERNEL_EMBEDDING,
    SIM_KERNEL_OPTIMIZER,
} SimKernelFamily;

extern const char *const sim_kernel_family_names[];

/* @batch products of (m x k) by (k x n). */
typedef struct {
    gint64 batch, m, n, k;
} SimMatmulShape;

/* Causal attention in which a query sees at most @window keys. */
typedef struct {
    gint64 batch, heads, kv_heads, seq, head_dim, window;
    SimAttentionMethod method;
} SimAttentionShape;

/* The largest operand of any other kernel. */
typedef struct {
    gint64 rows, columns;
} SimRowShape;

typedef struct {
    SimKernelFamily family;
    SimDtype dtype;
    gboolean is_backward;
    gint64 traffic_bytes; /* read from and written to device memory */
    union {
        SimMatmulShape matmul;
        SimAttentionShape attention;
        SimRowShape block;
    };
} SimKernel;

gboolean sim_kernel_equal(const SimKernel *a, const SimKernel *b);

/* Query-key pairs in one head of causal attention. */
double sim_attention_pairs(gint64 seq, gint64 window);

/* Such as "matmul 4096x1024x512 bf16". The caller frees it. */
char *sim_kernel_describe(const SimKernel *kernel);
