/* A kernel: what one launch computes on one device, with its shapes and type.
 * This header and kernel.c use no GLib, since replay back ends are built without it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    SIM_FP32,
    SIM_TF32,
    SIM_FP16,
    SIM_BF16,
    SIM_FP8,
    SIM_MXFP8, /* 8 bits, with a byte of scale for 32 elements */
    SIM_NVFP4, /* 4 bits, with a byte of scale for 16 */
    SIM_MASK,  /* a byte for each element */
    SIM_N_DTYPES,
} SimDtype;

/* The types that users can name, in the order of SimDtype. */
extern const char *const sim_dtype_names[];

/* The unit in which a buffer is addressed. It is an element, but in NVFP4 a pair of them. */
int64_t sim_dtype_bytes(SimDtype dtype);

/* What an element takes on average, and what @elements take, with their blocks' scales. */
double sim_element_bytes(SimDtype dtype);
int64_t sim_array_bytes(SimDtype dtype, int64_t elements);

static inline bool sim_dtype_is_quantized(SimDtype dtype)
{
    return dtype == SIM_FP8 || dtype == SIM_MXFP8 || dtype == SIM_NVFP4;
}

/* Only matmuls compute in tf32 and the quantized types. Their tensors are kept in another type. */
static inline SimDtype sim_dtype_stored(SimDtype dtype)
{
    return sim_dtype_is_quantized(dtype) ? SIM_BF16 : dtype == SIM_TF32 ? SIM_FP32 : dtype;
}

static inline bool sim_dtype_is_for_matmuls(SimDtype dtype)
{
    return sim_dtype_stored(dtype) != dtype;
}

typedef enum {
    SIM_ATTENTION_UNFUSED,
    SIM_ATTENTION_FUSED_SOFTMAX,
    SIM_ATTENTION_FLASH1,
    SIM_ATTENTION_FLASH2,
    SIM_ATTENTION_VENDOR,
} SimAttentionMethod;

extern const char *const sim_attention_names[];

/* replay/backend.h says what each computes. */
typedef enum {
    SIM_FUNCTION_MATMUL,
    SIM_FUNCTION_WEIGHT_GRADIENT, /* a matmul that adds to its result */
    SIM_FUNCTION_ATTENTION,
    SIM_FUNCTION_LAYER_NORM,
    SIM_FUNCTION_RMS_NORM,
    SIM_FUNCTION_SOFTMAX,
    SIM_FUNCTION_LOSS,
    SIM_FUNCTION_GELU,
    SIM_FUNCTION_GLU,
    SIM_FUNCTION_DROPOUT,
    SIM_FUNCTION_ADD,
    SIM_FUNCTION_COPY,
    SIM_FUNCTION_ROTARY,
    SIM_FUNCTION_COLUMN_SUM,
    SIM_FUNCTION_EMBEDDING,
    SIM_FUNCTION_SQUARE_SUM,
    SIM_FUNCTION_CLEAR,
    SIM_FUNCTION_OPTIMIZER,
    SIM_FUNCTION_EMBEDDING_BAG,
    SIM_FUNCTION_SCAN, /* a chunked recurrence, which is replayed as a matmul of as many FLOPs */
    SIM_N_FUNCTIONS,
} SimFunction;

/* Functions that cost alike. */
typedef enum {
    SIM_KERNEL_MATMUL,
    SIM_KERNEL_ATTENTION,
    SIM_KERNEL_NORM,
    SIM_KERNEL_SOFTMAX,
    SIM_KERNEL_ACTIVATION,
    SIM_KERNEL_POINTWISE,
    SIM_KERNEL_EMBEDDING,
    SIM_KERNEL_OPTIMIZER,
    SIM_N_KERNEL_FAMILIES,
} SimKernelFamily;

extern const char *const sim_kernel_family_names[];

/* @batch products of (m x k) by (k x n). */
typedef struct {
    int64_t batch, m, n, k;
} SimMatmulShape;

/* Causal attention in which a query sees at most @window keys; or, if @n_unmasked_keys is not 0,
 * attention in which each of the @seq queries sees all of that many. */
typedef struct {
    int64_t batch, heads, kv_heads, seq, head_dim, window;
    int64_t method; /* a SimAttentionMethod */
    int64_t n_unmasked_keys;
    int64_t value_dim; /* 0 where it is @head_dim */
} SimAttentionShape;

static inline int64_t sim_attention_value_dim(const SimAttentionShape *shape)
{
    return shape->value_dim > 0 ? shape->value_dim : shape->head_dim;
}

static inline int64_t sim_attention_key_length(const SimAttentionShape *shape)
{
    return shape->n_unmasked_keys > 0 ? shape->n_unmasked_keys : shape->seq;
}

/* The largest operand of any other kernel. */
typedef struct {
    int64_t rows, columns;
    int64_t depth; /* an embedding table's rows, or an optimizer's moments */
} SimRowShape;

/* @bags sums of rows of a table: @ids rows in all, of which @touched_rows are distinct. The
 * optimizer that the backward kernel applies keeps @state_columns numbers for each row: 0, 1, or
 * @columns for each moment. It begins as a SimRowShape does. */
typedef struct {
    int64_t bags, columns, table_rows;
    int64_t ids, touched_rows, state_columns;
} SimBagShape;

enum { SIM_MAX_KERNEL_EXTENTS = sizeof(SimAttentionShape) / sizeof(int64_t) };

typedef struct {
    SimFunction function;
    SimDtype dtype;
    bool is_backward;
    int64_t traffic_bytes; /* read from and written to device memory */
    union {
        int64_t extents[SIM_MAX_KERNEL_EXTENTS]; /* whichever shape it has, as a list */
        SimMatmulShape matmul;
        SimAttentionShape attention;
        SimRowShape block;
        SimBagShape bag;
    };
    bool is_blockwise; /* an fp8 matmul that applies a scale after each 128 of k */
    bool is_looped;    /* a matmul whose batch is launched one product at a time */
    bool is_strided;   /* it works out the address of each element, and so cannot load vectors */
} SimKernel;

const char *sim_function_name(SimFunction function);
SimKernelFamily sim_kernel_family(const SimKernel *kernel);

/* A copy with a depth takes its rows in another order, as a lookup does. */
static inline int sim_kernel_permutes(const SimKernel *kernel)
{
    return kernel->function == SIM_FUNCTION_COPY && kernel->block.depth > 0;
}

/* How many of its extents mean anything. */
unsigned sim_kernel_n_extents(const SimKernel *kernel);

bool sim_kernel_equal(const SimKernel *a, const SimKernel *b);

/* Query-key pairs in one head of causal attention. */
double sim_attention_pairs(int64_t seq, int64_t window);

typedef struct {
    char text[256];
} SimKernelText;

/* Such as "matmul 4096x1024x512 bf16". */
SimKernelText sim_kernel_describe(const SimKernel *kernel);
