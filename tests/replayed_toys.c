/* Hand-built schedules on the CPU back end, for what each kind of operation does to memory. */
#include "replay/launcher.h"
#include "toys.h"

#define KIB INT64_C(1024)

enum { READ = SIM_USE_READ, WRITE = SIM_USE_WRITE, BRIEF = SIM_USE_ALLOCATE | SIM_USE_FREE };

static cJSON *replay_on(const char *worker_name, const SimSchedule *schedule)
{
    g_autofree char *folder = g_path_get_dirname(built_program());
    g_autofree char *worker = g_build_filename(folder, worker_name, NULL);
    SimReplayOptions options = {sim_find_backend("cpu", NULL), worker, .n_steps = 2,
                                .keeps_all = TRUE, .timeout_s = SIM_DEFAULT_TIMEOUT_S};
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    cJSON *result = sim_replay(schedule, &options, notes, &error);
    assert_no_error(error);
    return result;
}

static SimBufferUse use_new(SimSchedule *schedule, guint rank, SimBuffer buffer, guint flags)
{
    buffer.name = "buffer";
    return (SimBufferUse){sim_program_add_buffer(schedule->programs->pdata[rank], buffer),
                          .flags = flags};
}

static SimBufferUse use_state(SimSchedule *schedule, gint64 size_bytes, SimDtype dtype,
                              SimTier tier, guint flags)
{
    return use_new(schedule, 0, (SimBuffer){.size_bytes = size_bytes, .dtype = dtype, .tier = tier},
                   flags);
}

static SimBufferUse use_activation(SimSchedule *schedule, gint64 size_bytes, guint flags)
{
    return use_new(schedule, 0, (SimBuffer){.scope = SIM_SCOPE_PASS, .size_bytes = size_bytes},
                   flags | BRIEF);
}

static const struct {
    SimCollective collective;
    guint n_uses;
} collectives[] = {
    {SIM_SENDRECV, 2},   {SIM_BROADCAST, 1},  {SIM_REDUCE, 1},         {SIM_ALL_TO_ALL, 2},
    {SIM_ALL_TO_ALL, 1}, {SIM_ALL_GATHER, 2}, {SIM_REDUCE_SCATTER, 1},
};

/* Among three ranks the next is not the previous. A quantised size may divide by nothing. */
START_TEST(test_every_collective_passes_its_payload_check)
{
    const gint64 sizes_bytes[] = {48 * KIB, 12 * KIB + 7};
    g_autoptr(SimSchedule) schedule = toy_schedule_new(3, G_N_ELEMENTS(collectives));
    for (guint rank = 0; rank < 3; rank++) {
        SimBuffer buffer = {.size_bytes = sizes_bytes[0]};
        SimBufferUse uses[] = {use_new(schedule, rank, buffer, READ),
                               use_new(schedule, rank, buffer, WRITE)};
        for (guint i = 0; i < 2 * G_N_ELEMENTS(collectives); i++)
            toy_issue_collective(schedule, rank, i / 2, sizes_bytes[i % 2],
                                 (SimOp){.name = "toy",
                                         .collective = collectives[i / 2].collective,
                                         .uses = uses,
                                         .n_uses = collectives[i / 2].n_uses});
    }
    g_autoptr(cJSON) result = replay_on("shardsim-worker-cpu", schedule);
    ck_assert_uint_eq((guint)json_number(result, "payloads_checked"),
                      2 * G_N_ELEMENTS(collectives));
    /* Only the all-to-all with one buffer needs a third. */
    ck_assert_double_eq(json_number(result, "memory.reserved_bytes"), 3 * sizes_bytes[0]);
}
END_TEST

static void issue_kernel(SimSchedule *schedule, SimKernel kernel, const SimBufferUse *uses,
                         guint n_uses)
{
    toy_issue(
        schedule, 0,
        (SimOp){SIM_OP_KERNEL, .name = "toy", .kernel = kernel, .uses = uses, .n_uses = n_uses});
}

/* 4 experts of 64 x 32 weights, for 32 tokens that each go to two. */
START_TEST(test_experts_and_their_permutations_need_no_workspace)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(1, 0);
    SimBufferUse weights = use_state(schedule, 32 * KIB, SIM_FP32, SIM_TIER_DEVICE, READ);
    SimBufferUse gradients = use_state(schedule, 32 * KIB, SIM_FP32, SIM_TIER_DEVICE, WRITE);
    SimBufferUse routed = use_activation(schedule, 8 * KIB, READ);
    SimKernel permutation = {SIM_FUNCTION_COPY, .block = {64, 32, 0}};
    issue_kernel(schedule, permutation,
                 (SimBufferUse[]){use_activation(schedule, 4 * KIB, READ),
                                  use_activation(schedule, 8 * KIB, WRITE)},
                 2);
    issue_kernel(schedule, (SimKernel){SIM_FUNCTION_MATMUL, .matmul = {4, 16, 64, 32}},
                 (SimBufferUse[]){routed, weights, use_activation(schedule, 16 * KIB, WRITE)}, 3);
    issue_kernel(schedule, (SimKernel){SIM_FUNCTION_WEIGHT_GRADIENT, .matmul = {4, 32, 64, 16}},
                 (SimBufferUse[]){routed, use_activation(schedule, 16 * KIB, READ), gradients}, 3);
    issue_kernel(schedule, permutation,
                 (SimBufferUse[]){routed, use_activation(schedule, 4 * KIB, WRITE)}, 2);

    g_autoptr(cJSON) result = replay_on("shardsim-worker-cpu", schedule);
    ck_assert_double_eq(json_number(result, "memory.peak_bytes"), (32 + 32 + 8 + 16) * KIB);
    ck_assert_double_eq(json_number(result, "memory.reserved_bytes"), (32 + 32 + 8 + 16) * KIB);
}
END_TEST

