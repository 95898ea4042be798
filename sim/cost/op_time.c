#include "cost/op_time.h"

#include "cost/kernel_time.h"

double sim_op_time_s(const SimSchedule *schedule, const SimDevice *device, const SimOp *op)
{
    if (op->kind == SIM_OP_OFFLOAD && op->measured_s == 0)
        return device->kernel_latency_s +
               (double)op->kernel.traffic_bytes /
                   sim_offload_bytes_per_s(device, op->resource,
                                           schedule->takes_turns ? 1 : schedule->n_ranks);
    if (op->kind == SIM_OP_KERNEL && op->measured_s == 0)
        return sim_kernel_time_s(device, &op->kernel);
    return op->measured_s;
}
