#include "input/formats/readers.h"

#include "input/batch.h"
#include "input/formats/format.h"
#include "input/schema.h"

/* In the order of translation: DeepSpeed's "auto" needs the model that the others may give. */
static const SimFormat *const formats[SIM_N_FORMATS] = {&sim_format_megatron, &sim_format_paddlenlp,
                                                        &sim_format_deepspeed};

/* A file with any of these is a workload, whatever else it holds. */
static const char workload_keys[] =
    "model model.* seq global_batch micro_batch devices precision grad_dtype framework* "
    "parallel.* platform platform.* kernels.* overlap.* habits.* buckets.* fsdp.* paddle.*";

SimReaders *sim_readers_new(SimSettings *ours, SimSettings *missing, GPtrArray *notes)
{
    SimReaders *readers = g_new0(SimReaders, 1);
    for (guint i = 0; i < SIM_N_FORMATS; i++)
        readers->each[i] = (SimReader){.format = formats[i],
                                       .theirs = sim_settings_new(ours->origin),
                                       .ours = ours,
                                       .missing = missing,
                                       .notes = notes};
    return readers;
}

void sim_readers_free(SimReaders *readers)
{
    for (guint i = 0; i < SIM_N_FORMATS; i++) {
        sim_settings_free(readers->each[i].theirs);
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
    return FALSE;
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

void sim_readers_take(SimReaders *readers, SimSettings *source, gboolean is_file)
{
    gboolean is_workload = !is_file || has_any(source, workload_keys);
    for (guint i = 0; i < SIM_N_FORMATS && !is_workload; i++) {
        SimReader *reader = &readers->each[i];
        if (!has_any(source, reader->format->own_keys))
            continue;
        reader->has_file = TRUE;
        g_free(reader->theirs->origin);
        reader->theirs->origin = g_strdup(source->origin);
        move_keys(reader, source, TRUE);
    }
    for (guint i = 0; i < SIM_N_FORMATS; i++) {
        SimReader *reader = &readers->each[i];
        if (reader->has_file ||
            (reader->format == &sim_format_deepspeed && has_any(source, reader->format->own_keys)))
            move_keys(reader, source, FALSE);
    }
}

gboolean sim_formats_know(const char *key)
{
    for (guint i = 0; i < SIM_N_FORMATS; i++) {
        if (sim_format_knows(formats[i], key))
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

gboolean sim_readers_translate(SimReaders *readers, GPtrArray *batch_notes, GError **error)
{
    SimReader *each = readers->each;
    for (guint i = 0; i < SIM_N_FORMATS; i++) {
        each[i].sets_defaults = !has_later_file(readers, i + 1);
        sim_format_check(&each[i]);
        if (each[i].error == NULL && (each[i].has_file || each[i].theirs->entries->len > 0))
            formats[i]->translate(&each[i]);
        if (!pass_error(&each[i], error))
            return FALSE;
    }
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
    }
    return TRUE;
}
