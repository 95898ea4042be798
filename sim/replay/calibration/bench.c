#include "replay/calibration/bench.h"

#include "replay/operands.h"
#include "replay/statistics.h"

SimBench sim_bench_new(guint n_ranks, SimDtype precision, gint64 pool_bytes)
{
    SimBench bench = {sim_schedule_new(n_ranks), sim_program_new("bench"),
                      .pool_bytes = pool_bytes};
    bench.schedule->precision = precision;
    g_ptr_array_add(bench.schedule->programs, bench.program);
    sim_program_add_buffer(bench.program, (SimBuffer){.name = "none"});
    if (n_ranks == 1)
        return bench;

    SimSlot slot = {"all", .group_size = n_ranks,
                    .stream = sim_program_add_stream(bench.program, "messages")};
    bench.group_slot = sim_program_add_slot(bench.program, slot);
    sim_schedule_add_world(bench.schedule, bench.group_slot);
    return bench;
}

/* The states of one kernel must not overlap, so each of them has a pool of its own. */
static SimBufferUse use_pool(SimBench *bench, SimTier tier, SimDtype dtype, guint ordinal,
                             gint64 size_bytes, guint access)
{
    guint *pool = &bench->pools[tier][dtype][ordinal];
    if (*pool == 0)
        *pool = sim_program_add_buffer(bench->program,
                                       (SimBuffer){"states", SIM_MEMORY_WEIGHTS, SIM_SCOPE_RESIDENT,
                                                   tier == SIM_TIER_DEVICE ? bench->pool_bytes : 0,
                                                   dtype, tier});
    SimBuffer *buffer = sim_program_buffer(bench->program, *pool);
    buffer->size_bytes = MAX(buffer->size_bytes, size_bytes);
    return (SimBufferUse){*pool, .flags = access};
}

static SimBufferUse use_for(SimBench *bench, const SimOperandRole *role, SimUseFlags access,
                            guint *n_states)
{
    gint64 size_bytes = role->elements * sim_dtype_bytes(role->dtype);
    if (role->is_state) /* a pool that is only read keeps its random numbers */
        return use_pool(bench, SIM_TIER_DEVICE, role->dtype,
                        access == SIM_USE_READ ? 0 : ++*n_states, size_bytes, access);
    SimBuffer buffer = {"operand", SIM_MEMORY_ACTIVATIONS, SIM_SCOPE_PASS, size_bytes,
                        .dtype = role->dtype};
    return (SimBufferUse){sim_program_add_buffer(bench->program, buffer),
                          .flags = access | SIM_USE_ALLOCATE | SIM_USE_FREE};
}

guint sim_bench_store_kernel(SimBench *bench, SimKernel kernel)
{
    SimOperandRoles roles = sim_kernel_roles(&kernel);
    SimBufferUse uses[SIM_MAX_LAUNCH_INPUTS + SIM_MAX_LAUNCH_OUTPUTS];
    guint n_states = 0;
    /* A forward pass writes results that stay, and a backward pass reads them long after. So one
     * operand of each kernel is as far from the cache as a state is. */
    if (kernel.is_backward)
        roles.inputs[1].is_state = true;
    else
        roles.outputs[0].is_state = true;
    for (guint i = 0; i < roles.n_inputs; i++)
        uses[i] = use_for(bench, &roles.inputs[i], SIM_USE_READ, &n_states);
    for (guint i = 0; i < roles.n_outputs; i++)
        uses[roles.n_inputs + i] = use_for(bench, &roles.outputs[i], SIM_USE_WRITE, &n_states);
    if (kernel.traffic_bytes == 0)
        kernel.traffic_bytes = sim_roles_traffic_bytes(&roles);

    SimOp op = {SIM_OP_KERNEL,
                .name = sim_function_name(kernel.function),
                .phase = SIM_PHASE_UPDATE, /* whose operands may lie in any kind of buffer */
                .kernel = kernel,
                .uses = uses,
                .n_uses = roles.n_inputs + roles.n_outputs};
    return sim_program_store(bench->program, &op);
}

