#include "replay/check/self_check.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "replay/check/numbers.h"
#include "replay/check/reference.h"
#include "replay/host_kernels.h"
#include "replay/operands.h"

#define N_OF(array) (sizeof(array) / sizeof *(array))

enum {
    SLOT_BYTES = 1 << 20, /* for one operand */
    N_SLOTS = SIM_MAX_LAUNCH_INPUTS + SIM_MAX_LAUNCH_OUTPUTS + 1,
    GUARD_ELEMENTS = 64, /* after each operand, which the kernel must leave alone */
};

typedef struct {
    unsigned dtypes; /* a bit for each type to check */
    char *slots;
    bool is_host; /* its slots, and the kernels that it checks */
    unsigned n_failures;
} Checker;

/* Errors are in units of the tolerance, so that up to 1 passes. */
typedef struct {
    double error, got, wanted;
    unsigned operand; /* inputs first */
    int64_t element;
} Worst;

static bool has(const Checker *checker, SimDtype dtype)
{
    return checker->dtypes >> dtype & 1;
}

/* Two to four units in the last place of the narrow types; for fp32, the error of a long sum. */
static double tolerance(const SimKernel *kernel, SimDtype output)
{
    static const double by_type[SIM_N_DTYPES] = {
        [SIM_FP32] = 2e-5, [SIM_FP16] = 2e-3, [SIM_BF16] = 1.6e-2,
        [SIM_FP8] = 0.13,  [SIM_MASK] = 1e-9,
    };
    if (kernel->function == SIM_FUNCTION_ATTENTION) /* rounds its probabilities on the way */
        return 4 * by_type[kernel->dtype];
    if (kernel->function == SIM_FUNCTION_EMBEDDING &&
        kernel->is_backward) /* rounds each addition */
        return 4 * by_type[output];
    if (sim_dtype_is_for_matmuls(kernel->dtype)) /* tensor cores drop bits of these */
        return fmax(by_type[output], 4e-3);
    return fmax(by_type[output], sim_kernel_family(kernel) == SIM_KERNEL_MATMUL ? 5e-5 : 0);
}

/* Returns @count elements and the guard, which the caller frees. */
static double *read_array(SimArray array, int64_t count)
{
    double *values = sim_host_allocate(count + GUARD_ELEMENTS, sizeof *values);
    sim_array_read(array, 0, count + GUARD_ELEMENTS, values);
    return values;
}

/* Fills an operand in @slot with random numbers, and returns them. */
static double *place(const Checker *checker, unsigned slot, const SimOperandRole *role,
                     SimArray *array)
{
    if ((role->elements + GUARD_ELEMENTS) * sim_dtype_bytes(role->dtype) > SLOT_BYTES)
        sim_backend_fail(SIM_BACKEND_FAILED, "an operand of the self-check is too large");
    *array = (SimArray){checker->slots + (size_t)slot * SLOT_BYTES, role->dtype};
    sim_array_fill_random(*array, role->elements + GUARD_ELEMENTS, slot);
    return read_array(*array, role->elements);
}

/* Some backward passes only make sense on what the forward pass saved. */
static void save_forward_results(const SimOperandRoles *roles, const SimLaunch *launch,
                                 const SimReference *backward)
{
    double *const *in = backward->inputs;
    SimReference forward = {.kernel = backward->kernel};
    forward.kernel.is_backward = false;
    bool is_attention = forward.kernel.function == SIM_FUNCTION_ATTENTION;
    if (is_attention)
        forward = (SimReference){forward.kernel, {in[1], in[2], in[3]}, {in[4], in[5]}};
    else if (forward.kernel.function == SIM_FUNCTION_SOFTMAX)
        forward = (SimReference){forward.kernel, {in[1]}, {in[1]}};
    else
        return;
    sim_reference_compute(&forward);
    for (unsigned i = is_attention ? 4 : 1; i < roles->n_inputs; i++) {
        /* Reading back gives the reference the rounded values that the kernel gets. */
        sim_array_write(launch->inputs[i], 0, roles->inputs[i].elements, in[i]);
        sim_array_read(launch->inputs[i], 0, roles->inputs[i].elements, in[i]);
    }
}

