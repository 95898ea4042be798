#include "model/families/transformer.h"

#include <math.h>

#include "model/blocks/components.h"

/* Modules have Llama's names, or GPT-2's outer ones where positions are learned. */
typedef struct {
    const char *table, *layers, *norm, *rotary;
    const char *declared; /* after the tables */
} Names;

static const Names llama_names = {"model.embed_tokens", "model.layers", "model.norm",
                                  "model.rotary_emb", "model.layers model.norm"};
static const Names gpt2_names = {"transformer.wte", "transformer.h", "transformer.ln_f",
                                 "transformer.rotary_emb",
                                 "transformer.drop transformer.h transformer.ln_f"};

typedef struct {
    SimModelSpec *spec;
    const SimTransformerShape *shape;
    const Names *names;
    SimVocabularyBlock vocabulary;
    gint64 max_keys;             /* that any query could see */
    const char *cosines, *sines; /* NULL where no tables are made */
    const char *stream;          /* the name that the next block reads */
} Recipe;

gboolean sim_layers_have(const SimTransformerShape *shape, const SimBlockType *type)
{
    if (shape->patterns == NULL && type == &sim_block_mlp)
        return shape->experts == 0 || shape->dense_layers > 0 || shape->expert_layer_period > 1;
    if (shape->patterns == NULL)
        return type == &sim_block_attention || (type == &sim_block_experts && shape->experts > 0);
    for (guint i = 0; i < shape->patterns->len * SIM_MAX_LAYER_BLOCKS; i++) {
        const SimLayerPattern *pattern =
            &g_array_index(shape->patterns, SimLayerPattern, i / SIM_MAX_LAYER_BLOCKS);
        if (pattern->blocks[i % SIM_MAX_LAYER_BLOCKS].type == type)
            return TRUE;
    }
    return FALSE;
}

gboolean sim_layer_has_experts(const SimTransformerShape *shape, gint64 layer)
{
    return shape->experts > 0 && layer >= shape->dense_layers &&
           layer % shape->expert_layer_period == shape->expert_layer_offset;
}

/* Layers of full attention are spread evenly, each after its sliding ones. */
static gboolean has_window(const SimTransformerShape *shape, gint64 layer)
{
    double full = 1 - shape->sliding_layer_fraction + 1e-9;
    gboolean is_full = floor((double)(layer + 1) * full) > floor((double)layer * full);
    return shape->sliding_window > 0 && !is_full;
}

static void add_norm(const Recipe *recipe, const char *name, const char *module, const char *output)
{
    SimResidualBlock norm = {name, module, recipe->shape->norm, FALSE};
    sim_spec_add_block(recipe->spec,
                       (SimBlock){&sim_block_norm, &norm, {recipe->stream}, .outputs = {output}});
}

/* x + block(norm(x)). The norms' modules go by the block's @position in its layer. */
static void add_branch(Recipe *recipe, const char *name, guint position, SimBlock block)
{
    const SimTransformerShape *shape = recipe->shape;
    const char *before = position == 0       ? "input_layernorm"
                         : shape->post_norms ? "pre_feedforward_layernorm"
                                             : "post_attention_layernorm";
    const char *after = position == 0 ? "post_attention_layernorm" : "post_feedforward_layernorm";
    add_norm(recipe, name, before, "branch");
    block.inputs[0] = block.outputs[0] = "branch";
    sim_spec_add_block(recipe->spec, block);

    SimResidualBlock end = {name, shape->post_norms ? after : NULL, shape->norm, shape->dropout};
    sim_spec_add_block(
        recipe->spec,
        (SimBlock){&sim_block_residual, &end, {recipe->stream, "branch"}, .outputs = {SIM_HIDDEN}});
    recipe->stream = SIM_HIDDEN;
}

/* In T5, the first layer of each stack has the table of relative positions, and each layer of the
 * decoder also attends to the encoder's output. */
