#include "search/remedies/result.h"

#include "core/sorting.h"
#include "engine/engine.h"
#include "input/formats/edits.h"
#include "platform/open.h"
#include "search/remedies/finder.h"
#include "study/loading.h"
#include "study/memory/footprint.h"
#include "study/result/result.h"

/* The simulations together take no more than so many operations, or so many times the shortest. */
static const double max_work = 3e6;
enum { MAX_WORK_FACTOR = 2 };

typedef enum { SAME_DEVICES, MORE_DEVICES, OTHER_TRAINING, N_KINDS } Kind;
static const char *const kind_keys[] = {"same_devices", "more_devices", "other_training"};

typedef struct {
    const SimRemedy *remedy;
    Kind kind;
    double step_s; /* 0 unless it was simulated, and fits */
    double needed_bytes, host_bytes;
    gboolean is_tight;
} Outcome;

static Kind kind_of(const SimRemedy *remedy, const SimWorkload *job)
{
    if (remedy->positions.at[SIM_LEVER_ADAPTERS] > 0 ||
        remedy->change->division.global_batch != job->parallel.global_batch)
        return OTHER_TRAINING;
    return remedy->positions.at[SIM_LEVER_DEVICES] > 0 ? MORE_DEVICES : SAME_DEVICES;
}

/* The whole step is planned now, so its verdict is taken again. */
static void simulate(Outcome *outcome)
{
    g_autoptr(GError) refusal = NULL;
    g_autoptr(SimExperiment) experiment =
        sim_experiment_load(&outcome->remedy->change->sources, &refusal);
    if (experiment == NULL)
        return;
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    const SimStageFootprint *fullest = footprint->fullest;
    g_autoptr(SimTimeline) timeline = NULL;
    if (!sim_footprint_overfills_device(fullest) && !sim_footprint_overfills_host(footprint))
        timeline =
            sim_simulate(experiment->schedule, experiment->platform, &(SimRunOptions){0}, &refusal);
    outcome->step_s = timeline != NULL ? timeline->step_s : 0;
    outcome->needed_bytes = sim_footprint_excess_bytes(fullest) + fullest->capacity_bytes;
    outcome->host_bytes = footprint->host_bytes;
    outcome->is_tight = fullest->is_tight;
}

/* The shortest go first. Returns whether all were simulated. */
static gboolean simulate_all(const GArray *remedies, const SimWorkload *job, GArray *outcomes)
{
    double work = 0;
    guint n_simulated = 0;
    for (; n_simulated < remedies->len; n_simulated++) {
        const SimRemedy *remedy = &g_array_index(remedies, SimRemedy, n_simulated);
        work += remedy->work;
        if (work > MAX(max_work, MAX_WORK_FACTOR * g_array_index(remedies, SimRemedy, 0).work))
            break;
        Outcome outcome = {remedy, .kind = kind_of(remedy, job)};
        simulate(&outcome);
        if (outcome.step_s > 0)
            g_array_append_val(outcomes, outcome);
    }
    sim_sort_by_field(outcomes, offsetof(Outcome, step_s));
    return n_simulated == remedies->len;
}

/* The devices and the adapters are named first. */
static void add_labels(cJSON *labels, const SimRemedy *remedy, const SimLevers *levers)
{
    for (guint i = 0; i < SIM_N_LEVERS; i++) {
        guint lever = (i + SIM_LEVER_ADAPTERS) % SIM_N_LEVERS;
        guint at = remedy->positions.at[lever];
        if (at > 0)
            cJSON_AddItemToArray(labels, cJSON_CreateString(levers->positions[lever][at].label));
    }
    if (remedy->change->division.global_batch != levers->job->parallel.global_batch)
        cJSON_AddItemToArray(labels, cJSON_CreateString("a larger global batch"));
}

