/* The reader of Chakra traces: it runs the passes of job.h in order. */
#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/units.h"
#include "cost/kernel_time.h"
#include "engine/channels.h"
#include "platform/open.h"
#include "trace/chakra/job.h"

static const char *first_path(const SimChakraJob *job)
{
    return sim_chakra_file(job, 0)->path;
}

static gboolean count_ranks(SimChakraJob *job, GError **error)
{
    const SimImportRequest *request = job->request;
    if (request->n_ranks > 0 && request->n_ranks < job->n_ranks)
        return sim_refuse(error, "%s: trace.ranks: is %u, but the trace has rank %u; raise it",
                          first_path(job), request->n_ranks, job->n_ranks - 1);
    job->n_ranks = MAX(job->n_ranks, request->n_ranks);
    if (job->n_ranks == 1 && request->n_ranks == 0 && job->has.untimed_collectives) {
        job->n_ranks = 2;
        sim_warn(request->notes, "the trace has collectives but names no other rank, so the "
                                 "job is taken to have 2; give all files, or set trace.ranks");
    }
    return TRUE;
}

static gboolean place_files(SimChakraJob *job, GError **error)
{
    job->file_of_rank = g_new(guint, job->n_ranks);
    for (guint rank = 0; rank < job->n_ranks; rank++)
        job->file_of_rank[rank] = SIM_CHAKRA_NONE;
    gboolean has_real_rank = FALSE;
    for (guint i = 0; i < job->files->len; i++) {
        const SimChakraFile *file = sim_chakra_file(job, i);
        guint *place = &job->file_of_rank[file->rank];
        if (*place != SIM_CHAKRA_NONE)
            return sim_refuse(error,
                              "%s and %s are both rank %u; give the PREFIX of one job's "
                              "files, PREFIX.RANK.et",
                              sim_chakra_file(job, *place)->path, file->path, file->rank);
        *place = i;
        has_real_rank |= !file->is_stand_in;
    }
    if (!has_real_rank)
        return sim_refuse(
            error, "%s: only stands in for a rank that was not recorded; give the other files too",
            first_path(job));
    if (job->files->len < job->n_ranks) {
        job->is_in_issue_order = FALSE;
        sim_note(job->request->notes,
                 "only %u of %s ranks %s a file; the others are taken to be ready for every "
                 "message and to do nothing else, and are left out of the means",
                 job->files->len, sim_format_count(job->n_ranks).text,
                 job->files->len > 1 ? "have" : "has");
    }
    return TRUE;
}

/* Generators give a kernel's arithmetic and traffic, and leave its time to a roofline. */
static double roofline_s(const SimDevice *device, const SimChakraWork *work)
{
    double flops_per_s = sim_device_peak_flops_per_s(device, SIM_BF16) *
                         sim_efficiency(device->matmul_efficiency) *
                         sim_efficiency(device->sustained_clock);
    double bytes_per_s = sim_kernel_bytes_per_s(device, SIM_KERNEL_MATMUL);
    return device->kernel_latency_s +
           fmax(flops_per_s > 0 ? work->flops / flops_per_s : 0,
                bytes_per_s > 0 ? (double)work->size_bytes / bytes_per_s : 0);
}

static void time_nodes(SimChakraJob *job, const SimPlatform *platform)
{
    for (guint i = 0; i < job->nodes->len; i++) {
        SimChakraNode *node = sim_chakra_node(job, i);
        SimChakraNodeKind kind = node->work->kind;
        if (node->work->time_s > 0 || (kind != SIM_NODE_KERNEL && kind != SIM_NODE_OFFLOAD))
            continue;
        const SimDevice *device =
            sim_platform_device(platform, sim_chakra_file(job, node->file)->rank);
        SimChakraWork work;
        memcpy(&work, node->work, sizeof work);
        double bytes_per_s = sim_offload_bytes_per_s(device, work.resource, job->n_ranks);
        if (kind == SIM_NODE_OFFLOAD)
            work.time_s = bytes_per_s > 0 ? (double)work.size_bytes / bytes_per_s : 0;
        else
            work.time_s = roofline_s(device, &work);
        node->work = sim_chakra_share_work(job, &work);
    }
}

