#include "input/formats/readers.h"

#include "input/batch.h"
#include "input/formats/format.h"
#include "input/recipes/recipe.h"
#include "input/schema.h"

/* In the order of translation: trainers, and then what launches them. DeepSpeed's "auto" needs the
 * model that the others may give. A file belongs to the first format that it has an own key of. */
static const SimFormat *const formats[SIM_N_FORMATS] = {
    &sim_format_megatron,   &sim_format_llamafactory_v1, &sim_format_llamafactory,
    &sim_format_axolotl,    &sim_format_torchtune,       &sim_format_torchtitan,
    &sim_format_nanotron,   &sim_format_maxtext,         &sim_format_paddlenlp,
    &sim_format_trl,        &sim_format_trainer,         &sim_format_peft,
    &sim_format_accelerate, &sim_format_deepspeed,
};

/* A file with any of these is a workload, whatever else it holds. */
static const char workload_keys[] =
    "model.layers model.hidden model.kind seq global_batch micro_batch devices precision "
    "framework* parallel.* platform platform.* kernels.* overlap.* habits.* buckets.* paddle.*";

/* So is one with any of these, unless it is a recipe. */
static const char shared_keys[] = "model model.* grad_dtype fsdp.*";

SimReaders *sim_readers_new(SimSettings *ours, SimSettings *missing, GPtrArray *notes)
{
    SimReaders *readers = g_new0(SimReaders, 1);
    for (guint i = 0; i < SIM_N_FORMATS; i++)
        readers->each[i] = (SimReader){.format = formats[i],
                                       .theirs = sim_settings_new(ours->origin),
                                       .deepspeed = &readers->each[SIM_N_FORMATS - 1],
                                       .ours = ours,
                                       .missing = missing,
                                       .notes = notes};
    return readers;
}

void sim_readers_free(SimReaders *readers)
{
    for (guint i = 0; i < SIM_N_FORMATS; i++) {
        g_clear_pointer(&readers->each[i].theirs, sim_settings_free);
        g_clear_error(&readers->each[i].error);
    }
    g_free(readers);
}

static gboolean has_any(const SimSettings *source, const char *patterns)
{
    for (guint i = 0; i < source->entries->len; i++) {
        if (sim_list_has(patterns, ((const SimSetting *)source->entries->pdata[i])->key))
            return TRUE;
    }
    return FALSE;
}

/* zero_optimization has DeepSpeed's names, and with them its "auto". PaddleNLP's recompute is true
 * or false, and its sharding is a word, which ours never are. */
static gboolean is_ours(const SimSetting *setting)
{
    if (sim_key_is_within(setting->key, "zero_optimization") ||
        (g_str_equal(setting->key, "recompute") && cJSON_IsBool(setting->value)) ||
        (g_str_equal(setting->key, "sharding") && !cJSON_IsArray(setting->value)))
        return FALSE;
    for (const SimKey *key = sim_workload_keys; key->name != NULL; key++) {
        if (sim_key_is_within(key->name, setting->key))
            return TRUE;
    }
    return sim_is_platform_key(setting->key);
}

static void move_keys(SimReader *reader, SimSettings *source, gboolean moves_all)
{
    guint file_turn = reader->theirs->turn;
    reader->theirs->turn = source->turn;
    for (guint i = 0; i < source->entries->len;) {
        const SimSetting *setting = source->entries->pdata[i];
        if (moves_all || (!is_ours(setting) && sim_format_knows(reader->format, setting->key))) {
            sim_settings_put(reader->theirs, setting->key, setting->value, source->origin);
            g_ptr_array_remove_index(source->entries, i);
        } else {
            i++;
        }
    }
    reader->theirs->turn = moves_all ? source->turn : file_turn;
}

static gboolean has_own_key(const SimFormat *format, const SimSettings *source)
{
    for (guint i = 0; i < source->entries->len; i++) {
        const SimSetting *setting = source->entries->pdata[i];
        if (sim_list_has(format->own_keys, setting->key) && !is_ours(setting))
            return TRUE;
    }
    return FALSE;
}

/* Whether @source only overrides a recipe that has been read. */
static gboolean amends(const SimReader *reader, const SimSettings *source)
{
    gboolean knows_all = reader->has_file && reader->format != &sim_format_deepspeed;
    for (guint i = 0; knows_all && i < source->entries->len; i++)
        knows_all =
            sim_format_knows(reader->format, ((SimSetting *)source->entries->pdata[i])->key);
    return knows_all;
}

/* The reader of the whole of a file, or NULL. */
static SimReader *find_reader(SimReaders *readers, const SimSettings *source)
{
    if (has_any(source, workload_keys))
        return NULL;
    for (guint i = 0; i < SIM_N_FORMATS; i++) {
        const SimFormat *format = formats[i];
        if (has_own_key(format, source) && !has_any(source, format->alien_keys) &&
            (format->is_recipe || !has_any(source, shared_keys)))
            return &readers->each[i];
        if (amends(&readers->each[i], source))
            return NULL;
    }
    return NULL;
}