/* As the file spells it: a flag with its words, TOML, JSON or YAML. The caller frees it. */
static char *spell_edit(const SimEdit *edit, const cJSON *value)
{
    g_autofree char *json = cJSON_PrintUnformatted(value);
    const char *bare = cJSON_IsString(value) ? value->valuestring : json;
    if (cJSON_IsNull(value))
        return g_strconcat("remove ", edit->key, NULL);
    if (*edit->key == '-')
        return g_strjoin(" ", edit->key, cJSON_IsTrue(value) ? NULL : bare, NULL);
    if (g_str_has_suffix(edit->file, ".toml"))
        return g_strconcat(edit->key, " = ", json, NULL);
    return g_strconcat(edit->key, ": ", g_str_has_suffix(edit->file, ".json") ? json : bare, NULL);
}

static void add_edits(cJSON *object, const GArray *edits)
{
    cJSON *in_files = cJSON_AddArrayToObject(object, "edits");
    cJSON *assignments = cJSON_AddArrayToObject(object, "set");
    for (guint i = 0; i < edits->len; i++) {
        const SimEdit *edit = &g_array_index(edits, SimEdit, i);
        if (edit->format == NULL) {
            g_autofree char *assignment = g_strconcat(edit->key, "=", edit->value, NULL);
            cJSON_AddItemToArray(assignments, cJSON_CreateString(assignment));
            continue;
        }
        cJSON *row = sim_append_object(in_files);
        cJSON_AddStringToObject(row, "file", edit->file);
        cJSON_AddStringToObject(row, "key", edit->key);
        cJSON *value = sim_edit_value(edit);
        g_autofree char *text = spell_edit(edit, value);
        cJSON_AddItemToObject(row, "value", value);
        cJSON_AddStringToObject(row, "text", text);
    }
}

static void describe(cJSON *object, const Outcome *outcome, const SimLevers *levers)
{
    const SimChange *change = outcome->remedy->change;
    add_labels(cJSON_AddArrayToObject(object, "changes"), outcome->remedy, levers);
    add_edits(object, change->edits);
    cJSON_AddNumberToObject(object, "step_s", outcome->step_s);
    cJSON_AddNumberToObject(object, "devices", (double)change->division.n_devices);
    cJSON_AddNumberToObject(object, "needed_bytes", outcome->needed_bytes);
    cJSON_AddNumberToObject(object, "host_bytes", outcome->host_bytes);
    cJSON_AddBoolToObject(object, "is_tight", outcome->is_tight);
}

/* The folded engine times them all, as an actor for each rank would take too long. */
cJSON *sim_result_add_remedies(cJSON *result, const SimSources *sources)
{
    if (!cJSON_IsFalse(sim_json_member(result, "fits")) ||
        sim_json_member(result, "beside") != NULL)
        return result;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **text = sources->assignments; text != NULL && *text != NULL; text++)
        g_strv_builder_add(builder, *text);
    g_strv_builder_add(builder, "simgrid=null");
    g_auto(GStrv) assignments = g_strv_builder_end(builder);
    SimSources folded = *sources;
    folded.assignments = assignments;
    folded.engine = "folded";
    folded.simgrid_options = NULL;
    g_autoptr(GError) refusal = NULL;
    g_autoptr(SimWorkload) job = sim_workload_load(&folded, &refusal);
    if (job == NULL || !sim_trains_layers(job))
        return result;
    g_autoptr(SimPlatform) platform =
        sim_platform_open(&job->platform, sim_count_devices(&job->parallel), job->notes, &refusal);
    if (platform != NULL)
        job->parallel.node_devices = sim_platform_device(platform, 0)->host_devices;

    SimLevers levers;
    sim_list_levers(&levers, job);
    g_autoptr(SimFinder) finder = sim_finder_new(&levers, &folded);
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    gboolean is_complete = simulate_all(sim_find_remedies(finder), job, outcomes);

    cJSON *remedies = cJSON_AddObjectToObject(result, "remedies");
    for (Kind kind = 0; kind < N_KINDS; kind++) {
        cJSON *list = cJSON_AddArrayToObject(remedies, kind_keys[kind]);
        for (guint i = 0; i < outcomes->len; i++) {
            if (g_array_index(outcomes, Outcome, i).kind == kind)
                describe(sim_append_object(list), &g_array_index(outcomes, Outcome, i), &levers);
        }
    }
    cJSON_AddBoolToObject(remedies, "is_complete", is_complete && !sim_finder_is_spent(finder));
    return result;
}
