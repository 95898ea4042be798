/* Hybrid, sparse and multi-token language models, against transformers and closed forms. */
#include "core/io/json_reader.h"
#include "input/resolved.h"
#include "toys.h"

/* What transformers 5.27.1 builds: its parameters, and what torch's FlopCounterMode finds in its
 * linear layers for 128 tokens. Terms added to that are stacked weights, which it multiplies in a
 * bmm. kimi_k2 was built as deepseek_v3, and mimo as qwen2. */
static const struct {
    const char *type, *members;
    gint64 n_parameters;
    double linear_flops;
} configs[] = {
    {"kimi_k2",
     "'num_key_value_heads': 4, 'n_routed_experts': 8, 'n_group': 2, 'topk_group': 1, "
     "'first_k_dense_replace': 1, 'num_experts_per_tok': 2, 'moe_intermediate_size': 32, "
     "'kv_lora_rank': 16, 'q_lora_rank': 24, 'qk_nope_head_dim': 8, 'qk_rope_head_dim': 4, "
     "'v_head_dim': 12",
     124048, 18022400},
    {"deepseek_v32",
     "'num_key_value_heads': 4, 'n_routed_experts': 8, 'n_group': 2, 'topk_group': 1, "
     "'first_k_dense_replace': 1, 'num_experts_per_tok': 2, 'moe_intermediate_size': 32, "
     "'kv_lora_rank': 16, 'q_lora_rank': 24, 'qk_nope_head_dim': 8, 'qk_rope_head_dim': 4, "
     "'v_head_dim': 12, 'index_topk': 8, 'index_head_dim': 16, 'index_n_heads': 2",
     127952, 19005440},
    {"glm_moe_dsa",
     "'num_key_value_heads': 4, 'n_routed_experts': 8, 'n_group': 2, 'topk_group': 1, "
     "'first_k_dense_replace': 1, 'num_experts_per_tok': 2, 'moe_intermediate_size': 32, "
     "'kv_lora_rank': 16, 'q_lora_rank': 24, 'qk_nope_head_dim': 8, 'qk_rope_head_dim': 4, "
     "'v_head_dim': 12, 'index_topk': 8, 'index_head_dim': 16, 'index_n_heads': 2, "
     "'index_topk_pattern': 'FS'",
     126000, 18513920},
    {"deepseek_v4",
     "'num_hidden_layers': 3, 'n_routed_experts': 8, 'num_experts_per_tok': 2, "
     "'moe_intermediate_size': 32, 'index_topk': 8, 'index_head_dim': 16, 'index_n_heads': 2, "
     "'head_dim': 32, 'q_lora_rank': 24, 'o_groups': 2, 'o_lora_rank': 16, "
     "'compress_ratios': [0, 4, 128], 'sliding_window': 8",
     292971, 39550976 + 3 * 2 * 128 * 2 * 16 * 64},
    {"glm4_moe",
     "'n_routed_experts': 8, 'n_group': 2, 'topk_group': 1, 'first_k_dense_replace': 1, "
     "'num_experts_per_tok': 2, 'moe_intermediate_size': 32, 'head_dim': 32, "
     "'use_qk_norm': true, 'attention_bias': true",
     157120, 26345472},
    {"minimax_m2", "'num_local_experts': 4, 'num_experts_per_tok': 2", 379200, 73531392},
    {"minimax", "'num_local_experts': 4, 'num_experts_per_tok': 2, 'block_size': 64", 213888,
     31588352},
    {"mimo", "", 94784, 19922944},
    {"mimo_v2_flash",
     "'n_routed_experts': 8, 'num_experts_per_tok': 2, 'moe_intermediate_size': 32, "
     "'head_dim': 24, 'v_head_dim': 16, 'sliding_window': 8",
     137028, 21364736},
    {"olmo2", "", 94720, 19922944},
    {"bloom", "", 116608, 29360128},
    {"llama4_text",
     "'num_hidden_layers': 4, 'num_local_experts': 4, 'num_experts_per_tok': 1, "
     "'head_dim': 16, 'intermediate_size_mlp': 128, 'interleave_moe_layer_step': 2, "
     "'attention_chunk_size': 16",
     316480, 38928384 + 2 * 2 * 128 * 3 * 64 * 96},
    {"gemma4_text",
     "'hidden_size_per_layer_input': 0, 'enable_moe_block': true, 'num_experts': 4, "
     "'top_k_experts': 2, 'moe_intermediate_size': 32, 'attention_k_eq_v': true, "
     "'head_dim': 16, 'global_head_dim': 32, 'num_global_key_value_heads': 1, "
     "'sliding_window': 8",
     134824, 27918336},
    {"mamba", "'intermediate_size': 128", 81856, 19398656},
    {"jamba", "'num_experts': 4, 'attn_layer_period': 2, 'attn_layer_offset': 1", 170468, 29163520},
    {"nemotron_h",
     "'num_hidden_layers': 4, 'hybrid_override_pattern': 'M*E-', 'head_dim': 16, "
     "'n_routed_experts': 4, 'num_experts_per_tok': 2, 'moe_intermediate_size': 32, "
     "'moe_shared_expert_intermediate_size': 48, 'moe_latent_size': 16, 'mamba_num_heads': 8, "
     "'mamba_head_dim': 8, 'n_groups': 2, 'ssm_state_size': 8",
     85624, 16973824},
    {"granitemoehybrid",
     "'layer_types': ['mamba', 'attention'], 'mamba_n_heads': 8, 'mamba_d_state': 8, "
     "'num_local_experts': 4, 'shared_intermediate_size': 48",
     238760, 37748736},
    {"qwen3_next",
     "'num_experts': 4, 'num_experts_per_tok': 2, 'moe_intermediate_size': 32, "
     "'shared_expert_intermediate_size': 48, 'head_dim': 16, 'linear_key_head_dim': 8, "
     "'linear_value_head_dim': 16, 'linear_num_key_heads': 2, 'linear_num_value_heads': 4, "
     "'full_attention_interval': 2",
     132984, 23363584},
    {"qwen3_5_text",
     "'head_dim': 16, 'linear_key_head_dim': 8, 'linear_value_head_dim': 16, "
     "'linear_num_key_heads': 2, 'linear_num_value_heads': 4, 'full_attention_interval': 2",
     101624, 21626880},
    {"kimi_linear",
     "'num_key_value_heads': 4, 'num_experts': 4, 'num_experts_per_token': 2, "
     "'moe_intermediate_size': 32, 'kv_lora_rank': 16, 'q_lora_rank': 24, "
     "'qk_nope_head_dim': 8, 'qk_rope_head_dim': 4, 'v_head_dim': 12, "
     "'linear_attn_config': {'head_dim': 16, 'num_heads': 4, 'kda_layers': [1], "
     "'full_attn_layers': [2]}",
     112444, 21135360},
};

