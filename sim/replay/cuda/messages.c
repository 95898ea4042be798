/* Collectives and transfers on NCCL, with a communicator for each group. */
#include <nccl.h>
#include <stdlib.h>

#include "replay/check/numbers.h"
#include "replay/cuda/device.h"

#define NCCL(call) check(call, #call)

typedef struct Group {
    ncclComm_t communicator;
    int index, n_members;
    cudaStream_t stream; /* of a pair: see sim_backend_transfer() */
    cudaEvent_t handover;
    struct Group *previous; /* the one that was connected before it */
} Group;

static Group *last_group;

static void check(ncclResult_t status, const char *call)
{
    if (status != ncclSuccess)
        sim_backend_fail(SIM_BACKEND_FAILED, "NCCL: %s, in %s: %s", ncclGetErrorString(status),
                         call, ncclGetLastError(NULL));
}

static ncclComm_t new_communicator(const SimGroupSetup *setup)
{
    ncclUniqueId id = {{0}};
    if (setup->index == 0)
        NCCL(ncclGetUniqueId(&id));
    sim_backend_share(setup, &id, sizeof id);

    ncclComm_t communicator = NULL;
    ncclResult_t status = ncclCommInitRank(&communicator, setup->n_members, id, setup->index);
    if (status == ncclInvalidUsage)
        sim_backend_fail(SIM_BACKEND_REFUSED, "NCCL: %s; does each rank have a GPU of its own?",
                         ncclGetLastError(NULL));
    check(status, "ncclCommInitRank");
    return communicator;
}

/* As sends and receives, since ncclAlltoAll() only came with NCCL 2.28. */
static void exchange(const Group *group, const char *send, char *receive, size_t part_bytes,
                     cudaStream_t stream)
{
    NCCL(ncclGroupStart());
    for (int peer = 0; peer < group->n_members; peer++) {
        size_t offset_bytes = (size_t)peer * part_bytes;
        NCCL(ncclSend(send + offset_bytes, part_bytes, ncclUint8, peer, group->communicator,
                      stream));
        NCCL(ncclRecv(receive + offset_bytes, part_bytes, ncclUint8, peer, group->communicator,
                      stream));
    }
    NCCL(ncclGroupEnd());
}

/* The first send between two ranks holds both hosts until they have connected, and two pairs that
 * first meet in opposite orders would wait for ever. Here all ranks are in one order. */
static void connect_pair(Group *group)
{
    const int64_t part_bytes = 256;
    SIM_CUDA(cudaStreamCreateWithFlags(&group->stream, cudaStreamNonBlocking));
    SIM_CUDA(cudaEventCreateWithFlags(&group->handover, cudaEventDisableTiming));
    char *space = sim_backend_allocate(4 * part_bytes);
    exchange(group, space, space + 2 * part_bytes, part_bytes, group->stream);
    SIM_CUDA(cudaStreamSynchronize(group->stream));
}

void *sim_backend_connect(const SimGroupSetup *setup)
{
    /* Rings and trees connect now, and not in the first collective that uses them. */
    setenv("NCCL_RUNTIME_CONNECT", "0", 0);
    Group *group = sim_host_allocate(1, sizeof *group);
    *group =
        (Group){new_communicator(setup), setup->index, setup->n_members, .previous = last_group};
    last_group = group;
    if (group->n_members == 2)
        connect_pair(group);
    return group;
}

void sim_backend_disconnect_all(void)
{
    SIM_CUDA(cudaDeviceSynchronize());
    for (; last_group != NULL; last_group = last_group->previous)
        NCCL(ncclCommDestroy(last_group->communicator));
}

static ncclDataType_t summed_type(SimDtype dtype)
{
    switch (dtype) {
    case SIM_FP32:
    case SIM_TF32:
        return ncclFloat32;
    case SIM_FP16:
        return ncclFloat16;
    case SIM_BF16:
        return ncclBfloat16;
#if NCCL_VERSION_CODE >= NCCL_VERSION(2, 24, 0)
    case SIM_FP8:
        return ncclFloat8e4m3;
#endif
    default:
        sim_backend_fail(SIM_BACKEND_REFUSED,
                         "this NCCL cannot add one-byte numbers; reduce in a wider type");
    }
}