static void issue_offload(SimSchedule *schedule, SimHostResource resource, SimKernel kernel,
                          const SimBufferUse *uses, guint n_uses)
{
    guint stream =
        sim_program_add_stream(schedule->programs->pdata[0], sim_host_resource_names[resource]);
    toy_issue(schedule, 0,
              (SimOp){SIM_OP_OFFLOAD, stream, SIM_ALL_STREAMS, .name = "toy", .resource = resource,
                      .kernel = kernel, .uses = uses, .n_uses = n_uses});
}

static void issue_copy(SimSchedule *schedule, SimHostResource resource, SimBufferUse from,
                       SimBufferUse to, gint64 size_bytes)
{
    from.flags = READ;
    to.flags = WRITE;
    issue_offload(schedule, resource, (SimKernel){.traffic_bytes = size_bytes},
                  (SimBufferUse[]){from, to}, 2);
}

static const char *const workers[] = {"shardsim-worker-cpu", "tests/strict-worker"};

/* 64 Ki weights in bf16, with Adam's 12 bytes for each on NVMe. */
START_TEST(test_offloaded_buffers_lie_outside_the_device)
{
    const gint64 n = 64 * KIB;
    g_autoptr(SimSchedule) schedule = toy_schedule_new(1, 0);
    SimBufferUse gradients = use_state(schedule, 4 * n, SIM_FP32, SIM_TIER_DEVICE, READ);
    SimBufferUse weights = use_state(schedule, 2 * n, SIM_BF16, SIM_TIER_DEVICE, WRITE);
    SimBufferUse swapped = use_state(schedule, 12 * n, SIM_FP32, SIM_TIER_NVME, READ);
    SimBufferUse host[] = {use_state(schedule, 4 * n, SIM_FP32, SIM_TIER_HOST, READ),
                           use_state(schedule, 12 * n, SIM_FP32, SIM_TIER_HOST, READ | WRITE),
                           use_state(schedule, 2 * n, SIM_BF16, SIM_TIER_HOST, WRITE)};
    for (guint half = 0; half < 2; half++)
        issue_copy(schedule, SIM_HOST_LINK_OUT, gradients, host[0], 2 * n);
    issue_copy(schedule, SIM_HOST_NVME_READ, swapped, host[1], 12 * n);
    issue_offload(schedule, SIM_HOST_CPU, (SimKernel){SIM_FUNCTION_SQUARE_SUM, .block = {1, n, 0}},
                  host, 1);
    issue_offload(schedule, SIM_HOST_CPU,
                  (SimKernel){SIM_FUNCTION_OPTIMIZER, SIM_BF16, .block = {1, n, 2}}, host, 3);
    issue_copy(schedule, SIM_HOST_NVME_WRITE, host[1], swapped, 12 * n);
    issue_copy(schedule, SIM_HOST_LINK_IN, host[2], weights, 2 * n);

    g_autoptr(cJSON) result = replay_on(workers[_i], schedule);
    ck_assert_double_eq(json_number(result, "memory.reserved_bytes"), (4 + 2) * n);
    ck_assert_double_eq(json_number(result, "memory.offloaded_bytes"), (12 + 4 + 12 + 2) * n);
}
END_TEST

START_TEST(test_host_buffers_that_would_not_fit_are_refused)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(1, 0);
    use_state(schedule, (gint64)1 << 50, SIM_FP32, SIM_TIER_NVME, READ);
    SimReplayOptions options = {sim_find_backend("cuda", NULL), built_program(), .n_steps = 1};
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(sim_replay(schedule, &options, NULL, &error));
    assert_contains(error->message, "would not fit in memory");
}
END_TEST

void add_replayed_toy_tests(TCase *tests)
{
    tcase_add_test(tests, test_every_collective_passes_its_payload_check);
    tcase_add_test(tests, test_experts_and_their_permutations_need_no_workspace);
    add_table_test(tests, test_offloaded_buffers_lie_outside_the_device, workers);
    tcase_add_test(tests, test_host_buffers_that_would_not_fit_are_refused);
}
