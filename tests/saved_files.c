/* Files as editors and spreadsheets save them, and values as people type them. */
#include "fit/measured_runs.h"
#include "input/formats/kernel_list.h"
#include "toys.h"

#define REST "model=gpt3-125m global_batch=1 "
#define LLAMA_SHAPE                                                                                \
    "'num_hidden_layers': 1, 'hidden_size': 8, 'num_attention_heads': 2, 'vocab_size': 8, "

/* Single quotes become double ones, and tildes single ones. */
static void save(const char *path, const char *text, const char *encoding)
{
    g_autofree char *typed = g_strdelimit(g_strdelimit(g_strdup(text), "'", '"'), "~", '\'');
    gsize length = 0;
    g_autofree char *bytes = g_convert(typed, -1, encoding, "UTF-8", NULL, &length, NULL);
    ck_assert(g_file_set_contents(path, bytes, (gssize)length, NULL));
}

static const char *const encodings[] = {"UTF-8", "UTF-16", "UTF-16LE", "UTF-16BE", "WINDOWS-1252"};

START_TEST(test_encoding_changes_nothing)
{
    save("é.json", "{\r\n'about': 'café', // été\r'seq': 4096}\r\n", encodings[_i]);
    g_autoptr(SimWorkload) workload = load_workload(REST "é.json");
    ck_assert_int_eq(workload->seq, 4096);

    save("p.xml",
         "<?xml version='1.0'?>\r\n<platform version='4.1'><zone id='z' routing='Full'>\r\n"
         "<host id='a' speed='3Tf'/></zone></platform>",
         encodings[_i]);
    g_autoptr(SimPlatform) platform = open_platform(1, "platform.name=p.xml");
    ck_assert_double_eq(sim_platform_device(platform, 0)->flops_per_s, 3e12);
}
END_TEST

/* In the other byte order, the Chinese for "largest overhead" is mostly Latin. */
static const char *const openings[] = {"# Конфигурация для обучения", "//模型配置文件说明书",
                                       "#模型配置文件说明书", "# 最大开销一览"};

START_TEST(test_utf16_needs_no_mark_before_a_comment_in_any_script)
{
    g_autofree char *text =
        g_strconcat(openings[_i], "\n{'about': 'the length of the text', 'seq': 4096}", NULL);
    save("little.json", text, "UTF-16LE");
    save("big.json", text, "UTF-16BE");
    g_autoptr(SimWorkload) little = load_workload(REST "little.json");
    g_autoptr(SimWorkload) big = load_workload(REST "big.json");
    ck_assert_int_eq(little->seq, 4096);
    ck_assert_int_eq(big->seq, 4096);
}
END_TEST

static const char *const same_workloads[] = {
    "\ufeff{'seq': 4096}",
    "{'seq': 4096, 'parallel': {'stage_layers': [12,],},}",
    "// use --set\n# or\n{'seq': /* 1, */ 4096 # }\n}\n// end",
    "/* one\n --two */ {'seq': 4096, 'about': 'a // b /* c # d \\' ,}'}",
    "```json\n{'seq':\u00a04096}\n```\n",
    "{'seq': '4096', 'precision': 'BF16', 'model': 'GPT3-125M'}",
    "{'seq': 4096.0, 'overlap': {'dp': True}, 'recompute': None}",
    "{'seq': +04096., 'about': 'a\tb', 'overlap': {'dp': FALSE, /* , */ # ,\n}}",
    "{'seq': 4.096E+03, 'format': 1}",
};

START_TEST(test_form_of_json_changes_nothing)
{
    save("a.json", same_workloads[_i], "UTF-8");
    g_autoptr(SimWorkload) workload = load_workload(REST "a.json");
    ck_assert_int_eq(workload->seq, 4096);
}
END_TEST

