/* The search command. */
#include "support.h"

/* The devices are small, so that memory rules out the layouts that would be fastest. */
#define SMALL_JOB                                                                                  \
    "{'model': {'layers': 4, 'hidden': 2048, 'heads': 4, 'ffn': 8192, 'vocab': 8192},"             \
    " 'seq': 1024, 'global_batch': 8,"                                                             \
    " 'platform': {'device': {'memory': '2GB', 'runtime_memory': 0}}}"

static const cJSON *winner_of(const cJSON *answer)
{
    const cJSON *winner = json_at(answer, "results")->child;
    ck_assert_ptr_nonnull(winner);
    return winner;
}

static gboolean is_tight(const cJSON *result)
{
    return cJSON_IsTrue(json_at(result, "memory.is_tight"));
}

static const char *const small_searches[] = {
    "job.json --devices 4",
    "job.json --devices 4 --set framework=deepspeed --set platform.device.memory=3GB",
    "job.json --devices 4 --set framework=fsdp2 --set parallel.tp=1 --platform tpu-v5e",
    "job.json --devices 16 --set framework=megatron-legacy --set recompute=selective",
    "job.json --devices 4 --set model.experts=4 --set model.top_k=1 --set recompute=none --set "
    "platform.device.memory=6GB --set micro_batch=1",
    "job.json --devices 8 --set mesh={\"data\":2,\"fsdp\":2,\"tensor\":2} --set mesh.data=1 --vary "
    "mesh.fsdp=2,4,8 --vary mesh.tensor=1..4 --platform tpu-v5e",
    "job.json --devices 8 --platform gb200-nvl72 --set platform.segment=4 --set recompute=none",
    "source/workloads/tiny-dlrm-cpu.json --devices 16",
    "source/workloads/mesh-mlp.json --devices 16",
};

START_TEST(test_the_winner_is_that_of_an_exhaustive_search)
{
    write_json("job.json", SMALL_JOB);
    g_autoptr(cJSON) pruned = run_for_json("search %s --top 1", small_searches[_i]);
    g_autoptr(cJSON) whole = run_for_json("search %s --top 1 --exhaustive", small_searches[_i]);
    ck_assert(cJSON_Compare(winner_of(pruned), winner_of(whole), TRUE));
    ck_assert_double_le(json_number(pruned, "simulated"), json_number(whole, "simulated"));
}
END_TEST

START_TEST(test_no_point_of_a_sweep_beats_the_winner)
{
    write_json("job.json", SMALL_JOB);
    g_autoptr(cJSON) answer = run_for_json("search job.json --devices 4");
    g_autoptr(cJSON) sweep =
        run_for_json("sweep job.json --set devices=4 --vary parallel.tp=1,2,4 --vary "
                     "parallel.pp=1,2 --vary parallel.zero=0,1 --vary micro_batch=1,2");
    for (const cJSON *point = json_at(sweep, "results")->child; point; point = point->next) {
        if (cJSON_IsTrue(json_at(point, "fits")) && !is_tight(point))
            ck_assert_double_le(json_number(winner_of(answer), "step_s"),
                                json_number(point, "step_s"));
    }
}
END_TEST

START_TEST(test_results_fit_and_come_in_order_whatever_the_jobs)
{
    write_json("job.json", SMALL_JOB);
    g_autoptr(cJSON) answer = run_for_json("search job.json --devices 8 -j 1");
    g_autoptr(cJSON) parallel = run_for_json("search job.json --devices 8 -j 5");
    ck_assert(cJSON_Compare(answer, parallel, TRUE));
    ck_assert_int_eq(cJSON_GetArraySize(json_at(answer, "results")), 5);
    for (const cJSON *result = winner_of(answer); result->next != NULL; result = result->next) {
        ck_assert(cJSON_IsTrue(json_at(result->next, "fits")));
        ck_assert_double_eq(json_number(result->next, "devices"), 8);
        ck_assert_int_le(is_tight(result), is_tight(result->next));
        if (is_tight(result) == is_tight(result->next))
            ck_assert_double_le(json_number(result, "step_s"), json_number(result->next, "step_s"));
        ck_assert_str_ne(json_text(result->next, "difference"), "");
    }
    for (const cJSON *point = json_at(answer, "frontier")->child; point->next;
         point = point->next) {
        ck_assert_double_lt(json_number(point, "step_s"), json_number(point->next, "step_s"));
        ck_assert_double_gt(json_number(point, "memory.reserved_bytes"),
                            json_number(point->next, "memory.reserved_bytes"));
    }
}
END_TEST