/* @members go over the sizes that all share. */
static void write_config(const char *type, const char *members)
{
    g_autofree char *text = g_strdelimit(g_strconcat("{", members, "}", NULL), "'", '"');
    g_autoptr(cJSON) config = cJSON_Parse(text);
    const struct {
        const char *key;
        double value;
    } sizes[] = {{"num_hidden_layers", 2},   {"hidden_size", 64},       {"num_attention_heads", 4},
                 {"num_key_value_heads", 2}, {"intermediate_size", 96}, {"vocab_size", 256}};
    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
        if (!cJSON_HasObjectItem(config, sizes[i].key))
            cJSON_AddNumberToObject(config, sizes[i].key, sizes[i].value);
    }
    if (type != NULL)
        cJSON_AddStringToObject(config, "model_type", type);
    g_autofree char *printed = cJSON_Print(config);
    write_file("config.json", "%s", printed);
}

/* The forward FLOPs of the nodes called @name; or with NULL, of all linear layers. */
static double flops_of(const SimExperiment *experiment, const char *name)
{
    double flops = 0;
    for (guint unit = 0; unit < experiment->model->units->len; unit++) {
        const SimGraph *graph = experiment->model->units->pdata[unit];
        for (guint i = 0; i < graph->forward->len; i++) {
            const SimNode *node = graph->forward->pdata[i];
            if (name != NULL ? g_str_equal(node->name, name)
                             : node->kind == SIM_NODE_EINSUM && sim_node_parameter(node) != NULL)
                flops += node->flops;
        }
    }
    return flops;
}

