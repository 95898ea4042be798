#include "plan/data_loader.h"

#include "plan/issue.h"

void sim_plan_data_loader(SimBuilder *builder)
{
    const SimRuntime *runtime = builder->runtime;
    if (runtime->data_loader.samples_per_s == 0)
        return;
    double time_s = (double)builder->parallel->global_batch / (double)builder->parallel->dp /
                    runtime->data_loader.samples_per_s;
    SimOp op = {SIM_OP_MARKER, .name = "load batch"};
    if (runtime->data_loader.overlap) {
        op.stream = sim_program_add_stream(builder->program, "data loader");
        op.lag_s = time_s;
        builder->loader_streams = SIM_STREAM_BIT(op.stream);
    } else {
        op.host_s = time_s;
    }
    sim_issue(builder, op, SIM_NO_INDEX);
}