static const struct {
    const char *text, *message;
} bad_workloads[] = {
    {" ", "a.json:1:2: not valid JSON; it is empty"},
    {"{'é': 1 'b': 2}", "a.json:1:9: not valid JSON; put a comma or }"},
    {"{\r'a': [1,\r\n,2]}", "a.json:3:1: not valid JSON; give a value"},
    {"{~seq~: 1}", "a.json:1:2: not valid JSON; use straight double quotes"},
    {"{\u201cseq\u201d: 1}", "use straight double quotes"},
    {"{seq: 1}", "give a key in quotes"},
    {"{'a': 80GB}", "a.json:1:7: not valid JSON; put text, and numbers with units, in quotes"},
    {"{'a': 'C:\\models'}", "write each backslash"},
    {"{'a': 'b\\", "close this quote"},
    {"{'seq\\u0000x': 1}", "remove the \\u0000"},
    {"{'a': 1 /* b}", "close this comment"},
    {"{'a': {'b': 1}", "it ends early"},
    {"{} {}", "a.json:1:4: not valid JSON; its brackets have closed"},
    {"{'seq': 1,\n 'seq': 2}", "a.json:2:2: seq: given twice"},
    {"{'parallel.dp': 1, 'parallel': {'dp': 2}}", "a.json: parallel.dp: given twice"},
    {"{'seq': NaN}", "a.json: seq: \"NaN\" is not valid"},
    {"{'seq': -Infinity}", "a.json: seq: \"-Infinity\" is not valid"},
    {"{'seq': 1e999}", "a.json: seq: \"1e999\" is not valid"},
    {"{'seq': '0x10'}", "a.json: seq: \"0x10\" is not valid"},
    {"{'SEQ': 1}", "did you mean seq?"},
    {"{'model': 'gpt3-125m', 'model.name': 'llama3-8b'}", "a.json: model.name: given twice"},
    {"{'model_type': 'llama', " LLAMA_SHAPE "'intermediate_sise': 8}",
     "did you mean intermediate_size"},
    {"{'model_type': 'LLaMA', " LLAMA_SHAPE "'intermediate_size': 8, 'attention_dropout': -1}",
     "a.json: attention_dropout: -1 is not valid"},
    {"--nproc-per-node 8 --nnodes -4", "a.json: --nnodes: -4 is not valid"},
    {"--num-layers 2 --attention-dropout -3", "a.json: --attention-dropout: -3 is not valid"},
    {"--bf16\n--name 'a\n--fp16", "a.json:2: a quote is not closed"},
    {"{'format': 2}", "a.json: format: this version reads format 1"},
    {"{'seq': 1, 'platform': 'H100'}", "did you mean dgx-h100?"},
    {"{'seq': 1, 'platform': {'node_bandwidth': '50gb/s'}}", "such as 400Gbps or 50GB/s"},
};

START_TEST(test_fault_in_json_is_named)
{
    save("a.json", bad_workloads[_i].text, "UTF-8");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment(REST "a.json", &error));
    ck_assert(g_error_matches(error, SIM_ERROR, SIM_ERROR_INPUT));
    assert_contains(error->message, bad_workloads[_i].message);
}
END_TEST

#define RUN "{'workload': {'seq': 2000}, 'measured': {'step_s': 2.125},}"

/* The first run of each has a seq of 2000 and a step of 2.125 s. */
static const struct {
    const char *text, *message;
} runs[] = {
    {"Our runs, March\n\n# by Ann\nSEQ,Measured.Step_s\n,\n2000,2.125\n,\n", NULL},
    {"sep=;\r\nseq;measured.step_s;\r\n2 000;2,125;\r\n", NULL},
    {"seq;measured.step_s\n2.000;2,125\n1;0,5\n", NULL},
    {"seq;measured.step_s\n2000;2.125\n1;0.5\n", NULL},
    {"seq,measured.step_s\n'2,000',2.125\n1,0.5\n", NULL},
    {"seq,measured.step_s\n2E+03,'2,125'\n1,'0,5'\n", NULL},
    {"seq\tmeasured.step_s\n2000.0\t2,125.0 ms\n", NULL},
    {"seq;measured.step_s\n2000;2125000,0 µs\n", NULL},
    {"about,seq,measured.step_s\n19' rack, '2000' ,2.125\n", NULL},
    {"about,seq,measured.step_s\n'a,\n\n# ''b''',2000,2.125\n# a ' alone\n", NULL},
    {"// runs\n" RUN "\r" RUN, NULL},
    {"[\n" RUN ",\n" RUN "\n]\n", NULL},
    {"seq,measured.step_s\n2000,'2,125'\n", "r:2: measured.step_s: \"2,125\" could have decimals"},
    {"seq;measured.step_s\n2.000;2\n", "r:2: seq: \"2.000\" could have decimals"},
    {"seq;measured.step_s\n2,000;0.5\n", "r:2: seq: \"2,000\" could have decimals"},
    {"about;seq;measured.step_s\n1,5;2000;2.125\n", "r:2: measured.step_s: \"2.125\" could have"},
    {"seq,measured.peak_bytes\n2000,61.5\n", "r:2: measured.peak_bytes: 61.5 is not valid"},
    {"[" RUN ",\n", "r:2:1: not valid JSON; it ends early"},
    {"PK\3\4é", "r: is a spreadsheet"},
};

START_TEST(test_runs_are_read_or_their_doubt_is_named)
{
    save("r", runs[_i].text, "WINDOWS-1252");
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) read = sim_measured_runs_load((char *[]){"r", NULL}, notes, &error);
    if (runs[_i].message != NULL) {
        ck_assert_ptr_null(read);
        assert_contains(error->message, runs[_i].message);
        return;
    }
    assert_no_error(error);
    const SimMeasuredRun *run = read->pdata[0];
    ck_assert_double_eq(json_number(run->workload, "seq"), 2000);
    assert_close(run->measured.step_s, 2.125, 1e-12);
}
END_TEST