START_TEST(test_config_has_the_parameters_and_flops_of_transformers)
{
    write_config(configs[_i].type, configs[_i].members);
    g_autoptr(SimExperiment) experiment = load_experiment("config.json seq=128 global_batch=1");
    ck_assert_int_eq(experiment->model->n_parameters, configs[_i].n_parameters);
    ck_assert_double_eq(flops_of(experiment, NULL), configs[_i].linear_flops);
}
END_TEST

/* Each plan passes the checker, or it would not load. */
START_TEST(test_config_keeps_its_counts_in_our_keys_and_in_any_layout)
{
    write_config(configs[_i].type, configs[_i].members);
    g_autoptr(SimExperiment) alone =
        load_experiment("config.json seq=128 global_batch=4 model.mtp_layers=1");
    g_autoptr(cJSON) resolved = sim_settings_to_json(alone->workload->settings, "model");
    sim_json_set(resolved, "name", NULL);
    g_autofree char *text = cJSON_Print(resolved);
    write_file("own.json", "{\"model\": %s}", text);
    g_autoptr(SimExperiment) split = load_experiment(
        "own.json seq=128 global_batch=4 parallel.tp=2 parallel.pp=2 recompute=full");
    ck_assert_int_eq(split->model->n_parameters, configs[_i].n_parameters);
    assert_close(split->model->step_flops, alone->model->step_flops, 1e-12);
    g_autoptr(SimExperiment) spread =
        load_experiment("own.json seq=128 global_batch=4 parallel.cp=2 framework=fsdp2");
    ck_assert_int_eq(spread->model->n_parameters, configs[_i].n_parameters);
}
END_TEST

static const double hidden = 256, seq = 64, vocab = 1024, ffn = 1024;

#define TOY TOY_MODEL "global_batch=1 framework=pytorch "

/* Of 24 tokens, each layer's attention has 4 x hidden FLOPs for a pair. */
static const struct {
    const char *words;
    int n_pairs;
} masks[] = {
    {"model.attention_chunk=10", 55 + 55 + 10},
    {"model.indexer.top_k=4", 1 + 2 + 3 + 21 * 4},
    {"model.blocks=attention(sliding_window=2)", 1 + 23 * 2},
    {"model.alibi=true", 24 * 25 / 2},
#define COMPRESSED "model.compressed_attention={\"heads\":8,\"head_dim\":32,\"window\":2} "
    /* Tokens 8 to 15 see one entry, 16 to 23 two, and 24 three. */
    {COMPRESSED "model.blocks=compressed_attention(ratio=8)", 47 + 8 + 8 * 2 + 3},
    {COMPRESSED "model.blocks=compressed_attention(ratio=8,top_k=1)", 47 + 17},
};

START_TEST(test_attention_works_on_the_pairs_that_its_mask_leaves)
{
    g_autoptr(SimExperiment) experiment = load_experiment(TOY "seq=24 %s", masks[_i].words);
    ck_assert_double_eq(flops_of(experiment, "attention"), 4 * 4 * hidden * masks[_i].n_pairs);
}
END_TEST

