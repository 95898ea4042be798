/* LoRA, frozen modules, quantized weights and DPO, against closed forms and against PEFT. */
#include "plan/memory.h"
#include "study/training.h"
#include "toys.h"

#define SHAPE                                                                                      \
    "model.hidden=512 model.heads=8 model.kv_heads=2 model.ffn=1408 model.vocab=32000 "            \
    "model.gated=true seq=256 framework=transformers "
#define JOB SHAPE "model.layers=3 global_batch=4 "
#define ALL "lora.rank=8 lora.targets=all-linear "

static const double hidden = 512, kv = 128, ffn = 1408, vocab = 32000, seq = 256, layers = 3;
static const double layer_weights = 2 * hidden * hidden + 2 * hidden * kv + 3 * hidden * ffn;
static const double other_weights = 2 * vocab * hidden + (2 * layers + 1) * hidden;
static const double n_parameters = layers * layer_weights + other_weights;
static const double n_adapters = 218112; /* as PEFT has them with ALL */

/* The first five are what PEFT 0.22 counts, the fourth and fifth on a Phi-3. */
static const struct {
    const char *words;
    gint64 n_trained;
} counts[] = {
    {ALL, 218112},
    {"lora.rank=8 lora.targets=q_proj,v_proj", 39936},
    {"lora.rank=8 lora.targets=[\"q\",\"v\"]", 39936},
    {"lora.rank=8 lora.targets=qkv_proj", 30720},
    {ALL "model.fused_projections=true", 181248},
    {"lora.rank=8 lora.targets=q_proj,k_proj,v_proj,output_proj,mlp", 218112},
    {"lora.rank=8 lora.targets=q_proj,o_proj model.fused_projections=true", 3L * 8 * (512 + 512)},
    {"lora.rank=8 lora.targets=head", 8L * (512 + 32000)},
    {ALL "freeze=layers.0-1", 218112 / 3},
    {ALL "lora.modules_to_save=lm_head", 218112 + 512 * 32000},
    {ALL "objective=dpo parallel.tp=2", 218112},
    {"lora.rank=8 lora.targets=down model.experts=4 model.top_k=2", 3L * 4 * 8 * (512 + 1408)},
    {"freeze=layers,embed_tokens", 512 * 32000 + 512},
    {"freeze=mlp,self_attn,embed_tokens,lm_head", 7L * 512},
};

START_TEST(test_only_the_named_weights_train)
{
    g_autoptr(SimExperiment) experiment = load_experiment(JOB "%s", counts[_i].words);
    ck_assert_int_eq(experiment->model->n_trainable_parameters, counts[_i].n_trained);
    if (strstr(counts[_i].words, "experts") == NULL)
        ck_assert_double_eq((double)experiment->model->n_parameters, n_parameters);
}
END_TEST

/* Bytes that a layer saves for a token, by autograd's hooks in transformers 5.17 and PEFT 0.22. On
 * a GPU, dropout adds a byte of mask for each of the adapters' 4,480 inputs. */
static const struct {
    const char *words;
    double size_bytes;
} saved[] = {
    {"master_weights=false", 22048},
    {"master_weights=false lora.rank=8 lora.targets=q,v", 16192},
    {"master_weights=false " ALL, 20112},
    {ALL, 24208},
    {ALL "lora.dropout=0.1", 24208 + 4480},
};

static double activation_bytes(guint n_layers, const char *words)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(SHAPE "global_batch=1 model.layers=%u %s", n_layers, words);
    return sim_find_memory_peak(experiment->schedule->programs->pdata[0]).most_activation_bytes;
}

START_TEST(test_a_layer_saves_what_autograd_saves)
{
    ck_assert_double_eq(activation_bytes(4, saved[_i].words) - activation_bytes(3, saved[_i].words),
                        seq * saved[_i].size_bytes);
}
END_TEST

