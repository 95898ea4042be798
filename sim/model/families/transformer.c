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
    const char *result;          /* and the one that a branch writes */
    gboolean reuses_weights;
} Recipe;

static void list_blocks(GPtrArray *found, const SimTransformerShape *shape, const GArray *patterns,
                        const SimBlockType *type)
{
    for (guint i = 0; patterns != NULL && i < patterns->len * SIM_MAX_LAYER_BLOCKS; i++) {
        const SimBlock *block = &g_array_index(patterns, SimLayerPattern, i / SIM_MAX_LAYER_BLOCKS)
                                     .blocks[i % SIM_MAX_LAYER_BLOCKS];
        if (block->type == type)
            g_ptr_array_add(found, (gpointer)(block->shape != NULL ? block->shape : shape));
    }
}

static gboolean is_usual(const SimTransformerShape *shape, const SimBlockType *type)
{
    if (type == &sim_block_mlp)
        return shape->experts == 0 || shape->dense_layers > 0 || shape->expert_layer_period > 1;
    return type == &sim_block_attention || (type == &sim_block_experts && shape->experts > 0);
}

GPtrArray *sim_list_layer_blocks(const SimTransformerShape *shape, const SimBlockType *type)
{
    GPtrArray *found = g_ptr_array_new();
    if (shape->patterns == NULL && is_usual(shape, type))
        g_ptr_array_add(found, (gpointer)shape);
    list_blocks(found, shape, shape->patterns, type);
    list_blocks(found, shape, shape->mtp_patterns, type);
    return found;
}

gboolean sim_layers_have(const SimTransformerShape *shape, const SimBlockType *type)
{
    g_autoptr(GPtrArray) found = sim_list_layer_blocks(shape, type);
    return found->len > 0;
}