START_TEST(test_an_indexer_scores_every_pair_and_learns_from_the_chosen_ones)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        TOY
        "kernels.fused_accumulation=true model.indexer={\"top_k\":4,\"heads\":2,\"head_dim\":16}");
    ck_assert_double_eq(flops_of(experiment, "index_top_k"), 4 * 2 * 2 * 16 * seq * (seq + 1) / 2);
    ck_assert_double_eq(tally_ops(experiment, 0, "index_top_k.grad").count, 0);
    ck_assert_double_eq(tally_ops(experiment, 0, "index_k.wgrad").count, 4);
    ck_assert_double_eq(tally_ops(experiment, 0, "index_k.dgrad").count, 0);
}
END_TEST

#define DELTA_NET                                                                                  \
    "model.blocks=delta_net "                                                                      \
    "model.delta_net={\"heads\":8,\"key_heads\":4,\"key_dim\":16,\"value_dim\":32} "

/* The sequence is one chunk, in which a token meets 65 / 2 tokens on average. Under cp, each token
 * sends the scan's inputs and gets its output. */
static const struct {
    const char *words;
    int flops, exchanged; /* for each token */
} scans[] = {
    {DELTA_NET, 8 * (65 * (3 * 16 + 2 * 32) + 6 * 16 * 32), 2 * 4 * 16 + 2 * 8 * 32 + 2 * 8},
    {"model.blocks=linear_attention model.linear_attention={\"heads\":8,\"head_dim\":16}",
     8 * (2 * 65 * 16 + 4 * 16 * 16), 4 * 8 * 16},
    {"model.blocks=mamba model.mamba.channels=512", 9 * 512 * 16, 4 * 512},
};

START_TEST(test_a_scan_has_its_flops_and_trades_tokens_for_heads)
{
    g_autoptr(SimExperiment) experiment = load_experiment(TOY "parallel.cp=2 %s", scans[_i].words);
    ck_assert_double_eq(flops_of(experiment, "scan"), 4 * seq * scans[_i].flops);
    ck_assert_double_eq(traffic_of(experiment, 0, "cp", "all_to_all").size_bytes,
                        4 * 2 * seq / 2 * scans[_i].exchanged * 2);
}
END_TEST

START_TEST(test_latent_experts_dispatch_the_latent)
{
    const char *experts =
        TOY "global_batch=2 parallel.dp=2 parallel.ep=2 model.experts=4 model.top_k=2";
    g_autoptr(SimExperiment) wide = load_experiment("%s", experts);
    g_autoptr(SimExperiment) narrow = load_experiment("%s model.expert_latent=64", experts);
    ck_assert_double_eq(traffic_of(narrow, 0, "ep", "all_to_all").size_bytes,
                        traffic_of(wide, 0, "ep", "all_to_all").size_bytes * 64 / hidden);
}
END_TEST

START_TEST(test_every_residual_stream_crosses_between_stages)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(TOY "parallel.pp=2 model.residual_streams=4");
    ck_assert_double_eq(traffic_of(experiment, 0, "pp", "send").size_bytes, 4 * seq * hidden * 2);
}
END_TEST

static double layer_weights(void)
{
    return 4 * hidden * hidden + 3 * hidden * ffn;
}

/* A layer with its two norms, the projection, and three more norms. */
static double mtp_parameters(void)
{
    return layer_weights() + 2 * hidden * hidden + 5 * hidden;
}

static double reduced_elements(const SimExperiment *experiment, guint rank)
{
    return traffic_of(experiment, rank, "dp", "all_reduce").size_bytes / 2;
}

START_TEST(test_mtp_adds_a_layer_a_projection_and_a_head_to_the_work_but_not_to_the_count)
{
    const char *pair = TOY "global_batch=2 parallel.dp=2 habits.clips_gradients=false";
    g_autoptr(SimExperiment) plain = load_experiment("%s", pair);
    g_autoptr(SimExperiment) two =
        load_experiment("%s model.mtp_layers=2 model.mtp_shared=%s", pair, _i ? "true" : "false");
    double module_flops =
        2 * (layer_weights() + 2 * hidden * hidden + hidden * vocab) + 2 * hidden * (seq + 1);
    ck_assert_int_eq(two->model->n_parameters, plain->model->n_parameters);
    assert_close(two->model->step_flops - plain->model->step_flops, 2 * 3 * 2 * seq * module_flops,
                 1e-12);
    ck_assert_double_eq(reduced_elements(two, 0) - reduced_elements(plain, 0),
                        (_i ? 1 : 2) * mtp_parameters());
}
END_TEST

