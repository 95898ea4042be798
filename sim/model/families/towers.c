/* As in transformers, the text is embedded first. Then each tower runs, and its tokens take the
 * place of some of the text's, or else every layer attends to them. */
#include "model/families/towers.h"

#include <inttypes.h>

const char *const sim_tower_names[SIM_N_TOWERS] = {"vision", "audio"};

typedef struct {
    SimModelSpec *spec;
    const SimTower *tower;
    SimTowerKind kind;
    const char *stream; /* the name of what its layers hand on */
    guint frozen;
    gint64 text_hidden;
} Recipe;

static gint64 count_patches(const SimTower *tower)
{
    gint64 side = tower->patch_size > 0 ? tower->side / tower->patch_size : 0;
    return tower->patch_size > 0 ? side * side : tower->positions;
}

gint64 sim_tower_tokens(const SimTower *tower)
{
    return count_patches(tower) + tower->class_token;
}

gint64 sim_tower_output_tokens(const SimTower *tower)
{
    return MAX(count_patches(tower) / tower->merge, 1);
}

/* The place of @layer in @layers, or -1. */
static gint find_layer(const GArray *layers, gint64 layer)
{
    for (guint i = 0; layers != NULL && i < layers->len; i++) {
        if (g_array_index(layers, gint64, i) == layer)
            return (gint)i;
    }
    return -1;
}

static void add(const Recipe *recipe, SimBlock block)
{
    guint part = block.type == &sim_block_projector ? SIM_FREEZE_PROJECTOR : 1U << recipe->kind;
    block.is_frozen = (recipe->frozen & part) != 0;
    sim_spec_add_block(recipe->spec, block);
}

static void add_norm(const Recipe *recipe, const char *name, const char *output)
{
    SimResidualBlock norm = {name, sim_join_name(name, "_norm"), .norm = recipe->tower->norm};
    add(recipe, (SimBlock){&sim_block_norm, &norm, {recipe->stream}, .outputs = {output}});
}

static void add_stem(const Recipe *recipe)
{
    const SimTower *tower = recipe->tower;
    gboolean sees = recipe->kind == SIM_TOWER_VISION;
    SimStemBlock stem = {
        tower->n_inputs,
        sim_tower_tokens(tower),
        .patch_values = tower->channels * (sees ? tower->patch_size * tower->patch_size : 1),
        .hidden = tower->hidden,
        .positions = tower->positions,
        .bias = tower->patch_bias,
        .class_token = tower->class_token,
    };
    add(recipe, (SimBlock){sees ? &sim_block_patches : &sim_block_sound, &stem,
                           .outputs = {recipe->stream}});
    if (tower->first_norm)
        add_norm(recipe, "first", recipe->stream);
}

/* x + block(norm(x)), where the block works within each @window unless that is 0. */
static void add_branch(const Recipe *recipe, SimBlock block, gint64 window)
{
    const SimTower *tower = recipe->tower;
    const char *name = block.type->name;
    add_norm(recipe, name, "branch");
    if (window > 0)
        add(recipe, (SimBlock){&sim_block_windows, &window, {"branch"}, .outputs = {"branch"}});
    block.inputs[0] = block.outputs[0] = "branch";
    add(recipe, block);
    if (window > 0)
        add(recipe,
            (SimBlock){
                &sim_block_windows, &window, {"branch", recipe->stream}, .outputs = {"branch"}});
    SimResidualBlock end = {name, tower->post_norms ? sim_join_name(name, "_post_norm") : NULL,
                            .norm = tower->norm, .dropout = tower->dropout};
    add(recipe,
        (SimBlock){
            &sim_block_residual, &end, {recipe->stream, "branch"}, .outputs = {recipe->stream}});
}

static SimProjectorBlock describe_projector(const Recipe *recipe)
{
    const SimTower *tower = recipe->tower;
    SimProjectorBlock projector = {
        sim_tower_output_tokens(tower),
        .merge = tower->averages ? 1 : tower->merge,
        .has_norm = tower->projector_norm != SIM_PROJECTOR_PLAIN,
        .bias = tower->projector_bias,
        .norm = tower->projector_norm == SIM_PROJECTOR_RMS ? SIM_NORM_RMS : SIM_NORM_LAYER,
        .normalises_merged = tower->averages,
    };
    guint n_inner = tower->projector_widths != NULL ? tower->projector_widths->len : 0;
    for (guint i = 0; i < n_inner; i++)
        projector.widths[i] = g_array_index(tower->projector_widths, gint64, i);
    projector.widths[n_inner] = recipe->text_hidden;
    return projector;
}

static const char *name_deepstack(const Recipe *recipe, gint64 index)
{
    return sim_format_name("%s tokens %" PRId64, recipe->stream, index);
}

static void start_unit(const Recipe *recipe, gint64 layer, const char *name)
{
    sim_spec_add_layer(recipe->spec, recipe->stream, layer);
    g_array_index(recipe->spec->units, SimModelUnit, recipe->spec->units->len - 1).name = name;
    recipe->spec->n_tower_units++;
}

