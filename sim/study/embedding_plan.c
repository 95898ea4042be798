#include "study/embedding_plan.h"

#include <inttypes.h>

#include "core/error.h"

/* The least that any device has: memory, and the bandwidth of its link to the host. */
static SimDevice find_least(const SimPlatform *platform)
{
    SimDevice least = *sim_platform_device(platform, 0);
    for (guint i = 0; i < platform->devices->len; i++) {
        const SimDevice *device = &g_array_index(platform->devices, SimDevice, i);
        least.memory_bytes = MIN(least.memory_bytes, device->memory_bytes);
        least.host_link_bytes_per_s =
            MIN(least.host_link_bytes_per_s, device->host_link_bytes_per_s);
    }
    return least;
}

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

SimEmbeddingPlan *sim_plan_embeddings(const SimWorkload *workload, SimPlatform *platform,
                                      GError **error)
{
    const SimParallelism *parallel = &workload->parallel;
    SimDevice least = find_least(platform);
    SimEmbeddingDevice device = {least.memory_bytes,
                                 find_rates(platform, sim_count_devices(parallel)),
                                 .has_host_link = least.host_link_bytes_per_s > 0};
    SimEmbeddingPlan *plan = sim_embedding_plan_new(workload->model, parallel, &workload->runtime,
                                                    &device, workload->notes, error);
    if (plan != NULL && plan->grid.n_replicas > 1)
        note_sync(workload, plan->request);
    if (!device.has_host_link)
        sim_warn(workload->notes,
                 "%s gives no host link, so the batch's copy to the device is left out; "
                 "set " SIM_DEVICE_PREFIX "host_bandwidth",
                 platform->name);
    sim_note(workload->notes,
             "ids are taken to be uniform, and no measured run backs a DLRM's simulated times");
    return plan;
}
