/* Reading workloads: units, the order of sources, and refusals that say what to mend. */
#include "toys.h"

static const struct {
    const char *text;
    SimUnit unit;
    double value; /* 0 if it is refused */
} quantities[] = {
    {"80GB", SIM_UNIT_BYTES, 80e9},
    {"80GiB", SIM_UNIT_BYTES, 80.0 * (1 << 30)},
    {"1.5 MiB", SIM_UNIT_BYTES, 1.5 * (1 << 20)},
    {"4096", SIM_UNIT_BYTES, 4096},
    {"3200Gbps", SIM_UNIT_BYTES_PER_S, 400e9},
    {"400 Gb/s", SIM_UNIT_BYTES_PER_S, 50e9},
    {"50GB/s", SIM_UNIT_BYTES_PER_S, 50e9},
    {"50GBps", SIM_UNIT_BYTES_PER_S, 50e9},
    {"5us", SIM_UNIT_SECONDS, 5e-6},
    {"2ms", SIM_UNIT_SECONDS, 2e-3},
    {"700W", SIM_UNIT_WATTS, 700},
    {"989TFLOPS", SIM_UNIT_FLOPS_PER_S, 989e12},
    {"", SIM_UNIT_BYTES, 0},
    {"GB", SIM_UNIT_BYTES, 0},
    {"nan", SIM_UNIT_BYTES, 0},
    {"80GB/s", SIM_UNIT_BYTES, 0},
    {"80GB", SIM_UNIT_BYTES_PER_S, 0},
    {"5 parsecs", SIM_UNIT_SECONDS, 0},
};

START_TEST(test_quantities_are_read_in_their_units)
{
    double value = 0;
    gboolean is_read = sim_parse_quantity(quantities[_i].text, quantities[_i].unit, &value);
    ck_assert_int_eq(is_read, quantities[_i].value != 0);
    if (is_read)
        assert_close(value, quantities[_i].value, 1e-12);
}
END_TEST

START_TEST(test_objects_merge_lists_replace_and_set_comes_last)
{
    write_json("a.json", "{'model': 'llama3-8b', 'seq': 128, 'global_batch': 8, 'parallel':"
                         " {'dp': 2, 'tp': 2, 'pp': 3, 'stage_layers': [10, 11, 11]}}");
    write_json("b.json", "{'seq': 256, 'parallel': {'tp': 4, 'pp': 2, 'stage_layers': [17, 15]}}");
    g_autoptr(SimWorkload) workload = load_workload("parallel.tp=8 a.json b.json model.ffn=1024");
    ck_assert_int_eq(workload->seq, 256);
    ck_assert_int_eq(workload->parallel.dp, 2);
    ck_assert_int_eq(workload->parallel.tp, 8);
    ck_assert_uint_eq(workload->parallel.stage_layers->len, 2);
    ck_assert_int_eq(g_array_index(workload->parallel.stage_layers, gint64, 0), 17);
    ck_assert_int_eq(workload->transformer.ffn, 1024);
    ck_assert_int_eq(workload->transformer.hidden, 4096);
}
END_TEST

START_TEST(test_later_model_leaves_nothing_of_the_earlier)
{
    write_json("a.json", "{'model': 'gpt3-125m', 'seq': 128, 'global_batch': 8}");
    g_autoptr(SimWorkload) workload = load_workload("a.json model=llama3-8b");
    ck_assert_int_eq(workload->transformer.learned_positions, 0);
    ck_assert(!workload->transformer.tied_embeddings);
}
END_TEST

START_TEST(test_framework_only_fills_gaps)
{
    g_autoptr(SimWorkload) workload =
        load_workload(TOY_MODEL "global_batch=1 framework=megatron-legacy overlap.dp=true");
    ck_assert(workload->transformer.dropout);
    ck_assert(workload->runtime.overlap.dp);
}
END_TEST