guint sim_bench_store_collective(SimBench *bench, SimCollective collective, gint64 size_bytes)
{
    SimMessage message = {bench->group_slot, size_bytes};
    SimBufferUse use = use_pool(bench, SIM_TIER_DEVICE, bench->schedule->precision, 1, size_bytes,
                                SIM_USE_READ | SIM_USE_WRITE);
    SimOp op = {
        .kind = SIM_OP_COLLECTIVE,
        .name = sim_collective_names[collective],
        .collective = collective,
        .stream = sim_program_slot(bench->program, bench->group_slot)->stream,
        .wait_streams = SIM_STREAM_BIT(SIM_STREAM_COMPUTE),
        .messages = &message,
        .n_messages = 1,
        .uses = &use,
        .n_uses = 1,
    };
    return sim_program_store(bench->program, &op);
}

guint sim_bench_store_offload(SimBench *bench, SimHostResource resource, gint64 size_bytes)
{
    SimBufferUse uses[] = {
        use_pool(bench, SIM_TIER_HOST, SIM_FP32, 0, size_bytes, SIM_USE_READ),
        use_pool(bench, SIM_TIER_HOST, SIM_FP32, 1, 2 * size_bytes, SIM_USE_WRITE),
        use_pool(bench, SIM_TIER_HOST, SIM_FP32, 2, size_bytes, SIM_USE_WRITE)};
    SimOp op = {SIM_OP_OFFLOAD,
                .name = sim_host_resource_names[resource],
                .resource = resource,
                .stream = sim_program_add_stream(bench->program, sim_host_resource_names[resource]),
                .wait_streams = SIM_ALL_STREAMS,
                .kernel.traffic_bytes = size_bytes,
                .uses = uses,
                .n_uses = resource == SIM_HOST_CPU ? 3 : 2};
    if (resource == SIM_HOST_LINK_OUT)
        uses[0] = use_pool(bench, SIM_TIER_DEVICE, SIM_FP32, 0, size_bytes, SIM_USE_READ);
    if (resource == SIM_HOST_LINK_IN)
        uses[1] = use_pool(bench, SIM_TIER_DEVICE, SIM_FP32, 1, size_bytes, SIM_USE_WRITE);
    if (resource == SIM_HOST_CPU) {
        op.kernel = (SimKernel){SIM_FUNCTION_OPTIMIZER, SIM_FP32,
                                .block = {1, size_bytes / sim_dtype_bytes(SIM_FP32), 2}};
        SimOperandRoles roles = sim_kernel_roles(&op.kernel);
        op.kernel.traffic_bytes = sim_roles_traffic_bytes(&roles);
    }
    return sim_program_store(bench->program, &op);
}

void sim_bench_issue(SimBench *bench, guint op, guint n_times)
{
    for (guint i = 0; i < n_times; i++)
        sim_program_call(bench->program, (SimCall){op, 1, SIM_NO_INDEX, SIM_NO_INDEX});
}

void sim_bench_wait(SimBench *bench)
{
    sim_program_issue(bench->program,
                      &(SimOp){SIM_OP_MARKER, .name = "wait", .wait_streams = SIM_ALL_STREAMS},
                      SIM_NO_INDEX, SIM_NO_INDEX);
}

/* All ranks do the same, so one that was slow throughout was disturbed. */
SimOpTiming *sim_bench_timings(const SimProgram *program, const cJSON *result)
{
    const cJSON *ranks = sim_json_member(result, "ranks");
    gsize n_ranks = (gsize)cJSON_GetArraySize(ranks);
    gsize n_ops = program->ops->len;
    g_autofree double *durations_s = g_new0(double, n_ops *n_ranks);
    g_autofree double *gaps_s = g_new0(double, n_ops *n_ranks);
    for (gsize rank = 0; rank < n_ranks; rank++) {
        const cJSON *pairs =
            sim_json_member(cJSON_GetArrayItem(ranks, (int)rank), "durations_and_gaps_s");
        const cJSON *pair = cJSON_GetArrayItem(pairs, 0);
        for (gsize op = 0; op < n_ops && pair != NULL; op++, pair = pair->next) {
            durations_s[op * n_ranks + rank] = cJSON_GetNumberValue(cJSON_GetArrayItem(pair, 0));
            gaps_s[op * n_ranks + rank] = cJSON_GetNumberValue(cJSON_GetArrayItem(pair, 1));
        }
    }
    SimOpTiming *timings = g_new(SimOpTiming, n_ops);
    for (gsize op = 0; op < n_ops; op++)
        timings[op] = (SimOpTiming){sim_undisturbed_mean(durations_s + op * n_ranks, n_ranks),
                                    sim_undisturbed_mean(gaps_s + op * n_ranks, n_ranks)};
    return timings;
}
