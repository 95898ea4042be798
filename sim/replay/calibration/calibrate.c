#include "replay/calibration/calibrate.h"

#include "core/units.h"
#include "platform/xml/export.h"
#include "replay/host_memory.h"

/* One tiny kernel, to learn which types the device has. */
static gboolean ask_dtypes(const SimReplayOptions *options, guint *dtypes, GPtrArray *notes,
                           GError **error)
{
    SimDtype dtype = options->backend->usual_dtype;
    *dtypes = 1U << dtype;
    if (options->backend->only_precision != NULL)
        return TRUE;
    SimBench bench = sim_bench_new(1, dtype, 0);
    g_autoptr(SimSchedule) schedule = bench.schedule;
    SimKernel tiny = {SIM_FUNCTION_ADD, dtype, .block = {1, 64, 0}};
    sim_bench_issue(&bench, sim_bench_store_kernel(&bench, tiny), 1);
    SimReplayOptions brief = *options;
    brief.n_steps = 1;
    g_autoptr(cJSON) result = sim_replay(schedule, &brief, notes, error);
    *dtypes = (guint)sim_json_number(result, "dtypes", 0);
    return result != NULL;
}

gboolean sim_calibrate(const SimReplayOptions *options, guint n_ranks, SimCalibration *calibration,
                       GPtrArray *notes, GError **error)
{
    guint dtypes = 0;
    if (!ask_dtypes(options, &dtypes, notes, error))
        return FALSE;
    SimProbes probes = sim_probes_new(options->backend, n_ranks, dtypes);
    g_autoptr(SimSchedule) schedule = probes.bench.schedule;
    g_autoptr(cJSON) result = sim_replay(schedule, options, notes, error);
    if (result == NULL)
        return FALSE;
    *calibration = sim_fit_calibration(&probes, result);
    calibration->device.only_precision = options->backend->only_precision;
    calibration->device.host_memory_bytes =
        (double)sim_host_memory().total_bytes * probes.n_host_devices / n_ranks;
    return TRUE;
}

void sim_write_calibration(SimOutput *output, const SimCalibration *calibration, guint n_hosts,
                           guint n_real)
{
    g_autofree char *about =
        g_strdup_printf("a machine measured on %u ranks at once.\n"
                        "     Speeds and bandwidths are what the probes sustained, and no peaks",
                        calibration->n_ranks);
    sim_export_begin(output, about, &calibration->device);
    sim_output_printf(output, "  <zone id=\"machine\" routing=\"DijkstraCache\">\n");
    for (guint host = 0; host < n_hosts; host++)
        sim_output_printf(
            output,
            "    <host id=\"device%u\" speed=\"%sGf\"><prop id=\"node\" value=\"0\"/>%s</host>\n",
            host, sim_format(calibration->device.flops_per_s / 1e9, SIM_UNIT_NONE).text,
            host < n_real ? ""
                          : "<prop id=\"note\" value=\"the job has more ranks than the machine has "
                            "devices; each is given one of its own\"/>");
    sim_output_printf(output, "    <router id=\"switch\"/>\n");
    for (guint host = 0; n_hosts > 1 && host < n_hosts; host++)
        sim_output_printf(output,
                          "    <link id=\"link%u\" bandwidth=\"%sGBps\" latency=\"0s\" "
                          "sharing_policy=\"SPLITDUPLEX\"/>\n",
                          host,
                          sim_format(calibration->link_bytes_per_s / 1e9, SIM_UNIT_NONE).text);
    for (guint host = 0; n_hosts > 1 && host < n_hosts; host++)
        sim_output_printf(output,
                          "    <route src=\"device%u\" dst=\"switch\"><link_ctn id=\"link%u\" "
                          "direction=\"UP\"/></route>\n",
                          host, host);
    sim_output_printf(output, "  </zone>\n");
    sim_export_end(output);
}
