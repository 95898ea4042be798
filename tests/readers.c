/* Other programs' files, and the workload that they resolve to. */
#include <glib/gstdio.h>

#include "core/job/keys.h"
#include "input/formats/edits.h"
#include "reader_cases.h"
#include "support.h"

static Outcome *resolve(const char *line)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_autoptr(GString) arguments = g_string_new("");
    for (char **word = words; *word != NULL; word++) {
        if (**word != '\0')
            g_string_append_printf(arguments, " %s%s", strchr(*word, '=') ? "--set " : "", *word);
    }
    return run_program("run --resolved%s", arguments->str);
}

static void assert_value(const char *json, const char *assignment)
{
    g_autoptr(cJSON) root = cJSON_Parse(json);
    g_auto(GStrv) sides = g_strsplit(assignment, "=", 2);
    g_auto(GStrv) names = g_strsplit(sides[0], ".", -1);
    const cJSON *actual = root;
    for (char **name = names; *name != NULL; name++)
        actual = sim_json_member(actual, *name);
    g_autoptr(cJSON) expected = sim_parse_bare_value(g_strdelimit(sides[1], "'", '"'));
    ck_assert_msg(*sides[1] == '\0' ? actual == NULL : cJSON_Compare(actual, expected, TRUE),
                  "not %s in: %.900s", assignment, json);
}

/* Nothing may say @unwanted, unless the case expects a note. */
static void check_case(const ReaderCase *row, const char *unwanted)
{
    g_autoptr(Outcome) outcome = resolve(row->words);
    ck_assert_msg(outcome->status == (*row->expected == '!' ? 2 : 0), "status %d: %.900s",
                  outcome->status, outcome->err);
    if (strchr(row->expected, '~') == NULL && *row->expected != '!')
        ck_assert_msg(strstr(outcome->err, unwanted) == NULL, "%.900s", outcome->err);

    g_auto(GStrv) parts = g_strsplit(row->expected, "|", -1);
    for (char **part = parts; *part != NULL; part++) {
        if (**part == '!' || **part == '~')
            assert_contains(outcome->err, *part + 1);
        else
            assert_value(outcome->out, *part);
    }
}

START_TEST(test_file_resolves_as_its_own_program_reads_it)
{
    const ReaderCase *row = &reader_cases[_i];
    (*row->text == '{' ? write_json : write_file)("job", "%s", row->text);
    check_case(row, ": job");
}
END_TEST

static void write_parts(const char *text)
{
    g_autofree char *named = g_strconcat("job\n", text, NULL);
    g_auto(GStrv) parts = g_strsplit(named, "\n@ ", -1);
    for (char **part = parts; *part != NULL; part++) {
        g_auto(GStrv) sides = g_strsplit(*part, "\n", 2);
        g_autofree char *folder = g_path_get_dirname(sides[0]);
        ck_assert_int_eq(g_mkdir_with_parents(folder, 0700), 0);
        write_file(sides[0], "%s", sides[1]);
    }
}

START_TEST(test_recipe_resolves_as_its_own_tool_reads_it)
{
    write_parts(recipe_cases[_i].text);
    check_case(&recipe_cases[_i], "warning: job");
}
END_TEST

START_TEST(test_change_is_spelled_in_the_recipes_own_keys)
{
    const EditCase *row = &edit_cases[_i];
    write_parts(row->text);
    g_autoptr(SimWorkload) workload = load_workload("%s", row->words);
    g_auto(GStrv) sides = g_strsplit(row->change, "=", 2);
    g_autoptr(SimTheirEdit) edit = sim_their_edit_find(workload->settings, sides[0], sides[1]);
    g_autofree char *line =
        edit == NULL ? NULL
                     : g_strconcat(edit->file, " ", edit->key, ": ", edit->value,
                                   edit->others != NULL ? ", " : NULL, edit->others, NULL);
    ck_assert_pstr_eq(line, row->expected);
}
END_TEST

