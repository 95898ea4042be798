/* Standard input, output and error, and what may stand for a FILE. */
#include <glib/gstdio.h>
#include <unistd.h>

#include "support.h"

#define BATCH " --set seq=64 --set global_batch=2"
#define SHAPE "'layers': 1, 'hidden': 128, 'heads': 2, 'ffn': 256, 'vocab': 256"
#define NAME "a\\u001b[2J\\u0007\\r\\nforged\\u007f\\u009b\\uffff"
#define RAW_NAME "a\x1b[2J\a\r\nforged\x7f\xc2\x9b\x9b"

static void assert_clean(const char *text)
{
    ck_assert(g_utf8_validate(text, -1, NULL));
    ck_assert_msg(!g_regex_match_simple("[^\\P{Cc}\\t\\n]|\\x{ffff}|\\nforged", text, 0, 0),
                  "a control character is in: %.900s", text);
}

static const struct {
    const char *words;
    int status;
} named[] = {
    {"run named.json --report out", 0},
    {"run named.json --trace out", 0},
    {"run named.json --resolved", 0},
    {"memory named.json", 0},
    {"search named.json --devices 1 -o out", 0},
    {"platform dgx-h100 --devices 2 --set platform.device.name=" RAW_NAME " -o out", 0},
    {"platform dgx-h100 --devices 2 -o " RAW_NAME "/x.xml", 2},
    {"sweep named.json --vary framework=fsdp2," RAW_NAME " --csv out", 0},
    {"sweep named.json --vary framework=fsdp2," RAW_NAME " --report out", 0},
    {"run tables.json", 0},
    {"platform named.xml", 0},
    {"run named.json ignored.json", 0},
    {"validate runs.jsonl", 0},
    {"run named.json --set " RAW_NAME "=1", 2},
    {"run " RAW_NAME, 2},
    {"run --" RAW_NAME, 2},
    {RAW_NAME, 2},
};

START_TEST(test_control_characters_go_nowhere)
{
    write_json("named.json", "{'model': {'name': '" NAME "', " SHAPE "}, 'seq': 64, "
                             "'global_batch': 2, 'platform.device.name': '" NAME "'}");
    write_json("tables.json",
               "{'model': {'kind': 'dlrm', 'dense_features': 4, 'bottom_mlp': [8], 'top_mlp': [1],"
               "'tables': [{'name': '" NAME "', 'rows': 64, 'dim': 8}]}, 'global_batch': 2}");
    write_json("named.xml",
               "<?xml version='1.0'?><platform version='4.1'><zone id='z' routing='Full'>"
               "<host id='h&#27;' speed='1Tf'><prop id='name' value='a&#10;forged'/>"
               "</host></zone></platform>");
    write_json("ignored.json", "{'steps_per_print': 1, '" NAME "': 1}");
    write_json("runs.jsonl", "{'id': '" NAME "', 'source': '" NAME "', 'workload': {'" NAME "': 1},"
                             "'measured': {'step_s': 1}}");
    write_file("out", "%s", "");
    for (guint json = 0; json < 2; json++) {
        g_autoptr(Outcome) outcome = run_program("%s%s", named[_i].words, json ? " --json" : "");
        ck_assert_msg(outcome->status == named[_i].status, "%s", outcome->err);
        g_autofree char *written = read_file("out");
        g_autofree char *all = g_strconcat(outcome->out, outcome->err, written, NULL);
        assert_clean(all);
        ck_assert_ptr_null(strstr(written, "&#x1"));
        g_autoptr(cJSON) root = cJSON_Parse(outcome->out);
        ck_assert(!json || root != NULL);
    }
}
END_TEST

/* It is longer than any buffer, so that some character is cut in two. */
START_TEST(test_other_characters_pass)
{
    g_autoptr(GString) name = g_string_new("");
    for (guint i = 0; i < 10000; i++)
        g_string_append(name, "\u6a21");
    write_json("long.json", "{'model': {'name': '%s', " SHAPE "}}", name->str);
    g_autoptr(Outcome) outcome = run_program("run long.json" BATCH);
    ck_assert_ptr_nonnull(strstr(outcome->out, name->str));
}
END_TEST

static const char *const mistakes[][2] = {
    {"run absent.json --json", "absent.json"},
    {"run --bogus --json", "--bogus"},
    {"run --json --trace", "--trace"},
    {"rnu --json", "is not a command"},
    {"sweep --set model=gpt3-125m" BATCH " --vary micro_batch=3,5 --json", "no point is valid"},
};

START_TEST(test_error_is_json_too)
{
    g_autoptr(Outcome) outcome = run_program("%s", mistakes[_i][0]);
    g_autoptr(cJSON) root = cJSON_ParseWithOpts(outcome->out, NULL, TRUE);
    ck_assert_int_eq(outcome->status, 2);
    ck_assert_double_eq(json_number(root, "exit_status"), 2);
    assert_contains(json_text(root, "error"), mistakes[_i][1]);
    assert_contains(outcome->err, json_text(root, "error"));
}
END_TEST

