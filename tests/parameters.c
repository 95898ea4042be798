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
    {"model=llama2-7b", 6738415616},    {"model=llama2-13b", 13015864320},
    {"model=llama2-70b", 68976648192},  {"model=llama3-8b", 8030261248},
    {"model=llama3-70b", 70553706496},  {"model=llama3-405b", 405853388800},
    {"model=llama3.2-1b", 1235814400},  {"model=llama3.2-3b", 3212749824},
    {"model=mistral-7b", 7241732096},   {"model=qwen2.5-7b", 7615616512},
    {"model=qwen2.5-32b", 32763876352}, {"model=qwen2.5-72b", 72706203648},
    {"model=qwen3-8b", 8190735360},     {"model=qwen3-32b", 32762123264},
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

void add_parameter_tests(TCase *tests)
{
    add_table_test(tests, test_catalogue_has_the_published_counts, published);
    add_table_test(tests, test_gpt3_follows_its_formula, gpt3);
    tcase_add_test(tests, test_padding_and_layout_do_not_change_the_count);
    add_table_test(tests, test_config_of_each_gated_family, families);
    tcase_add_test(tests, test_config_of_gpt2_has_its_published_count);
}
