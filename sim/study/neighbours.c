#include "study/neighbours.h"

#include "core/error.h"
#include "input/load.h"
#include "input/resolved.h"
#include "platform/fabric/fabric.h"
#include "platform/open.h"
#include "study/faults.h"

static void clear_neighbour(gpointer data)
{
    SimNeighbour *job = data;
    if (job->first_rank > 0)
        sim_experiment_free(job->experiment);
    g_clear_pointer(&job->alone, sim_timeline_free);
    g_clear_pointer(&job->together, sim_timeline_free);
    g_free(job->steps_s);
}

/* It is planned for the first job's platform, whatever it names itself. */
static SimExperiment *load_neighbour(const SimWorkload *first, char *path, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    SimWorkload quiet = *first;
    quiet.notes = notes;
    g_autoptr(cJSON) shared = sim_resolved_platform(&quiet);
    cJSON_DeleteItemFromObjectCaseSensitive(shared, "sites");
    cJSON_DeleteItemFromObjectCaseSensitive(shared, "slices");
    g_autofree char *text = cJSON_PrintUnformatted(shared);
    g_autofree char *assignment = g_strconcat("platform=", text, NULL);
    SimSources sources = {.files = (char *[]){path, NULL}, .is_trace = sim_is_trace};
    g_autoptr(SimSettings) own = sim_sources_merge(&sources, NULL, NULL, error);
    if (own == NULL)
        return NULL;
    if (sim_settings_get(own, "faults") != NULL || sim_settings_is_given(own, "faults")) {
        sim_settings_set_error(
            own, "faults", error,
            "jobs beside each other share their faults; move these to the first job");
        return NULL;
    }
    sources.assignments =
        (char *[]){"platform=null", "engine=null", "simgrid=null", assignment, NULL};
    SimExperiment *experiment =
        sim_experiment_load_for(&sources, &(SimExperimentOptions){.has_neighbours = TRUE}, error);
    for (const char *const *key = (const char *[]){"engine", "simgrid", NULL}; *key != NULL;
         key++) {
        if (sim_settings_is_given(own, *key))
            sim_warn(first->notes,
                     "%s: its key %s is not applied, as the jobs share the first one's engine",
                     path, *key);
    }
    const SimSetting *name = sim_settings_get(own, "platform.name");
    g_autoptr(cJSON) named = sim_settings_section(own, "platform");
    if (experiment != NULL &&
        (cJSON_GetArraySize(named) > (name != NULL) ||
         (name != NULL && g_strcmp0(cJSON_GetStringValue(name->value), first->platform.name) != 0)))
        sim_warn(first->notes, "%s: its platform gives way to the first job's", path);
    return experiment;
}

/* Each job's devices wait only for those of the same job. */
static void separate_devices(SimPlatform *platform, const SimNeighbour *job)
{
    guint n_kinds = platform->devices->len;
    g_autofree SimDevice *kinds = g_memdup2(platform->devices->data, n_kinds * sizeof *kinds);
    const SimDevice *own = sim_platform_device(job->experiment->platform, 0);
    const SimImport *trace = job->experiment->trace;
    g_autofree guint *copies = g_new0(guint, n_kinds);
    for (guint rank = 0; rank < job->experiment->schedule->n_ranks; rank++) {
        guint *kind = &platform->places[job->first_rank + rank].device;
        if (copies[*kind] == 0) {
            copies[*kind] = platform->devices->len;
            kinds[*kind].n_in_step = own->n_in_step;
            if (trace != NULL && trace->includes_overlap)
                kinds[*kind].collective_share = 0;
            g_array_append_val(platform->devices, kinds[*kind]);
        }
        *kind = copies[*kind];
    }
}

/* A job was planned on a platform of its own, from which its result is made. That now takes on the
 * job's part of the shared one. */
static void describe_place(const SimNeighbour *job, const SimPlatform *shared)
{
    SimPlatform *own = job->experiment->platform;
    g_free(own->network);
    own->network =
        g_strdup_printf("from rank %u of the %s that the jobs share, %s", job->first_rank,
                        sim_format_count(shared->n_devices).text, shared->network);
    own->uses_actors = sim_platform_base(shared)->uses_actors;
    g_array_append_vals(g_array_set_size(own->devices, 0), shared->devices->data,
                        shared->devices->len);
    for (guint rank = 0; rank < own->n_devices; rank++)
        own->places[rank].device = shared->places[job->first_rank + rank].device;
    for (guint i = 0; i < shared->faults->len; i++)
        g_ptr_array_add(own->faults, g_strdup(shared->faults->pdata[i]));
}

/* Jobs on TPUs take whole slices, of the first job's size. */
static gboolean count_slices(const GArray *jobs, SimPlatformRequest *request, GError **error)
{
    const SimFabric *fabric =
        sim_platform_base(g_array_index(jobs, SimNeighbour, 0).experiment->platform)->fabric;
    request->slices = fabric != NULL && fabric->torus != NULL ? 0 : request->slices;
    for (guint i = 0; fabric != NULL && fabric->torus != NULL && i < jobs->len; i++) {
        const SimExperiment *experiment = g_array_index(jobs, SimNeighbour, i).experiment;
        guint slice_ranks = fabric->torus->slices.n_ranks;
        if (experiment->schedule->n_ranks % slice_ranks != 0)
            return sim_refuse(
                error,
                "%s: jobs beside each other take whole slices; give it a multiple of %u devices",
                experiment->workload->settings->origin, slice_ranks);
        request->slices += experiment->schedule->n_ranks / slice_ranks;
    }
    return TRUE;
}

