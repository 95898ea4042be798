/* Gathers the measurements on rank 0, which writes the median step as a trace, and the result.
 *
 * The result is JSON. It has the members that `replay --json` shows, from "device" to "memory" and
 * "summary"; the device's "compute_units", "tile" and "dtypes"; and in "ranks", each rank's memory
 * and the times of its operations. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "core/io/output.h"
#include "core/units.h"
#include "replay/statistics.h"
#include "replay/worker/watch.h"
#include "replay/worker/worker.h"

/* Collective. Rank 0 gets a copy of what each rank passes; the others get NULL. */
static GPtrArray *gather(const SimWorker *worker, const void *own, gsize size_bytes)
{
    if (worker->rank != 0) {
        MPI_Send(own, (int)size_bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
        return NULL;
    }
    GPtrArray *all = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(all, g_memdup2(own, size_bytes));
    for (int rank = 1; rank < worker->n_ranks; rank++) {
        MPI_Status status;
        int count = 0;
        MPI_Probe(rank, 0, MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_BYTE, &count);
        g_ptr_array_add(all, g_malloc((gsize)count));
        MPI_Recv(all->pdata[rank], count, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return all;
}

/* A pair for each stored operation: its duration, and the gap since the operation before it on its
 * stream. Each is the mean over its calls, in the steps that left it undisturbed. */
static cJSON *time_stored_ops(const SimWorker *worker)
{
    gsize n_ops = worker->program->ops->len;
    gsize n_steps = worker->steps_s->len;
    g_autofree double *durations_s = g_new0(double, n_ops *n_steps);
    g_autofree double *gaps_s = g_new0(double, n_ops *n_steps);
    g_autofree guint *n_calls = g_new0(guint, n_ops);
    for (gsize step = 0; step < n_steps; step++) {
        const SimSpan *spans = worker->step_spans->pdata[step];
        double free_since_s[SIM_MAX_STREAMS] = {0};
        for (guint position = 0; position < worker->program->length; position++) {
            const SimTask *task = &worker->tasks[position];
            SimSpan span = spans[position];
            durations_s[task->op_index * n_steps + step] += span.end_s - span.start_s;
            gaps_s[task->op_index * n_steps + step] +=
                span.start_s - free_since_s[task->op->stream];
            free_since_s[task->op->stream] = span.end_s;
            n_calls[task->op_index] += step == 0;
        }
    }
    cJSON *pairs = cJSON_CreateArray();
    for (gsize op = 0; op < n_ops; op++) {
        double pair_s[] = {
            sim_undisturbed_mean(durations_s + op * n_steps, n_steps) / MAX(n_calls[op], 1),
            sim_undisturbed_mean(gaps_s + op * n_steps, n_steps) / MAX(n_calls[op], 1)};
        cJSON_AddItemToArray(pairs, cJSON_CreateDoubleArray(pair_s, 2));
    }
    return pairs;
}

/* The most that buffers held at one time; what the rank took from the device; the most host memory
 * that its process had, as the kernel counts; and the most that offloaded buffers held. */
static cJSON *measure_memory(const SimWorker *worker)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    const SimArena *device = &worker->arenas[SIM_ON_DEVICE];
    cJSON *memory = cJSON_CreateObject();
    cJSON_AddNumberToObject(memory, "peak_bytes", (double)device->peak_bytes);
    cJSON_AddNumberToObject(memory, "reserved_bytes",
                            (double)(device->size_bytes + worker->workspace_bytes));
    cJSON_AddNumberToObject(memory, "process_bytes", 1024 * (double)usage.ru_maxrss);
    cJSON_AddNumberToObject(memory, "offloaded_bytes",
                            (double)worker->arenas[SIM_ON_HOST].peak_bytes);
    return memory;
}

/* Collective. Only rank 0 gets the list. Raises each figure in @memory to the most on any rank. */
static cJSON *gather_ranks(const SimWorker *worker, cJSON *memory)
{
    g_autoptr(cJSON) own = cJSON_Duplicate(memory, TRUE);
    cJSON_AddItemToObject(own, "durations_and_gaps_s", time_stored_ops(worker));
    g_autofree char *text = sim_json_print(own);
    g_autoptr(GPtrArray) texts = gather(worker, text, strlen(text) + 1);
    cJSON *ranks = cJSON_CreateArray();
    for (guint i = 0; texts != NULL && i < texts->len; i++) {
        cJSON *rank = cJSON_Parse(texts->pdata[i]);
        cJSON_AddItemToArray(ranks, rank);
        for (cJSON *most = memory->child; most != NULL; most = most->next)
            cJSON_SetNumberHelper(most,
                                  MAX(most->valuedouble, sim_json_number(rank, most->string, 0)));
    }
    return ranks;
}

typedef struct {
    double median_s, shortest_s, longest_s;
    guint median_step;
    double spread; /* the mean distance of a step from the median, as a share of it */
} Steps;

static Steps summarise_steps(const GArray *times_s)
{
    const double *steps_s = (const double *)times_s->data;
    Steps steps = {sim_median(steps_s, times_s->len), .shortest_s = G_MAXDOUBLE};
    for (guint i = 0; i < times_s->len; i++) {
        steps.shortest_s = MIN(steps.shortest_s, steps_s[i]);
        steps.longest_s = MAX(steps.longest_s, steps_s[i]);
        steps.median_step = steps_s[i] == steps.median_s ? i : steps.median_step;
        steps.spread += ABS(steps_s[i] / steps.median_s - 1) / times_s->len;
    }
    return steps;
}

/* The result as lines for people. The caller frees them. */
static char *describe(const SimWorker *worker, const Steps *steps, const cJSON *memory)
{
    GString *text = g_string_new("");
    g_string_append_printf(text, "Device  %d x %s\n", worker->n_ranks, worker->device.name);
    g_string_append_printf(
        text,
        "Step    %s measured: the median of %u after %u to warm up, spread %.1f%%, from %s to %s\n",
        sim_format_seconds(steps->median_s).text, worker->steps_s->len,
        (guint)worker->options.n_warmup, 100 * steps->spread,
        sim_format_seconds(steps->shortest_s).text, sim_format_seconds(steps->longest_s).text);
    const GArray *disturbed_s = worker->disturbed_s;
    if (disturbed_s->len > 0)
        g_string_append_printf(
            text,
            "        %u slower step%s (median %s) set aside as disturbed; --keep-all counts every "
            "step\n",
            disturbed_s->len, disturbed_s->len > 1 ? "s" : "",
            sim_format_seconds(summarise_steps(disturbed_s).median_s).text);
    g_string_append_printf(
        text,
        "Memory  %s in buffers at the peak, %s reserved, %s for the whole process on the host\n",
        sim_format_bytes(sim_json_number(memory, "peak_bytes", 0)).text,
        sim_format_bytes(sim_json_number(memory, "reserved_bytes", 0)).text,
        sim_format_bytes(sim_json_number(memory, "process_bytes", 0)).text);
    double offloaded_bytes = sim_json_number(memory, "offloaded_bytes", 0);
    if (offloaded_bytes > 0)
        g_string_append_printf(text, "        %s more in buffers offloaded to the host\n",
                               sim_format_bytes(offloaded_bytes).text);
    if (worker->n_payloads_checked > 0)
        g_string_append_printf(text,
                               "Checks  every kind of message arrived intact (%u on rank 0)\n",
                               worker->n_payloads_checked);
    return g_string_free(text, FALSE);
}

static cJSON *list_times(const GArray *times_s)
{
    return times_s->len > 0
               ? cJSON_CreateDoubleArray((const double *)times_s->data, (int)times_s->len)
               : cJSON_CreateArray();
}

/* Collective. It is complete only on rank 0. */
static cJSON *gather_result(const SimWorker *worker, const Steps *steps)
{
    cJSON *memory = measure_memory(worker);
    cJSON *ranks = gather_ranks(worker, memory);
    cJSON_AddNumberToObject(memory, "capacity_bytes", (double)worker->device.memory_bytes);
    g_autofree char *summary = describe(worker, steps, memory);

    cJSON *result = cJSON_CreateObject();
    cJSON_AddNumberToObject(result, "format", 1);
    cJSON_AddStringToObject(result, "device", worker->device.name);
    cJSON_AddNumberToObject(result, "step_s", steps->median_s);
    cJSON_AddNumberToObject(result, "spread", steps->spread);
    cJSON_AddItemToObject(result, "steps_s", list_times(worker->steps_s));
    cJSON_AddItemToObject(result, "disturbed_steps_s", list_times(worker->disturbed_s));
    cJSON_AddNumberToObject(result, "warmup_steps", (double)worker->options.n_warmup);
    cJSON_AddNumberToObject(result, "payloads_checked", worker->n_payloads_checked);
    cJSON_AddItemToObject(result, "memory", memory);
    cJSON_AddStringToObject(result, "summary", summary);
    cJSON_AddNumberToObject(result, "compute_units", (double)worker->device.compute_units);
    cJSON_AddNumberToObject(result, "tile", (double)worker->device.tile);
    cJSON_AddNumberToObject(result, "dtypes", worker->device.dtypes);
    cJSON_AddItemToObject(result, "ranks", ranks);
    return result;
}

static void write_result(const cJSON *result, const char *path, GError **error)
{
    g_autoptr(SimOutput) output = sim_output_open(path, error);
    if (output == NULL)
        return;
    g_autofree char *text = sim_json_print(result);
    sim_output_printf(output, "%s\n", text);
    sim_output_commit(output, error);
}

void sim_worker_report(const SimWorker *worker, const char *result_path)
{
    sim_watch_stage(TRUE, "gathering the results");
    Steps steps = summarise_steps(worker->steps_s);
    g_autoptr(cJSON) result = gather_result(worker, &steps);
    g_autoptr(GPtrArray) spans = NULL;
    if (worker->options.trace_path != NULL)
        spans = gather(worker, worker->step_spans->pdata[steps.median_step],
                       worker->program->length * sizeof(SimSpan));
    sim_watch_finish();
    if (worker->rank != 0)
        return;

    g_autoptr(GError) error = NULL;
    if (spans != NULL)
        sim_worker_write_trace(worker, result, spans, &error);
    if (error == NULL && result_path != NULL)
        write_result(result, result_path, &error);
    sim_watch_check(error);
    if (result_path == NULL)
        (void)fputs(sim_json_text(result, "summary"), stdout);
}
