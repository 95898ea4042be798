#include "replay/result.h"

#include "core/error.h"
#include "core/io/json.h"
#include "core/io/json_reader.h"
#include "core/io/output.h"
#include "core/units.h"
#include "replay/statistics.h"

SimReplayResult *sim_replay_result_new(const SimSchedule *schedule)
{
    SimReplayResult *result = g_new0(SimReplayResult, 1);
    result->steps_s = g_array_new(FALSE, FALSE, sizeof(double));
    result->disturbed_s = g_array_new(FALSE, FALSE, sizeof(double));
    result->n_ranks = schedule->n_ranks;
    result->ranks = g_new0(SimRankResult, schedule->n_ranks);
    for (guint rank = 0; rank < schedule->n_ranks; rank++)
        result->ranks[rank].timings =
            g_new0(SimOpTiming, sim_schedule_program(schedule, rank)->ops->len);
    return result;
}

void sim_replay_result_free(SimReplayResult *result)
{
    for (guint rank = 0; rank < result->n_ranks; rank++)
        g_free(result->ranks[rank].timings);
    g_free(result->ranks);
    g_array_unref(result->steps_s);
    g_array_unref(result->disturbed_s);
    g_free(result);
}

guint sim_replay_median_step(const SimReplayResult *result)
{
    const double *steps_s = (const double *)result->steps_s->data;
    double median_s = sim_median(steps_s, result->steps_s->len);
    guint step = 0;
    while (steps_s[step] != median_s)
        step++;
    return step;
}

typedef struct {
    double median_s, shortest_s, longest_s;
    double spread;
    SimRankMemory memory; /* the most on any rank */
} Summary;

static Summary summarise(const SimReplayResult *result)
{
    const double *steps_s = (const double *)result->steps_s->data;
    guint n_steps = result->steps_s->len;
    Summary summary = {sim_median(steps_s, n_steps), .shortest_s = G_MAXDOUBLE};

    for (guint i = 0; i < n_steps; i++) {
        summary.shortest_s = MIN(summary.shortest_s, steps_s[i]);
        summary.longest_s = MAX(summary.longest_s, steps_s[i]);
        summary.spread += ABS(steps_s[i] / summary.median_s - 1) / n_steps;
    }

    for (guint rank = 0; rank < result->n_ranks; rank++) {
        const SimRankMemory *memory = &result->ranks[rank].memory;
        summary.memory =
            (SimRankMemory){MAX(summary.memory.peak_bytes, memory->peak_bytes),
                            MAX(summary.memory.reserved_bytes, memory->reserved_bytes),
                            MAX(summary.memory.process_bytes, memory->process_bytes),
                            MAX(summary.memory.offloaded_bytes, memory->offloaded_bytes)};
    }
    return summary;
}

double sim_replay_spread(const SimReplayResult *result)
{
    return summarise(result).spread;
}

static void add_memory(cJSON *object, const SimRankMemory *memory)
{
    cJSON_AddNumberToObject(object, "peak_bytes", memory->peak_bytes);
    cJSON_AddNumberToObject(object, "reserved_bytes", memory->reserved_bytes);
    cJSON_AddNumberToObject(object, "process_bytes", memory->process_bytes);
    cJSON_AddNumberToObject(object, "offloaded_bytes", memory->offloaded_bytes);
}

static void add_times(cJSON *root, const char *key, const GArray *times_s)
{
    cJSON *list = cJSON_AddArrayToObject(root, key);
    for (guint i = 0; i < times_s->len; i++)
        cJSON_AddItemToArray(list, cJSON_CreateNumber(g_array_index(times_s, double, i)));
}

void sim_replay_result_summarise(const SimReplayResult *result, cJSON *root)
{
    Summary summary = summarise(result);
    cJSON_AddStringToObject(root, "device", result->device.name);
    cJSON_AddNumberToObject(root, "step_s", summary.median_s);
    cJSON_AddNumberToObject(root, "spread", summary.spread);
    add_times(root, "steps_s", result->steps_s);
    add_times(root, "disturbed_steps_s", result->disturbed_s);
    cJSON_AddNumberToObject(root, "warmup_steps", result->n_warmup);
    cJSON_AddNumberToObject(root, "payloads_checked", result->n_checked);
    cJSON *memory = cJSON_AddObjectToObject(root, "memory");
    add_memory(memory, &summary.memory);
    cJSON_AddNumberToObject(memory, "capacity_bytes", (double)result->device.memory_bytes);
}

