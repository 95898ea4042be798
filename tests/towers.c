/* Encoders, alone and in front of a language model, against transformers and closed forms. */
#include "plan/memory.h"
#include "toys.h"

#define LAYERS "'num_hidden_layers': 3, 'hidden_size': 128, 'num_attention_heads': 4, "
#define SMALL LAYERS "'intermediate_size': 320"
#define BERT                                                                                       \
    SMALL ", 'model_type': 'bert', 'vocab_size': 1000, 'max_position_embeddings': 130, "           \
          "'type_vocab_size': 3, 'num_labels': 5"
#define TEXT                                                                                       \
    "'num_hidden_layers': 4, 'hidden_size': 256, 'num_attention_heads': 8, "                       \
    "'num_key_value_heads': 4, 'intermediate_size': 512, 'vocab_size': 2000, 'head_dim': 32"
#define WHISPER                                                                                    \
    "'model_type': 'whisper', 'd_model': 128, 'encoder_layers': 3, 'decoder_layers': 2, "          \
    "'encoder_attention_heads': 4, 'decoder_attention_heads': 8, 'encoder_ffn_dim': 256, "         \
    "'decoder_ffn_dim': 384, 'vocab_size': 60000, 'num_mel_bins': 128, "                           \
    "'max_source_positions': 200"

/* As transformers 5.27 builds them on the meta device. */
static const struct {
    const char *config;
    gint64 n_parameters;
} counts[] = {
    {BERT ", 'architectures': ['BertForMaskedLM']", 609832},
    {BERT ", 'architectures': ['BertForPreTraining']", 626602},
    {BERT ", 'architectures': ['BertForTokenClassification']", 592709},
    {SMALL ", 'model_type': 'vit', 'num_labels': 7", 571719},
    {WHISPER, 8721920},
    {"'model_type': 'gemma3', 'mm_tokens_per_image': 49, 'text_config': {" TEXT "}, "
     "'vision_config': {" SMALL "}",
     3628160},
    {"'model_type': 'llava', 'text_config': {'model_type': 'llama', " TEXT "}, "
     "'vision_config': {" SMALL "}",
     4331456},
};

START_TEST(test_a_config_has_the_parameters_that_transformers_gives_it)
{
    write_json("config.json", "{%s}", counts[_i].config);
    g_autoptr(SimExperiment) experiment = load_experiment("config.json seq=512 global_batch=1");
    ck_assert_int_eq(experiment->model->n_parameters, counts[_i].n_parameters);
}
END_TEST

#define TOWER                                                                                      \
    "model.vision={\"layers\":2,\"hidden\":128,\"heads\":4,\"ffn\":512,\"patch_size\":8,"          \
    "\"merge\":4} images.size=64 "
#define TOY TOY_MODEL "global_batch=4 "
#define FROZEN "freeze=[\"vision\"] "

static const double hidden = 256, seq = 64, width = 128, patches = 64, patch_values = 3 * 8 * 8;
static const double layer_weights = 12 * width * width;
static const double layer_parameters = layer_weights + 13 * width;
static const double tower_parameters = (patch_values + 3) * width + 2 * layer_parameters;
static const double projector_flops = 2 * (patches / 4) * 4 * width * hidden;

static double added_flops(const char *words)
{
    g_autoptr(SimExperiment) text = load_experiment(TOY);
    g_autoptr(SimExperiment) both = load_experiment(TOY TOWER "%s", words);
    return (both->model->step_flops - text->model->step_flops) / 4;
}

static double layers_flops(double keys)
{
    return 2 * patches * (2 * layer_weights + 4 * keys * width);
}

/* The pixels get no gradient. */
START_TEST(test_a_tower_works_on_its_own_tokens)
{
    double stem = 2 * patches * patch_values * width;
    double image = 2 * stem + 3 * (layers_flops(patches) + projector_flops);
    assert_close(added_flops(""), image, 1e-9);
    assert_close(added_flops("images.count=3"), 3 * image, 1e-9);
    assert_close(added_flops("model.vision.window=16"),
                 image - 3 * (layers_flops(patches) - layers_flops(16)), 1e-9);
    assert_close(added_flops(FROZEN), stem + layers_flops(patches) + 2 * projector_flops, 1e-9);
}
END_TEST

static const char *const sharded[] = {
    "framework=fsdp1 fsdp.fp32_shards=false",
    "framework=xla fsdp.fp32_shards=false",
    "framework=deepspeed zero_optimization.stage3_param_persistence_threshold=0",
};

START_TEST(test_zero_3_shards_frozen_weights_and_keeps_no_state_for_them)
{
    const char *job = TOY TOWER "parallel.dp=4 parallel.zero=3";
    g_autoptr(SimExperiment) trained = load_experiment("%s %s", job, sharded[_i]);
    g_autoptr(SimExperiment) frozen = load_experiment("%s %s " FROZEN, job, sharded[_i]);
    ck_assert_double_eq(
        (double)(frozen->model->n_parameters - frozen->model->n_trainable_parameters),
        tower_parameters);
    ck_assert_double_eq(resident_bytes(frozen, SIM_MEMORY_WEIGHTS),
                        2 * (double)frozen->model->n_parameters / 4);
    ck_assert_double_eq(resident_bytes(trained, SIM_MEMORY_OPTIMIZER) -
                            resident_bytes(frozen, SIM_MEMORY_OPTIMIZER),
                        12 * tower_parameters / 4);
}
END_TEST

