#include "search/remedies/changes.h"

#include <string.h>

#include "input/formats/edits.h"
#include "input/formats/format.h"
#include "input/load.h"
#include "search/launchers.h"
#include "search/space.h"

#define ACCUMULATION "gradient_accumulation_steps"

typedef struct {
    const SimSettings *settings; /* of the job as it was */
    GArray *edits;
} Writing;

/* A later edit of a key, or of one inside it, takes the place of an earlier one. */
static void add_edit(const Writing *writing, SimEdit edit)
{
    for (guint i = writing->edits->len; i-- > 0;) {
        const SimEdit *earlier = &g_array_index(writing->edits, SimEdit, i);
        if (earlier->format == edit.format &&
            (earlier->key == edit.key ||
             (edit.format == NULL && sim_key_is_within(edit.key, earlier->key))))
            g_array_remove_index(writing->edits, i);
    }
    g_array_append_val(writing->edits, edit);
}

static void write_ours(const Writing *writing, const char *key, const char *value)
{
    add_edit(writing, (SimEdit){.key = g_intern_string(key), .value = g_intern_string(value)});
}

/* Whether a workload file or --set gave @key, which an edit to another tool's file cannot undo. */
static gboolean is_overridden(const SimSettings *settings, const char *key)
{
    const SimSetting *setting = sim_settings_get(settings, key);
    for (guint i = 0; setting != NULL && i < settings->foreign->len; i++) {
        if (g_str_has_prefix(setting->origin,
                             ((const SimSettings *)settings->foreign->pdata[i])->origin))
            return FALSE;
    }
    return setting != NULL && !setting->is_default && setting->turn > 0;
}

/* FALSE if the user's tool has no such setting. */
static gboolean write_key(const Writing *writing, const char *key, const char *value)
{
    const SimSettings *settings = writing->settings;
    g_autoptr(GArray) theirs = sim_list_their_edits(settings, key, value);
    if (settings->foreign->len > 0 && theirs == NULL)
        return FALSE;
    if (theirs == NULL || is_overridden(settings, key)) {
        write_ours(writing, key, value);
        return TRUE;
    }
    for (guint i = 0; i < theirs->len; i++)
        add_edit(writing, g_array_index(theirs, SimEdit, i));
    return TRUE;
}

/* A tool that has LoRA chooses its targets with the rank, and one that has tp may not split the
 * sequence. */
static gboolean write_position(const Writing *writing, const SimPosition *position)
{
    g_auto(GStrv) words = g_strsplit(position->settings != NULL ? position->settings : "", " ", -1);
    for (char **word = words; *word != NULL; word++) {
        char *equals = strchr(*word, '=');
        *equals = '\0';
        if (!write_key(writing, *word, equals + 1) &&
            !sim_list_has("lora.targets parallel.sequence_parallel", *word))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_count(const Writing *writing, const char *key, gint64 count)
{
    return write_key(writing, key, sim_intern_count(count));
}

/* Where no file has a key for the devices, the launcher decides, and --set stands for it. */
static void write_devices(const Writing *writing, const SimParallelism *was, const SimDivision *now)
{
    const SimStatedKeys *stated = &writing->settings->stated;
    gboolean is_foreign = writing->settings->foreign->len > 0;
    gboolean is_open = !stated->has_devices && !stated->has_dp;
    gboolean grows = now->n_devices != sim_count_devices(was);
    gboolean is_needed =
        is_open && is_foreign && (grows || now->dp != was->dp || now->zero != was->zero);
    if ((is_needed || (stated->has_devices && grows)) &&
        !write_count(writing, "devices", now->n_devices))
        write_ours(writing, "devices", sim_intern_count(now->n_devices));
    if (now->dp != was->dp && (stated->has_dp || (is_open && !is_foreign)) &&
        !write_count(writing, "parallel.dp", now->dp))
        write_ours(writing, "parallel.dp", sim_intern_count(now->dp));
}

/* Of the three numbers, those are written that the user stated, and that change. */
static gboolean write_batch(const Writing *writing, const SimParallelism *was,
                            const SimDivision *now, gboolean pins_global_batch)
{
    const SimStatedKeys *stated = &writing->settings->stated;
    gint64 n_passes = now->global_batch / (now->dp * now->micro_batch);
    if (now->micro_batch != was->micro_batch &&
        !write_count(writing, "micro_batch", now->micro_batch))
        return FALSE;
    if (n_passes != sim_microbatches_per_step(was) &&
        (stated->has_accumulation || !stated->has_global_batch))
        pins_global_batch |= !write_count(writing, ACCUMULATION, n_passes);
    pins_global_batch |= stated->has_global_batch && now->global_batch != was->global_batch;
    return !pins_global_batch || write_count(writing, "global_batch", now->global_batch);
}

/* FSDP shards 4-bit weights only if they are packed in the type of the others. */
static void write_quantized_storage(const Writing *writing, const SimLevers *levers,
                                    const SimPositions *positions, const SimDivision *division)
{
    const SimWorkload *job = levers->job;
    const char *adapters =
        levers->positions[SIM_LEVER_ADAPTERS][positions->at[SIM_LEVER_ADAPTERS]].settings;
    gboolean quantizes = adapters != NULL && strstr(adapters, "quantization=nf4") != NULL;
    gboolean shards_quantized =
        job->tuning.quantization == SIM_QUANTIZE_NF4 && job->parallel.zero < 3;
    if (writing->settings->foreign->len > 0 && division->zero == 3 &&
        (quantizes || shards_quantized))
        write_key(writing, SIM_QUANTIZED_STORAGE, sim_dtype_names[job->runtime.precision]);
}

static gboolean write_all(const Writing *writing, const SimLevers *levers,
                          const SimPositions *positions, const SimDivision *division,
                          gboolean pins_global_batch)
{
    const SimParallelism *was = &levers->job->parallel;
    write_devices(writing, was, division);
    if (!write_batch(writing, was, division, pins_global_batch) ||
        (division->zero != was->zero && !write_count(writing, "parallel.zero", division->zero)))
        return FALSE;
    for (guint lever = 0; lever < SIM_N_LEVERS; lever++) {
        if (!write_position(writing, &levers->positions[lever][positions->at[lever]]))
            return FALSE;
    }
    write_quantized_storage(writing, levers, positions, division);
    return TRUE;
}

static void set_sources(SimChange *change, const SimSources *given)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **text = given->assignments; text != NULL && *text != NULL; text++)
        g_strv_builder_add(builder, *text);
    for (guint i = 0; i < change->edits->len; i++) {
        const SimEdit *edit = &g_array_index(change->edits, SimEdit, i);
        g_autofree char *assignment = g_strconcat(edit->key, "=", edit->value, NULL);
        if (edit->format == NULL)
            g_strv_builder_add(builder, assignment);
    }
    g_strfreev(change->sources.assignments);
    change->sources = *given;
    change->sources.assignments = g_strv_builder_end(builder);
    change->sources.edits = change->edits;
}