/* Each line has ten times the values of the one before, or lies one level deeper. */
START_TEST(test_yaml_that_aliases_blow_up_is_refused)
{
    g_autoptr(GString) text = g_string_new("a0: &a0 [x]\n");
    for (int line = 1; line < 100; line++) {
        g_string_append_printf(text, "a%d: &a%d [*a%d", line, line, line - 1);
        for (int i = 1; i < (_i == 0 ? 10 : 1); i++)
            g_string_append_printf(text, ", *a%d", line - 1);
        g_string_append(text, "]\n");
    }
    write_file("bomb.yaml", "%s", text->str);
    g_autoptr(Outcome) outcome = run_program("run bomb.yaml");
    assert_contains(outcome->err, _i == 0 ? "over the limit of 32 MiB" : "limit of 64 deep");
    ck_assert_int_eq(outcome->status, 2);
}
END_TEST

/* The hub's names, and the parameters of the checkpoints behind them. */
static const struct {
    const char *name;
    gint64 n_parameters;
} published[] = {
    {"Qwen/Qwen2-1.5B-Instruct", 1543714304},
    {"Qwen/Qwen2.5-Coder-14B-Instruct", 14770033664},
    {"Qwen/Qwen3-4B-Thinking-2507", 4022468096},
    {"Qwen/Qwen2.5-VL-7B-Instruct", 8292166656},
    {"deepseek-ai/DeepSeek-R1-Distill-Llama-8B", 8030261248},
    {"deepseek-ai/DeepSeek-R1-Distill-Qwen-1.5B", 1777088000},
    {"deepseek-ai/DeepSeek-V2-Lite", 15706484224},
    {"google/gemma-2b-it", 2506172416},
    {"google/gemma-2-9b-it", 9241705984},
    {"google/gemma-3-1b-pt", 999885952},
    {"microsoft/Phi-3.5-mini-instruct", 3821079552},
    {"microsoft/phi-4", 14659507200},
    {"microsoft/Phi-4-mini-instruct", 3836021760},
    {"mistralai/Mistral-7B-Instruct-v0.3", 7248023552},
    {"mistralai/Mistral-Nemo-Base-2407", 12247782400},
    {"HuggingFaceTB/SmolLM3-3B", 3075098624},
};

START_TEST(test_hub_name_finds_a_model_of_its_size)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment("model=%s seq=512 global_batch=1", published[_i].name);
    ck_assert_int_eq(experiment->model->n_parameters, published[_i].n_parameters);
}
END_TEST

static void write_config(const char *path, int n_layers)
{
    write_json(path,
               "{'model_type': 'llama', 'num_hidden_layers': %d, 'hidden_size': 512,"
               " 'num_attention_heads': 8, 'intermediate_size': 1024, 'vocab_size': 1000}",
               n_layers);
}

#define DEEPSPEED "source/workloads/ds_config-zero3-offload.json "
#define RECIPES "source/workloads/recipes/"

static const char *const jobs[] = {
    DEEPSPEED "config.json seq=128 devices=8",
    "source/workloads/paddle-llama3-8b.json",
    "source/workloads/megatron-llama3-8b.flags",
    RECIPES "trl-sft.yaml " RECIPES "accelerate-fsdp.yaml",
    RECIPES "adapter_config.json seq=512 global_batch=1",
    RECIPES "axolotl-qlora.yaml",
    RECIPES "llamafactory-lora.yaml",
    RECIPES "maxtext.yml platform=tpu-v5p",
    RECIPES "nanotron.yaml",
    RECIPES "torchtitan.toml",
    RECIPES "torchtune-lora.yaml",
    "config.json seq=128 global_batch=8 parallel.dp=8 framework=own.json",
};

