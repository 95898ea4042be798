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
                           GPtrArray *notes)
{
    for (guint rank = 0; rank < platform->n_devices; rank++) {
        if (sim_schedule_program(schedule, rank)->is_stand_in &&
            (platform->paces[rank].slowdown != 1 ||
             platform->places[rank].device != platform->healthy->places[rank].device)) {
            sim_note(notes, "faults: a rank with no trace, such as %u, has no kernels to slow",
                     rank);
            return;
        }
    }
}

static gboolean check_devices(const SimWorkload *workload, const SimPlatform *platform,
                              GError **error)
{
    for (guint i = platform->healthy->devices->len; i < platform->devices->len; i++) {
        const SimDevice *device = &g_array_index(platform->devices, SimDevice, i);
        if (sim_device_peak_flops_per_s(device, workload->runtime.precision) == 0 ||
            (device->only_precision != NULL &&
             g_ascii_strcasecmp(device->only_precision,
                                sim_dtype_names[workload->runtime.precision]) != 0))
            return sim_settings_refuse(workload->settings, "faults", error,
                                       "%s has no %s matmuls; choose another device or precision",
                                       device->name, sim_dtype_names[workload->runtime.precision]);
    }
    return TRUE;
}

gboolean sim_apply_faults(const SimWorkload *workload, const SimSchedule *schedule,
                          SimPlatform **platform, GError **error)
{
    g_autoptr(GArray) faults = sim_faults_read(workload->settings, error);
    if (faults == NULL || faults->len == 0 || *platform == NULL)
        return faults != NULL;
    for (guint i = 0; i < faults->len; i++)
        note_measured_times(schedule, &g_array_index(faults, SimFault, i), workload->notes);
    *platform = sim_platform_add_faults(*platform, &workload->platform, faults, error);
    if (*platform == NULL)
        return FALSE;
    note_stand_ins(schedule, *platform, workload->notes);
    return check_devices(workload, *platform, error);
}
