/* Parameter counts are exact. */
#include "toys.h"

static gint64 count_parameters(const char *words)
{
    g_autoptr(SimExperiment) experiment = load_experiment("%s seq=64 global_batch=1", words);
    return experiment->model->n_parameters;
}

/* The sizes of the published checkpoints. */
static const struct {
    const char *words;
    gint64 count;
} published[] = {
    {"model=llama2-7b", 6738415616},
    {"model=llama2-13b", 13015864320},
    {"model=llama2-70b", 68976648192},
    {"model=llama3-8b", 8030261248},
    {"model=llama3-70b", 70553706496},
    {"model=llama3-405b", 405853388800},
    {"model=llama3.2-1b", 1235814400},
    {"model=llama3.2-3b", 3212749824},
    {"model=mistral-7b", 7241732096},
    {"model=qwen2.5-7b", 7615616512},
    {"model=qwen2.5-32b", 32763876352},
    {"model=qwen2.5-72b", 72706203648},
    {"model=qwen3-8b", 8190735360},
    {"model=qwen3-32b", 32762123264},
    /* As transformers 5.27 counts them on the meta device. */
    {"model=mixtral-8x7b", 46702792704},
    {"model=mixtral-8x22b", 140620634112},
    {"model=qwen3-30b-a3b", 30532122624},
    {"model=qwen3-235b-a22b", 235093634560},
    {"model=deepseek-v3", 671026404352},
    {"model=gpt-oss-20b", 20914757184},
    {"model=gpt-oss-120b", 116829156672},
    {"model=gemma2-2b", 2614341888},
    {"model=gpt2-medium", 354823168},
    {"model=t5-3b", 2851598336},
    /* The checkpoint less its vision tower. */
    {"model=gemma3-12b", 12187325040 - 421290864},
};

START_TEST(test_catalogue_has_the_published_counts)
{
    ck_assert_int_eq(count_parameters(published[_i].words), published[_i].count);
}
END_TEST

/* Layers and widths from Brown et al. (2020), table 2.1. */
static const struct {
    const char *words;
    gint64 layers, hidden;
} gpt3[] = {
    {"model=gpt3-125m", 12, 768},  {"model=gpt3-350m", 24, 1024}, {"model=gpt3-760m", 24, 1536},
    {"model=gpt3-2.7b", 32, 2560}, {"model=gpt3-6.7b", 32, 4096}, {"model=gpt3-175b", 96, 12288},
};

/* Narayanan et al. (2021), equation 2, and the last norm. */
START_TEST(test_gpt3_follows_its_formula)
{
    gint64 h = gpt3[_i].hidden;
    ck_assert_int_eq(count_parameters(gpt3[_i].words),
                     gpt3[_i].layers * (12 * h * h + 13 * h) + (50257 + 2048) * h + 2 * h);
}
END_TEST

START_TEST(test_padding_and_layout_do_not_change_the_count)
{
    ck_assert_int_eq(count_parameters("model=gpt3-125m parallel.tp=4 parallel.pp=3"),
                     count_parameters("model=gpt3-125m"));
    ck_assert_int_eq(count_parameters("model=llama3-8b parallel.tp=16"), 8030261248);
}
END_TEST

enum { L = 3, H = 64, HEADS = 4, KV_HEADS = 2, F = 96, V = 101 };

/* The matrices of a gated layer whose heads are @d wide. */
#define MATRICES(d) (2 * H * (HEADS + KV_HEADS) * (d) + 3 * H * F)
#define QKV_BIASES(d) ((HEADS + 2 * KV_HEADS) * (d))

static const struct {
    const char *type, *more;
    gint64 layer, n_tables;
} families[] = {
    {"llama", "", MATRICES(16) + 2 * H, 2},
    {"llama", ", 'tie_word_embeddings': true, 'head_dim': 8", MATRICES(8) + 2 * H, 1},
    {"llama", ", 'attention_bias': true, 'mlp_bias': true",
     MATRICES(16) + 2 * H + QKV_BIASES(16) + H + 2 * F + H, 2},
    {"mistral", ", 'sliding_window': 16", MATRICES(16) + 2 * H, 2},
    {"mistral", ", 'sliding_window': null, 'head_dim': null", MATRICES(16) + 2 * H, 2},
    {"phi3", "", MATRICES(16) + 2 * H, 2},
    {"qwen2", "", MATRICES(16) + 2 * H + QKV_BIASES(16), 2},
    {"qwen3", ", 'head_dim': 32", MATRICES(32) + 2 * H + 2 * 32, 2},
    {"gemma", "", MATRICES(256) + 2 * H, 1},
    {"gemma2", ", 'head_dim': 32", MATRICES(32) + 4 * H, 1},
    {"gemma3_text", ", 'head_dim': 32", MATRICES(32) + 4 * H + 2 * 32, 1},
};