START_TEST(test_fsdp_gathers_frozen_layers_once_and_never_reduces_them)
{
    const char *job = TOY TOWER FROZEN "parallel.dp=4 framework=fsdp2";
    g_autoptr(SimExperiment) two = load_experiment("%s", job);
    g_autoptr(SimExperiment) three = load_experiment("%s model.vision.layers=3", job);
    ck_assert_double_eq(traffic_of(three, 0, "dp", "all_gather").size_bytes -
                            traffic_of(two, 0, "dp", "all_gather").size_bytes,
                        2 * layer_parameters);
    ck_assert_double_eq(traffic_of(three, 0, "dp", "reduce_scatter").size_bytes,
                        traffic_of(two, 0, "dp", "reduce_scatter").size_bytes);
}
END_TEST

static double sent_bytes(const SimExperiment *experiment, guint stage, SimPhase phase)
{
    const SimProgram *program = experiment->schedule->programs->pdata[stage];
    double size_bytes = 0;
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        for (guint i = 0; at.op->kind == SIM_OP_TRANSFER && i < at.op->n_messages; i++) {
            if (at.op->phase == phase &&
                sim_program_slot(program, at.op->messages[i].slot)->role == SIM_SLOT_SEND)
                size_bytes += (double)at.op->messages[i].size_bytes;
        }
    }
    return size_bytes;
}

/* The embedded text travels beside the tower's stream. Only what trains gets a gradient back. */
START_TEST(test_a_tower_has_stages_of_its_own)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(TOY TOWER FROZEN "parallel.pp=3 parallel.tower_stages=2 overlap.pp=true");
    ck_assert_double_eq(sent_bytes(experiment, 0, SIM_PHASE_FORWARD),
                        4 * 2 * (seq * hidden + patches * width));
    ck_assert_double_eq(sent_bytes(experiment, 1, SIM_PHASE_FORWARD), 4 * 2 * seq * hidden);
    ck_assert_double_eq(sent_bytes(experiment, 1, SIM_PHASE_BACKWARD), 4 * 2 * seq * hidden);
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
}
END_TEST

START_TEST(test_an_encoders_output_follows_the_decoder_through_a_pipeline)
{
    write_json("config.json", "{" WHISPER "}");
    g_autoptr(SimExperiment) experiment = load_experiment(
        "config.json seq=64 global_batch=4 parallel.pp=3 parallel.tower_stages=1 overlap.pp=true");
    for (guint stage = 0; stage < 2; stage++) {
        ck_assert_double_eq(sent_bytes(experiment, stage, SIM_PHASE_FORWARD),
                            4 * 2 * (64 + 200) * 128);
        ck_assert_double_eq(sent_bytes(experiment, stage + 1, SIM_PHASE_BACKWARD),
                            4 * 2 * (64 + 200) * 128);
    }
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
}
END_TEST

static const struct {
    const char *words, *message;
} faults[] = {
    {TOY TOWER "images.count=5", "includes the 80 tokens"},
    {TOY TOWER "images.size=72", "multiple of 16"},
    {TOY TOWER "model.vision.image_size=32", "scales every image to 32"},
    {TOY TOWER "model.vision.deepstack_layers=[2]", "give layers of the tower"},
    {TOY TOWER "freeze=[\"vision\",\"projector\",\"language\"]", "nothing to train"},
    {TOY TOWER "parallel.pp=2 parallel.tower_stages=2", "give at most 1"},
    {TOY FROZEN, "does not have"},
    {TOY "model.vision.layers=2", "model.vision.hidden: missing"},
    {TOY "model.encoder_layers=2 parallel.pp=2 parallel.chunks=2", "one stage on each rank"},
};

START_TEST(test_bad_towers_are_refused)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment(faults[_i].words, &error));
    assert_contains(error->message, faults[_i].message);
}
END_TEST

void add_tower_tests(TCase *tests)
{
    add_table_test(tests, test_a_config_has_the_parameters_that_transformers_gives_it, counts);
    tcase_add_test(tests, test_a_tower_works_on_its_own_tokens);
    add_table_test(tests, test_zero_3_shards_frozen_weights_and_keeps_no_state_for_them, sharded);
    tcase_add_test(tests, test_fsdp_gathers_frozen_layers_once_and_never_reduces_them);
    tcase_add_test(tests, test_a_tower_has_stages_of_its_own);
    tcase_add_test(tests, test_an_encoders_output_follows_the_decoder_through_a_pipeline);
    add_table_test(tests, test_bad_towers_are_refused, faults);
}