static SimPlatform *open_shared(const GArray *jobs, guint n_devices, GError **error)
{
    const SimExperiment *first = g_array_index(jobs, SimNeighbour, 0).experiment;
    SimPlatformRequest request = first->workload->platform;
    guint starts[SIM_MAX_NEIGHBOURS + 1] = {0};
    for (guint i = 1; i < jobs->len; i++)
        starts[i - 1] = g_array_index(jobs, SimNeighbour, i).first_rank;
    request.job_starts = starts;
    if (n_devices > SIM_MAX_DEVICES &&
        !sim_refuse(error, "--beside: the jobs have over %s devices together; use fewer",
                    sim_format_count(SIM_MAX_DEVICES).text))
        return NULL;
    g_autoptr(SimPlatform) platform =
        count_slices(jobs, &request, error)
            ? sim_platform_open_for_groups(&sim_platform_base(first->platform)->spans, &request,
                                           n_devices, first->workload->notes, error)
            : NULL;
    if (platform == NULL)
        return NULL;
    SimFaultyJob placed[SIM_MAX_NEIGHBOURS + 1];
    platform->show_progress = sim_platform_base(first->platform)->show_progress;
    for (guint i = 0; i < jobs->len; i++) {
        const SimNeighbour *job = &g_array_index(jobs, SimNeighbour, i);
        separate_devices(platform, job);
        placed[i] = (SimFaultyJob){job->experiment->schedule,
                                   job->experiment->workload->runtime.precision, job->first_rank};
        if (i > 0 &&
            platform->places[job->first_rank].domain ==
                platform->places[job->first_rank - 1].domain &&
            platform->places[job->first_rank].domain !=
                platform->places[job->first_rank + job->experiment->schedule->n_ranks - 1].domain)
            sim_warn(platform->notes,
                     "%s starts inside a domain, so its groups may straddle domains; "
                     "platform.segment can start it in the next",
                     job->experiment->workload->settings->origin);
    }
    return sim_apply_faults(first->workload, placed, jobs->len, &platform, error)
               ? g_steal_pointer(&platform)
               : NULL;
}

/* Under ECMP, the jobs also run together with the seeds that follow the platform's. */
static gboolean try_seeds(SimNeighbour *job, const SimTenant *tenants, guint n_jobs, guint watched,
                          SimPlatform *platform, GError **error)
{
    SimFabric *fabric = sim_platform_base(platform)->fabric;
    if (fabric == NULL || fabric->spec.network.routing != SIM_ROUTING_ECMP)
        return TRUE;
    job->steps_s = g_new(double, (gsize)fabric->spec.network.n_seeds);
    job->steps_s[0] = job->together->step_s;
    for (guint i = 1; i < fabric->spec.network.n_seeds; i++) {
        fabric->seed += i;
        g_autoptr(SimTimeline) timeline =
            sim_simulate_together(tenants, n_jobs, watched, platform, error);
        fabric->seed -= i;
        if (timeline == NULL)
            return FALSE;
        job->steps_s[i] = timeline->step_s;
    }
    return TRUE;
}

static gboolean simulate(GArray *jobs, SimPlatform *platform, GError **error)
{
    SimTenant tenants[SIM_MAX_NEIGHBOURS + 1];
    SimNeighbour *job = (SimNeighbour *)jobs->data;
    for (guint i = 0; i < jobs->len; i++)
        tenants[i] = (SimTenant){job[i].experiment->schedule, .first_rank = job[i].first_rank};
    for (guint i = 0; i < jobs->len; i++) {
        if ((job[i].alone = sim_simulate_alone(tenants, jobs->len, i, platform, error)) == NULL)
            return FALSE;
        tenants[i].step_s = job[i].alone->step_s;
    }
    for (guint i = 0; i < jobs->len; i++) {
        if ((job[i].together = sim_simulate_together(tenants, jobs->len, i, platform, error)) ==
                NULL ||
            !try_seeds(&job[i], tenants, jobs->len, i, platform, error))
            return FALSE;
    }
    return TRUE;
}

GArray *sim_run_neighbours(SimExperiment *first, char **paths, GError **error)
{
    if (g_strv_length(paths) > SIM_MAX_NEIGHBOURS &&
        !sim_refuse(error, "--beside: is given over %d times; name fewer jobs", SIM_MAX_NEIGHBOURS))
        return NULL;
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(SimNeighbour));
    g_array_set_clear_func(jobs, clear_neighbour);
    g_array_append_vals(jobs, &(SimNeighbour){.experiment = first}, 1);
    guint n_devices = first->schedule->n_ranks;
    for (char **path = paths; *path != NULL; path++) {
        SimNeighbour job = {load_neighbour(first->workload, *path, error), .first_rank = n_devices};
        if (job.experiment == NULL)
            return NULL;
        g_array_append_val(jobs, job);
        n_devices += job.experiment->schedule->n_ranks;
    }
    g_autoptr(SimPlatform) platform = open_shared(jobs, n_devices, error);
    for (guint i = 0; platform != NULL && i < jobs->len; i++)
        describe_place(&g_array_index(jobs, SimNeighbour, i), platform);
    return platform != NULL && simulate(jobs, platform, error) ? g_steal_pointer(&jobs) : NULL;
}