/* The last stage needs one copy of the embedding's table, which a tied head also uses. */
START_TEST(test_mtp_is_on_the_last_stage_with_a_copy_of_the_table)
{
    g_autofree char *job = g_strdup_printf(
        TOY "global_batch=4 parallel.dp=2 parallel.pp=2 parallel.stage_layers=[4,0] "
            "habits.clips_gradients=false model.tied_embeddings=%s",
        _i ? "true" : "false");
    g_autoptr(SimExperiment) plain = load_experiment("%s", job);
    g_autoptr(SimExperiment) mtp = load_experiment("%s model.mtp_layers=1", job);
    ck_assert_double_eq(reduced_elements(mtp, 0), reduced_elements(plain, 0));
    ck_assert_double_eq(reduced_elements(mtp, 2) - reduced_elements(plain, 2),
                        mtp_parameters() + (_i ? 0 : vocab * hidden));
    ck_assert_double_eq(tally_ops(mtp, 0, "tied gradients").size_bytes, vocab * hidden * 2);
}
END_TEST

START_TEST(test_a_workload_may_hold_a_config)
{
    write_json(
        "job.json",
        "{'seq': 64, 'global_batch': 1, 'model': {'model_type': 'llama', "
        "'num_hidden_layers': 4, 'hidden_size': 256, 'num_attention_heads': 8, 'vocab_size': 1024, "
        "'intermediate_size': 1024, 'limit': [0, Infinity], 'mtp_layers': 1}}");
    g_autoptr(SimExperiment) held = load_experiment("job.json");
    g_autoptr(SimExperiment) shape = load_experiment(TOY "model.mtp_layers=1");
    ck_assert_double_eq(held->model->step_flops, shape->model->step_flops);
}
END_TEST

/* 250 tokens are padded to 256. Each layer has 128 channels in 2 heads, and one group. */
START_TEST(test_mamba_ssm_has_a_format_of_its_own)
{
    write_json("config.json",
               "{'d_model': 64, 'n_layer': 3, 'vocab_size': 250, "
               "'pad_vocab_size_multiple': 16, 'ssm_cfg': {'layer': 'Mamba2', 'd_state': 8}}");
    g_autoptr(SimExperiment) experiment =
        load_experiment("config.json seq=64 global_batch=1 parallel.tp=2");
    gint64 layer = 64 * (2 * 128 + 2 * 8 + 2) + (128 + 2 * 8) * 5 + 3 * 2 + 128 + 128 * 64 + 64;
    ck_assert_int_eq(experiment->model->n_parameters, 3 * layer + 256L * 64 + 64);
}
END_TEST

/* The MLPs are 2/3 x 9 x 64 and 2/3 x 1 x 64 wide, rounded up to 512 and 256. */
START_TEST(test_each_layer_of_a_searched_model_has_its_own_sizes)
{
    write_config("nemotron-nas", "'num_hidden_layers': 3, 'block_configs': ["
                                 "{'attention': {'n_heads_in_group': 4}, 'ffn': {'ffn_mult': 9}}, "
                                 "{'attention': {'no_op': true}, 'ffn': {'no_op': true}}, "
                                 "{'attention': {'no_op': true}, 'ffn': {'ffn_mult': 1}}]");
    g_autoptr(SimExperiment) experiment = load_experiment("config.json seq=64 global_batch=1");
    ck_assert_int_eq(experiment->model->n_parameters,
                     2 * 64 * (64 + 16) + 3 * 64 * (512 + 256) + 4 * 64 + 2 * 256 * 64);
}
END_TEST