char *sim_replay_result_describe(const SimReplayResult *result)
{
    Summary summary = summarise(result);
    GString *text = g_string_new("");
    g_string_append_printf(text, "Device  %u x %s\n", result->n_ranks, result->device.name);
    g_string_append_printf(
        text,
        "Step    %s measured: the median of %u after %u to warm up, spread %.1f%%, from %s to %s\n",
        sim_format_seconds(summary.median_s).text, result->steps_s->len, result->n_warmup,
        100 * summary.spread, sim_format_seconds(summary.shortest_s).text,
        sim_format_seconds(summary.longest_s).text);
    const GArray *disturbed_s = result->disturbed_s;
    if (disturbed_s->len > 0)
        g_string_append_printf(
            text,
            "        %u slower step%s (median %s) set aside as disturbed; --keep-all counts every "
            "step\n",
            disturbed_s->len, disturbed_s->len > 1 ? "s" : "",
            sim_format_seconds(sim_median((const double *)disturbed_s->data, disturbed_s->len))
                .text);
    g_string_append_printf(
        text,
        "Memory  %s in buffers at the peak, %s reserved, %s for the whole process on the host\n",
        sim_format_bytes(summary.memory.peak_bytes).text,
        sim_format_bytes(summary.memory.reserved_bytes).text,
        sim_format_bytes(summary.memory.process_bytes).text);
    if (summary.memory.offloaded_bytes > 0)
        g_string_append_printf(text, "        %s more in buffers offloaded to the host\n",
                               sim_format_bytes(summary.memory.offloaded_bytes).text);
    if (result->n_checked > 0)
        g_string_append_printf(text,
                               "Checks  every kind of message arrived intact (%u on rank 0)\n",
                               result->n_checked);
    return g_string_free(text, FALSE);
}

gboolean sim_replay_result_save(const SimReplayResult *result, const SimSchedule *schedule,
                                const char *path, GError **error)
{
    g_autoptr(SimOutput) output = sim_output_open(path, error);
    if (output == NULL)
        return FALSE;
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "format", 1);
    sim_replay_result_summarise(result, root);
    cJSON_AddNumberToObject(root, "compute_units", (double)result->device.compute_units);
    cJSON_AddNumberToObject(root, "tile", (double)result->device.tile);
    cJSON_AddNumberToObject(root, "dtypes", result->device.dtypes);

    cJSON *ranks = cJSON_AddArrayToObject(root, "ranks");
    for (guint rank = 0; rank < result->n_ranks; rank++) {
        cJSON *object = cJSON_CreateObject();
        cJSON_AddItemToArray(ranks, object);
        add_memory(object, &result->ranks[rank].memory);
        cJSON *timings = cJSON_AddArrayToObject(object, "durations_and_gaps_s");
        for (guint op = 0; op < sim_schedule_program(schedule, rank)->ops->len; op++) {
            const SimOpTiming *timing = &result->ranks[rank].timings[op];
            cJSON_AddItemToArray(
                timings, cJSON_CreateDoubleArray((double[]){timing->duration_s, timing->gap_s}, 2));
        }
    }
    g_autofree char *text = sim_json_print(root);
    sim_output_printf(output, "%s\n", text);
    return sim_output_commit(output, error);
}

static void read_times(const cJSON *root, const char *key, GArray *times_s)
{
    for (const cJSON *time = cJSON_GetArrayItem(sim_json_member(root, key), 0); time != NULL;
         time = time->next)
        g_array_append_val(times_s, time->valuedouble);
}

static void read_rank(SimRankResult *rank, const cJSON *object, guint n_ops)
{
    rank->memory = (SimRankMemory){
        sim_json_number(object, "peak_bytes", 0), sim_json_number(object, "reserved_bytes", 0),
        sim_json_number(object, "process_bytes", 0), sim_json_number(object, "offloaded_bytes", 0)};
    const cJSON *pair = cJSON_GetArrayItem(sim_json_member(object, "durations_and_gaps_s"), 0);
    for (guint op = 0; op < n_ops && pair != NULL; op++, pair = pair->next)
        rank->timings[op] = (SimOpTiming){cJSON_GetNumberValue(cJSON_GetArrayItem(pair, 0)),
                                          cJSON_GetNumberValue(cJSON_GetArrayItem(pair, 1))};
}

SimReplayResult *sim_replay_result_load(const SimSchedule *schedule, const char *path,
                                        GError **error)
{
    g_autoptr(cJSON) root = sim_json_load_object(path, error);
    if (root == NULL)
        return NULL;
    const cJSON *name = sim_json_member(root, "device");

    if (sim_json_number(root, "format", 0) != 1 || !cJSON_IsString(name) ||
        cJSON_GetArraySize(sim_json_member(root, "steps_s")) == 0) {
        (void)sim_fail(
            error, "the worker's result cannot be read; build it and shardsim from one version");
        return NULL;
    }
    SimReplayResult *result = sim_replay_result_new(schedule);
    g_strlcpy(result->device.name, name->valuestring, sizeof result->device.name);
    result->device.memory_bytes =
        (gint64)sim_json_number(sim_json_member(root, "memory"), "capacity_bytes", 0);
    result->device.compute_units = (gint64)sim_json_number(root, "compute_units", 0);
    result->device.tile = (gint64)sim_json_number(root, "tile", 0);
    result->device.dtypes = (guint)sim_json_number(root, "dtypes", 0);
    result->n_warmup = (guint)sim_json_number(root, "warmup_steps", 0);
    result->n_checked = (guint)sim_json_number(root, "payloads_checked", 0);
    read_times(root, "steps_s", result->steps_s);
    read_times(root, "disturbed_steps_s", result->disturbed_s);
    for (guint rank = 0; rank < result->n_ranks; rank++)
        read_rank(&result->ranks[rank],
                  cJSON_GetArrayItem(sim_json_member(root, "ranks"), (int)rank),
                  sim_schedule_program(schedule, rank)->ops->len);
    return result;
}
