#include "study/faults.h"

#include "core/error.h"
#include "platform/faults.h"

static gboolean has_measured(const SimSchedule *schedule, SimOpKind kind)
{
    for (guint i = 0; i < schedule->programs->len; i++) {
        const SimProgram *program = schedule->programs->pdata[i];
        for (guint op = 0; op < program->ops->len; op++) {
            if (sim_program_op(program, op)->kind == kind &&
                sim_program_op(program, op)->measured_s > 0)
                return TRUE;
        }
    }
    return FALSE;
}

static void note_measured_times(const SimSchedule *schedule, const SimFault *fault,
                                GPtrArray *notes)
{
    if (fault->device != NULL && has_measured(schedule, SIM_OP_KERNEL))
        sim_note(notes, "faults: another device does not change measured kernels; use slowdown");
    if ((sim_fault_changes_links(fault) || fault->oversubscription > 0) &&
        (has_measured(schedule, SIM_OP_COLLECTIVE) || has_measured(schedule, SIM_OP_TRANSFER)))
        sim_note(notes, "faults: links do not change measured messages; name a platform, so that "
                        "they are modelled on it");
}

static void note_stand_ins(const SimSchedule *schedule, const SimPlatform *platform,
                           guint first_rank, GPtrArray *notes)
{
    for (guint rank = first_rank; rank < first_rank + schedule->n_ranks; rank++) {
        if (sim_schedule_program(schedule, rank - first_rank)->is_stand_in &&
            (platform->paces[rank].slowdown != 1 ||
             platform->places[rank].device != platform->healthy->places[rank].device)) {
            sim_note(notes, "faults: a rank with no trace, such as %u, has no kernels to slow",
                     rank);
            return;
        }
    }
}

static gboolean check_device(const SimWorkload *owner, const SimDevice *device, SimDtype precision,
                             GError **error)
{
    return (sim_device_has_type(device, precision) &&
            (device->only_precision == NULL ||
             g_ascii_strcasecmp(device->only_precision, sim_dtype_names[precision]) == 0)) ||
           sim_settings_refuse(owner->settings, "faults", error,
                               "%s has no %s matmuls; choose another device or precision",
                               device->name, sim_dtype_names[precision]);
}

static gboolean check_job(const SimWorkload *owner, const GArray *faults, SimFaultyJob job,
                          const SimPlatform *platform, GError **error)
{
    for (guint i = 0; i < faults->len; i++)
        note_measured_times(job.schedule, &g_array_index(faults, SimFault, i), owner->notes);
    note_stand_ins(job.schedule, platform, job.first_rank, owner->notes);
    for (guint rank = job.first_rank; rank < job.first_rank + job.schedule->n_ranks; rank++) {
        if (platform->places[rank].device >= platform->healthy->devices->len &&
            !check_device(owner, sim_platform_device(platform, rank), job.precision, error))
            return FALSE;
    }
    return TRUE;
}

gboolean sim_apply_faults(const SimWorkload *workload, const SimFaultyJob *jobs, guint n_jobs,
                          SimPlatform **platform, GError **error)
{
    g_autoptr(GArray) faults = sim_faults_read(workload->settings, error);
    if (faults == NULL || faults->len == 0 || *platform == NULL)
        return faults != NULL;
    *platform = sim_platform_add_faults(*platform, &workload->platform, faults, error);
    for (guint i = 0; *platform != NULL && i < n_jobs; i++) {
        if (!check_job(workload, faults, jobs[i], *platform, error))
            return FALSE;
    }
    return *platform != NULL;
}