/* An error counts against the element's size plus the array's root mean square, since a sum that
 * cancels is only as exact as its terms. With no @allowance, and in the guard, any change fails. */
static void compare(SimArray array, int64_t count, const double *wanted, double allowance,
                    unsigned operand, Worst *worst)
{
    double *got = read_array(array, count);
    double mean_square = 0;
    for (int64_t i = 0; i < count; i++)
        mean_square += wanted[i] * wanted[i] / (double)count;
    for (int64_t i = 0; i < count + GUARD_ELEMENTS; i++) {
        double limit = i < count ? allowance * (fabs(wanted[i]) + sqrt(mean_square)) : 0;
        double error = got[i] == wanted[i]           ? 0
                       : limit > 0 && !isnan(got[i]) ? fabs(got[i] - wanted[i]) / limit
                                                     : INFINITY;
        if (error > worst->error)
            *worst = (Worst){error, got[i], wanted[i], operand, i};
    }
    free(got);
}

static void compare_and_free(const SimOperandRoles *roles, const SimLaunch *launch,
                             const SimReference *reference, Worst *worst)
{
    for (unsigned i = 0; i < roles->n_inputs; i++) {
        compare(launch->inputs[i], roles->inputs[i].elements, reference->inputs[i], 0, i, worst);
        free(reference->inputs[i]);
    }
    for (unsigned i = 0; i < roles->n_outputs; i++) {
        double allowance = tolerance(&launch->kernel, launch->outputs[i].dtype);
        compare(launch->outputs[i], roles->outputs[i].elements, reference->outputs[i], allowance,
                roles->n_inputs + i, worst);
        free(reference->outputs[i]);
    }
}

/* Launches one plan twice, on different numbers at different addresses. */
static Worst run_case(const Checker *checker, const SimKernel *kernel, const SimOperandRoles *roles)
{
    Worst worst = {0};
    void *plan = NULL;
    for (unsigned round = 0; round < 2; round++) {
        SimLaunch launch = {.kernel = *kernel};
        SimReference reference = {.kernel = *kernel};
        unsigned slot = round;
        for (unsigned i = 0; i < roles->n_inputs; i++)
            reference.inputs[i] = place(checker, slot++, &roles->inputs[i], &launch.inputs[i]);
        for (unsigned i = 0; i < roles->n_outputs; i++)
            reference.outputs[i] = place(checker, slot++, &roles->outputs[i], &launch.outputs[i]);
        if (kernel->is_backward)
            save_forward_results(roles, &launch, &reference);

        SimHostLaunch on_host = {launch, .n_threads = 3};
        if (checker->is_host) {
            sim_backend_call_on_host(0, sim_host_launch, &on_host);
        } else {
            plan = round == 0 ? sim_backend_prepare(&launch) : plan;
            launch.plan = plan;
            sim_backend_launch(&launch);
        }
        sim_backend_record(0, 0);
        sim_backend_synchronize(0);
        sim_reference_compute(&reference);
        compare_and_free(roles, &launch, &reference, &worst);
    }
    return worst;
}

static void print_case(const Checker *checker, const SimKernel *kernel,
                       const SimOperandRoles *roles, Worst worst)
{
    printf("%-4s %s%s%s", worst.error <= 1 ? "ok" : "FAIL", checker->is_host ? "host " : "",
           sim_kernel_describe(kernel).text, kernel->is_backward ? " backward" : "");
    if (kernel->function == SIM_FUNCTION_OPTIMIZER)
        printf(" with %" PRId64 " moments", kernel->block.depth);
    for (unsigned i = 0; i < roles->n_inputs + roles->n_outputs; i++) {
        SimDtype dtype = i < roles->n_inputs ? roles->inputs[i].dtype
                                             : roles->outputs[i - roles->n_inputs].dtype;
        printf("%s%s %s", i == 0 ? ":" : "", i == roles->n_inputs ? " ->" : "",
               dtype == SIM_MASK ? "mask" : sim_dtype_names[dtype]);
    }
    if (worst.error <= 1)
        printf(", %.2f of the tolerance\n", worst.error);
    else
        printf(", element %" PRId64 " of operand %u is %.7g, not %.7g\n", worst.element,
               worst.operand, worst.got, worst.wanted);
    (void)fflush(stdout);
}

