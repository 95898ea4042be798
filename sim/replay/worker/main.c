/* A worker program: reads its options, places its rank, and takes it through worker.h's stages. */
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/io/output.h"
#include "replay/check/self_check.h"
#include "replay/worker/watch.h"
#include "replay/worker/worker.h"
#include "trace/schedule_file.h"

static SimReplayOptions options = {.n_warmup = SIM_DEFAULT_WARMUP,
                                   .n_steps = SIM_DEFAULT_STEPS,
                                   .timeout_s = SIM_DEFAULT_TIMEOUT_S};
static char *result_path, *status_path;
static gboolean checks_itself;

static const GOptionEntry entries[] = {
    {"warmup", 0, 0, G_OPTION_ARG_INT64, &options.n_warmup, "Steps before the timed ones", "N"},
    {"steps", 0, 0, G_OPTION_ARG_INT64, &options.n_steps, "Timed steps", "N"},
    {"keep-all", 0, 0, G_OPTION_ARG_NONE, &options.keeps_all,
     "Count every step, and retake none that is disturbed", NULL},
    {"budget", 0, 0, G_OPTION_ARG_DOUBLE, &options.budget_s,
     "Take fewer steps, to end within this time", "SECONDS"},
    {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &options.timeout_s,
     "Give up on an operation after this long", "SECONDS"},
    {"trace", 0, 0, G_OPTION_ARG_FILENAME, &options.trace_path,
     "Write the median step for Perfetto and compare", "OUT"},
    {"result", 0, 0, G_OPTION_ARG_FILENAME, &result_path,
     "Write the measurements as JSON, and print nothing", "OUT"},
    {"self-check", 0, 0, G_OPTION_ARG_NONE, &checks_itself,
     "Check every kernel against a reference, and exit", NULL},
    {"status", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &status_path, NULL, NULL},
    {0},
};

static void parse_options(int *argc, char ***argv)
{
    g_autoptr(GOptionContext) context = g_option_context_new("SCHEDULE");
    g_option_context_set_summary(
        context, "Replays one rank of a schedule from `shardsim replay --write-schedule`.\n"
                 "Start one for each rank, with mpirun or srun.");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, argc, argv, &error))
        sim_backend_fail(SIM_BACKEND_REFUSED, "%s; see --help", error->message);
    if (*argc != (checks_itself ? 1 : 2))
        sim_backend_fail(SIM_BACKEND_REFUSED, "name one schedule file; see --help");
    if (options.n_steps < 1 || options.n_warmup < 0 || !(options.timeout_s > 0))
        sim_backend_fail(SIM_BACKEND_REFUSED,
                         "--steps and --timeout must be above 0, and --warmup at least 0");
}

static void find_ranks(SimWorker *worker)
{
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_rank(MPI_COMM_WORLD, &worker->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &worker->n_ranks);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &worker->local_rank);
    MPI_Comm_size(machine, &worker->n_local_ranks);
    MPI_Comm_free(&machine);
}

/* Keeps to the rank's own @n_each of the cores in @allowed. */
static void pin(const SimWorker *worker, const cpu_set_t *allowed, int n_each)
{
    cpu_set_t own;
    CPU_ZERO(&own);
    for (int core = 0, n_seen = 0; core < CPU_SETSIZE; core++) {
        if (CPU_ISSET(core, allowed) && n_seen++ / n_each == worker->local_rank)
            CPU_SET(core, &own);
    }
    sched_setaffinity(0, sizeof own, &own);
}

/* A rank of the CPU back end has one core. Any other has an even share, for the host's kernels.
 * Under mpirun or srun, placing ranks is the launcher's job, so this only warns. */
static void take_cores(SimWorker *worker)
{
    cpu_set_t allowed;
    int n_allowed = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 0;
    gboolean places_itself = status_path != NULL;
    int n_shared = places_itself ? n_allowed : (int)sysconf(_SC_NPROCESSORS_ONLN);
    int n_each = MIN(n_shared / worker->n_local_ranks, n_allowed);
    worker->n_host_threads = sim_backend_runs_on_host ? 1 : CLAMP(n_each, 1, SIM_MAX_HOST_THREADS);

    if (places_itself && worker->n_local_ranks > 1 && n_each > 0)
        pin(worker, &allowed, worker->n_host_threads);
    if (!places_itself && worker->local_rank == 0 && worker->n_local_ranks > n_shared)
        (void)fprintf(
            stderr,
            "%s: warning: this machine has more ranks than cores, so the times mean little\n",
            g_get_prgname());
}

static void check_types(const SimWorker *worker)
{
    for (guint i = 0; i < worker->program->ops->len; i++) {
        const SimOp *op = sim_program_op(worker->program, i);
        if (op->kind == SIM_OP_KERNEL && !(worker->device.dtypes & (1U << op->kernel.dtype)))
            sim_backend_fail(
                SIM_BACKEND_REFUSED,
                "%s has no %s; write the schedule for this back end, or in another precision",
                worker->device.name, sim_dtype_names[op->kernel.dtype]);
    }
}

static void check_outputs_writable(void)
{
    const char *paths[] = {options.trace_path, result_path};
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(SimOutput) output = paths[i] != NULL ? sim_output_open(paths[i], &error) : NULL;
        sim_watch_check(error);
    }
}

static void load_schedule(SimWorker *worker, const char *path)
{
    g_autoptr(GError) error = NULL;
    sim_watch_stage(FALSE, "reading the schedule");
    worker->schedule = sim_schedule_load(path, &error);
    sim_watch_check(error);
    if (worker->schedule->n_ranks != (guint)worker->n_ranks)
        sim_backend_fail(SIM_BACKEND_REFUSED,
                         "%s: has %u ranks, but %d were started; start it with -n %u", path,
                         worker->schedule->n_ranks, worker->n_ranks, worker->schedule->n_ranks);
    if (worker->rank == 0)
        check_outputs_writable();
    sim_watch_schedule(worker->schedule);
    worker->program = sim_schedule_program(worker->schedule, (guint)worker->rank);
}

static void open_device(SimWorker *worker)
{
    sim_watch_stage(FALSE, "opening its device");
    for (SimSide side = 0; side < SIM_N_SIDES; side++)
        worker->arenas[side] = sim_arena_plan(worker->program, side);
    SimBackendSetup setup = {worker->local_rank, worker->n_local_ranks,
                             worker->program->streams->len, sim_step_n_events(worker->program)};
    worker->device = sim_backend_open(&setup);
    check_types(worker);
}

static int run_self_check(void)
{
    SimBackendDevice device = sim_backend_open(&(SimBackendSetup){0, 1, 1, 2});
    guint n_failures = 0;
    for (SimKernelFamily family = 0; family < SIM_N_KERNEL_FAMILIES; family++)
        n_failures += sim_self_check_family(&device, family);
    n_failures += sim_self_check_host();
    return n_failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    parse_options(&argc, &argv);
    if (checks_itself)
        return run_self_check();

    static SimWorker worker;
    worker.options = options;
    int threading = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    find_ranks(&worker);
    sim_watch_start(worker.rank, status_path, options.timeout_s);
    take_cores(&worker);
    load_schedule(&worker, argv[1]);
    open_device(&worker);
    sim_worker_allocate(&worker);
    sim_worker_connect(&worker);
    sim_worker_fill_memory(&worker);
    sim_worker_bind(&worker);
    sim_worker_measure(&worker);
    sim_worker_check_finite(&worker);
    sim_worker_report(&worker, result_path);
    sim_backend_disconnect_all();
    MPI_Finalize();
    return EXIT_SUCCESS;
}