gboolean sim_layers_attend(const SimTransformerShape *shape)
{
    return sim_layers_have(shape, &sim_block_attention) ||
           sim_layers_have(shape, &sim_block_compressed_attention);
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

static void add_block(const Recipe *recipe, SimBlock block)
{
    block.reuses_weights = recipe->reuses_weights;
    sim_spec_add_block(recipe->spec, block);
}

static void add_norm(const Recipe *recipe, const char *name, const char *module, const char *input,
                     const char *output)
{
    SimResidualBlock norm = {name, module, recipe->shape->norm, FALSE};
    add_block(recipe, (SimBlock){&sim_block_norm, &norm, {input}, .outputs = {output}});
}

/* Returns the name of the residual stream, or of a mix of them where there are several. */
static const char *read_stream(const Recipe *recipe, const char *name, gboolean is_last)
{
    SimStreamsBlock streams = {name, recipe->shape->residual_streams, is_last};
    if (streams.n_streams == 1)
        return recipe->stream;
    add_block(recipe, (SimBlock){&sim_block_read_streams,
                                 &streams,
                                 {recipe->stream},
                                 .outputs = {"mixed", "mixes"}});
    return "mixed";
}

static void widen_stream(const Recipe *recipe)
{
    SimStreamsBlock streams = {.n_streams = recipe->shape->residual_streams};
    if (streams.n_streams > 1)
        add_block(recipe, (SimBlock){&sim_block_widen_streams,
                                     &streams,
                                     {recipe->stream},
                                     .outputs = {recipe->stream}});
}

/* x + block(norm(x)). The norms' modules go by the block's @position in its layer. */
static void add_branch(Recipe *recipe, const char *name, guint position, SimBlock block)
{
    const SimTransformerShape *shape = recipe->shape;
    const char *before = position == 0       ? "input_layernorm"
                         : shape->post_norms ? "pre_feedforward_layernorm"
                                             : "post_attention_layernorm";
    const char *after = position == 0 ? "post_attention_layernorm" : "post_feedforward_layernorm";
    const char *input = read_stream(recipe, name, FALSE);
    if (shape->pre_norms)
        add_norm(recipe, name, before, input, "branch");
    block.inputs[0] = shape->pre_norms ? "branch" : input;
    block.outputs[0] = "branch";
    add_block(recipe, block);

    SimResidualBlock end = {name, shape->post_norms ? after : NULL, shape->norm, shape->dropout};
    SimStreamsBlock streams = {.name = name};
    if (shape->residual_streams > 1)
        add_block(recipe, (SimBlock){&sim_block_write_streams,
                                     &streams,
                                     {recipe->stream, "branch", "mixes"},
                                     .outputs = {recipe->result}});
    else
        add_block(recipe, (SimBlock){&sim_block_residual,
                                     &end,
                                     {recipe->stream, "branch"},
                                     .outputs = {recipe->result}});
    recipe->stream = recipe->result;
}

/* In T5, the first layer of each stack has the table of relative positions, and each layer of the
 * decoder also attends to the encoder's output. */
static void add_attention(Recipe *recipe, const SimTransformerShape *shape, gint64 layer,
                          guint position)
{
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
        .value_dim = shape->value_dim,
        .chunk = shape->attention_chunk < recipe->max_keys ? shape->attention_chunk : 0,
        .indexer = shape->indexer,
        .qk_norm_kind = shape->qk_norm_kind,
        .output_gate = shape->attention_gate,
        .value_norm = shape->value_norm,
        .keys_are_values = shape->keys_are_values,
        .alibi = shape->alibi,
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
    const SimTransformerShape *shape =
        block.type->keys == NULL && block.shape != NULL ? block.shape : recipe->shape;
    const SimMlpBlock mlp = {shape->ffn, shape->gated, shape->mlp_bias};
    const SimExpertsBlock experts = {shape->experts,
                                     shape->top_k,
                                     shape->expert_ffn,
                                     shape->shared_expert_ffn,
                                     shape->capacity_factor,
                                     shape->gated,
                                     shape->mlp_bias,
                                     shape->router_bias,
                                     shape->expert_groups,
                                     shape->top_groups,
                                     .latent = shape->expert_latent,
                                     .shared_gate = shape->shared_expert_gate,
                                     .norms = shape->expert_norms};
    if (block.type == &sim_block_attention)
        add_attention(recipe, shape, layer, position);
    else if (block.type == &sim_block_mlp)
        add_branch(recipe, "mlp", position, (SimBlock){block.type, .shape = &mlp});
    else if (block.type == &sim_block_experts)
        add_branch(recipe, "mlp", position, (SimBlock){block.type, .shape = &experts});
    else
        add_branch(recipe, block.type->name, position, block);
}

static SimLayerPattern pattern_of(const SimTransformerShape *shape, gint64 layer)
{
    if (shape->patterns != NULL)
        return g_array_index(shape->patterns, SimLayerPattern, layer % shape->patterns->len);
    const SimBlockType *second =
        sim_layer_has_experts(shape, layer) ? &sim_block_experts : &sim_block_mlp;
    return (SimLayerPattern){2, .blocks = {{.type = &sim_block_attention}, {.type = second}}};
}

static void add_layer(Recipe *recipe, gint64 layer)
{
    const SimTransformerShape *shape = recipe->shape;
    const SimLayerPattern pattern = pattern_of(shape, layer);
    sim_spec_add_layer(recipe->spec, recipe->names->layers, layer);
    for (guint i = 0; i < pattern.n_blocks; i++)
        add_layer_block(recipe, layer, i, pattern.blocks[i]);
    if (layer + 1 == shape->encoder_layers && layer + 1 < shape->layers) {
        add_norm(recipe, "encoder", "final_layer_norm", recipe->stream, "encoder_output");
        recipe->stream = "decoder_input";
    }
}

static const char *name_mtp_output(gint64 depth)
{
    return sim_format_name("mtp_hidden_%d", (int)depth);
}

/* The head frees @output, so a unit that goes on to another token does so from its own stream. */
static void end_mtp_module(Recipe *recipe, const char *output)
{
    SimFillBlock copy = {.name = "mtp_output"};
    if (recipe->shape->residual_streams == 1)
        add_norm(recipe, "final", "final_layernorm", recipe->stream, output);
    else
        add_block(recipe,
                  (SimBlock){&sim_block_fill, &copy, {recipe->stream}, .outputs = {output}});
    recipe->stream = recipe->shape->mtp_shared ? recipe->stream : output;
}

/* Each module is a unit, with a layer like the last. A shared module is one unit, which goes
 * through its weights again for each token. */
static void add_mtp_modules(Recipe recipe)
{
    const SimTransformerShape *shape = recipe.shape;
    const SimLayerPattern pattern = shape->mtp_patterns != NULL
                                        ? g_array_index(shape->mtp_patterns, SimLayerPattern, 0)
                                        : pattern_of(shape, shape->layers - 1);
    SimMtpBlock start = {recipe.vocabulary, shape->norm};
    for (gint64 depth = 0; depth < shape->mtp_layers; depth++) {
        recipe.reuses_weights = shape->mtp_shared && depth > 0;
        if (!recipe.reuses_weights)
            sim_spec_add_layer(recipe.spec, "mtp.layers", recipe.spec->n_mtp_units++);
        recipe.result = "mtp_stream";
        const char *input = read_stream(&recipe, "mtp", TRUE);
        add_block(&recipe,
                  (SimBlock){&sim_block_mtp_input, &start, {input}, .outputs = {recipe.result}});
        recipe.stream = recipe.result;
        widen_stream(&recipe);
        for (guint i = 0; i < pattern.n_blocks; i++)
            add_layer_block(&recipe, shape->layers - 1, i, pattern.blocks[i]);
        end_mtp_module(&recipe, name_mtp_output(depth));
    }
}

/* Each module's output goes through the model's own head. Several streams are mixed and normalised
 * only here, as the next module takes them all. */
static void add_mtp_losses(Recipe recipe)
{
    recipe.reuses_weights = TRUE;
    for (gint64 depth = 0; depth < recipe.shape->mtp_layers; depth++) {
        const char *input = recipe.stream = name_mtp_output(depth);
        if (recipe.shape->residual_streams > 1) {
            add_norm(&recipe, "final", recipe.names->norm, read_stream(&recipe, "head", TRUE),
                     "logits");
            input = "logits";
        }
        add_block(
            &recipe,
            (SimBlock){&sim_block_lm_head, &recipe.vocabulary, {input}, .outputs = {"logits"}});
        add_block(&recipe, (SimBlock){&sim_block_cross_entropy, .inputs = {"logits"}});
    }
}

/* From the tokens called @ids, or from the batch's if that is NULL, to "logits". */
static void add_model(Recipe *recipe, const char *ids)
{
    const SimTransformerShape *shape = recipe->shape;
    SimModelSpec *spec = recipe->spec;
    SimVocabularyBlock table = recipe->vocabulary;
    table.is_tied |= spec->trains && shape->mtp_layers > 0;
    SimBlock embedding = {
        &sim_block_embedding, &table, {ids}, .outputs = {SIM_HIDDEN, "decoder_input"}};
    SimRotaryBlock rotary = {recipe->names->rotary,
                             shape->mla.kv_rank > 0 ? shape->mla.qk_rope_dim : shape->head_dim};
    SimBlock tables = {&sim_block_rotary_tables, &rotary, {ids}, .outputs = {"cosines", "sines"}};
    sim_spec_add_unit(spec, "");
    sim_spec_add_block(spec, embedding);
    if (recipe->cosines != NULL)
        sim_spec_add_block(spec, tables);

    recipe->stream = recipe->result = SIM_HIDDEN;
    if (shape->embedding_norm)
        add_norm(recipe, "embedding", "word_embeddings_layernorm", SIM_HIDDEN, SIM_HIDDEN);
    widen_stream(recipe);
    for (gint64 layer = 0; layer < shape->layers; layer++)
        add_layer(recipe, layer);
    if (spec->trains)
        add_mtp_modules(*recipe);

    SimBlock head = {&sim_block_lm_head, &recipe->vocabulary, {"logits"}, .outputs = {"logits"}};
    sim_spec_add_unit(spec, "");
    add_norm(recipe, "final", recipe->names->norm, read_stream(recipe, "head", TRUE), "logits");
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
    add_mtp_losses(recipe);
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
    if (shape->rotary && sim_layers_attend(shape)) {
        recipe.cosines = "cosines";
        recipe.sines = "sines";
    }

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
