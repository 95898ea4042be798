#include "replay/cuda/check_parts.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "replay/check/numbers.h"
#include "replay/check/payload.h"
#include "replay/clock.h"
#include "replay/operands.h"

#define N_OF(array) (sizeof(array) / sizeof *(array))

enum { N_REPEATS = 20, LARGE_BYTES = 64 << 20 };

static unsigned verdict(bool is_right, const char *claim)
{
    printf("%-4s %s\n", is_right ? "ok" : "FAIL", claim);
    return !is_right;
}

static SimArray new_operand(const SimOperandRole *role, uint32_t seed)
{
    SimArray array = {sim_backend_allocate(role->elements * sim_dtype_bytes(role->dtype)),
                      role->dtype};
    sim_array_fill_random(array, role->elements, seed);
    return array;
}

static SimLaunch new_launch(SimKernel kernel)
{
    SimOperandRoles roles = sim_kernel_roles(&kernel);
    SimLaunch launch = {.kernel = kernel};
    launch.kernel.traffic_bytes = sim_roles_traffic_bytes(&roles);
    for (unsigned i = 0; i < roles.n_inputs; i++)
        launch.inputs[i] = new_operand(&roles.inputs[i], i);
    for (unsigned i = 0; i < roles.n_outputs; i++)
        launch.outputs[i] = new_operand(&roles.outputs[i], roles.n_inputs + i);
    launch.plan = sim_backend_prepare(&launch);
    return launch;
}

/* Queues the launches between events 0 and 1. */
static void repeat(const SimLaunch *launch, int n_repeats)
{
    sim_backend_record(0, 0);
    for (int i = 0; i < n_repeats; i++)
        sim_backend_launch(launch);
    sim_backend_record(0, 1);
}

static double wait_for_elapsed_s(void)
{
    sim_backend_synchronize(1);
    return sim_backend_elapsed_s(0, 1);
}

unsigned sim_check_streams(void)
{
    SimLaunch launch =
        new_launch((SimKernel){SIM_FUNCTION_MATMUL, SIM_FP32, .matmul = {1, 4096, 4096, 4096}});
    repeat(&launch, 1);
    wait_for_elapsed_s();

    double start_s = sim_clock_s();
    repeat(&launch, 5 * N_REPEATS);
    sim_backend_wait(1, 1);
    sim_backend_record(1, 2);
    sim_backend_record(2, 3);
    double queued_s = sim_clock_s() - start_s;
    sim_backend_synchronize(2);
    double host_s = sim_clock_s() - start_s;
    sim_backend_synchronize(3);
    double gpu_s = wait_for_elapsed_s();

    printf("     queued in %.2f ms, ran for %.2f ms, %.2f ms by the host's clock\n", queued_s * 1e3,
           gpu_s * 1e3, host_s * 1e3);
    unsigned n_failures = verdict(queued_s < gpu_s / 2, "launches return before they have run");
    n_failures +=
        verdict(sim_backend_elapsed_s(0, 2) > gpu_s * 0.999, "a stream waits for an event");
    n_failures +=
        verdict(sim_backend_elapsed_s(0, 3) < gpu_s * 0.9, "a stream waits for nothing else");
    return n_failures + verdict(fabs(gpu_s - host_s) < 0.1 * host_s, "events keep the host's time");
}

/* Attention takes two products over its pairs, and five on the way back. */
static double count_flops(const SimKernel *kernel)
{
    const SimMatmulShape *m = &kernel->matmul;
    const SimAttentionShape *a = &kernel->attention;
    if (kernel->function != SIM_FUNCTION_ATTENTION)
        return 2 * (double)(m->batch * m->m * m->n * m->k);
    return (kernel->is_backward ? 10 : 4) * (double)(a->batch * a->heads * a->head_dim) *
           sim_attention_pairs(a->seq, a->window);
}