static void shift(const Group *group, const SimPayload *payload, cudaStream_t stream)
{
    int n = group->n_members;
    NCCL(ncclGroupStart());
    NCCL(ncclSend(payload->send, (size_t)payload->size_bytes, ncclUint8, (group->index + 1) % n,
                  group->communicator, stream));
    NCCL(ncclRecv(payload->receive, (size_t)payload->size_bytes, ncclUint8,
                  (group->index + n - 1) % n, group->communicator, stream));
    NCCL(ncclGroupEnd());
}

void sim_backend_collective(unsigned stream, SimCollective collective, const SimPayload *payload)
{
    const Group *group = payload->group;
    cudaStream_t on = sim_cuda_stream(stream);
    size_t count = (size_t)(payload->size_bytes / sim_dtype_bytes(payload->dtype));
    size_t part_count = count / (size_t)group->n_members;
    size_t part_bytes = part_count * (size_t)sim_dtype_bytes(payload->dtype);
    if (collective == SIM_ALL_REDUCE)
        NCCL(ncclAllReduce(payload->send, payload->receive, count, summed_type(payload->dtype),
                           ncclSum, group->communicator, on));
    else if (collective == SIM_REDUCE_SCATTER)
        NCCL(ncclReduceScatter(payload->send, payload->receive, part_count,
                               summed_type(payload->dtype), ncclSum, group->communicator, on));
    else if (collective == SIM_REDUCE)
        NCCL(ncclReduce(payload->send, payload->receive, count, summed_type(payload->dtype),
                        ncclSum, 0, group->communicator, on));
    else if (collective == SIM_ALL_GATHER)
        NCCL(ncclAllGather(payload->send, payload->receive, part_bytes, ncclUint8,
                           group->communicator, on));
    else if (collective == SIM_BROADCAST)
        NCCL(ncclBroadcast(payload->send, payload->receive, (size_t)payload->size_bytes, ncclUint8,
                           0, group->communicator, on));
    else if (collective == SIM_ALL_TO_ALL)
        exchange(group, payload->send, payload->receive, part_bytes, on);
    else
        shift(group, payload, on);
}

static void post(const SimPayload *payload, cudaStream_t stream)
{
    const Group *group = payload->group;
    if (group->index == 0)
        NCCL(ncclSend(payload->send, (size_t)payload->size_bytes, ncclUint8, 1, group->communicator,
                      stream));
    else
        NCCL(ncclRecv(payload->receive, (size_t)payload->size_bytes, ncclUint8, 0,
                      group->communicator, stream));
}

/* A wait keeps the record that it saw, so the event is free again at once. */
static void hand_over(const Group *group, cudaStream_t from, cudaStream_t to)
{
    SIM_CUDA(cudaEventRecord(group->handover, from));
    SIM_CUDA(cudaStreamWaitEvent(to, group->handover, cudaEventWaitDefault));
}

/* ncclGroupStart() would not do: it fuses only the calls of one communicator into a kernel, and on
 * one stream the kernels would take turns, so two ranks that both send first would deadlock. Each
 * payload forks onto its pair's own stream instead, and @stream joins them all. */
void sim_backend_transfer(unsigned stream, const SimPayload *payloads, unsigned n_payloads)
{
    cudaStream_t on = sim_cuda_stream(stream);
    if (n_payloads == 1) {
        post(payloads, on);
        return;
    }
    for (unsigned i = 0; i < n_payloads; i++) {
        const Group *group = payloads[i].group;
        hand_over(group, on, group->stream);
        post(&payloads[i], group->stream);
    }
    for (unsigned i = 0; i < n_payloads; i++) {
        const Group *group = payloads[i].group;
        hand_over(group, group->stream, on);
    }
}
