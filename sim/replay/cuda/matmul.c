/* Matmuls on cuBLASLt, with the algorithm that its heuristic ranks first.
 *
 * cuBLASLt is column-major, so it sees each of our matrices transposed, and computes C' = B' A':
 * our B is its first operand. The forward layout comes out as its "TN", the one that fp8 needs. */
#include <cublasLt.h>
#include <math.h>

#include "replay/check/numbers.h"
#include "replay/cuda/device.h"
#include "replay/cuda/kernels.h"

#define CUBLAS(call) check(call, #call)

enum { MAX_WORKSPACE_BYTES = 32 << 20 };

typedef struct {
    cublasLtMatmulDesc_t operation;
    cublasLtMatrixLayout_t a, b, c;
    cublasLtMatmulHeuristicResult_t choice;
} Plan;

static cublasLtHandle_t handle;

static void check(cublasStatus_t status, const char *call)
{
    if (status != CUBLAS_STATUS_SUCCESS)
        sim_backend_fail(SIM_BACKEND_FAILED, "cuBLASLt: %s, in %s", cublasLtGetStatusString(status),
                         call);
}

/* Of @batch row-major matrices in a row, each of @rows x @columns, or the transpose of that. */
static cublasLtMatrixLayout_t new_layout(SimDtype dtype, int32_t batch, int64_t rows,
                                         int64_t columns, bool is_transposed)
{
    static const cudaDataType types[SIM_N_DTYPES] = {
        [SIM_FP32] = CUDA_R_32F,    [SIM_FP16] = CUDA_R_16F, [SIM_BF16] = CUDA_R_16BF,
        [SIM_FP8] = CUDA_R_8F_E4M3, [SIM_MASK] = CUDA_R_8U,
    };
    int64_t stride = rows * columns, inner = is_transposed ? rows : columns;
    cublasLtMatrixLayout_t layout = NULL;
    CUBLAS(cublasLtMatrixLayoutCreate(&layout, types[dtype], (uint64_t)inner,
                                      (uint64_t)(stride / inner), inner));
    if (batch > 1) {
        CUBLAS(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch,
                                                sizeof batch));
        CUBLAS(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
                                                &stride, sizeof stride));
    }
    return layout;
}

static void set_transposed(const Plan *plan, cublasLtMatmulDescAttributes_t operand,
                           bool is_transposed)
{
    int32_t operation = is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    CUBLAS(cublasLtMatmulDescSetAttribute(plan->operation, operand, &operation, sizeof operation));
}

static void describe(Plan *plan, const SimLaunch *launch)
{
    const SimKernel *kernel = &launch->kernel;
    const SimMatmulShape *shape = &kernel->matmul;
    bool is_gradient = kernel->function == SIM_FUNCTION_WEIGHT_GRADIENT;
    bool a_is_transposed = kernel->dtype != SIM_FP8 && is_gradient;
    bool b_is_transposed = kernel->dtype == SIM_FP8 || !(is_gradient || kernel->is_backward);
    int32_t batch = (int32_t)shape->batch;

    cublasComputeType_t arithmetic =
        kernel->dtype == SIM_TF32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
    CUBLAS(cublasLtMatmulDescCreate(&plan->operation, arithmetic, CUDA_R_32F));
    set_transposed(plan, CUBLASLT_MATMUL_DESC_TRANSA, b_is_transposed);
    set_transposed(plan, CUBLASLT_MATMUL_DESC_TRANSB, a_is_transposed);
    plan->a = new_layout(launch->inputs[0].dtype, batch, shape->m, shape->k, a_is_transposed);
    plan->b = new_layout(launch->inputs[1].dtype, batch, shape->k, shape->n, b_is_transposed);
    plan->c = new_layout(launch->outputs[0].dtype, batch, shape->m, shape->n, false);
}

/* The first matrix of a batch is aligned to 256 bytes, but the next may not be. */
static void set_alignment(cublasLtMatmulPreference_t preference,
                          cublasLtMatmulPreferenceAttributes_t operand, SimArray array,
                          int64_t stride)
{
    uint32_t alignment_bytes = 256;
    while (stride * sim_dtype_bytes(array.dtype) % alignment_bytes != 0)
        alignment_bytes /= 2;
    CUBLAS(cublasLtMatmulPreferenceSetAttribute(preference, operand, &alignment_bytes,
                                                sizeof alignment_bytes));
}

static cublasLtMatmulPreference_t new_preference(const SimLaunch *launch)
{
    const SimMatmulShape *s = &launch->kernel.matmul;
    uint64_t workspace_bytes = MAX_WORKSPACE_BYTES;
    cublasLtMatmulPreference_t preference = NULL;
    CUBLAS(cublasLtMatmulPreferenceCreate(&preference));
    CUBLAS(cublasLtMatmulPreferenceSetAttribute(preference,
                                                CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                                &workspace_bytes, sizeof workspace_bytes));
    if (s->batch > 1) {
        set_alignment(preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, launch->inputs[1],
                      s->k * s->n);
        set_alignment(preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, launch->inputs[0],
                      s->m * s->k);
        set_alignment(preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, launch->outputs[0],
                      s->m * s->n);
        set_alignment(preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, launch->outputs[0],
                      s->m * s->n);
    }
    return preference;
}

static void choose_algorithm(Plan *plan, const SimLaunch *launch)
{
    cublasLtMatmulPreference_t preference = new_preference(launch);
    int n_found = 0;
    cublasStatus_t status =
        cublasLtMatmulAlgoGetHeuristic(handle, plan->operation, plan->b, plan->a, plan->c, plan->c,
                                       preference, 1, &plan->choice, &n_found);
    CUBLAS(cublasLtMatmulPreferenceDestroy(preference));
    if (status != CUBLAS_STATUS_NOT_SUPPORTED)
        check(status, "cublasLtMatmulAlgoGetHeuristic");
    if (status != CUBLAS_STATUS_SUCCESS || n_found == 0 ||
        plan->choice.state != CUBLAS_STATUS_SUCCESS)
        sim_backend_fail(
            SIM_BACKEND_REFUSED,
            "cuBLASLt has no algorithm on this GPU for %s with a result in %s; choose other "
            "types%s",
            sim_kernel_describe(&launch->kernel).text, sim_dtype_names[launch->outputs[0].dtype],
            launch->kernel.dtype == SIM_FP8 ? ", or extents that are multiples of 16" : "");
}

void *sim_cuda_prepare_matmul(const SimLaunch *launch)
{
    if (handle == NULL)
        CUBLAS(cublasLtCreate(&handle));
    Plan *plan = sim_host_allocate(1, sizeof *plan);
    describe(plan, launch);
    choose_algorithm(plan, launch);
    sim_cuda_reserve_workspace(MAX_WORKSPACE_BYTES);
    return plan;
}

void sim_cuda_launch_matmul(const SimLaunch *launch)
{
    const Plan *p = launch->plan;
    float alpha = 1 / sqrtf((float)launch->kernel.matmul.k);
    float beta = launch->kernel.function == SIM_FUNCTION_WEIGHT_GRADIENT ? 0.5F : 0;
    void *a = launch->inputs[0].data, *b = launch->inputs[1].data, *c = launch->outputs[0].data;
    CUBLAS(cublasLtMatmul(handle, p->operation, &alpha, b, p->b, a, p->a, &beta, c, p->c, c, p->c,
                          &p->choice.algo, sim_cuda_workspace(), MAX_WORKSPACE_BYTES,
                          sim_cuda_stream(0)));
}