static gboolean has_batch(const SimParallelism *parallel, const SimDivision *division)
{
    return parallel->global_batch == division->global_batch &&
           parallel->micro_batch == division->micro_batch && parallel->dp == division->dp;
}

/* One key of a tool may offload more than was asked for. A job that its framework would refuse as
 * it is, is not held to that framework's rules. */
static gboolean is_as_meant(const SimWorkload *changed, const SimLevers *levers,
                            const SimPositions *positions)
{
    const SimWorkload *job = levers->job;
    const SimPosition *offload =
        &levers->positions[SIM_LEVER_OFFLOAD][positions->at[SIM_LEVER_OFFLOAD]];
    /* The Trainer starts FSDP only on several devices. */
    if (job->settings->foreign->len > 0 && g_strcmp0(changed->framework, "transformers") == 0 &&
        changed->parallel.zero > job->parallel.zero && sim_count_devices(&changed->parallel) == 1)
        return FALSE;
    return (offload->least_zero == 3 ||
            changed->runtime.offload_param.device == job->runtime.offload_param.device) &&
           (job->parallel.mesh.is_given || sim_check_launchable(changed, NULL) ||
            !sim_check_launchable(job, NULL));
}

/* A tool may derive the global batch from what has changed. It is then stated too. */
static gboolean settle(SimChange *change, const SimLevers *levers, const SimPositions *positions,
                       const SimSources *sources, gboolean pins_global_batch)
{
    const Writing writing = {levers->job->settings, change->edits};
    g_array_set_size(change->edits, 0);
    if (!write_all(&writing, levers, positions, &change->division, pins_global_batch))
        return FALSE;
    set_sources(change, sources);
    g_autoptr(GError) refusal = NULL;
    g_autoptr(SimWorkload) changed = sim_workload_load(&change->sources, &refusal);
    if (changed == NULL || has_batch(&changed->parallel, &change->division))
        return changed != NULL && is_as_meant(changed, levers, positions);
    return !pins_global_batch && settle(change, levers, positions, sources, TRUE);
}

SimChange *sim_change_new(const SimLevers *levers, const SimPositions *positions,
                          const SimSources *sources)
{
    SimChange *change = g_new0(SimChange, 1);
    change->edits = g_array_new(FALSE, FALSE, sizeof(SimEdit));
    if (!sim_divide_job(levers, positions, &change->division) ||
        !settle(change, levers, positions, sources, FALSE))
        g_clear_pointer(&change, sim_change_free);
    return change;
}

void sim_change_free(SimChange *change)
{
    g_strfreev(change->sources.assignments);
    g_array_unref(change->edits);
    g_free(change);
}
