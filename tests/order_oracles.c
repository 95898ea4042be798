/* Pipeline orders as Megatron, PyTorch and DualPipe give them. */
#include "oracle_cases.h"
#include "plan/pipeline/pipeline.h"

#define MEGATRON "megatron.pipeline_order"
#define PYTORCH "pytorch.zero_bubble_order"
#define DUALPIPE "dualpipe.order"

static const char letters[] = "FBIW";

/* Appends @pass, and what parts it from the next, in an oracle's notation. */
typedef void Notation(GString *text, const SimPass *pass, guint stage, gboolean ends_pair);

static void write_as_megatron(GString *text, const SimPass *pass, guint stage G_GNUC_UNUSED,
                              gboolean ends_pair G_GNUC_UNUSED)
{
    g_string_append_printf(text, "%c%u.%u ", letters[pass->kind], pass->microbatch, pass->chunk);
}

static void write_as_pytorch(GString *text, const SimPass *pass, guint stage, gboolean ends_pair)
{
    g_string_append_printf(text, "%s%u%c%u%s", pass->overlaps_next ? "(" : "", stage,
                           letters[pass->kind], pass->microbatch,
                           pass->overlaps_next ? ";"
                           : ends_pair         ? ")OVERLAP_F_B "
                                               : " ");
}

static void write_as_dualpipe(GString *text, const SimPass *pass, guint stage G_GNUC_UNUSED,
                              gboolean ends_pair G_GNUC_UNUSED)
{
    g_string_append_c(text, letters[pass->kind]);
    if (pass->kind != SIM_PASS_WEIGHT_GRADIENT)
        g_string_append_printf(text, "%u", pass->chunk);
    g_string_append_c(text, pass->overlaps_next ? '&' : ' ');
}

static void check_order(const cJSON *oracle, const char *words, Notation *write)
{
    g_autoptr(SimWorkload) workload = load_workload(
        TOY_MODEL "model.layers=62 parallel.pp=%g global_batch=%g %s",
        json_number(oracle, "input.pp"), json_number(oracle, "input.microbatches"), words);
    g_autoptr(GError) error = NULL;
    g_autoptr(SimPipeline) pipeline = sim_pipeline_new(workload->model, &workload->parallel,
                                                       &workload->runtime, workload->notes, &error);
    assert_no_error(error);

    const cJSON *expected = json_at(oracle, "expected.order");
    ck_assert_int_eq(pipeline->orders->len, cJSON_GetArraySize(expected));
    for (guint rank = 0; rank < pipeline->orders->len; rank++) {
        const GArray *passes = pipeline->orders->pdata[rank];
        g_autoptr(GString) order = g_string_new("");
        for (guint i = 0; i < passes->len; i++) {
            const SimPass *pass = &g_array_index(passes, SimPass, i);
            write(order, pass, sim_pipeline_stage(pipeline, rank, pass->chunk),
                  i > 0 && pass[-1].overlaps_next);
        }
        ck_assert_str_eq(g_strchomp(order->str),
                         cJSON_GetArrayItem(expected, (int)rank)->valuestring);
    }
}

START_TEST(test_order_is_that_of_megatron)
{
    g_autoptr(cJSON) oracle = load_case(MEGATRON, _i);
    g_autofree char *words = g_strdup_printf("parallel.chunks=%g parallel.microbatch_group=%g",
                                             json_number(oracle, "input.chunks"),
                                             json_number(oracle, "input.group_size"));
    check_order(oracle, words, write_as_megatron);
}
END_TEST

START_TEST(test_order_is_that_of_pytorch)
{
    g_autoptr(cJSON) oracle = load_case(PYTORCH, _i);
    const char *class_name = json_text(oracle, "input.schedule");
    g_autofree char *words = g_strdup_printf(
        "parallel.chunks=%g parallel.schedule=%s", json_number(oracle, "input.chunks"),
        strstr(class_name, "ZBV") != NULL        ? "zbv"
        : strstr(class_name, "DualPipe") != NULL ? "dualpipev"
                                                 : "interleaved-zb");
    check_order(oracle, words, write_as_pytorch);
}
END_TEST

START_TEST(test_order_is_that_of_dualpipe)
{
    g_autoptr(cJSON) oracle = load_case(DUALPIPE, _i);
    check_order(oracle, "parallel.schedule=dualpipe", write_as_dualpipe);
}
END_TEST

void add_order_oracle_tests(TCase *tests)
{
    tcase_add_loop_test(tests, test_order_is_that_of_megatron, 0, count_cases(MEGATRON));
    tcase_add_loop_test(tests, test_order_is_that_of_pytorch, 0, count_cases(PYTORCH));
    tcase_add_loop_test(tests, test_order_is_that_of_dualpipe, 0, count_cases(DUALPIPE));
}