/* The files that the job came from are gone, or have changed, by the second run. */
START_TEST(test_resolved_workload_runs_to_the_same_result_alone)
{
    write_config("config.json", 4);
    write_json("own.json", "{'habits': {'launch_time': '1ms'}, 'when':"
                           " [{'if': {'parallel.dp': 8}, 'then': {'grad_dtype': 'fp32'}}]}");
    g_autoptr(SimExperiment) original = load_experiment("%s", jobs[_i]);
    g_autoptr(Outcome) resolved = resolve(jobs[_i]);
    write_file("resolved.json", "%s", resolved->out);
    write_json("config.json", "{'model_type': 'bert'}");
    ck_assert_int_eq(g_remove("own.json"), 0);

    g_autoptr(SimExperiment) again = load_experiment("resolved.json");
    g_autoptr(SimTimeline) first = simulate(original, FALSE);
    g_autoptr(SimTimeline) second = simulate(again, FALSE);
    ck_assert_double_eq(first->step_s, second->step_s);
    g_autoptr(Outcome) twice = resolve("resolved.json");
    ck_assert_str_eq(twice->out, resolved->out);
}
END_TEST

static const char *const orders[][2] = {
    {"config.json " DEEPSPEED "seq=128 devices=8", DEEPSPEED "config.json seq=128 devices=8"},
    {"config.json job.flags", "job.flags config.json"},
    {"config.json job.flags ds.json", "ds.json job.flags config.json"},
    {"config.json source/workloads/paddle-llama3-8b.json",
     "source/workloads/paddle-llama3-8b.json config.json"},
};

START_TEST(test_order_of_files_that_agree_does_not_matter)
{
    write_config("config.json", 4);
    write_file("job.flags", "--seq-length 128 --global-batch-size 8 --bf16 --add-qkv-bias");
    write_json("ds.json", "{'zero_optimization': {'stage': 1, 'reduce_bucket_size': 'auto'}}");
    g_autoptr(Outcome) first = resolve(orders[_i][0]);
    g_autoptr(Outcome) second = resolve(orders[_i][1]);
    ck_assert_int_eq(first->status, 0);
    ck_assert_str_eq(first->out, second->out);
}
END_TEST

START_TEST(test_paddlenlp_finds_a_model_folder_beside_its_file)
{
    ck_assert_int_eq(g_mkdir_with_parents("run/small", 0700), 0);
    write_config("run/small/config.json", 3);
    write_json("run/job.json",
               "{'model_name_or_path': 'small', 'continue_training': 0, 'max_seq_length': 64}");
    g_autoptr(SimWorkload) workload = load_workload("run/job.json");
    ck_assert_int_eq(workload->transformer.layers, 3);
    ck_assert_int_eq(workload->parallel.global_batch, 8);
    ck_assert(g_remove("run/small/config.json") == 0 && g_remove("run/small") == 0 &&
              g_remove("run/job.json") == 0 && g_remove("run") == 0);
}
END_TEST

/* The published count of Llama 3.1 8B. */
START_TEST(test_flags_of_llama_3_give_its_parameter_count)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment("source/workloads/megatron-llama3-8b.flags");
    ck_assert_int_eq(experiment->model->n_parameters, 8030261248);
}
END_TEST

void add_reader_tests(TCase *tests)
{
    tcase_add_loop_test(tests, test_recipe_resolves_as_its_own_tool_reads_it, 0, n_recipe_cases);
    tcase_add_loop_test(tests, test_change_is_spelled_in_the_recipes_own_keys, 0, n_edit_cases);
    tcase_add_loop_test(tests, test_yaml_that_aliases_blow_up_is_refused, 0, 2);
    add_table_test(tests, test_hub_name_finds_a_model_of_its_size, published);
    tcase_add_loop_test(tests, test_file_resolves_as_its_own_program_reads_it, 0, n_reader_cases);
    add_table_test(tests, test_resolved_workload_runs_to_the_same_result_alone, jobs);
    add_table_test(tests, test_order_of_files_that_agree_does_not_matter, orders);
    tcase_add_test(tests, test_paddlenlp_finds_a_model_folder_beside_its_file);
    tcase_add_test(tests, test_flags_of_llama_3_give_its_parameter_count);
}
