#include "plan/zero/param_sync.h"

#include "plan/issue.h"

/* Overlapped messages belong to the previous step's update. Steps repeat, so they can open this
 * one. */
void sim_sync_parameters(SimBuilder *builder, gboolean is_step_start)
{
    if (is_step_start != builder->job->scheme.overlaps_param_sync)
        return;
    for (guint i = 0; i < builder->param_syncs->len; i++) {
        const SimParamSync *param_sync = &g_array_index(builder->param_syncs, SimParamSync, i);
        SimChain chain = {"weights", SIM_NO_INDEX, .event = param_sync->event};
        sim_chain_collective(
            builder, &chain, param_sync->collective,
            (SimPeers){SIM_PEERS_AXES, param_sync->grid->shard, .grid = param_sync->grid},
            param_sync->size_bytes, (SimBufferUse){.buffer = param_sync->buffer});
    }
}

/* A grid's messages go in order, so the last that the unit needs stands for all. */
void sim_await_param_sync(SimBuilder *builder, guint unit)
{
    const SimJob *job = builder->job;
    SimRange tensors = builder->units[unit].tensors;
    for (guint grid = 0; grid < job->layout.n_grids && job->scheme.overlaps_param_sync; grid++) {
        gint last = -1;
        for (guint i = tensors.first; i < tensors.end; i++) {
            const SimRankTensor *tensor = builder->tensors->pdata[i];
            if (tensor->parameter->local.grid == grid)
                last = MAX(last, tensor->original->param_sync);
        }
        if (last >= 0 && job->layout.grids[grid].shard != 0)
            sim_issue_wait(builder, g_array_index(builder->param_syncs, SimParamSync, last).event,
                           0);
    }
}