START_TEST(test_unmodelled_keys_that_ask_for_nothing_are_accepted)
{
    g_autoptr(SimWorkload) workload = load_workload(
        TOY_MODEL "global_batch=1 parallel.cp=1 parallel.ep=1 faults=[] model.kind=transformer");
    ck_assert_uint_eq(sim_count_devices(&workload->parallel), 1);
}
END_TEST

static void assert_refused(const char *words, const char *first, const char *second)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SimExperiment) experiment = try_experiment(words, &error);
    ck_assert_msg(experiment == NULL, "accepted: %s", words);
    ck_assert_msg(g_error_matches(error, SIM_ERROR, SIM_ERROR_INPUT), "%s", error->message);
    assert_contains(error->message, first);
    assert_contains(error->message, second);
}

static const struct {
    const char *words, *fault, *remedy;
} refusals[] = {
    {"parallel.dp=23", "global_batch 23 or 46", "parallel.dp 16 or 32"},
    {"micro_batch=5", "global_batch 30 or 35", "micro_batch 4 or 8"},
    {"paralel.tp=2", "paralel.tp", "parallel.tp"},
    {"microbatch=2", "microbatch", "micro_batch"},
    {"platform.device.memroy=1GB", "memroy", "platform.device.memory"},
    {"precision=bf61", "bf61", "bf16"},
    {"model=lama3-8b", "lama3-8b", "llama3-8b"},
    {"framework=megatorn", "megatorn", "megatron"},
    {"platform.name=dgx-h10", "dgx-h10", "dgx-h100"},
    {"parallel.schedule=gpip", "parallel.schedule", "gpipe"},
    {"seq=0", "--set", "seq"},
    {"seq=1.5", "seq", "1.5"},
    {"seq=long", "seq", "long"},
    {"parallel.zero=4", "parallel.zero", "3"},
    {"platform.node_bandwidth=400GB", "platform.node_bandwidth", "400GB"},
    {"parallel.tp=3", "parallel.tp", "2 or 4"},
    {"parallel.dp=8 parallel.zero=3 parallel.shard=3", "parallel.shard", "2 or 4"},
    {"parallel.pp=5", "parallel.pp", "embedding_is_layer"},
    {"parallel.pp=2 parallel.stage_layers=[1,2]", "parallel.stage_layers", "4 layers"},
    {"parallel.pp=2 parallel.chunks=2 parallel.schedule=gpipe", "parallel.chunks", "interleaved"},
    {"precision=fp8 platform.name=dgx-a100-80gb", "fp8", "bf16"},
    {"platform.name=tpu-v5e platform.topology=4x4x4", "platform.topology", "2 lengths"},
    {"model.kind=dlmr", "model.kind", "did you mean dlrm?"},
    {"model.kind=cnn", "model.kind", "not modelled"},
};

START_TEST(test_bad_setting_is_refused_with_a_remedy)
{
    g_autofree char *words = g_strconcat(TOY_MODEL "global_batch=32 ", refusals[_i].words, NULL);
    assert_refused(words, refusals[_i].fault, refusals[_i].remedy);
}
END_TEST

static const struct {
    const char *text, *fault;
} bad_files[] = {
    {"", ""},
    {"[1, 2]", "object"},
    {"{\n'seq': 1,\n'micro_batch' 2}", "bad.json:3:"},
    {"{'seq': 1, 'seq': 2}", "seq"},
    {"{'parallel': {'tpp': 2}}", "parallel.tpp"},
    {"{'model_type': 'llama', 'hidden_size': 64}", "num_hidden_layers"},
    {"{'model_type': 'mixtral', 'num_local_experts': 8}", "num_hidden_layers"},
    {"{'model_type': 'xlnet'}", "xlnet"},
};

START_TEST(test_bad_file_is_refused_by_name)
{
    write_json("bad.json", "%s", bad_files[_i].text);
    assert_refused("bad.json " TOY_MODEL "global_batch=1", "bad.json", bad_files[_i].fault);
}
END_TEST

