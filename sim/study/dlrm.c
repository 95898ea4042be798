#include "study/dlrm.h"

#include <inttypes.h>

#include "core/error.h"
#include "plan/dlrm_step.h"

static void suit_only_dtype(const SimWorkload *workload, SimDlrm *dlrm)
{
    SimDtype dtype = workload->runtime.precision;
    if (dlrm->table_dtype != dtype || dlrm->output_dtype != dtype)
        sim_note(workload->notes,
                 "there is only %s here, which replaces embeddings.dtype and "
                 "embeddings.output_dtype",
                 sim_dtype_names[dtype]);
    dlrm->table_dtype = dlrm->output_dtype = dtype;
}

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

static SimPlannerRates find_rates(const SimExperiment *experiment)
{
    SimPlatform *platform = experiment->platform;
    const SimDevice *device = sim_platform_device(platform, 0);
    guint last = sim_count_devices(&experiment->workload->parallel) - 1;
    SimPlannerRates rates = sim_torchrec_rates;
    if (device->memory_bytes_per_s > 0)
        rates.hbm_bytes_per_s =
            device->memory_bytes_per_s * sim_efficiency(device->memory_efficiency);
    probe_route(platform, MIN(last, 1), &rates.intra_bytes_per_s);
    probe_route(platform, last, &rates.inter_bytes_per_s);
    return rates;
}

static void note_sync(const SimWorkload *workload, const SimDlrm *dlrm)
{
    if (dlrm->sync_interval > 1)
        sim_note(workload->notes,
                 "replicas sync every %" PRId64 " steps, so the step shown is the mean one: it "
                 "averages 1/%" PRId64 " of the tables",
                 dlrm->sync_interval, dlrm->sync_interval);
    if (dlrm->sync_interval > 0 && dlrm->include_optimizer_state &&
        dlrm->table_optimizer == SIM_DLRM_ADAM)
        sim_note(workload->notes, "TorchRec's sync() knows only Adagrad's sums, so Adam's moments "
                                  "are not averaged; set parallel.include_optimizer_state=false");
}

static void note_assumptions(const SimDlrmJob *job, const SimPlatform *platform)
{
    GPtrArray *notes = job->workload->notes;
    if (job->grid->n_replicas > 1)
        note_sync(job->workload, job->dlrm);
    if (!job->copies_batch)
        sim_warn(notes,
                 "%s gives no host link, so the batch's copy to the device is left out; "
                 "set " SIM_DEVICE_PREFIX "host_bandwidth",
                 platform->name);
    sim_note(notes,
             "ids are taken to be uniform, and no measured run backs a DLRM's simulated times");
}

gboolean sim_experiment_plan_dlrm(SimExperiment *experiment, GError **error)
{
    const SimWorkload *workload = experiment->workload;
    SimDlrm *dlrm = workload->details;
    if (workload->runtime.has_one_dtype)
        suit_only_dtype(workload, dlrm);
    g_autoptr(SimDlrmDense) dense = sim_dlrm_dense_new(workload, error);
    if (dense == NULL)
        return FALSE;
    experiment->model = sim_dlrm_count(workload, dense);

    SimDevice least = find_least(experiment->platform);
    SimEmbeddingRoom room = {least.memory_bytes, find_rates(experiment),
                             (double)dense->n_parameters,
                             dense->sample_activations * (double)workload->parallel.micro_batch *
                                 (double)sim_dtype_bytes(sim_storage_dtype(&workload->runtime))};
    SimEmbeddingPlan *plan = experiment->plan = sim_embedding_plan_new(workload, &room, error);
    experiment->free_plan = (GDestroyNotify)sim_embedding_plan_free;
    g_autoptr(SimEmbeddingLoads) loads =
        plan != NULL ? sim_embedding_loads_new(workload, plan, error) : NULL;
    if (loads == NULL)
        return FALSE;

    SimDlrmJob job = {workload, dlrm, dense, &plan->grid, loads, least.host_link_bytes_per_s > 0};
    note_assumptions(&job, experiment->platform);
    experiment->schedule = sim_plan_dlrm_step(&job, error);
    return experiment->schedule != NULL;
}