static void print_speed(SimKernel kernel)
{
    SimLaunch launch = new_launch(kernel);
    double time_s = 0;
    for (int round = 0; round < 2; round++) { /* the first warms up */
        repeat(&launch, N_REPEATS);
        time_s = wait_for_elapsed_s() / N_REPEATS;
    }
    SimKernelFamily family = sim_kernel_family(&kernel);
    bool counts_flops = family == SIM_KERNEL_MATMUL || family == SIM_KERNEL_ATTENTION;
    double rate =
        (counts_flops ? count_flops(&kernel) / 1e12 : (double)launch.kernel.traffic_bytes / 1e9) /
        time_s;
    printf("%9.3f ms %8.1f %-7s %s%s\n", time_s * 1e3, rate, counts_flops ? "TFLOP/s" : "GB/s",
           sim_kernel_describe(&kernel).text, kernel.is_backward ? " backward" : "");
}

void sim_print_speeds(const SimBackendDevice *device, SimKernelFamily family)
{
    SimDtype half = device->dtypes >> SIM_BF16 & 1 ? SIM_BF16 : SIM_FP16;
    const SimMatmulShape square = {1, 8192, 8192, 8192};
    const SimAttentionShape heads = {2, 32, 8, 4096, 128, 4096, .method = SIM_ATTENTION_VENDOR};
    const SimRowShape tokens = {32768, 4096, 0};
    const SimKernel kernels[] = {
        {SIM_FUNCTION_MATMUL, SIM_FP32, .matmul = square},
        {SIM_FUNCTION_MATMUL, SIM_TF32, .matmul = square},
        {SIM_FUNCTION_MATMUL, half, .matmul = square},
        {SIM_FUNCTION_MATMUL, SIM_FP8, .matmul = square},
        {SIM_FUNCTION_WEIGHT_GRADIENT, half, .matmul = square},
        {SIM_FUNCTION_ATTENTION, half, .attention = heads},
        {SIM_FUNCTION_ATTENTION, half, true, .attention = heads},
        {SIM_FUNCTION_RMS_NORM, half, .block = tokens},
        {SIM_FUNCTION_LAYER_NORM, half, true, .block = tokens},
        {SIM_FUNCTION_SOFTMAX, half, .block = tokens},
        {SIM_FUNCTION_LOSS, half, .block = {4096, 50257, 0}},
        {SIM_FUNCTION_GELU, half, .block = tokens},
        {SIM_FUNCTION_GLU, half, true, .block = tokens},
        {SIM_FUNCTION_ADD, half, .block = tokens},
        {SIM_FUNCTION_COLUMN_SUM, half, .block = tokens},
        {SIM_FUNCTION_EMBEDDING, half, true, .block = {8192, 4096, 32000}},
        {SIM_FUNCTION_OPTIMIZER, half, .block = {16384, 4096, 2}},
    };
    for (size_t i = 0; i < N_OF(kernels); i++) {
        if (sim_kernel_family(&kernels[i]) == family && device->dtypes >> kernels[i].dtype & 1)
            print_speed(kernels[i]);
    }
}

#ifndef SIM_WITHOUT_NCCL
static const char *const collective_names[] = {
    [SIM_ALL_REDUCE] = "all-reduce",
    [SIM_ALL_GATHER] = "all-gather",
    [SIM_REDUCE_SCATTER] = "reduce-scatter",
    [SIM_ALL_TO_ALL] = "all-to-all",
    [SIM_BROADCAST] = "broadcast",
    [SIM_REDUCE] = "reduce",
    [SIM_SENDRECV] = "sendrecv",
};

/* Only the first member prints a success. */
static unsigned check_payload(const SimPayloadCase *message, void *space)
{
    int64_t wrong = sim_check_payload(message, 1, space);
    if (wrong < 0 && message->index > 0)
        return 0;
    printf("%-4s %s%s of %" PRId64 " bytes of %s among %d", wrong < 0 ? "ok" : "FAIL",
           message->is_transfer ? "transfer" : collective_names[message->collective],
           message->is_in_place ? " in place" : "", message->size_bytes,
           sim_dtype_names[message->dtype], message->n_members);
    if (wrong >= 0)
        printf(": member %d got element %" PRId64 " wrong", message->index, wrong);
    printf("\n");
    return wrong >= 0;
}