static void check_case(Checker *checker, SimKernel kernel, const SimOperandRoles *roles)
{
    kernel.traffic_bytes = sim_roles_traffic_bytes(roles);
    Worst worst = run_case(checker, &kernel, roles);
    print_case(checker, &kernel, roles, worst);
    checker->n_failures += worst.error > 1;
}

/* Checks the kernel again with another type for one operand, if the operand can have it. */
static void check_mixed(Checker *checker, const SimKernel *kernel, bool is_output, SimDtype dtype)
{
    SimOperandRoles roles = sim_kernel_roles(kernel);
    SimOperandRole *role = is_output ? &roles.outputs[0] : &roles.inputs[0];
    if (role->is_fixed || role->dtype == dtype || (!is_output && roles.n_inputs == 0))
        return;
    role->dtype = dtype;
    check_case(checker, *kernel, &roles);
}

static void check_types(Checker *checker, const SimKernel *kernel)
{
    SimOperandRoles roles = sim_kernel_roles(kernel);
    check_case(checker, *kernel, &roles);
    check_mixed(checker, kernel, true, SIM_FP32);
    check_mixed(checker, kernel, false, SIM_FP32);
    if (kernel->function == SIM_FUNCTION_COPY && has(checker, SIM_FP8)) {
        check_mixed(checker, kernel, true, SIM_FP8);
        check_mixed(checker, kernel, false, SIM_FP8);
    }
}

static void check_matmuls(Checker *checker, SimKernel kernel)
{
    /* In fp8, extents are multiples of 16. */
    static const SimMatmulShape shapes[] = {
        {1, 37, 53, 29}, {3, 5, 19, 70}, {1, 80, 48, 208}, {3, 48, 112, 32}};
    for (size_t i = kernel.dtype == SIM_FP8 ? 2 : 0; i < N_OF(shapes); i++) {
        kernel.matmul = shapes[i];
        check_types(checker, &kernel);
    }
}

static void check_attention(Checker *checker, SimKernel kernel)
{
    static const SimAttentionShape shapes[] = {
        {1, 2, 2, 128, 64, 128, SIM_ATTENTION_FLASH2, 0, 0},
        {2, 6, 2, 72, 32, 72, SIM_ATTENTION_FLASH2, 0, 0},
        {2, 4, 1, 136, 64, 24, SIM_ATTENTION_FLASH2, 0, 0},
        {1, 2, 2, 328, 128, 150, SIM_ATTENTION_FLASH2, 0, 0},
        {2, 4, 2, 72, 32, 72, SIM_ATTENTION_FLASH2, .n_unmasked_keys = 200},
        {2, 2, 2, 128, 192, 128, SIM_ATTENTION_FLASH2, .value_dim = 128},
        {2, 4, 1, 136, 64, 0, SIM_ATTENTION_FLASH2, .n_unmasked_keys = 40, .value_dim = 32},
    };
    if (kernel.dtype == SIM_FP32 && (has(checker, SIM_FP16) || has(checker, SIM_BF16)))
        return;
    for (size_t i = 0; i < N_OF(shapes); i++) {
        kernel.attention = shapes[i];
        check_types(checker, &kernel);
    }
}