/* g10 has no link, so the job runs only if g2 comes before it. The CPU takes no rank. */
START_TEST(test_ranks_follow_the_natural_order_of_devices)
{
    write_platform("order.xml", "<zone id='z' routing='Full'><host id='g10' speed='3Tf'/>"
                                "<host id='cpu' speed='9Tf'><prop id='role' value='cpu'/></host>"
                                "<host id='g2' speed='2Tf'/>"
                                "<host id='g1' speed='1Tf'><prop id='memory' value='16GiB'/></host>"
                                "<link id='l' bandwidth='1GBps' latency='0s'/>"
                                "<route src='g1' dst='g2'><link_ctn id='l'/></route></zone>");
    g_autoptr(SimPlatform) platform = open_platform(2, "platform.name=order.xml");
    ck_assert_double_eq(sim_platform_device(platform, 0)->flops_per_s, 1e12);
    ck_assert_double_eq(sim_platform_device(platform, 1)->flops_per_s, 2e12);
    ck_assert_double_eq(sim_platform_device(platform, 0)->memory_bytes, 16.0 * (1 << 30));

    /* Both directions share the one link. */
    assert_close(time_collective_s(platform, SIM_ALL_GATHER, 1e9), 1.0, 1e-6);
}
END_TEST

static const struct {
    const char *a, *b;
} synonyms[] = {
    {"parallel.pp=2 parallel.chunks=2",
     "parallel.pp=2 parallel.chunks=2 parallel.schedule=interleaved"},
    {"parallel.pp=2", "parallel.pp=2 parallel.schedule=interleaved"},
    {"parallel.zero=3 fsdp.reshard_after_forward=1",
     "parallel.zero=3 fsdp.reshard_after_forward=false"},
    {"parallel.zero=3 fsdp.reshard_after_forward=4",
     "parallel.zero=3 fsdp.reshard_after_forward=true"},
};

START_TEST(test_two_ways_to_say_one_job_give_one_step)
{
    const char *job = "model=llama3.2-1b seq=1024 global_batch=32 parallel.dp=4";
    g_autoptr(SimExperiment) a = load_experiment("%s %s", job, synonyms[_i].a);
    g_autoptr(SimExperiment) b = load_experiment("%s %s", job, synonyms[_i].b);
    g_autoptr(SimTimeline) first = simulate(a, FALSE);
    g_autoptr(SimTimeline) second = simulate(b, FALSE);
    ck_assert_double_eq(first->step_s, second->step_s);
}
END_TEST

START_TEST(test_preset_in_a_file_only_fills_the_gaps)
{
    write_platform("preset.xml",
                   "<zone id='z' routing='Full'><prop id='preset' value='dgx-h100'/>"
                   "<prop id='memory' value='94GB'/><host id='a' speed='100Tf'/></zone>");
    g_autoptr(SimPlatform) platform = open_platform(1, "platform.name=preset.xml");
    ck_assert_double_eq(sim_platform_device(platform, 0)->flops_per_s, 100e12);
    ck_assert_double_eq(sim_platform_device(platform, 0)->memory_bytes, 94e9);
    ck_assert_double_eq(sim_platform_device(platform, 0)->memory_bytes_per_s, 3350e9);
}
END_TEST

void add_input_tests(TCase *tests)
{
    add_table_test(tests, test_two_ways_to_say_one_job_give_one_step, synonyms);
    tcase_add_test(tests, test_preset_in_a_file_only_fills_the_gaps);
    add_table_test(tests, test_quantities_are_read_in_their_units, quantities);
    tcase_add_test(tests, test_objects_merge_lists_replace_and_set_comes_last);
    tcase_add_test(tests, test_later_model_leaves_nothing_of_the_earlier);
    tcase_add_test(tests, test_framework_only_fills_gaps);
    tcase_add_test(tests, test_unmodelled_keys_that_ask_for_nothing_are_accepted);
    add_table_test(tests, test_bad_setting_is_refused_with_a_remedy, refusals);
    add_table_test(tests, test_bad_file_is_refused_by_name, bad_files);
    tcase_add_test(tests, test_ranks_follow_the_natural_order_of_devices);
}