static unsigned check_collectives(SimPayloadCase message, void *space)
{
    static const int64_t part_counts[] = {3, 100003};
    unsigned n_failures = 0;
    for (size_t i = 0; i < 2 * N_OF(collective_names); i++) {
        message.collective = (SimCollective)(i / 2);
        message.is_in_place = i % 2;
        if (message.is_in_place && !sim_collective_works_in_place(message.collective))
            continue;
        for (size_t j = 0; j < N_OF(part_counts); j++) {
            message.size_bytes =
                part_counts[j] * message.n_members * sim_dtype_bytes(message.dtype);
            n_failures += check_payload(&message, space);
        }
    }
    return n_failures;
}

static void print_all_reduce_speed(const SimPayloadCase *message, void *space)
{
    SimPayload payload = {message->group, space, space, LARGE_BYTES, SIM_FP32};
    double time_s = 0, n = message->n_members;
    for (int round = 0; round < 2; round++) {
        sim_backend_record(1, 0);
        for (int i = 0; i < N_REPEATS; i++)
            sim_backend_collective(1, SIM_ALL_REDUCE, &payload);
        sim_backend_record(1, 1);
        time_s = wait_for_elapsed_s() / N_REPEATS;
    }
    if (message->index == 0)
        printf("%9.3f ms %8.1f GB/s    busbw of an all-reduce of %d bytes\n", time_s * 1e3,
               2 * (n - 1) / n * LARGE_BYTES / time_s / 1e9, LARGE_BYTES);
}

/* As between two pipeline stages: a pair for each direction, and both ranks send first. The message
 * is too large for NCCL's buffers, so this hangs unless the two payloads run at once. */
static unsigned check_crossing(const SimPayload payloads[2], int rank)
{
    const int64_t last = LARGE_BYTES / sizeof(float) - 1;
    double sent = 100 + rank, received = 0;
    sim_array_write((SimArray){payloads[0].send, SIM_FP32}, last, 1, &sent);
    sim_backend_transfer(1, payloads, 2);
    sim_backend_record(1, 0);
    sim_backend_synchronize(0);
    sim_array_read((SimArray){payloads[1].receive, SIM_FP32}, last, 1, &received);
    return verdict(received == 101 - rank, "two transfers cross");
}

/* Between ranks 0 and 1. */
static unsigned check_transfers(int rank, char *space)
{
    static const int ranks[2][2] = {{0, 1}, {1, 0}};
    unsigned n_failures = 0;
    SimPayload payloads[2];
    for (int sender = 0; sender < 2; sender++) {
        SimGroupSetup pair = {rank != sender, 2, ranks[sender]};
        SimPayloadCase message = {sim_backend_connect(&pair), pair.index,       2, true,
                                  .size_bytes = 400012,       .dtype = SIM_FP32};
        n_failures += check_payload(&message, space);
        payloads[pair.index] =
            (SimPayload){message.group, .size_bytes = LARGE_BYTES, .dtype = SIM_FP32};
    }
    payloads[0].send = space;
    payloads[1].receive = space + LARGE_BYTES;
    return n_failures + check_crossing(payloads, rank);
}

unsigned sim_check_messages(const SimBackendDevice *device, int rank, int n_ranks)
{
    static const SimDtype dtypes[] = {SIM_FP32, SIM_FP16, SIM_BF16};
    int ranks[SIM_CHECK_MAX_RANKS];
    for (int i = 0; i < n_ranks; i++)
        ranks[i] = i;
    void *space = sim_backend_allocate(2 * LARGE_BYTES);
    SimPayloadCase message = {sim_backend_connect(&(SimGroupSetup){rank, n_ranks, ranks}), rank,
                              .n_members = n_ranks};
    unsigned n_failures = 0;
    for (size_t i = 0; i < N_OF(dtypes); i++) {
        message.dtype = dtypes[i];
        n_failures += device->dtypes >> dtypes[i] & 1 ? check_collectives(message, space) : 0;
    }
    if (n_ranks == 1) {
        printf("skip transfers: they need two GPUs\n");
    } else {
        print_all_reduce_speed(&message, space);
        n_failures += rank < 2 ? check_transfers(rank, space) : 0;
    }
    sim_backend_disconnect_all();
    return n_failures;
}
#endif
