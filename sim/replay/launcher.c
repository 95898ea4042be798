#include "replay/launcher.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <inttypes.h>

#include "core/error.h"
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

/* The files of one job, in a folder of its own. */
typedef struct {
    char *folder, *schedule, *status, *result, *log;
} JobFiles;

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return g_remove(path);
}

/* The folder also holds what mpirun leaves when it is interrupted. */
static void remove_files(JobFiles *files)
{
    if (files->folder != NULL)
        nftw(files->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    char *paths[] = {files->schedule, files->status, files->result, files->log, files->folder};
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++)
        g_free(paths[i]);
}

static gboolean name_files(JobFiles *files, GError **error)
{
    files->folder = g_dir_make_tmp("shardsim-XXXXXX", error);
    if (files->folder == NULL)
        return FALSE;
    files->schedule = g_build_filename(files->folder, "job.schedule", NULL);
    files->status = g_build_filename(files->folder, "status", NULL);
    files->result = g_build_filename(files->folder, "result.json", NULL);
    files->log = g_build_filename(files->folder, "log", NULL);
    return TRUE;
}

static GPtrArray *build_command(const char *worker, guint n_ranks, const SimReplayOptions *options,
                                const JobFiles *files)
{
    const char *words[] = {"mpirun", "--oversubscribe", "--bind-to", "none", "-n", NULL};
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    for (const char **word = words; *word != NULL; word++)
        g_ptr_array_add(command, g_strdup(*word));
    g_ptr_array_add(command, g_strdup_printf("%u", n_ranks));
    g_ptr_array_add(command, g_strdup(worker));
    g_ptr_array_add(command, g_strdup(files->schedule));
    g_ptr_array_add(command, g_strconcat("--status=", files->status, NULL));
    g_ptr_array_add(command, g_strconcat("--result=", files->result, NULL));
    g_ptr_array_add(command, g_strdup_printf("--warmup=%" PRId64, options->n_warmup));
    g_ptr_array_add(command, g_strdup_printf("--steps=%" PRId64, options->n_steps));
    g_ptr_array_add(command,
                    g_strconcat("--budget=", sim_format_exact(options->budget_s).text, NULL));
    if (options->keeps_all)
        g_ptr_array_add(command, g_strdup("--keep-all"));
    if (options->trace_path != NULL)
        g_ptr_array_add(command, g_strconcat("--trace=", options->trace_path, NULL));
    g_ptr_array_add(command, NULL);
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

static SimReplayResult *run_job(const SimSchedule *schedule, const SimReplayOptions *options,
                                const char *worker, JobFiles *files, GError **error)
{
    if (!name_files(files, error) || !sim_schedule_save(schedule, files->schedule, error))
        return NULL;
    g_autoptr(GPtrArray) command = build_command(worker, schedule->n_ranks, options, files);
    g_auto(GStrv) environment = build_environment(schedule->n_ranks, files->folder);
    SimSupervision job = {schedule,   (char **)command->pdata, environment, files->status,
                          files->log, options->timeout_s};
    return sim_supervise(&job, error) ? sim_replay_result_load(schedule, files->result, error)
                                      : NULL;
}

SimReplayResult *sim_replay(const SimSchedule *schedule, const SimReplayOptions *options,
                            GPtrArray *notes, GError **error)
{
    g_autofree char *worker = options->worker_path != NULL
                                  ? g_find_program_in_path(options->worker_path)
                                  : sim_find_worker(options->backend, error);
    if (worker == NULL && options->worker_path != NULL)
        (void)sim_refuse(error, "--worker: %s is not a program; check the path",
                         options->worker_path);
    if (worker == NULL || !check_room(schedule, options->backend, notes, error))
        return NULL;

    JobFiles files = {0};
    sim_hold_interrupts();
    SimReplayResult *result = run_job(schedule, options, worker, &files, error);
    remove_files(&files);
    sim_release_interrupts();
    return result;
}