/* The device is cut down to a byte over the peak of the fastest layout. */
START_TEST(test_a_tight_fit_wins_only_where_none_has_room)
{
    const char *search = "search job.json --devices 2 --set platform.device.memory=";
    write_json("job.json", SMALL_JOB);
    g_autoptr(cJSON) roomy = run_for_json("%s80GB --set parallel.dp=2", search);
    const cJSON *fastest = winner_of(roomy);
    double size_bytes = json_number(fastest, "memory.peak_bytes") + 1;

    g_autoptr(cJSON) cut = run_for_json("%s%.0f --set parallel.dp=2", search, size_bytes);
    ck_assert(!is_tight(winner_of(cut)));
    ck_assert_double_gt(json_number(winner_of(cut), "step_s"), json_number(fastest, "step_s"));
    ck_assert(is_tight(json_at(cut, "frontier")->child));

    g_autoptr(GString) fixed = g_string_new("");
    for (const cJSON *value = json_at(fastest, "values")->child; value; value = value->next) {
        g_autofree char *text = cJSON_PrintUnformatted(value);
        g_string_append_printf(fixed, " --set %s=%s", value->string, text);
    }
    g_autoptr(cJSON) alone = run_for_json("%s%.0f%s", search, size_bytes, fixed->str);
    ck_assert(is_tight(winner_of(alone)));
}
END_TEST

START_TEST(test_set_keys_stay_fixed_and_those_of_files_do_not)
{
    write_json("job.json", SMALL_JOB);
    write_json("layout.json", "{'parallel': {'pp': 2, 'stage_layers': [1, 3]}, 'micro_batch': 8}");
    g_autoptr(cJSON) answer = run_for_json("search job.json layout.json --devices 8 --set "
                                           "parallel.tp=2 --set recompute={\"every\":2}");
    assert_contains(json_at(answer, "notes")->child->valuestring, "stage_layers is left out");
    ck_assert_ptr_nonnull(winner_of(answer)->next);
    for (const cJSON *result = winner_of(answer); result != NULL; result = result->next) {
        ck_assert_double_eq(json_number(result, "workload.parallel.tp"), 2);
        ck_assert_double_eq(json_number(result, "workload.recompute.every"), 2);
        ck_assert_double_eq(json_number(result, "workload.global_batch"), 8);
    }
}
END_TEST

/* Over several nodes, DeepEP sends fewer copies than an all-to-all, so some technique must win. */
START_TEST(test_no_mix_of_techniques_beats_the_winner)
{
    const char *job = "--set model=qwen3-30b-a3b --set model.layers=2 --set seq=4096 --set "
                      "global_batch=32 --set micro_batch=1 "
                      "--set parallel.tp=2 --set parallel.dp=8 --set parallel.ep=16 --set "
                      "parallel.zero=1 --set recompute=none";
    g_autoptr(cJSON) answer = run_for_json("search %s --devices 16", job);
    g_autoptr(cJSON) sweep =
        run_for_json("sweep %s --vary moe.dispatcher=all-to-all,deepep,hybridep "
                     "--vary overlap.tp=true,false --vary moe.overlap=true,false",
                     job);
    double least_s = INFINITY;
    for (const cJSON *point = json_at(sweep, "results")->child; point; point = point->next)
        least_s = fmin(least_s, json_number(point, "step_s"));
    ck_assert_double_le(json_number(winner_of(answer), "step_s"), least_s);
    ck_assert_str_ne(json_text(winner_of(answer), "workload.moe.dispatcher"), "all-to-all");
}
END_TEST

