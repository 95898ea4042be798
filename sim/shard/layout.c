#include "shard/layout.h"

#include "model/model.h"

SimLayout sim_layout_new(const SimWorkload *workload)
{
    const SimParallelism *parallel = &workload->parallel;
    gint64 n_shards = parallel->zero > 0 ? parallel->shard : 1;
    gint64 n_near = parallel->zero == 3 ? MAX(workload->fsdp.reshard_after_forward, 1) : 1;

    SimMesh mesh = {0};
    SimAxes pp = sim_mesh_add_axis(&mesh, "pp", parallel->pp);
    SimAxes replicas = sim_mesh_add_axis(&mesh, "dp", parallel->dp / n_shards);
    SimAxes far = sim_mesh_add_axis(&mesh, "dp", n_shards / n_near);
    SimAxes near = sim_mesh_add_axis(&mesh, "dp", n_near);
    SimAxes tp = sim_mesh_add_axis(&mesh, "tp", parallel->tp);

    return (SimLayout){
        .mesh = mesh,
        .rules =
            {
                {SIM_DIM_BATCH, replicas | far | near},
                {SIM_DIM_KV_HEADS, tp},
                {SIM_DIM_FFN, tp},
                {SIM_DIM_VOCAB, tp},
                {SIM_DIM_RESIDUAL_SEQ, parallel->sequence_parallel ? tp : 0},
            },
        .pp = pp,
        .dp = replicas | far | near,
        .tp = tp,
        .shard = far | near,
        .near_shard = near,
    };
}

SimPlacement sim_layout_place(const SimLayout *layout, const SimGraph *graph, gint tensor)
{
    SimPlacement placement = {0};
    const char *shape = sim_graph_tensor(graph, tensor)->shape;
    for (guint dim = 0; shape[dim] != '\0'; dim++) {
        for (guint rule = 0; layout->rules[rule].dim != NULL; rule++) {
            if (g_str_equal(layout->rules[rule].dim, sim_graph_dim(graph, shape[dim])->name))
                placement.dims[dim] = layout->rules[rule].axes;
        }
    }
    return placement;
}