START_TEST(test_kernels_are_read_from_a_spreadsheet)
{
    save("k.csv", "Kernels;;;\rKernel;Shape;DTYPE;\r;;;\r'MatMul';8X16x3.2e1;FP16;\r", "UTF-16");
    g_autoptr(GArray) kernels = g_array_new(FALSE, FALSE, sizeof(SimKernel));
    g_autoptr(GError) error = NULL;
    sim_kernel_list_load("k.csv", &(SimKernelFields){0}, kernels, &error);
    assert_no_error(error);
    ck_assert_uint_eq(kernels->len, 1);
    ck_assert_int_eq(g_array_index(kernels, SimKernel, 0).matmul.k, 32);
    ck_assert_int_eq(g_array_index(kernels, SimKernel, 0).dtype, SIM_FP16);
}
END_TEST

START_TEST(test_misspelt_key_of_a_config_is_noted)
{
    save("config.json",
         "{'model_type': 'llama', " LLAMA_SHAPE
         "'intermediate_size': 8, 'num_key_value_head': 1, 'rope_theta': 1}",
         "UTF-8");
    g_autoptr(Outcome) outcome = run_program("memory config.json");
    assert_contains(outcome->out, "num_key_value_head: not a known key, so it is left out; did you "
                                  "mean num_key_value_heads?");
    ck_assert_ptr_null(strstr(outcome->out, "rope_theta"));
}
END_TEST

START_TEST(test_property_given_twice_is_refused)
{
    save("p.xml",
         "<platform version='4.1'><zone id='z' routing='Full'>\n"
         "<host id='a' speed='3Tf'><prop id='memory' value='1GB'/></host>\n"
         "<host id='b' speed='3Tf'><prop id='memory' value='1GB'/>\n"
         "<!-- <prop id='memory' value='2GB'/> -->\n"
         "<prop value='3GB' id='memory'/></host></zone></platform>",
         "UTF-8");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment(REST "seq=8 platform.name=p.xml", &error));
    assert_contains(error->message, "p.xml:5: memory: given twice");
}
END_TEST

#define SITE(name)                                                                                 \
    "<cluster id='" name "' prefix='" name "' suffix='' radical='0-1' speed='1Tf' bw='50GBps' "    \
    "lat='0s' sharing_policy='SPLITDUPLEX' router_id='" name "-router'/>"

/* A ring of 4 sends 2 x 3 / 4 of the size each way over the link between the sites. */
START_TEST(test_platform_may_have_zones_within_zones)
{
    write_platform(
        "sites.xml",
        "<zone id='world' routing='Full'>" SITE("a")
            SITE("b") "<link id='wan' bandwidth='1GBps' latency='0s' sharing_policy='FATPIPE'/>"
                      "<zoneRoute src='a' dst='b' gw_src='a-router' gw_dst='b-router'>"
                      "<link_ctn id='wan'/></zoneRoute></zone>");
    g_autoptr(SimPlatform) platform = open_platform(4, "platform.name=sites.xml");
    assert_close(time_collective_s(platform, SIM_ALL_REDUCE, 1e9), 1.5, 1e-6);
}
END_TEST

/* Each pair of commands means the same. */
static const char *const spellings[][2] = {
    {"memory source/workloads/llama3-70b-device-map.json --set device_map=AUTO",
     "memory source/workloads/llama3-70b-device-map.json --set device_map=auto"},
    {"run source/workloads/mesh-mlp.json --set mesh_mapping=Row-Major",
     "run source/workloads/mesh-mlp.json --set mesh_mapping=row-major"},
    {"memory --set model=gpt3-125m --set parallel={\"tp\":\"4\",\"cp\":\"2\"}",
     "memory --set model=gpt3-125m --set parallel={\"tp\":4,\"cp\":2}"},
    {"search source/workloads/small-pipeline.json --devices 2 --set model.layers=8 --set "
     "parallel.pp=2 -j2 --set parallel.schedule=Interleaved",
     "search source/workloads/small-pipeline.json --devices 2 --set model.layers=8 --set "
     "parallel.pp=2 -j 2 --set parallel.schedule=interleaved"},
};

START_TEST(test_spelling_changes_nothing)
{
    g_autoptr(cJSON) typed = run_for_json("%s", spellings[_i][0]);
    g_autoptr(cJSON) plain = run_for_json("%s", spellings[_i][1]);
    ck_assert(cJSON_Compare(typed, plain, TRUE));
}
END_TEST

void add_saved_file_tests(TCase *tests)
{
    add_table_test(tests, test_encoding_changes_nothing, encodings);
    add_table_test(tests, test_utf16_needs_no_mark_before_a_comment_in_any_script, openings);
    add_table_test(tests, test_form_of_json_changes_nothing, same_workloads);
    add_table_test(tests, test_fault_in_json_is_named, bad_workloads);
    add_table_test(tests, test_runs_are_read_or_their_doubt_is_named, runs);
    tcase_add_test(tests, test_misspelt_key_of_a_config_is_noted);
    tcase_add_test(tests, test_property_given_twice_is_refused);
    tcase_add_test(tests, test_platform_may_have_zones_within_zones);
    add_table_test(tests, test_spelling_changes_nothing, spellings);
    tcase_add_test(tests, test_kernels_are_read_from_a_spreadsheet);
}
