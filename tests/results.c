/* The text of a command is a rendering of its JSON, and of nothing else. */
#include "report/text/memory.h"
#include "report/text/run.h"
#include "report/text/schedule.h"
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
    SimRenderer render;
    const char *words;
} commands[] = {
    {sim_print_run, "run " WORKLOADS "small-pipeline.json --explain --set faults.rank=1 --set "
                    "faults.slowdown=2 --set training.tokens=1e12 --set training.failure_rate=2 "
                    "--set training.checkpoint_bandwidth=1GB/s --set training.price=2"},
    {sim_print_run, "run " WORKLOADS "small-pipeline.json --set training.tokens=1e12 --set "
                    "training.failure_rate=1e6 --set training.checkpoint_bandwidth=1kB/s"},
    {sim_print_run, "run " WORKLOADS "mesh-mlp.json"},
    {sim_print_run, "run " WORKLOADS "tiny-dlrm-cpu.json"},
    {sim_print_run, "run " WORKLOADS "sdxl-balanced.json --set num_inference_steps=1"},
    {sim_print_memory, "memory " WORKLOADS "llama2-13b-zero-offload.json"},
    {sim_print_memory, "memory --total-params 2851e6 --largest-layer-params 32e6"},
    {print_listing, "schedule " WORKLOADS "tiny-cpu.json --rank 1"},
};

START_TEST(test_printed_json_renders_as_the_text)
{
    g_autoptr(cJSON) result = run_for_json("%s", commands[_i].words);
    g_autoptr(Outcome) text = run_program("%s", commands[_i].words);
    g_autoptr(GString) rendered = g_string_new("");
    commands[_i].render(rendered, result);
    ck_assert_msg(g_str_equal(rendered->str, text->out), "the JSON gives: %.900s", rendered->str);
}
END_TEST

void add_result_tests(TCase *tests)
{
    add_table_test(tests, test_printed_json_renders_as_the_text, commands);
}