/* The words of a search, and those that read its export back. */
static const char *const exports[][2] = {
    {"", ""},
    {"--set framework=megatron-legacy --set precision=fp16 --set parallel.pp=2",
     "--set framework=megatron-legacy"},
    {"--set framework=megatron-legacy --set kernels.attention=flash2",
     "--set framework=megatron-legacy"},
    {"--set offload_optimizer.device=cpu --set kernels.fused_loss=true", ""},
    {"--set framework=deepspeed --set parallel.pp=1 --set recompute=none --set grad_dtype=fp32",
     "job.json"},
    {"--set model=llama3.2-1b --set parallel.pp=2 --set parallel.chunks=3 --set "
     "parallel.schedule=interleaved --set parallel.cp=2 --set precision=fp8",
     ""},
    {"--set model=qwen3-30b-a3b --set model.layers=6 --set model.dense_layers=1 --set "
     "parallel.pp=4 --set parallel.ep=2 --set parallel.embedding_is_layer=true",
     ""},
    {"--set model=deepseek-v3 --set model.layers=4 --set model.experts=16 --set parallel.tp=2", ""},
    {"--set model=deepseek-v3 --set model.layers=4 --set model.experts=16 --set model.mtp_layers=1 "
     "--set parallel.tp=1 --set parallel.cp=1 --set parallel.pp=2 --set parallel.ep=4 --set "
     "precision=mxfp8 --set fp8_param_gather=true "
     "--set optimizer_state_dtype=bf16 --set cuda_graphs=[\"attn\"] --platform dgx-b200",
     "--platform dgx-b200"},
    {"--set model.blocks=[\"mamba2\",\"mlp\",\"attention\"] --set model.mamba2.heads=16 "
     "--set model.mamba2.chunk=128 --set parallel.pp=2",
     ""},
    {"--set parallel.zero=3 --set parallel.shard=4 --set recompute=full", ""},
    {"--set parallel.zero=2 --set overlap.tp=true --set kernels.attention=flash2", ""},
    {"--set framework=deepspeed --set parallel.pp=1 --set recompute=none", "job.json"},
    {"--set framework=deepspeed --set parallel.zero=3 --set parallel.shard=2 --set "
     "parallel.tp=2 --set recompute=none --set offload_optimizer.device=cpu",
     "job.json"},
};

START_TEST(test_the_winner_reads_back)
{
    const char *roomy = "--set platform.device.memory=80GB";
    write_json("job.json", SMALL_JOB);
    g_autofree char *words = g_strconcat(roomy, " ", exports[_i][0], NULL);
    g_autoptr(cJSON) answer = run_for_json(
        "search job.json --devices 8 --top 1 -o best.json --export best.txt %s", words);
    g_autofree char *notes = cJSON_PrintUnformatted(json_at(answer, "notes"));
    ck_assert_msg(strstr(notes, "cannot express all") == NULL, "%s", notes);

    g_autofree char *files = g_strconcat(exports[_i][1], " best.txt", NULL);
    g_autoptr(cJSON) workload = run_for_json("run best.json");
    g_autoptr(cJSON) exported = run_for_json("run %s --set devices=8", g_strstrip(files));
    for (guint i = 0; i < 2; i++) {
        const char *key = i == 0 ? "step_s" : "memory.peak_bytes";
        assert_close(json_number(workload, key), json_number(winner_of(answer), key), 1e-12);
        assert_close(json_number(exported, key), json_number(winner_of(answer), key), 1e-12);
    }
}
END_TEST