static void pipe_in(gpointer text)
{
    int ends[2];
    if (pipe(ends) == 0 && write(ends[1], text, strlen(text)) > 0 && close(ends[1]) == 0)
        dup2(ends[0], STDIN_FILENO);
}

static const char *const piped[][2] = {
    {"run", "step_s"},
    {"sweep --vary micro_batch=1,2", "results"},
    {"search --devices 1", "given"},
};

START_TEST(test_dash_is_standard_input)
{
    write_json("job.json", "{'model': {" SHAPE "}, 'seq': 64, 'global_batch': 2}");
    g_autofree char *job = read_file("job.json");
    g_autofree char *line = g_strdup_printf("shardsim %s - --json", piped[_i][0]);
    g_auto(GStrv) argv = g_strsplit(line, " ", -1);
    g_free(argv[0]);
    argv[0] = g_strdup(built_program());
    g_autofree char *out = NULL;
    ck_assert(g_spawn_sync(NULL, argv, NULL, 0, pipe_in, job, &out, NULL, NULL, NULL));
    g_autoptr(cJSON) answer = cJSON_Parse(out);
    g_autoptr(cJSON) expected = run_for_json("%s job.json", piped[_i][0]);
    ck_assert(!cJSON_IsNull(json_at(expected, piped[_i][1])));
    ck_assert(cJSON_Compare(json_at(answer, piped[_i][1]), json_at(expected, piped[_i][1]), TRUE));
}
END_TEST

/* Two tables, a layer of four projections, three matrices and two norms, and the last norm. */
START_TEST(test_model_folder_is_a_file)
{
    g_mkdir_with_parents("cache/snapshots/0a1b", 0777);
    g_mkdir("cache/refs", 0777);
    write_file("cache/refs/main", "0a1b");
    write_file("cache/snapshots/0a1b/tokenizer.model", "\x03\x0a\x01\x01 passes for Chakra");
    write_json("cache/snapshots/0a1b/config.json",
               "{'model_type': 'llama', 'num_hidden_layers': 1, 'hidden_size': 128, 'vocab_size': "
               "256, 'num_attention_heads': 2, 'intermediate_size': 512}");
    g_autoptr(cJSON) root = run_for_json("run %s" BATCH, _i ? "cache" : "cache/snapshots/0a1b/");
    ck_assert_double_eq(json_number(root, "parameters"),
                        2 * 256 * 128 + 4 * 128 * 128 + 3 * 128 * 512 + 3 * 128);
}
END_TEST

START_TEST(test_traces_beside_a_config_stay_traces)
{
    cJSON_Delete(run_for_json("run source/workloads/tiny-cpu.json --kineto both"));
    g_autoptr(cJSON) alone = run_for_json("run both");
    write_json("both/config.json", "{'model_type': 'llama'}");
    g_autoptr(cJSON) beside = run_for_json("run both");
    ck_assert_double_eq(json_number(beside, "step_s"), json_number(alone, "step_s"));
}
END_TEST

static void write_paddle(const char *stage)
{
    write_json("model.json", "{'model': {" SHAPE "}}");
    write_json("args.json",
               "{'max_seq_length': 64, 'per_device_train_batch_size': 1, "
               "'sharding_parallel_degree': 2, 'sharding': '%s'}",
               stage);
}

START_TEST(test_set_sharding_is_paddles_beside_its_file)
{
    write_paddle("stage2");
    g_autoptr(cJSON) set = run_for_json("run model.json args.json --set sharding=stage1");
    g_autoptr(cJSON) sweep =
        run_for_json("sweep model.json args.json --vary sharding=stage1,stage2,stage3");
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq(
            json_number(cJSON_GetArrayItem(json_at(sweep, "results"), i), "workload.parallel.zero"),
            i + 1);
    write_paddle("stage1");
    g_autoptr(cJSON) edited = run_for_json("run model.json args.json");
    ck_assert_double_eq(json_number(set, "step_s"), json_number(edited, "step_s"));
    ck_assert(cJSON_Compare(json_at(set, "memory"), json_at(edited, "memory"), TRUE));
}
END_TEST

void add_stream_tests(TCase *tests)
{
    add_table_test(tests, test_control_characters_go_nowhere, named);
    tcase_add_test(tests, test_other_characters_pass);
    add_table_test(tests, test_error_is_json_too, mistakes);
    add_table_test(tests, test_dash_is_standard_input, piped);
    tcase_add_loop_test(tests, test_model_folder_is_a_file, 0, 2);
    tcase_add_test(tests, test_traces_beside_a_config_stay_traces);
    tcase_add_test(tests, test_set_sharding_is_paddles_beside_its_file);
}
