/* BERT normalises after each branch and after its embeddings, and ViT before each branch and at the
 * end. Both come to the same kernels and saved activations, so both have ViT's order here. */
#include "model/families/encoder.h"

static void add_input(SimModelSpec *spec, const SimEncoderEnds *ends, SimBlock embedding,
                      gint64 seq)
{
    const SimVocabularyBlock *vocabulary = embedding.shape;
    SimStemBlock stem = {1,
                         seq,
                         .patch_values = ends->channels * ends->patch_size * ends->patch_size,
                         .hidden = vocabulary->hidden,
                         .positions = vocabulary->positions,
                         .bias = TRUE,
                         .class_token = TRUE};
    SimBlock patches = {&sim_block_patches, &stem, .outputs = {SIM_HIDDEN}};
    SimBlock types = {
        &sim_block_token_types, &ends->token_types, {SIM_HIDDEN}, .outputs = {SIM_HIDDEN}};
    sim_spec_add_block(spec, ends->patch_size > 0 ? patches : embedding);
    if (ends->token_types > 0)
        sim_spec_add_block(spec, types);
}

static void add_masked_lm(SimModelSpec *spec, const SimVocabularyBlock *vocabulary, SimBlock loss)
{
    const SimBlockType *const types[] = {&sim_block_masked_lm_transform, &sim_block_lm_head,
                                         &sim_block_logit_bias};
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        sim_spec_add_block(spec, (SimBlock){types[i],
                                            types[i] == &sim_block_lm_head ? vocabulary : NULL,
                                            {loss.inputs[0]},
                                            .outputs = {loss.inputs[0]}});
    if (!vocabulary->is_tied) /* transformers then has the bias twice, and uses one */
        sim_spec_add_block(spec, (SimBlock){&sim_block_idle_weights, .shape = &vocabulary->vocab});
    sim_spec_add_block(spec, loss);
}

/* The model's first block is its embedding, and its last a loss on the stream itself. */
void sim_set_encoder_ends(SimModelSpec *spec, const SimEncoderEnds *ends, gint64 seq,
                          gboolean ties_embeddings)
{
    g_autoptr(GArray) units = NULL;
    g_autoptr(GArray) blocks = NULL;
    sim_spec_take_apart(spec, &units, &blocks);
    SimBlock embedding = g_array_index(blocks, SimBlock, 0);
    SimBlock loss = g_array_index(blocks, SimBlock, blocks->len - 1);
    SimVocabularyBlock vocabulary = *(const SimVocabularyBlock *)embedding.shape;
    vocabulary.is_tied = ends->masked_lm && ties_embeddings;
    embedding.shape = &vocabulary;

    for (guint index = 0; index < units->len; index++) {
        const SimModelUnit *unit = &g_array_index(units, SimModelUnit, index);
        sim_spec_reopen_unit(spec, *unit);
        for (guint i = unit->first_block; i < unit->first_block + unit->n_blocks; i++) {
            if (i == 0)
                add_input(spec, ends, embedding, seq);
            else if (i + 1 < blocks->len)
                sim_spec_add_block(spec, g_array_index(blocks, SimBlock, i));
        }
    }
    gboolean classifies = ends->classifier.pooler || ends->classifier.labels > 0;
    if (classifies)
        sim_spec_add_block(
            spec, (SimBlock){&sim_block_classifier, &ends->classifier, .inputs = {loss.inputs[0]}});
    if (ends->masked_lm)
        add_masked_lm(spec, &vocabulary, loss);
    else if (!classifies)
        sim_spec_add_block(spec, loss);
}