/* In Qwen3-VL's DeepStack, some layers have a projector of their own. */
static void add_layer(const Recipe *recipe, gint64 layer)
{
    const SimTower *tower = recipe->tower;
    SimAttentionBlock attention = {
        .heads = tower->heads,
        .kv_heads = tower->kv_heads,
        .head_dim = tower->head_dim,
        .norm = tower->norm,
        .qkv_bias = tower->bias,
        .out_bias = tower->bias,
        .qk_norm = tower->qk_norm,
        .rotary = tower->rotary,
        .dropout = tower->dropout,
        .is_unmasked = TRUE,
        .lacks_key_bias = !tower->key_bias,
    };
    SimMlpBlock mlp = {.ffn = tower->ffn, .gated = tower->gated, .bias = tower->bias};
    start_unit(recipe, layer, sim_format_name("%s layer %" PRId64, recipe->stream, layer));
    add_branch(recipe, (SimBlock){&sim_block_attention, .shape = &attention},
               find_layer(tower->full_layers, layer) < 0 ? tower->window : 0);
    add_branch(recipe, (SimBlock){&sim_block_padded_mlp, .shape = &mlp}, 0);

    gint index = find_layer(tower->deepstack_layers, layer);
    SimProjectorBlock projector = describe_projector(recipe);
    projector.normalises_merged = TRUE;
    if (index >= 0)
        add(recipe, (SimBlock){&sim_block_projector,
                               &projector,
                               {recipe->stream},
                               .outputs = {name_deepstack(recipe, index)}});
}

static void insert_tokens(const Recipe *recipe, const char *tokens)
{
    add(recipe, (SimBlock){&sim_block_insert_tokens, .inputs = {SIM_HIDDEN, tokens},
                           .outputs = {SIM_HIDDEN}});
}

static void add_output(const Recipe *recipe)
{
    const SimTower *tower = recipe->tower;
    start_unit(recipe, -1, sim_join_name(recipe->stream, " output"));
    if (tower->last_norm)
        add_norm(recipe, "last", recipe->stream);
    if (tower->idle_parameters > 0)
        add(recipe, (SimBlock){&sim_block_idle_weights, .shape = &tower->idle_parameters});
    if (tower->is_cross_attended)
        return;
    SimProjectorBlock projector = describe_projector(recipe);
    add(recipe,
        (SimBlock){&sim_block_projector, &projector, {recipe->stream}, .outputs = {"tokens"}});
    insert_tokens(recipe, "tokens");
}

/* Follows the branch of self-attention, whose three blocks are @norm, @self and @residual. */
static void add_cross_attention(const Recipe *recipe, SimBlock norm, SimBlock self,
                                SimBlock residual)
{
    SimResidualBlock before = *(const SimResidualBlock *)norm.shape;
    SimResidualBlock after = *(const SimResidualBlock *)residual.shape;
    SimAttentionBlock attention = *(const SimAttentionBlock *)self.shape;
    before.name = after.name = "cross_attention";
    before.module = "encoder_attn_layer_norm";
    attention.window = 0;
    attention.rotary = FALSE;
    attention.is_unmasked = TRUE;
    norm.shape = &before;
    self.shape = &attention;
    self.inputs[1] = recipe->stream;
    residual.shape = &after;
    sim_spec_add_block(recipe->spec, norm);
    sim_spec_add_block(recipe->spec, self);
    sim_spec_add_block(recipe->spec, residual);
}

/* Takes over a unit of the language model. As in Whisper, a decoder that attends to a tower has a
 * bias on its keys only if the tower does. */
static void keep_unit(const Recipe *recipes, const SimModelUnit *unit, GArray *all_blocks)
{
    const Recipe *audio = &recipes[SIM_TOWER_AUDIO];
    SimBlock *blocks = &g_array_index(all_blocks, SimBlock, unit->first_block);
    SimAttentionBlock attention;
    sim_spec_reopen_unit(audio->spec, *unit);
    for (guint i = 0; i < unit->n_blocks; i++) {
        blocks[i].is_frozen |= (audio->frozen & SIM_FREEZE_LANGUAGE) != 0;
        if (audio->tower->is_cross_attended && blocks[i].type == &sim_block_attention) {
            attention = *(const SimAttentionBlock *)blocks[i].shape;
            attention.lacks_key_bias = !audio->tower->key_bias;
            blocks[i].shape = &attention;
        }
        sim_spec_add_block(audio->spec, blocks[i]);
        if (i >= 2 && blocks[i - 1].shape == &attention)
            add_cross_attention(audio, blocks[i - 2], blocks[i - 1], blocks[i]);
    }

    const Recipe *vision = &recipes[SIM_TOWER_VISION];
    const GArray *deepstack = vision->tower->deepstack_layers;
    if (deepstack != NULL && unit->index >= 0 && unit->index < deepstack->len)
        insert_tokens(vision, name_deepstack(vision, unit->index));
}

void sim_add_towers(SimModelSpec *spec, const SimTowers *towers, gint64 hidden)
{
    if (!sim_has_towers(towers))
        return;
    Recipe recipes[SIM_N_TOWERS];
    for (SimTowerKind kind = 0; kind < SIM_N_TOWERS; kind++)
        recipes[kind] = (Recipe){
            spec, &towers->towers[kind], kind, sim_tower_names[kind], towers->frozen, hidden};
    g_autoptr(GArray) units = NULL;
    g_autoptr(GArray) blocks = NULL;
    sim_spec_take_apart(spec, &units, &blocks);

    keep_unit(recipes, &g_array_index(units, SimModelUnit, 0), blocks);
    for (const Recipe *recipe = recipes; recipe < recipes + SIM_N_TOWERS; recipe++) {
        if (recipe->tower->layers > 0)
            add_stem(recipe);
    }
    for (const Recipe *recipe = recipes; recipe < recipes + SIM_N_TOWERS; recipe++) {
        for (gint64 layer = 0; layer < recipe->tower->layers; layer++)
            add_layer(recipe, layer);
        if (recipe->tower->layers > 0)
            add_output(recipe);
    }
    for (guint i = 1; i < units->len; i++)
        keep_unit(recipes, &g_array_index(units, SimModelUnit, i), blocks);
}