/* Routes a first schedule, for what each exchange would take with the network to itself. */
static gboolean time_exchanges(SimChakraJob *job, SimPlatform *platform, GError **error)
{
    g_autoptr(GArray) order = sim_chakra_order(job, error);
    if (order == NULL)
        return FALSE;
    g_autoptr(SimSchedule) schedule = sim_chakra_build(job, order, TRUE);
    g_autoptr(SimChannels) channels = sim_channels_route(schedule, platform, error);
    for (guint i = 0; channels != NULL && i < job->exchanges->len; i++) {
        SimChakraExchange *exchange = sim_chakra_exchange(job, i);
        if (exchange->is_as_recorded)
            continue;
        SimGroupCost cost =
            sim_channels_cost(channels, schedule, platform, exchange->group->communicator);
        exchange->expected_s =
            sim_collective_time_s(sim_chakra_node(job, exchange->first_node)->work->collective,
                                  &cost, (double)exchange->size_bytes);
    }
    return channels != NULL;
}

/* The order of a stream's nodes depends on how long all others take. */
static gboolean time_on_platform(SimChakraJob *job, SimImport *import, GError **error)
{
    gboolean has_roofline = job->has.untimed_kernels;
    import->ignores_device = !has_roofline && !job->has.modelled_offloads;
    import->ignores_platform = import->ignores_device && import->n_retimed == 0;
    if (import->ignores_platform || (job->is_in_issue_order && !has_roofline))
        return TRUE;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(SimPlatform) platform =
        sim_platform_open(job->request->platform, job->n_ranks, notes, error);
    if (platform == NULL)
        return FALSE;
    if (has_roofline)
        sim_note(job->request->notes,
                 "compute nodes with no duration take the longer of num_ops at "
                 "the device's bf16 rate and tensor_size at its memory bandwidth");
    time_nodes(job, platform);
    return import->n_retimed == 0 || time_exchanges(job, platform, error);
}

/* The checker advances ranks that share a program in lockstep. That fails where they wait for one
 * another in a chain, and then each rank gets its own program. */
static SimSchedule *build_checked(const SimChakraJob *job, GError **error)
{
    g_autoptr(GArray) order = sim_chakra_order(job, error);
    if (order == NULL)
        return NULL;
    g_autoptr(SimSchedule) shared = sim_chakra_build(job, order, TRUE);
    if (sim_schedule_check(shared, NULL))
        return g_steal_pointer(&shared);
    g_clear_pointer(&shared, sim_schedule_free);

    g_autoptr(SimSchedule) schedule = sim_chakra_build(job, order, FALSE);
    g_autoptr(GError) cause = NULL;
    if (sim_schedule_check(schedule, &cause))
        return g_steal_pointer(&schedule);
    (void)sim_refuse(error, "%s: %s; give the files of one job, as they were written",
                     first_path(job), cause->message);
    return NULL;
}

static gboolean read_traces(const SimImportRequest *request, SimImport *import, GError **error)
{
    if (request->step >= 0)
        return sim_refuse(error, "%s: trace.step: a Chakra trace has no steps; remove it",
                          (const char *)request->paths->pdata[0]);
    g_auto(SimChakraJob) job = sim_chakra_job_start(request);
    if (!sim_chakra_load(&job, error) || !count_ranks(&job, error) || !place_files(&job, error) ||
        !sim_chakra_match(&job, error) || !sim_chakra_check_exchanges(&job, error))
        return FALSE;
    for (guint i = 0; i < job.exchanges->len; i++)
        import->n_kept += (guint)sim_chakra_exchange(&job, i)->is_as_recorded;
    import->n_retimed = job.exchanges->len - import->n_kept;
    sim_chakra_assign_streams(&job);
    if (request->has_platform && job.has.timed_kernels)
        sim_note(request->notes,
                 "kernels keep the durations that the trace gives them, whatever the device");
    import->includes_overlap = job.includes_overlap;
    import->platform = g_steal_pointer(&job.platform);
    import->schedule = time_on_platform(&job, import, error) ? build_checked(&job, error) : NULL;
    return import->schedule != NULL;
}

const SimTraceFormat sim_format_chakra = {"Chakra execution trace", sim_chakra_recognises,
                                          read_traces};