START_TEST(test_config_of_each_gated_family)
{
    write_json("config.json",
               "{'model_type': '%s', 'num_hidden_layers': %d, 'hidden_size': %d,"
               " 'num_attention_heads': %d, 'num_key_value_heads': %d, 'intermediate_size': %d,"
               " 'vocab_size': %d%s}",
               families[_i].type, L, H, HEADS, KV_HEADS, F, V, families[_i].more);
    gint64 expected = L * families[_i].layer + families[_i].n_tables * V * H + H;
    ck_assert_int_eq(count_parameters("config.json"), expected);
    ck_assert_int_eq(count_parameters("model=config.json"), expected);
}
END_TEST

START_TEST(test_config_of_gpt2_has_its_published_count)
{
    write_json("config.json", "{'model_type': 'gpt2', 'n_layer': 12, 'n_embd': 768, 'n_head': 12,"
                              " 'n_inner': null, 'n_positions': 1024, 'vocab_size': 50257}");
    ck_assert_int_eq(count_parameters("config.json"), 124439808);
}
END_TEST

#define DECODER                                                                                    \
    "'num_hidden_layers': 5, 'hidden_size': 64, 'num_attention_heads': 4, 'num_key_value_heads': " \
    "4, 'intermediate_size': 96, 'vocab_size': 101, 'num_experts_per_tok': 2, "
#define MIXTRAL DECODER "'num_local_experts': 8"
#define QWEN DECODER "'num_experts': 8, 'moe_intermediate_size': 24"
#define DEEPSEEK DECODER "'n_routed_experts': 8, 'moe_intermediate_size': 24"
#define T5 "'d_model': 64, 'd_ff': 96, 'num_layers': 3, 'num_heads': 4, 'vocab_size': 101"

/* The counts are those of transformers 5.27, unless they are sums. */
static const struct {
    const char *type, *members;
    gint64 count;
    const char *note;
} configs[] = {
    {"mixtral", MIXTRAL, 835392, NULL},
    {"mixtral", MIXTRAL ", 'quantization_config': {}", 835392, "quantization_config"},
    {"gpt_oss", MIXTRAL, 1095612, NULL},
    {"gpt_oss", MIXTRAL ", 'attention_bias': false", 1091452, NULL},
    {"qwen3_moe", QWEN, 282592, NULL},
    {"qwen3_moe", QWEN ", 'decoder_sparse_step': 2", 225760, NULL},
    {"qwen3_moe", QWEN ", 'mlp_only_layers': [0, 1]", 244704, NULL},
    {"qwen3_moe", QWEN ", 'mlp_only_layers': [2]", 263648, NULL},
    {"qwen3_moe", QWEN ", 'decoder_sparse_step': 2, 'mlp_only_layers': [1]", 206816, NULL},
    {"qwen2_moe", QWEN ", 'shared_expert_intermediate_size': 40", 322112, NULL},
    {"deepseek_v2", DEEPSEEK, 9616192, NULL},
    {"deepseek_v2", DEEPSEEK ", 'q_lora_rank': null, 'first_k_dense_replace': 1", 3436352, NULL},
    /* Layers 0, 2 and 4 have the router, 8 routed experts and 2 shared ones. */
    {"deepseek_v2", DEEPSEEK ", 'moe_layer_freq': 2", 9616192 - 2 * 64 * (8 + 3 * 10 * 24 - 3 * 96),
     NULL},
    {"deepseek_v3", DEEPSEEK, 9522496, NULL},
    {"deepseek_v3", DEEPSEEK ", 'num_nextn_predict_layers': 1", 9522496, "multi-token"},
    {"t5", T5, 671360, "model.layers=3"},
    {"t5", T5 ", 'num_decoder_layers': 1", 384256, "model.layers=3"},
    {"t5", T5 ", 'feed_forward_proj': 'gated-gelu'", 708224, "model.layers=3"},
    {"t5", T5 ", 'tie_word_embeddings': false", 671360 + 101 * 64, "model.layers=3"},
    {"t5", T5 ", 'architectures': ['T5EncoderModel']", 240512, "model.layers=6"},
    {"mt5", T5, 708224 + 101 * 64, "model.layers=3"},
    {"gemma3",
     "'audio_config': {}, 'text_config': {'hidden_size': 2560, 'intermediate_size': 10240, "
     "'num_hidden_layers': 34}",
     3880263168, "audio_config"},
};

static char *notes_about(const SimWorkload *workload, const char *path)
{
    GString *text = g_string_new("");
    for (guint i = 0; i < workload->notes->len; i++) {
        if (strstr(workload->notes->pdata[i], path) != NULL)
            g_string_append(text, workload->notes->pdata[i]);
    }
    return g_string_free(text, FALSE);
}