static void add_attention(Recipe *recipe, gint64 layer, guint position)
{
    const SimTransformerShape *shape = recipe->shape;
    gboolean slides = shape->sliding_window < recipe->max_keys && has_window(shape, layer);
    gboolean starts_stack = layer == 0 || layer == shape->encoder_layers;
    SimAttentionBlock attention = {
        shape->heads,
        shape->kv_heads,
        shape->head_dim,
        .window = slides ? shape->sliding_window : 0,
        .relative_positions = starts_stack ? shape->relative_positions : 0,
        .mla = shape->mla,
        .norm = shape->norm,
        .qkv_bias = shape->qkv_bias,
        .out_bias = shape->out_bias,
        .qk_norm = shape->qk_norm,
        .rotary = shape->rotary,
        .dropout = shape->dropout,
        .sinks = shape->attention_sinks,
        .is_unmasked = layer < shape->encoder_layers,
    };
    add_branch(recipe, "attention", position,
               (SimBlock){&sim_block_attention, &attention,
                          .inputs = {NULL, NULL, recipe->cosines, recipe->sines}});
    if (shape->encoder_layers == 0 || layer < shape->encoder_layers)
        return;
    attention.window = attention.relative_positions = 0;
    attention.rotary = FALSE;
    attention.is_unmasked = TRUE;
    add_branch(recipe, "cross_attention", position + 1,
               (SimBlock){&sim_block_attention, &attention, .inputs = {NULL, "encoder_output"}});
}

/* Attention, the MLP and the experts have their shapes from the flat keys. */
static void add_layer_block(Recipe *recipe, gint64 layer, guint position, SimBlock block)
{
    const SimTransformerShape *shape = recipe->shape;
    const SimMlpBlock mlp = {shape->ffn, shape->gated, shape->mlp_bias};
    const SimExpertsBlock experts = {
        shape->experts,         shape->top_k,     shape->expert_ffn, shape->shared_expert_ffn,
        shape->capacity_factor, shape->gated,     shape->mlp_bias,   shape->router_bias,
        shape->expert_groups,   shape->top_groups};
    if (block.type == &sim_block_attention)
        add_attention(recipe, layer, position);
    else if (block.type == &sim_block_mlp)
        add_branch(recipe, "mlp", position, (SimBlock){block.type, .shape = &mlp});
    else if (block.type == &sim_block_experts)
        add_branch(recipe, "mlp", position, (SimBlock){block.type, .shape = &experts});
    else
        add_branch(recipe, block.type->name, position, block);
}

static void add_layer(Recipe *recipe, gint64 layer)
{
    const SimTransformerShape *shape = recipe->shape;
    const SimLayerPattern usual = {
        2,
        {{.type = &sim_block_attention},
         {.type = sim_layer_has_experts(shape, layer) ? &sim_block_experts : &sim_block_mlp}}};
    const SimLayerPattern *pattern =
        shape->patterns != NULL
            ? &g_array_index(shape->patterns, SimLayerPattern, layer % shape->patterns->len)
            : &usual;
    sim_spec_add_layer(recipe->spec, recipe->names->layers, layer);
    for (guint i = 0; i < pattern->n_blocks; i++)
        add_layer_block(recipe, layer, i, pattern->blocks[i]);
    if (layer + 1 == shape->encoder_layers && layer + 1 < shape->layers) {
        add_norm(recipe, "encoder", "final_layer_norm", "encoder_output");
        recipe->stream = "decoder_input";
    }
}

/* From the tokens called @ids, or from the batch's if that is NULL, to "logits". */
static void add_model(Recipe *recipe, const char *ids)
{
    const SimTransformerShape *shape = recipe->shape;
    SimModelSpec *spec = recipe->spec;
    SimBlock embedding = {
        &sim_block_embedding, &recipe->vocabulary, {ids}, .outputs = {SIM_HIDDEN, "decoder_input"}};
    SimRotaryBlock rotary = {recipe->names->rotary,
                             shape->mla.kv_rank > 0 ? shape->mla.qk_rope_dim : shape->head_dim};
    SimBlock tables = {&sim_block_rotary_tables, &rotary, {ids}, .outputs = {"cosines", "sines"}};
    sim_spec_add_unit(spec, "");
    sim_spec_add_block(spec, embedding);
    if (recipe->cosines != NULL)
        sim_spec_add_block(spec, tables);

    recipe->stream = SIM_HIDDEN;
    for (gint64 layer = 0; layer < shape->layers; layer++)
        add_layer(recipe, layer);

    SimBlock head = {&sim_block_lm_head, &recipe->vocabulary, {"logits"}, .outputs = {"logits"}};
    sim_spec_add_unit(spec, "");
    add_norm(recipe, "final", recipe->names->norm, "logits");
    if (shape->encoder_layers < shape->layers)
        sim_spec_add_block(spec, head);
}

