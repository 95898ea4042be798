#include "replay/launcher.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <inttypes.h>

#include "core/error.h"
#include "core/io/json_reader.h"
#include "core/units.h"
#include "plan/memory.h"
#include "replay/host_memory.h"
#include "replay/supervisor.h"
#include "trace/schedule_file.h"

static const double process_overhead_bytes = 50e6; /* libraries and MPI's buffers */

static double host_peak_bytes(const SimProgram *program, const SimBackendKind *backend)
{
    return (backend->runs_on_host ? sim_find_memory_peak(program).peak_bytes : 0) +
           sim_find_tier_peak_bytes(program, SIM_TIER_HOST) +
           sim_find_tier_peak_bytes(program, SIM_TIER_NVME);
}

static gboolean check_room(const SimSchedule *schedule, const SimBackendKind *backend,
                           GPtrArray *notes, GError **error)
{
    g_autofree double *peaks_bytes = g_new0(double, schedule->programs->len);
    for (guint i = 0; i < schedule->programs->len; i++)
        peaks_bytes[i] = host_peak_bytes(schedule->programs->pdata[i], backend);
    double needed_bytes = 0;
    for (guint rank = 0; rank < schedule->n_ranks; rank++)
        needed_bytes += peaks_bytes[schedule->program_of_rank[rank]] + process_overhead_bytes;

    double available_bytes = (double)sim_host_memory().available_bytes;
    if (needed_bytes > available_bytes)
        return sim_refuse(
            error,
            "the replay would not fit in memory: %u rank%s need%s %s, and this machine has %s "
            "free; use a smaller model or batch%s",
            schedule->n_ranks, schedule->n_ranks > 1 ? "s" : "", schedule->n_ranks > 1 ? "" : "s",
            sim_format_bytes(needed_bytes).text, sim_format_bytes(available_bytes).text,
            schedule->n_ranks > 1
                ? ", replay one rank with --solo, or use --write-schedule and several machines"
                : "");
    if (schedule->n_ranks > g_get_num_processors())
        sim_warn(notes, "%u ranks share %u cores, so the times mean little", schedule->n_ranks,
                 g_get_num_processors());
    return TRUE;
}

/* The path that the user gave, or the back end's worker: beside this program, or else on the PATH.
 */
static char *find_worker(const SimReplayOptions *options, GError **error)
{
    if (options->worker_path != NULL) {
        char *path = g_find_program_in_path(options->worker_path);
        if (path == NULL)
            (void)sim_refuse(error, "--worker: %s is not a program; check the path",
                             options->worker_path);
        return path;
    }
    g_autofree char *name = g_strconcat("shardsim-worker-", options->backend->name, NULL);
    g_autofree char *own_path = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(own_path != NULL ? own_path : ".");
    g_autofree char *beside = g_build_filename(folder, name, NULL);
    char *path =
        g_find_program_in_path(g_file_test(beside, G_FILE_TEST_IS_EXECUTABLE) ? beside : name);
    if (path == NULL)
        (void)sim_refuse(error, "--backend: %s is not built; it needs %s when configure runs", name,
                         options->backend->needs);
    return path;
}

/* All but the job's files. */
static GPtrArray *start_command(const char *worker, guint n_ranks, const SimReplayOptions *options)
{
    const char *words[] = {"mpirun", "--oversubscribe", "--bind-to", "none", "-n"};
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        g_ptr_array_add(command, g_strdup(words[i]));
    g_ptr_array_add(command, g_strdup_printf("%u", n_ranks));
    g_ptr_array_add(command, g_strdup(worker));
    g_ptr_array_add(command, g_strdup_printf("--warmup=%" PRId64, options->n_warmup));
    g_ptr_array_add(command, g_strdup_printf("--steps=%" PRId64, options->n_steps));
    g_ptr_array_add(command,
                    g_strconcat("--budget=", sim_format_exact(options->budget_s).text, NULL));
    if (options->keeps_all)
        g_ptr_array_add(command, g_strdup("--keep-all"));
    if (options->trace_path != NULL)
        g_ptr_array_add(command, g_strconcat("--trace=", options->trace_path, NULL));
    return command;
}

/* One machine needs neither ssh nor a network. The user's own settings come first. */
static char **build_environment(guint n_ranks, const char *folder)
{
    const char *const settings[][2] = {
        {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
        {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
        {"OMPI_MCA_plm", "isolated"},
        {"OMPI_MCA_pml", "ob1"},
        {"OMPI_MCA_btl", "self,vader"},
        {"OMPI_MCA_mpi_yield_when_idle", n_ranks > g_get_num_processors() ? "1" : "0"},
        {"OPENBLAS_NUM_THREADS", "1"},
    };
    char **environment = g_environ_setenv(g_get_environ(), "TMPDIR", folder, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = g_environ_setenv(environment, settings[i][0], settings[i][1], FALSE);
    return environment;
}

static cJSON *load_result(const char *path, GError **error)
{
    g_autoptr(cJSON) result = sim_json_load_object(path, error);
    if (result != NULL &&
        (sim_json_number(result, "format", 0) != 1 || sim_json_text(result, "device") == NULL ||
         sim_json_text(result, "summary") == NULL)) {
        (void)sim_fail(
            error, "the worker's result cannot be read; build it and shardsim from one version");
        return NULL;
    }
    return g_steal_pointer(&result);
}

static cJSON *run_job(const SimSchedule *schedule, const SimReplayOptions *options,
                      const char *worker, const char *folder, GError **error)
{
    g_autofree char *schedule_path = g_build_filename(folder, "job.schedule", NULL);
    g_autofree char *status_path = g_build_filename(folder, "status", NULL);
    g_autofree char *result_path = g_build_filename(folder, "result.json", NULL);
    g_autofree char *log_path = g_build_filename(folder, "log", NULL);
    g_autoptr(GPtrArray) command = start_command(worker, schedule->n_ranks, options);
    g_ptr_array_add(command, g_strdup(schedule_path));
    g_ptr_array_add(command, g_strconcat("--status=", status_path, NULL));
    g_ptr_array_add(command, g_strconcat("--result=", result_path, NULL));
    g_ptr_array_add(command, NULL);

    g_auto(GStrv) environment = build_environment(schedule->n_ranks, folder);
    SimSupervision job = {schedule, (char **)command->pdata, environment, status_path,
                          log_path, options->timeout_s};
    if (!sim_schedule_save(schedule, schedule_path, error) || !sim_supervise(&job, error))
        return NULL;
    return load_result(result_path, error);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return g_remove(path);
}

cJSON *sim_replay(const SimSchedule *schedule, const SimReplayOptions *options, GPtrArray *notes,
                  GError **error)
{
    g_autofree char *worker = find_worker(options, error);
    if (worker == NULL || !check_room(schedule, options->backend, notes, error))
        return NULL;

    cJSON *result = NULL;
    sim_hold_interrupts();
    g_autofree char *folder = g_dir_make_tmp("shardsim-XXXXXX", error);
    if (folder != NULL) {
        result = run_job(schedule, options, worker, folder, error);
        /* The folder also holds what mpirun leaves when it is interrupted. */
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
    sim_release_interrupts();
    return result;
}