#define EXPERTS "--set model.experts=4 --set model.top_k=1 "

/* The words of a search, what Megatron 0.21 or DeepSpeed 0.20 wants in its answer, and what it
 * rejects. */
static const char *const demands[][3] = {
    {"--set parallel.zero=3", "--ckpt-format fsdp_dtensor", "MAX_CONNECTIONS=1"},
    {"--set parallel.zero=2 --set parallel.tp=2", "--megatron-fsdp-main-grads-dtype fp32",
     "MAX_CONNECTIONS=1"},
    {"--set parallel.zero=1 --set parallel.tp=2", "export CUDA_DEVICE_MAX_CONNECTIONS=1", NULL},
    {"--set parallel.zero=1 --set parallel.cp=2", "export CUDA_DEVICE_MAX_CONNECTIONS=1", NULL},
    {"--set offload_optimizer.device=cpu", "--use-precision-aware-optimizer", NULL},
    {"--set offload_optimizer.device=cpu --set parallel.pp=4", "--use-distributed-optimizer", NULL},
    {"--set framework=megatron-legacy", "--transformer-impl local", "--use-legacy-models"},
    {"--set overlap.tp=true --set parallel.tp=2", "--sequence-parallel", NULL},
    {"--set overlap.pp=false --set parallel.pp=2", "--pipeline-model-parallel-size 2", "virtual"},
    {"--set model.learned_positions=512", "--max-position-embeddings 1024", NULL},
    {"--set model.blocks=mamba2 --set model.mamba2.heads=16 --set model.mamba2.chunk=64",
     "model.mamba2.chunk", "model.mamba2.heads"},
    {"--set optimizer=momentum", "--optimizer sgd", "--use-distributed-optimizer"},
    {EXPERTS "--set model.bias=false", "--moe-router-pre-softmax", NULL},
    {EXPERTS "--set model.bias=true --set parallel.tp=2", "--expert-tensor-parallel-size 1", NULL},
    {"--set framework=deepspeed --set grad_dtype=fp32 --set parallel.pp=4", "\"stage\":1", NULL},
    {"--set framework=deepspeed --set offload_optimizer.device=cpu", "\"type\":\"Adam",
     "\"stage\":0"},
    {"--set framework=deepspeed --set optimizer=sgd --set parallel.zero=1",
     "zero_allow_untested_optimizer", NULL},
    {"--set framework=deepspeed --set parallel.pp=2 --set parallel.tp=2", "parallel.tp",
     "autotp_size"},
    {"--set framework=deepspeed --set parallel.zero=3 --set parallel.shard=2", "has dropped", NULL},
};

START_TEST(test_an_export_has_what_its_tool_demands)
{
    write_json("job.json", SMALL_JOB);
    g_autoptr(Outcome) outcome =
        run_program("search job.json --devices 4 --top 1 --set micro_batch=1 --set recompute=none "
                    "--set platform.device.memory=80GB %s",
                    demands[_i][0]);
    assert_contains(outcome->out, demands[_i][1]);
    ck_assert(demands[_i][2] == NULL || strstr(outcome->out, demands[_i][2]) == NULL);
}
END_TEST