static Recipe start(const SimTransformerShape *shape, gint64 max_keys)
{
    const Names *names = shape->learned_positions > 0 ? &gpt2_names : &llama_names;
    gboolean has_logits = shape->encoder_layers < shape->layers;
    SimVocabularyBlock vocabulary = {
        names->table,
        names->declared,
        shape->vocab,
        shape->hidden,
        shape->learned_positions,
        .is_tied = shape->tied_embeddings && has_logits,
        .dropout = shape->dropout,
        .feeds_decoder = shape->encoder_layers > 0 && has_logits,
    };
    return (Recipe){sim_spec_new(), shape, names, vocabulary, .max_keys = max_keys};
}

SimModelSpec *sim_transformer_for_training(const SimTransformerShape *shape, gint64 seq)
{
    Recipe recipe = start(shape, seq);
    recipe.spec->trains = TRUE;
    sim_spec_add_call(recipe.spec, "", (SimTokens){seq, 0, seq}, 1);
    add_model(&recipe, NULL);
    sim_spec_add_block(recipe.spec, (SimBlock){&sim_block_cross_entropy, .inputs = {"logits"}});
    return recipe.spec;
}

static void add_generating_step(Recipe *recipe)
{
    SimBlock choice = {&sim_block_choose_tokens, &recipe->vocabulary, .inputs = {"logits", "ids"}};
    add_model(recipe, "ids");
    sim_spec_add_unit(recipe->spec, NULL);
    sim_spec_add_block(recipe->spec, choice);
}

/* T5EncoderModel, as diffusion pipelines have it. */
static void add_encoder(SimModelSpec *spec, const SimTransformerShape *shape)
{
    SimComponent t5 = {.layers = shape->layers,
                       .hidden = shape->hidden,
                       .heads = shape->heads,
                       .head_dim = shape->head_dim,
                       .ffn = shape->ffn,
                       .vocab = shape->vocab,
                       .positions = shape->relative_positions,
                       .gated = shape->gated};
    SimFillBlock copy = {.name = "return"};
    sim_spec_add_unit(spec, "");
    sim_spec_add_block(spec, (SimBlock){&sim_block_t5_encoder, &t5, {"ids"}, .outputs = {"last"}});
    sim_spec_add_unit(spec, NULL);
    sim_spec_add_block(spec, (SimBlock){&sim_block_fill, &copy, .inputs = {"last"}});
}

/* The work of a later token is linear in the keys before it, so all are run at the mean length. */
SimModelSpec *sim_transformer_for_generating(const SimTransformerShape *shape, gint64 batch,
                                             gint64 prompt_tokens, gint64 new_tokens)
{
    gint64 n_final = prompt_tokens + MAX(new_tokens - 1, 0);
    Recipe recipe = start(shape, n_final);
    SimModelSpec *spec = recipe.spec;
    recipe.vocabulary.samples = new_tokens > 0;
    recipe.cosines = shape->rotary ? "cosines" : NULL;
    recipe.sines = shape->rotary ? "sines" : NULL;

    SimFillBlock prompt = {"input_ids",
                           SIM_SHAPE(sim_whole("batch", batch), sim_whole("seq", prompt_tokens))};
    sim_spec_add_call(spec, "", (SimTokens){prompt_tokens, 0, n_final}, 1);
    sim_spec_add_unit(spec, NULL);
    sim_spec_add_block(spec, (SimBlock){&sim_block_fill, &prompt, .outputs = {"ids"}});
    if (shape->encoder_layers > 0)
        add_encoder(spec, shape);
    else
        add_generating_step(&recipe);

    if (new_tokens > 1) {
        SimTokens later = {1, prompt_tokens + new_tokens / 2 - 1, n_final};
        sim_spec_add_call(spec, "", later, new_tokens - 1);
        add_generating_step(&recipe);
    }
    return spec;
}
