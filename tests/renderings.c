/* The text of a command is made from its JSON result alone. */
#include "report/renderers.h"
#include "support.h"

#define WORKLOADS "source/workloads/"

static void print_listing(GString *out, const cJSON *result)
{
    sim_print_schedule_start(out, result);
    for (const cJSON *op = json_at(result, "operations")->child; op != NULL; op = op->next)
        sim_print_operation(out, op);
    sim_print_schedule_end(out, result);
}

static const struct {
    const char *command;
    SimRenderer render;
} commands[] = {
    {"run " WORKLOADS "small-pipeline.json --explain --set faults.rank=1 --set faults.slowdown=2",
     sim_print_run},
    {"run job.json --set training.tokens=1e12 --set training.failure_rate=2 --set training.price=2 "
     "--set training.checkpoint_bandwidth=1GB/s",
     sim_print_run},
    {"run job.json --set training.tokens=1e12 --set training.failure_rate=1e6 "
     "--set training.checkpoint_bandwidth=1kB/s",
     sim_print_run},
    {"run " WORKLOADS "mesh-mlp.json", sim_print_run},
    {"run " WORKLOADS "tiny-dlrm-cpu.json", sim_print_run},
    {"run " WORKLOADS "sdxl-balanced.json --set num_inference_steps=1", sim_print_run},
    {"run profile", sim_print_run},
    {"memory " WORKLOADS "llama2-13b-zero-offload.json", sim_print_memory},
    {"memory --total-params 2851e6 --largest-layer-params 32e6", sim_print_memory},
    {"schedule job.json --rank 1", print_listing},
    {"schedule job.json --chakra step", sim_print_chakra_files},
    {"sweep job.json --vary micro_batch=1,3 --vary training.tokens=1e12", sim_print_sweep},
    {"search job.json --devices 2 --set micro_batch=1", sim_print_search},
    {"search job.json --devices 2 --set platform.device.memory=1MB", sim_print_search},
    {"validate runs.jsonl", sim_print_validation},
    {"compare step.json step.json", sim_print_comparison},
    {"compare step.json profile", sim_print_comparison},
    {"collective all_reduce,sendrecv --devices 4 --bytes 1MB", sim_print_collectives},
    {"kernel matmul 64x64x64", sim_print_kernels},
    {"platform dgx-h100 --devices 16", sim_print_platform},
    {"replay job.json --write-schedule job.schedule", sim_print_written_schedule},
    {"keys", sim_print_keys},
};

#define JOB                                                                                        \
    "{'model': {'layers': 2, 'hidden': 64, 'heads': 4, 'ffn': 128, 'vocab': 96}, "                 \
    "'seq': 32, 'global_batch': 4, 'parallel': {'dp': 2}}"

START_TEST(test_printed_json_renders_as_the_text)
{
    write_json("job.json", JOB);
    write_json("runs.jsonl", "{'workload': " JOB ", 'measured': {'step_s': 1}}");
    cJSON_Delete(run_for_json("run job.json --trace step.json --kineto profile"));

    g_autoptr(Outcome) text = run_program("%s", commands[_i].command);
    g_autoptr(cJSON) result = run_for_json("%s", commands[_i].command);
    g_autofree char *rendered = sim_render(commands[_i].render, result);
    ck_assert_str_ne(rendered, "");
    ck_assert_str_eq(rendered, text->out);
}
END_TEST

static const char *const templates[][2] = {
    {"{a.b} {missing} {names} {fits}", "1500 - x, y no"},
    {"{a.b:bytes} {a.b:count} {half:time} {half:%.2f}", "1.50 kB 1,500 500 ms 0.50"},
    {"{half/a.b:change} {a.b-half} {half+half:share} {half/zero}", "+0.0% 1499.5 100.0% -"},
    {"[{zero} a][{half} b][{fits?}yes|[{names?}names|none]]", "0.5 bnames"},
    {"{names:+}", "x+y"},
    {"{typed}", "{half} [a] \\u000b"},
};

START_TEST(test_a_template_is_filled_in)
{
    g_autoptr(cJSON) json =
        cJSON_Parse("{\"a\": {\"b\": 1500}, \"half\": 0.5, \"zero\": 0, \"fits\": false, "
                    "\"names\": [\"x\", \"y\"], \"typed\": \"{half}\\t[a]\\n\\u000b\"}");
    g_autoptr(GString) text = g_string_new("");
    sim_fill(text, json, templates[_i][0]);
    ck_assert_str_eq(text->str, templates[_i][1]);
}
END_TEST

static void print_two_tables(GString *out, const cJSON *json)
{
    sim_fill_each(out, json, "rows", "name\tn\vof\n", "{#}\t{}\v{$all}\n");
    sim_fill_each(out, json, "none", "no heading\n", "{}\n");
    sim_print(out, "\na\tb\n");
}

START_TEST(test_each_table_has_its_own_widths)
{
    g_autoptr(cJSON) json =
        cJSON_Parse("{\"rows\": {\"\\u00e9\": 100, \"longer\": 2}, \"all\": 102}");
    g_autofree char *text = sim_render(print_two_tables, json);
    ck_assert_str_eq(text, "name      n  of\n"
                           "\u00e9       100  102\n"
                           "longer    2  102\n"
                           "\n"
                           "a  b\n");
}
END_TEST

void add_rendering_tests(TCase *tests)
{
    add_table_test(tests, test_printed_json_renders_as_the_text, commands);
    add_table_test(tests, test_a_template_is_filled_in, templates);
    tcase_add_test(tests, test_each_table_has_its_own_widths);
}