static const struct {
    const char *words;
    double layer_bytes, other_bytes; /* of each weight */
} stored[] = {
    {"", 2, 2},
    {"quantization=nf4", 0.5 + 1.0 / 64, 2},
    {"quantization=nf4 double_quantization=false", 0.5 + 4.0 / 64, 2},
    {"objective=dpo", 2, 2},
    {"parallel.dp=2 parallel.zero=3", 1, 1},
    {"parallel.dp=2 parallel.zero=3 quantization=nf4", 0.25 + 1.0 / 64, 1},
    {"parallel.dp=2 framework=torchtune quantization=nf4", (0.5 + 1.0 / 64) / 2, 1},
};

START_TEST(test_frozen_weights_have_no_state)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(JOB ALL "master_weights=false %s", stored[_i].words);
    double share = stored[_i].other_bytes / 2;
    assert_close(resident_bytes(experiment, SIM_MEMORY_WEIGHTS),
                 layers * layer_weights * stored[_i].layer_bytes +
                     (other_weights + n_adapters) * stored[_i].other_bytes,
                 1e-4);
    ck_assert_double_eq(resident_bytes(experiment, SIM_MEMORY_OPTIMIZER), 4 * n_adapters * share);
}
END_TEST

START_TEST(test_fsdp_widens_only_what_trains)
{
    g_autoptr(SimExperiment) experiment = load_experiment(JOB ALL "parallel.dp=2 parallel.zero=3");
    ck_assert_double_eq(resident_bytes(experiment, SIM_MEMORY_WEIGHTS),
                        (2 * n_parameters + 4 * n_adapters) / 2);
}
END_TEST

static const char *const offloading[] = {
    "framework=transformers",
    "framework=deepspeed zero_optimization.stage3_param_persistence_threshold=0",
};

START_TEST(test_one_device_offloads_frozen_weights)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        JOB ALL "parallel.zero=3 offload_param.device=cpu offload_optimizer.device=cpu %s",
        offloading[_i]);
    ck_assert_double_eq(resident_bytes(experiment, SIM_MEMORY_WEIGHTS), 0);
}
END_TEST

START_TEST(test_transformers_quantizes_no_experts)
{
    const char *job =
        JOB "model.experts=4 model.top_k=2 lora.rank=8 lora.targets=q quantization=nf4";
    g_autoptr(SimExperiment) stacked = load_experiment("%s", job);
    g_autoptr(SimExperiment) linear = load_experiment("%s habits.transformers_modules=false", job);
    ck_assert_double_eq(resident_bytes(stacked, SIM_MEMORY_WEIGHTS) -
                            resident_bytes(linear, SIM_MEMORY_WEIGHTS),
                        layers * 4 * 3 * hidden * ffn * (2 - 0.5 - 1.0 / 64));
}
END_TEST

START_TEST(test_a_frozen_tied_table_is_held_once)
{
    g_autoptr(SimExperiment) experiment = load_experiment(JOB ALL "model.tied_embeddings=true");
    ck_assert_double_eq(resident_bytes(experiment, SIM_MEMORY_WEIGHTS),
                        2 * (n_parameters - vocab * hidden + n_adapters));
}
END_TEST

START_TEST(test_only_adapters_are_reduced)
{
    g_autoptr(SimExperiment) experiment = load_experiment(JOB ALL "parallel.dp=4");
    ck_assert_double_eq(traffic_of(experiment, 0, "dp", "all_reduce").size_bytes, 4 * n_adapters);
}
END_TEST

static double count_kernels(const char *words, const char *name)
{
    g_autoptr(SimExperiment) experiment = load_experiment(JOB "global_batch=1 %s", words);
    return tally_ops(experiment, 0, name).count;
}

START_TEST(test_each_matmul_widens_its_weights)
{
    ck_assert_double_eq(count_kernels(ALL "quantization=nf4", "down.weight.widen"), 2 * layers);
    ck_assert_double_eq(count_kernels(ALL "quantization=nf4 recompute=full", "up.weight.widen"),
                        3 * layers);
    ck_assert_double_eq(count_kernels(ALL, "down.wgrad"), 0);
}
END_TEST

