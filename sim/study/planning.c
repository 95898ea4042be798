#include "study/planning.h"

#include "plan/device_map/schedule.h"
#include "plan/plan.h"
#include "shard/named_layout.h"
#include "shard/sharded_model.h"
#include "study/embedding_plan.h"

void sim_placing_clear(SimPlacing *placing)
{
    g_clear_pointer(&placing->specs, g_free);
    g_clear_pointer(&placing->embeddings, sim_embedding_plan_free);
    g_clear_pointer(&placing->device_map, sim_device_map_free);
}

static gboolean choose_layout(const SimWorkload *workload, SimPlatform *platform,
                              SimPlacing *placing, GError **error)
{
    const SimParallelism *parallel = &workload->parallel;
    if (sim_is_by_degrees(parallel))
        return sim_layout_init(&placing->layout, parallel, &workload->runtime, error);

    placing->layout = sim_layout_whole(parallel);
    if (parallel->mesh.is_given) {
        if (!sim_map_mesh(parallel, &placing->mapping, error))
            return FALSE;
        placing->layout = sim_layout_named(parallel, &placing->mapping);
    } else if (parallel->embeddings.tables != NULL) {
        if ((placing->embeddings = sim_plan_embeddings(workload, platform, error)) == NULL)
            return FALSE;
        placing->layout = sim_embedding_layout(placing->embeddings);
    }
    return TRUE;
}

/* accelerate asks for the memory that is free once the runtime has started. */
static SimBudgets read_capacities(const SimPlatform *platform, guint n_gpus)
{
    SimBudgets capacities;
    for (guint location = 0; location < SIM_N_LOCATIONS; location++)
        capacities.bytes[location] = SIM_NO_BUDGET;
    for (guint gpu = 0; platform != NULL && gpu < n_gpus; gpu++) {
        const SimDevice *device = sim_platform_device(platform, gpu);
        if (device->memory_bytes > 0)
            capacities.bytes[gpu] = (gint64)MAX(device->memory_bytes - device->runtime_bytes, 0);
        if (device->host_memory_bytes > 0)
            capacities.bytes[SIM_ON_CPU] = (gint64)device->host_memory_bytes;
    }
    return capacities;
}

static SimSchedule *plan_mapped(const SimWorkload *workload, const SimPlatform *platform,
                                SimPlacing *placing, const SimModel *model, GError **error)
{
    const SimGraph *graph = model->units->pdata[0];
    g_autoptr(GPtrArray) components = sim_graph_list_components(graph);
    SimBudgets capacities = read_capacities(platform, sim_count_devices(&workload->parallel));
    placing->device_map = sim_device_map_new(&workload->parallel, graph->modules,
                                             components->len > 1, &capacities, error);
    if (placing->device_map == NULL)
        return NULL;
    return sim_plan_mapped(model, &placing->layout, placing->device_map, &workload->runtime, error);
}

SimSchedule *sim_plan_job(const SimWorkload *workload, SimPlatform *platform, SimPlacing *placing,
                          SimModel **model, GError **error)
{
    const SimParallelism *parallel = &workload->parallel;
    if (!choose_layout(workload, platform, placing, error))
        return NULL;
    *model = sim_shard_model(workload->model, &placing->layout, &workload->runtime, error);
    if (*model == NULL)
        return NULL;
    if (parallel->device_map.is_given)
        return plan_mapped(workload, platform, placing, *model, error);
    if (parallel->program != NULL)
        placing->layout.specs = placing->specs =
            sim_propagate_specs(parallel->program, (*model)->units->pdata[0]);
    return sim_plan_step(*model, &placing->layout, &workload->runtime, workload->notes, error);
}
