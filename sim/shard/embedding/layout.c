#include "shard/embedding/layout.h"

/* Plan ranks with equal loads share a program, and so do their replicas. */
static void classify_ranks(SimEmbeddingPlan *plan)
{
    const SimEmbeddingGrid *grid = &plan->grid;
    g_autoptr(GArray) sizes = g_array_new(FALSE, TRUE, sizeof(guint));
    g_autoptr(GHashTable) by_load =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint rank = 0; rank < grid->n_plan_ranks; rank++) {
        g_autoptr(GBytes) load =
            g_bytes_new_static(sim_embedding_loads_of(plan->loads, rank),
                               plan->loads->bundles->len * sizeof(SimLookupLoad));
        if (!g_hash_table_contains(by_load, load)) {
            g_hash_table_insert(by_load, g_bytes_ref(load), GUINT_TO_POINTER(sizes->len));
            g_array_set_size(sizes, sizes->len + 1);
            g_array_append_val(plan->class_ranks, rank);
        }
        guint class = GPOINTER_TO_UINT(g_hash_table_lookup(by_load, load));
        g_array_index(sizes, guint, class)++;
        for (guint replica = 0; replica < grid->n_replicas; replica++)
            plan->class_of_rank[sim_embedding_member(grid, SIM_EMBEDDING_SHARD, replica, rank)] =
                class;
    }
    for (guint class = 0; class < sizes->len; class ++) {
        guint first = g_array_index(plan->class_ranks, guint, class);
        guint n_others = g_array_index(sizes, guint, class) - 1;
        g_ptr_array_add(plan->class_names,
                        n_others > 0 ? g_strdup_printf("plan rank %u and %u alike", first, n_others)
                                     : g_strdup_printf("plan rank %u", first));
    }
}

/* By axis. Without whole nodes, all plan ranks are one axis. */
static void add_axes(SimMesh *mesh, const SimEmbeddingGrid *grid, SimAxes *axes)
{
    guint node_size = sim_embedding_has_nodes(grid) ? grid->node_size : grid->n_plan_ranks;
    guint stride = grid->use_inter_host_allreduce ? 1 : grid->n_replicas;
    if (grid->use_inter_host_allreduce)
        axes[SIM_EMBEDDING_REPLICATE] =
            sim_mesh_add_axis(mesh, "dp", grid->n_replicas, grid->n_plan_ranks);
    axes[SIM_EMBEDDING_CROSS] =
        sim_mesh_add_axis(mesh, "dp", grid->n_plan_ranks / node_size, (gint64)stride * node_size);
    axes[SIM_EMBEDDING_INTRA] = sim_mesh_add_axis(mesh, "dp", node_size, stride);
    if (!grid->use_inter_host_allreduce)
        axes[SIM_EMBEDDING_REPLICATE] = sim_mesh_add_axis(mesh, "dp", grid->n_replicas, 1);
    axes[SIM_EMBEDDING_SHARD] = axes[SIM_EMBEDDING_CROSS] | axes[SIM_EMBEDDING_INTRA];
    axes[SIM_EMBEDDING_WORLD] = axes[SIM_EMBEDDING_SHARD] | axes[SIM_EMBEDDING_REPLICATE];
}

/* A process group has one stream. Without replicas, the sharding group is the world's. */
static void form_groups(SimEmbeddingPlan *plan, const SimAxes *axes)
{
    gboolean is_used[SIM_EMBEDDING_WORLD] = {[SIM_EMBEDDING_REPLICATE] =
                                                 plan->request->sync_interval > 0};
    for (guint i = 0; i < plan->loads->bundles->len; i++) {
        SimRowCut rows = sim_table_rules[sim_embedding_bundle(plan->loads, i)->sharding].rows;
        is_used[SIM_EMBEDDING_SHARD] |= rows != SIM_ROWS_COPIED;
        is_used[SIM_EMBEDDING_INTRA] |= rows == SIM_ROWS_OVER_NODE;
        is_used[SIM_EMBEDDING_CROSS] |= rows == SIM_ROWS_OVER_NODE;
    }
    for (guint axis = 0; axis < SIM_EMBEDDING_WORLD; axis++) {
        gboolean is_world = axis == SIM_EMBEDDING_SHARD && plan->grid.n_replicas == 1;
        plan->groups[axis] =
            (SimProcessGroup){sim_embedding_axis_names[axis],
                              sim_embedding_axis_names[is_world ? SIM_EMBEDDING_WORLD : axis],
                              is_used[axis] ? axes[axis] : 0};
    }
}

SimLayout sim_embedding_layout(SimEmbeddingPlan *plan, const SimParallelism *parallel)
{
    SimLayout layout = sim_layout_whole(parallel);
    SimAxes axes[SIM_N_EMBEDDING_AXES] = {0};
    add_axes(&layout.mesh, &plan->grid, axes);
    form_groups(plan, axes);
    classify_ranks(plan);
    layout.grids[SIM_GRID_DENSE] =
        (SimGrid){sim_embedding_axis_names[SIM_EMBEDDING_WORLD], .data = axes[SIM_EMBEDDING_WORLD]};
    layout.rules[SIM_DIM_BATCH].axes = axes[SIM_EMBEDDING_WORLD];
    layout.classes = (SimRankClasses){plan->class_ranks->len, plan->class_of_rank,
                                      (const char *const *)plan->class_names->pdata};
    layout.n_groups = G_N_ELEMENTS(plan->groups);
    layout.groups = plan->groups;
    layout.embeddings = plan;
    return layout;
}