/* Forward is a third of a step. Twice the sequences take four thirds each. */
START_TEST(test_dpo_takes_pairs_and_a_reference_pass)
{
    g_autoptr(SimExperiment) plain = load_experiment(JOB);
    g_autoptr(SimExperiment) dpo = load_experiment(JOB "objective=dpo");
    assert_close(dpo->model->step_flops, plain->model->step_flops * 2 * 4 / 3, 1e-12);
    ck_assert_double_eq(resident_bytes(dpo, SIM_MEMORY_WEIGHTS), 2 * 2 * n_parameters);
    ck_assert_double_eq(resident_bytes(dpo, SIM_MEMORY_OPTIMIZER), 12 * n_parameters);
    ck_assert_double_eq(count_kernels("objective=dpo recompute=full", "reference_up"), layers);
}
END_TEST

START_TEST(test_the_reference_saves_nothing)
{
    const char *pairs = ALL "objective=dpo";
    ck_assert_double_eq(activation_bytes(4, pairs) - activation_bytes(3, pairs), 2 * seq * 24208);
}
END_TEST

/* An adapter has fp32 weights, two moments and a 16-bit copy. */
START_TEST(test_a_checkpoint_holds_only_the_adapters)
{
    g_autoptr(SimExperiment) experiment = load_experiment(JOB ALL);
    ck_assert_double_eq(sim_checkpoint_bytes(experiment), 14 * n_adapters);
}
END_TEST

START_TEST(test_a_search_under_transformers_splits_only_the_data)
{
    g_autoptr(cJSON) result =
        run_for_json("search source/workloads/llama3-8b-qlora-rtx4090.json --devices 4");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(result, "results")), 1);
}
END_TEST

static const struct {
    const char *words, *message;
} faults[] = {
    {"lora.rank=8", "lora.targets: is missing"},
    {"lora.targets=q", "lora.rank: is missing"},
    {"lora.rank=8 lora.targets=.*_proj", "give all-linear, or some of: q_proj"},
    {"lora.rank=8 lora.targets=[1]", "must be a list"},
    {ALL "lora.modules_to_save=score", "no module \"score\""},
    {"freeze=layers.2-3", "name some of layers.0-2"},
    {"freeze=layers,embed_tokens,lm_head,norm", "leaves nothing to train"},
    {"quantization=nf4", "add lora.rank"},
    {ALL "quantization=nf4 precision=fp8", "set precision to bf16"},
    {"objective=dpo model.mtp_layers=1", "decoders without prediction modules"},
};

START_TEST(test_bad_tuning_is_refused)
{
    g_autofree char *words = g_strconcat(JOB, faults[_i].words, NULL);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment(words, &error));
    assert_contains(error->message, faults[_i].message);
}
END_TEST

void add_tuning_tests(TCase *tests)
{
    add_table_test(tests, test_only_the_named_weights_train, counts);
    add_table_test(tests, test_a_layer_saves_what_autograd_saves, saved);
    add_table_test(tests, test_frozen_weights_have_no_state, stored);
    tcase_add_test(tests, test_fsdp_widens_only_what_trains);
    add_table_test(tests, test_one_device_offloads_frozen_weights, offloading);
    tcase_add_test(tests, test_transformers_quantizes_no_experts);
    tcase_add_test(tests, test_a_frozen_tied_table_is_held_once);
    tcase_add_test(tests, test_only_adapters_are_reduced);
    tcase_add_test(tests, test_each_matmul_widens_its_weights);
    tcase_add_test(tests, test_dpo_takes_pairs_and_a_reference_pass);
    tcase_add_test(tests, test_the_reference_saves_nothing);
    tcase_add_test(tests, test_a_checkpoint_holds_only_the_adapters);
    tcase_add_test(tests, test_a_search_under_transformers_splits_only_the_data);
    add_table_test(tests, test_bad_tuning_is_refused, faults);
}