/* Each of these can be simulated. */
static const char *const unlaunchable[][2] = {
    {"--set overlap.tp=true --set parallel.tp=2 --set parallel.sequence_parallel=false",
     "needs sequence parallelism"},
    {"--set parallel.pp=2 --set parallel.schedule=interleaved --set overlap.pp=false",
     "only with overlap.pp"},
    {"--set parallel.pp=2 --set parallel.schedule=1f1b --set overlap.pp=true",
     "only when it interleaves"},
    {"--set parallel.pp=2 --set parallel.schedule=interleaved --set global_batch=1",
     "a micro-batch for each stage"},
    {"--set parallel.cp=4 --set parallel.cp_exchange=all-to-all --set model.kv_heads=1",
     "divide the key-value heads"},
    {EXPERTS "--set model.bias=true --set parallel.tp=2 --set parallel.expert_tp=2", "have biases"},
    {EXPERTS "--set parallel.ep=4 --set parallel.shard=2 --set parallel.dp=4",
     "a copy of every expert"},
    {"--set offload_optimizer.device=cpu --set parallel.zero=0", "only its distributed optimizer"},
    {"--set framework=deepspeed --set grad_dtype=fp32 --set parallel.zero=0",
     "in the weights' type"},
    {"--set framework=fsdp2 --set parallel.pp=4 --set parallel.schedule=1f1b --set micro_batch=4",
     "PyTorch's 1F1B"},
    {"--set framework=fsdp2 --set parallel.pp=2 --set parallel.schedule=interleaved --set "
     "global_batch=5 --set micro_batch=1",
     "equal rounds"},
};

START_TEST(test_what_a_framework_refuses_is_not_offered)
{
    write_json("job.json", SMALL_JOB);
    g_autoptr(Outcome) outcome = run_program(
        "search job.json --devices 4 --set recompute=none --set platform.device.memory=80GB %s",
        unlaunchable[_i][0]);
    assert_contains(outcome->err, unlaunchable[_i][1]);
    ck_assert_int_eq(outcome->status, 2);
}
END_TEST

START_TEST(test_what_flags_cannot_say_is_noted)
{
    write_json("job.json", SMALL_JOB);
    g_autoptr(Outcome) outcome =
        run_program("search job.json --devices 4 --top 1 --set kernels.compiled=true");
    assert_contains(outcome->out, "As Megatron flags");
    assert_contains(outcome->out, "must set kernels.compiled\n");
}
END_TEST

START_TEST(test_where_nothing_fits_more_devices_are_named)
{
    write_json("job.json", SMALL_JOB);
    g_autoptr(cJSON) answer = run_for_json("search job.json --devices 1");
    ck_assert_ptr_null(json_at(answer, "results")->child);
    ck_assert(cJSON_IsFalse(json_at(answer, "smallest.fits")));
    double n_devices = json_number(answer, "devices_needed");
    g_autoptr(cJSON) enough = run_for_json("search job.json --devices %g", n_devices);
    g_autoptr(cJSON) half = run_for_json("search job.json --devices %g", n_devices / 2);
    ck_assert(cJSON_IsTrue(json_at(winner_of(enough), "fits")));
    ck_assert_ptr_null(json_at(half, "results")->child);
}
END_TEST

START_TEST(test_a_search_that_is_cut_short_says_so)
{
    write_json("job.json", SMALL_JOB);
    g_autoptr(Outcome) outcome = run_program(
        "search job.json --devices 4 --limit 1 --top 1 --set faults=[{\"rank\":0,\"slowdown\":3}]");
    assert_contains(outcome->out, "stopped at its --limit");
}
END_TEST

START_TEST(test_notes_on_the_job_are_kept)
{
    write_json("job.json", SMALL_JOB);
    write_json("paddle.json", "{'sharding': 'stage1', 'bf16': true, 'fp16_opt_level': 'O1'}");
    g_autoptr(Outcome) outcome = run_program("search job.json paddle.json --devices 2");
    assert_contains(outcome->out, "O2 is assumed");
    ck_assert_ptr_null(strstr(outcome->out, "no world size"));
}
END_TEST

START_TEST(test_a_model_without_attention_needs_no_heads_for_cp)
{
    write_json("job.json", "{'model': {'layers': 2, 'hidden': 256, 'vocab': 1024, 'blocks': "
                           "'mamba2', 'mamba2': {'heads': 8}}, 'seq': 1024, 'global_batch': 1}");
    g_autoptr(cJSON) answer = run_for_json("search job.json --devices 2 --set parallel.cp=2 "
                                           "--set parallel.cp_exchange=all-to-all");
    ck_assert_double_eq(json_number(winner_of(answer), "workload.parallel.cp"), 2);
}
END_TEST