START_TEST(test_config_has_the_count_of_transformers)
{
    write_json("config.json", "{'model_type': '%s', %s}", configs[_i].type, configs[_i].members);
    g_autoptr(SimExperiment) experiment = load_experiment("config.json seq=64 global_batch=1");
    ck_assert_int_eq(experiment->model->n_parameters, configs[_i].count);
    g_autofree char *notes = notes_about(experiment->workload, "config.json");
    if (configs[_i].note != NULL)
        assert_contains(notes, configs[_i].note);
    else
        ck_assert_str_eq(notes, "");
}
END_TEST

START_TEST(test_path_chooses_the_encoder_unless_the_file_says)
{
    write_json("encoder.json", "{'model_type': 't5', " T5 "}");
    ck_assert_int_eq(count_parameters("encoder.json"), 240512);
    ck_assert_int_eq(count_parameters("encoder.json model.layers=6"), 671360);
    write_json("encoder.json",
               "{'model_type': 't5', 'architectures': ['T5ForConditionalGeneration'], " T5 "}");
    ck_assert_int_eq(count_parameters("encoder.json"), 671360);
    ck_assert_int_eq(count_parameters("encoder.json model.layers=3"), 240512);
}
END_TEST

static const struct {
    const char *type, *members;
    gint64 window;
    double fraction;
} windows[] = {
    {"gpt_oss", MIXTRAL, 128, 0.5},
    {"mixtral", MIXTRAL, 0, 1},
    {"gemma2", DECODER "'head_dim': 8", 4096, 0.5},
    {"gemma3_text", DECODER "'sliding_window': 512", 512, 5.0 / 6},
    {"gemma3_text", DECODER "'layer_types': ['full_attention']", 0, 1},
    {"qwen2", DECODER "'sliding_window': 32", 0, 1},
    {"qwen2", DECODER "'use_sliding_window': true, 'max_window_layers': 3", 4096, 0.4},
    {"qwen3_moe", QWEN ", 'use_sliding_window': true, 'max_window_layers': 3", 4096, 1},
};

START_TEST(test_config_has_the_windows_of_its_family)
{
    write_json("config.json", "{'model_type': '%s', %s}", windows[_i].type, windows[_i].members);
    g_autoptr(SimWorkload) workload = load_workload("config.json seq=64 global_batch=1");
    ck_assert_int_eq(workload->transformer.sliding_window, windows[_i].window);
    assert_close(workload->transformer.sliding_layer_fraction, windows[_i].fraction, 1e-9);
}
END_TEST

static const struct {
    const char *members, *fault;
} bad_configs[] = {
    {"'_class_name': 'FluxPipeline'", "not a denoiser"},
    {"'model_type': 'llama', " MIXTRAL, "num_local_experts"},
    {"'model_type': 'qwen3_moe', " MIXTRAL, "moe_intermediate_size: missing"},
    {"'model_type': 'qwen3_moe', 'decoder_sparse_step': 0, " QWEN, "decoder_sparse_step"},
    {"'model_type': 'qwen3_moe', 'mlp_only_layers': 2, " QWEN, "mlp_only_layers"},
    {"'model_type': 'deepseek_v3', 'first_k_dense_replace': 5, " DEEPSEEK, "no layer is left"},
    {"'model_type': 'gpt_oss', 'layer_types': ['linear_attention'], " MIXTRAL, "linear_attention"},
    {"'model_type': 't5', 'num_decoder_layers': 'six', " T5, "num_decoder_layers"},
};

START_TEST(test_bad_config_is_refused_by_key)
{
    write_json("config.json", "{%s}", bad_configs[_i].members);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment("config.json seq=64 global_batch=1", &error));
    ck_assert(g_error_matches(error, SIM_ERROR, SIM_ERROR_INPUT));
    assert_contains(error->message, "config.json");
    assert_contains(error->message, bad_configs[_i].fault);
}
END_TEST

void add_parameter_tests(TCase *tests)
{
    add_table_test(tests, test_catalogue_has_the_published_counts, published);
    add_table_test(tests, test_gpt3_follows_its_formula, gpt3);
    tcase_add_test(tests, test_padding_and_layout_do_not_change_the_count);
    add_table_test(tests, test_config_of_each_gated_family, families);
    tcase_add_test(tests, test_config_of_gpt2_has_its_published_count);
    add_table_test(tests, test_config_has_the_count_of_transformers, configs);
    tcase_add_test(tests, test_path_chooses_the_encoder_unless_the_file_says);
    add_table_test(tests, test_config_has_the_windows_of_its_family, windows);
    add_table_test(tests, test_bad_config_is_refused_by_key, bad_configs);
}
