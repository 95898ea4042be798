#include "study/planning.h"

#include <inttypes.h>

#include "core/error.h"
#include "plan/device_map/schedule.h"
#include "plan/plan.h"
#include "shard/named_layout.h"
#include "shard/sharded_model.h"
#include "study/memory/map_warnings.h"

/* Sets @bytes_per_s to the narrowest link from rank 0 to @rank, if there is such a route. */
static void probe_route(SimPlatform *platform, guint rank, double *bytes_per_s)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(SimEdge));
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_vals(edges, &(SimEdge){0, rank, 1}, 1);
    if (rank == 0 || !sim_platform_route(platform, edges, &(SimRoutes){links, ends}, NULL))
        return;
    for (guint i = 0; i < links->len; i++) {
        double rate = sim_platform_link(platform, g_array_index(links, guint, i))->bytes_per_s;
        *bytes_per_s = i == 0 ? rate : MIN(*bytes_per_s, rate);
    }
}

static SimPlannerRates find_rates(SimPlatform *platform, guint n_ranks)
{
    const SimDevice *device = sim_platform_device(platform, 0);
    guint last = n_ranks - 1;
    SimPlannerRates rates = sim_torchrec_rates;
    if (device->memory_bytes_per_s > 0)
        rates.hbm_bytes_per_s =
            device->memory_bytes_per_s * sim_efficiency(device->memory_efficiency);
    probe_route(platform, MIN(last, 1), &rates.intra_bytes_per_s);
    probe_route(platform, last, &rates.inter_bytes_per_s);
    return rates;
}

static void note_sync(const SimWorkload *workload, const SimEmbeddings *request)
{
    if (request->sync_interval > 1)
        sim_note(workload->notes,
                 "replicas sync every %" PRId64 " steps, so the step shown is the mean one: it "
                 "averages 1/%" PRId64 " of the tables",
                 request->sync_interval, request->sync_interval);
    if (request->sync_interval > 0 && request->include_optimizer_state &&
        request->table_optimizer == SIM_DLRM_ADAM)
        sim_note(workload->notes, "TorchRec's sync() knows only Adagrad's sums, so Adam's moments "
                                  "are not averaged; set parallel.include_optimizer_state=false");
}

/* Tables are placed for the least that any device has. */
static SimEmbeddingPlan *plan_embeddings(const SimWorkload *workload, SimPlatform *platform,
                                         GError **error)
{
    const SimParallelism *parallel = &workload->parallel;
    SimEmbeddingDevice device = {G_MAXDOUBLE, find_rates(platform, sim_count_devices(parallel)),
                                 .has_host_link = TRUE};
    for (guint i = 0; i < platform->devices->len; i++) {
        const SimDevice *each = &g_array_index(platform->devices, SimDevice, i);
        device.capacity_bytes = MIN(device.capacity_bytes, each->memory_bytes);
        device.has_host_link &= each->host_link_bytes_per_s > 0;
    }
    SimEmbeddingPlan *plan = sim_embedding_plan_new(workload->model, parallel, &workload->runtime,
                                                    &device, workload->notes, error);
    if (plan != NULL && plan->grid.n_replicas > 1)
        note_sync(workload, plan->request);
    if (!device.has_host_link)
        sim_warn(workload->notes,
                 "%s gives no host link, so the batch's copy to the device is left out; "
                 "set " SIM_DEVICE_PREFIX "host_bandwidth",
                 platform->name);
    sim_note(
        workload->notes,
        "ids are taken to be uniform, and one small profiled run backs a DLRM's simulated times");
    return plan;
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
        if ((placing->embeddings = plan_embeddings(workload, platform, error)) == NULL)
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

static gboolean plan_mapped(SimExperiment *experiment, GError **error)
{
    const SimWorkload *workload = experiment->workload;
    const SimGraph *graph = experiment->model->units->pdata[0];
    SimPlacing *placing = &experiment->placing;
    g_autoptr(GPtrArray) components = sim_graph_list_components(graph);
    SimBudgets capacities =
        read_capacities(experiment->platform, sim_count_devices(&workload->parallel));
    placing->device_map = sim_device_map_new(&workload->parallel, graph->modules,
                                             components->len > 1, &capacities, error);
    if (placing->device_map == NULL)
        return FALSE;
    experiment->schedule = sim_plan_mapped(experiment->model, &placing->layout, placing->device_map,
                                           &workload->runtime, error);
    if (experiment->schedule != NULL)
        sim_warn_of_device_map(experiment, components->len > 1);
    return experiment->schedule != NULL;
}

gboolean sim_plan_experiment(SimExperiment *experiment, GError **error)
{
    const SimWorkload *workload = experiment->workload;
    SimPlacing *placing = &experiment->placing;
    if (!choose_layout(workload, experiment->platform, placing, error))
        return FALSE;
    if (!workload->runtime.moe.pad_to_capacity || workload->transformer.capacity_factor == 0)
        placing->expert_loads = sim_spread_expert_loads(&placing->layout, &workload->runtime.moe);
    placing->documents = sim_spread_documents(&placing->layout, workload->notes);
    const SimModel *model = experiment->model =
        sim_shard_model(workload->model, &placing->layout, &workload->runtime, error);
    if (model == NULL)
        return FALSE;
    if (workload->parallel.device_map.is_given)
        return plan_mapped(experiment, error);
    if (workload->parallel.program != NULL)
        placing->layout.specs = placing->specs =
            sim_propagate_specs(workload->parallel.program, model->units->pdata[0]);
    experiment->schedule =
        sim_plan_step(model, &placing->layout, &workload->runtime, workload->notes, error);
    return experiment->schedule != NULL;
}