void sim_readers_take(SimReaders *readers, SimSettings *source, gboolean is_file)
{
    SimReader *whole = is_file ? find_reader(readers, source) : NULL;
    if (whole != NULL) {
        whole->has_file = TRUE;
        g_free(whole->theirs->origin);
        whole->theirs->origin = g_strdup(source->origin);
        move_keys(whole, source, TRUE);
    }
    for (guint i = 0; i < SIM_N_FORMATS; i++) {
        SimReader *reader = &readers->each[i];
        if (reader->has_file ||
            (reader->format == &sim_format_deepspeed && has_any(source, reader->format->own_keys)))
            move_keys(reader, source, FALSE);
    }
}

void sim_readers_edit(SimReaders *readers, const SimEdit *edit)
{
    for (guint i = 0; edit->format != NULL && i < SIM_N_FORMATS; i++) {
        if (!g_str_equal(formats[i]->name, edit->format))
            continue;
        g_autoptr(cJSON) value = sim_edit_value(edit);
        sim_settings_put(readers->each[i].theirs, edit->key, value, edit->file);
    }
}

const SimFormat *sim_format_called(const char *name)
{
    const SimFormat *const *format = formats;
    while (!g_str_equal((*format)->name, name))
        format++;
    return *format;
}

gboolean sim_formats_know(const char *key)
{
    for (guint i = 0; i < SIM_N_FORMATS; i++) {
        if (!formats[i]->is_recipe && sim_format_knows(formats[i], key))
            return TRUE;
    }
    return FALSE;
}

/* Only the later formats can matter: Megatron-DeepSpeed has flags and a DeepSpeed file. */
static gboolean has_later_file(const SimReaders *readers, guint first)
{
    for (guint i = first; i < SIM_N_FORMATS; i++) {
        if (readers->each[i].has_file)
            return TRUE;
    }
    return FALSE;
}

/* If seq or global_batch stays missing, the message uses the format's own name for it. */
static void name_required_keys(SimReader *reader)
{
    for (const SimTheirKey *key = reader->format->keys; key->name != NULL; key++) {
        if (key->ours == NULL || !sim_list_has("seq global_batch", key->ours))
            continue;
        g_autofree char *hint = g_strconcat(
            key->name, sim_their_is_auto(reader, key->name) ? " is \"auto\"" : NULL, NULL);
        sim_reader_require(reader, key->ours, hint);
    }
}

static gboolean pass_error(SimReader *reader, GError **error)
{
    if (reader->error == NULL)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&reader->error));
    return FALSE;
}

/* A recipe leaves the number of devices to its launcher. One may be assumed, but not for ZeRO. */
static void require_devices_to_shard(SimReaders *readers)
{
    for (SimReader *reader = readers->each; reader < readers->each + SIM_N_FORMATS; reader++) {
        if (reader->has_file && reader->format->is_recipe &&
            sim_our_count(reader, "parallel.zero") >= 2)
            sim_recipe_require_devices(reader, "those that the weights are sharded over");
    }
}

gboolean sim_readers_translate(SimReaders *readers, GPtrArray *batch_notes, GError **error)
{
    SimReader *each = readers->each;
    for (guint i = 0; i < SIM_N_FORMATS; i++) {
        each[i].sets_defaults = !has_later_file(readers, i + 1);
        if (each[i].has_file && formats[i]->prepare != NULL)
            formats[i]->prepare(&each[i]);
        sim_format_check(&each[i]);
        if (each[i].error == NULL && (each[i].has_file || each[i].theirs->entries->len > 0))
            formats[i]->translate(&each[i]);
        if (!pass_error(&each[i], error))
            return FALSE;
    }
    require_devices_to_shard(readers);
    /* Arithmetic on a value that is missing would only refuse the wrong thing. */
    gboolean is_complete = each->missing->entries->len == 0;
    if (!sim_batch_resolve(each->ours, has_later_file(readers, 0), batch_notes,
                           is_complete ? error : NULL) &&
        is_complete)
        return FALSE;
    for (guint i = 0; i < SIM_N_FORMATS; i++) {
        if (!each[i].has_file)
            continue;
        if (formats[i]->finish != NULL)
            formats[i]->finish(&each[i]);
        name_required_keys(&each[i]);
        if (is_complete && !pass_error(&each[i], error))
            return FALSE;
        each[i].theirs->format = formats[i]->name;
        g_ptr_array_add(each[i].ours->foreign, g_steal_pointer(&each[i].theirs));
    }
    return TRUE;
}
