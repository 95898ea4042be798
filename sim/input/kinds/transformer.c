/* The training of a transformer, which is the usual kind of workload. input/schema.c has its keys.
 */
#include "input/consistency.h"
#include "input/documents.h"
#include "input/kinds/kind.h"
#include "input/towers.h"
#include "input/tuning.h"

static void copy_default(SimSettings *settings, const char *key, const char *source)
{
    const SimSetting *setting = sim_settings_get(settings, source);
    if (setting != NULL)
        sim_settings_put_default(settings, key, setting->value, setting->origin);
}

/* An encoder of images has a token for each position, and no vocabulary. */
static void add_defaults(SimSettings *settings)
{
    g_autoptr(cJSON) one = cJSON_CreateNumber(1);
    if (sim_settings_is_given(settings, "model.encoder"))
        copy_default(settings, "model.encoder_layers", "model.layers");
    if (sim_settings_get(settings, "model.encoder.patch_size") != NULL) {
        copy_default(settings, "seq", "model.learned_positions");
        sim_settings_put_default(settings, "model.vocab", one, settings->origin);
    }
}

static gboolean finish(SimWorkload *workload, GError **error)
{
    if (!sim_check_consistency(workload, error) || !sim_read_frozen_parts(workload, error) ||
        !sim_read_encoders(workload, error))
        return FALSE;
    if (workload->transformer.experts == 0) /* they then need no grid of their own */
        workload->parallel.expert_tp = workload->parallel.tp;
    workload->model = sim_transformer_for_training(&workload->transformer, workload->seq);
    sim_add_encoders(workload);
    return sim_pack_documents(workload, error) && sim_tune_model(workload, error);
}

const SimInputKind sim_input_transformer = {
    .name = "transformer",
    .title = "a transformer's training",
    .items = "tokens",
    .keys = (const SimKey[]){{0}},
    .finish = finish,
    .layout_keys = "mesh.* micro_batch recompute",
    .add_defaults = add_defaults,
};