static const struct {
    const char *words, *message;
} faults[] = {
    {"model.blocks=attention(heds=2)", "\"heds=2\" is not an option"},
    {"model.blocks=mlp(ffn)", "give KEY=VALUE"},
    {"model.blocks=mlp(ffn=0)", "model.blocks: mlp: ffn: 0 is not valid"},
    {"model.blocks=mlp(ffn=8", "is not a block"},
    {"model.blocks=attention(kv_heads=3)", "does not divide model.heads"},
    {"model.blocks=mlp(ffn=7) parallel.tp=2", "does not divide model.ffn (7)"},
    {"model.attention_chunk=8 model.sliding_window=8", "only one of"},
    {DELTA_NET "parallel.tp=8", "delta_net.key_heads (4) cannot be split"},
    {"model.mtp_layers=1 model.mtp_blocks=experts", "give model.experts"},
    {"model.mtp_layers=1 model.encoder_layers=2", "model.mtp_layers"},
};

START_TEST(test_bad_shape_is_refused)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *words = g_strconcat(TOY, faults[_i].words, NULL);
    ck_assert_ptr_null(try_experiment(words, &error));
    assert_contains(error->message, faults[_i].message);
}
END_TEST

static const struct {
    const char *type, *members, *message;
} bad_configs[] = {
    {"nemotron_i", "'hybrid_override_pattern': 'M*'", "nemotron_i is not one that can be read"},
    {"nemotron_h", "'hybrid_override_pattern': 'MX'", "layer 1 is not modelled"},
    {"nemotron_h", "", "hybrid_override_pattern: missing"},
    {"qwen3_next", "'layer_types': ['linear_attention']", "has nothing for layer 1"},
    {"granitemoehybrid", "'layer_types': ['mamba', 'conv']", "\"conv\" is not modelled"},
    {"jamba", "'num_hidden_layers': 1e9", "over the limit of 1000"},
    {"gemma4_text", "", "hidden_size_per_layer_input: not modelled"},
    {"nemotron-nas", "'block_configs': 3", "block_configs"},
    {NULL, "'d_model': 8, 'n_layer': 1, 'ssm_cfg': {'layer': 'Mamba3'}", "Mamba3 is not modelled"},
};

START_TEST(test_bad_config_is_refused)
{
    write_config(bad_configs[_i].type, bad_configs[_i].members);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment("config.json seq=64 global_batch=1", &error));
    assert_contains(error->message, bad_configs[_i].message);
}
END_TEST

void add_language_model_tests(TCase *tests)
{
    add_table_test(tests, test_config_has_the_parameters_and_flops_of_transformers, configs);
    add_table_test(tests, test_config_keeps_its_counts_in_our_keys_and_in_any_layout, configs);
    add_table_test(tests, test_attention_works_on_the_pairs_that_its_mask_leaves, masks);
    tcase_add_test(tests, test_an_indexer_scores_every_pair_and_learns_from_the_chosen_ones);
    add_table_test(tests, test_a_scan_has_its_flops_and_trades_tokens_for_heads, scans);
    tcase_add_test(tests, test_latent_experts_dispatch_the_latent);
    tcase_add_test(tests, test_every_residual_stream_crosses_between_stages);
    tcase_add_loop_test(
        tests, test_mtp_adds_a_layer_a_projection_and_a_head_to_the_work_but_not_to_the_count, 0,
        2);
    tcase_add_loop_test(tests, test_mtp_is_on_the_last_stage_with_a_copy_of_the_table, 0, 2);
    tcase_add_test(tests, test_a_workload_may_hold_a_config);
    tcase_add_test(tests, test_mamba_ssm_has_a_format_of_its_own);
    tcase_add_test(tests, test_each_layer_of_a_searched_model_has_its_own_sizes);
    add_table_test(tests, test_bad_shape_is_refused, faults);
    add_table_test(tests, test_bad_config_is_refused, bad_configs);
}
