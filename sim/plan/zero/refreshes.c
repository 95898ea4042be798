#include "plan/zero/refreshes.h"

#include "plan/issue.h"

/* Overlapped messages belong to the previous step's update. Steps repeat, so they can open this
 * one. */
void sim_refresh_weights(SimBuilder *builder, gboolean is_step_start)
{
    if (is_step_start != builder->job->scheme.overlaps_refresh)
        return;
    for (guint i = 0; i < builder->refreshes->len; i++) {
        const SimRefresh *refresh = &g_array_index(builder->refreshes, SimRefresh, i);
        SimChain chain = {"weights", SIM_NO_INDEX, .event = refresh->event};
        sim_chain_collective(
            builder, &chain, refresh->collective,
            (SimPeers){SIM_PEERS_AXES, refresh->grid->shard, .grid = refresh->grid},
            refresh->size_bytes, (SimBufferUse){.buffer = refresh->buffer});
    }
}

/* A grid's messages go in order, so the last that the unit needs stands for all. */
void sim_await_refresh(SimBuilder *builder, guint unit)
{
    const SimJob *job = builder->job;
    SimRange tensors = builder->units[unit].tensors;
    for (guint grid = 0; grid < job->layout.n_grids && job->scheme.overlaps_refresh; grid++) {
        gint last = -1;
        for (guint i = tensors.first; i < tensors.end; i++) {
            const SimRankTensor *tensor = builder->tensors->pdata[i];
            if (tensor->parameter->local.grid == grid)
                last = MAX(last, tensor->original->refresh);
        }
        if (last >= 0 && job->layout.grids[grid].shard != 0)
            sim_issue_wait(builder, g_array_index(builder->refreshes, SimRefresh, last).event, 0);
    }
}