static void check_blocks(Checker *checker, SimKernel kernel)
{
    /* Odd extents, many short rows, and a few rows as long as a vocabulary. */
    static const SimRowShape shapes[] = {{37, 203, 23}, {600, 24, 401}, {3, 20008, 5}};
    bool is_optimizer = kernel.function == SIM_FUNCTION_OPTIMIZER;
    for (size_t i = 0; i < N_OF(shapes); i++) {
        for (int64_t n_moments = 0; n_moments <= (is_optimizer ? 2 : 0); n_moments++) {
            kernel.block = shapes[i];
            if (kernel.function != SIM_FUNCTION_EMBEDDING)
                kernel.block.depth = n_moments;
            check_types(checker, &kernel);
        }
    }
}

static void check_bags(Checker *checker, SimKernel kernel)
{
    /* Each optimizer; then empty bags, one id to a bag, wide rows, and a shard with no rows. */
    static const SimBagShape shapes[] = {
        {37, 20, 401, 150, 61, 0},  {37, 20, 401, 150, 61, 1}, {37, 20, 401, 150, 61, 20},
        {37, 20, 401, 150, 61, 40}, {90, 128, 23, 31, 23, 1},  {64, 12, 500, 64, 64, 1},
        {3, 1100, 9, 10, 4, 1},     {5, 8, 0, 0, 0, 0},
    };
    for (size_t i = 0; i < N_OF(shapes); i++) {
        kernel.bag = shapes[i];
        check_types(checker, &kernel);
    }
}

static void check_function(Checker *checker, SimFunction function)
{
    for (unsigned i = 0; i < 2 * SIM_MASK; i++) {
        SimKernel kernel = {.function = function, .dtype = (SimDtype)(i / 2), .is_backward = i % 2};
        if (!has(checker, kernel.dtype))
            continue;
        if (sim_kernel_family(&kernel) == SIM_KERNEL_MATMUL)
            check_matmuls(checker, kernel);
        else if (!sim_dtype_is_for_matmuls(kernel.dtype))
            (function == SIM_FUNCTION_ATTENTION       ? check_attention
             : function == SIM_FUNCTION_EMBEDDING_BAG ? check_bags
                                                      : check_blocks)(checker, kernel);
    }
}

/* From one slot of the host to the device, and back to the next. */
static void check_copies(Checker *checker)
{
    SimOperandRole role = {100003, .dtype = SIM_FP32};
    int64_t size_bytes = role.elements * sim_dtype_bytes(role.dtype);
    SimArray from, to;
    double *sent = place(checker, 0, &role, &from);
    double *wanted = place(checker, 1, &role, &to);
    memcpy(wanted, sent, (size_t)role.elements * sizeof *sent);

    void *on_device = sim_backend_allocate(size_bytes);
    sim_backend_copy(0, on_device, from.data, size_bytes);
    sim_backend_copy(0, to.data, on_device, size_bytes);
    sim_backend_record(0, 0);
    sim_backend_synchronize(0);
    Worst worst = {0};
    compare(to, role.elements, wanted, 0, 0, &worst);
    printf("%-4s copies to the device and back\n", worst.error > 0 ? "FAIL" : "ok");
    checker->n_failures += worst.error > 0;
    free(wanted);
    free(sent);
}

unsigned sim_self_check_host(void)
{
    Checker checker = {1U << SIM_FP32 | 1U << SIM_FP16 | 1U << SIM_BF16,
                       sim_backend_allocate_host((int64_t)N_SLOTS * SLOT_BYTES), .is_host = true};
    check_copies(&checker);
    for (SimFunction function = 0; function < SIM_N_FUNCTIONS; function++) {
        if (sim_host_has_function(function))
            check_function(&checker, function);
    }
    return checker.n_failures;
}

unsigned sim_self_check_family(const SimBackendDevice *device, SimKernelFamily family)
{
    Checker checker = {device->dtypes,
                       .slots = sim_backend_allocate((int64_t)N_SLOTS * SLOT_BYTES)};
    for (SimFunction function = 0; function < SIM_N_FUNCTIONS; function++) {
        if (sim_kernel_family(&(SimKernel){.function = function}) == family)
            check_function(&checker, function);
    }
    return checker.n_failures;
}