static const char *const refusals[][2] = {
    {"search job.json", "--devices: missing"},
    {"search job.json --devices 0", "--devices"},
    {"search job.json --devices 4 --set devices=8", "differs from --devices"},
    {"search job.json --devices 4 --set parallel.tp=3", "no layout of 4 devices is valid"},
    {"search job.json --devices 4 --set parallel.tp=0", "parallel.tp"},
    {"search job.json --devices 4 --vary recompute=none,ful", "--vary: recompute"},
    {"search job.json --devices 4 --set parallel.schedule=1f2b", "did you mean 1f1b"},
    {"search job.json --devices 4 --set paralel.tp=2", "--set: paralel.tp"},
    {"search job.json --devices 4 --vary seq=1,2", "use sweep"},
    {"search job.json --devices 4 --platform dgx-h101", "dgx-h100"},
    {"search job.json --devices 4 --set framework=xla --export out", "--export"},
    {"search job.json --devices 4 -o absent/best.json", "cannot write"},
    {"search source/workloads/sdxl-balanced.json --devices 4", "no layout to search"},
};

START_TEST(test_bad_input_is_refused)
{
    write_json("job.json", SMALL_JOB);
    g_autoptr(Outcome) outcome = run_program("%s", refusals[_i][0]);
    assert_contains(outcome->err, refusals[_i][1]);
    ck_assert_int_eq(outcome->status, 2);
}
END_TEST

static const char *const unexportable[][2] = {
    {"--set model.blocks=mlp+attention", "no flags for these model.blocks"},
    {"--set framework=megatron --set mesh.data=4", "divided by dp, tp, pp and cp"},
};

START_TEST(test_an_export_that_cannot_be_written_leaves_the_old_file)
{
    write_json("job.json", SMALL_JOB);
    g_autoptr(Outcome) first =
        run_program("search job.json --devices 4 --top 1 --export best.flags");
    g_autoptr(Outcome) outcome =
        run_program("search job.json --devices 4 --export best.flags %s", unexportable[_i][0]);
    assert_contains(outcome->err, unexportable[_i][1]);
    ck_assert_int_eq(outcome->status, 2);
    g_autofree char *flags = NULL;
    ck_assert(g_file_get_contents("best.flags", &flags, NULL, NULL));
    assert_contains(flags, "--num-layers 4");
}
END_TEST

void add_search_tests(TCase *tests)
{
    tcase_add_test(tests, test_no_mix_of_techniques_beats_the_winner);
    add_table_test(tests, test_the_winner_is_that_of_an_exhaustive_search, small_searches);
    tcase_add_test(tests, test_no_point_of_a_sweep_beats_the_winner);
    tcase_add_test(tests, test_results_fit_and_come_in_order_whatever_the_jobs);
    tcase_add_test(tests, test_set_keys_stay_fixed_and_those_of_files_do_not);
    add_table_test(tests, test_the_winner_reads_back, exports);
    add_table_test(tests, test_an_export_has_what_its_tool_demands, demands);
    add_table_test(tests, test_what_a_framework_refuses_is_not_offered, unlaunchable);
    tcase_add_test(tests, test_a_tight_fit_wins_only_where_none_has_room);
    tcase_add_test(tests, test_what_flags_cannot_say_is_noted);
    tcase_add_test(tests, test_where_nothing_fits_more_devices_are_named);
    tcase_add_test(tests, test_a_search_that_is_cut_short_says_so);
    tcase_add_test(tests, test_a_model_without_attention_needs_no_heads_for_cp);
    tcase_add_test(tests, test_notes_on_the_job_are_kept);
    add_table_test(tests, test_an_export_that_cannot_be_written_leaves_the_old_file, unexportable);
    add_table_test(tests, test_bad_input_is_refused, refusals);
}
