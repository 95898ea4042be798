/* Buckets as DeepSpeed, Megatron and Paddle fill them, read off the planned messages of a model
 * that has the oracle's tensors. */
#include "oracle_cases.h"
#include "plan/plan.h"
#include "plan/zero/buckets.h"

#define DEEPSPEED "deepspeed.gradient_buckets"
#define MEGATRON "megatron.optimizer_buckets"
#define PADDLE "paddle.comm_buffers"

static SimDtype dtype_of(const cJSON *input, int index)
{
    const cJSON *types = sim_json_member(input, "dtypes");
    const cJSON *type = cJSON_IsArray(types) ? cJSON_GetArrayItem(types, index) : types;
    return g_strcmp0(cJSON_GetStringValue(type), "float32") == 0 ? SIM_FP32 : SIM_BF16;
}

static SimSchedule *plan_tensors(const SimWorkload *workload, const cJSON *input,
                                 gboolean is_in_gradient_order)
{
    const cJSON *sizes = json_at(input, "numels");
    int n = cJSON_GetArraySize(sizes);
    g_autofree ToyUnit *units = g_new(ToyUnit, n);
    for (int i = 0; i < n; i++)
        units[i] = (ToyUnit){
            int_at(sizes, is_in_gradient_order ? n - 1 - i : i), 1, dtype_of(input, i) == SIM_FP32,
            i == 0 && cJSON_IsTrue(sim_json_member(input, "first_is_shared_embedding"))};
    return plan_toy_units(workload, units, n);
}

static gint compare_sizes(gconstpointer a, gconstpointer b)
{
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

/* Rank 0's messages in operations called @name must be @expected, perhaps in another order. */
static void check_messages(const SimSchedule *schedule, const char *name, GArray *expected,
                           gboolean is_ordered)
{
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (SimCursor at = {.program = sim_schedule_program(schedule, 0)}; sim_cursor_next(&at);) {
        if (g_str_equal(at.op->name, name))
            g_array_append_vals(sizes, &at.op->messages[0].size_bytes, 1);
    }
    if (!is_ordered) {
        g_array_sort(sizes, compare_sizes);
        g_array_sort(expected, compare_sizes);
    }
    ck_assert_uint_eq(sizes->len, expected->len);
    for (guint i = 0; i < sizes->len; i++)
        ck_assert_int_eq(g_array_index(sizes, gint64, i), g_array_index(expected, gint64, i));
}

static void append_size(GArray *sizes, double size_bytes)
{
    g_array_append_vals(sizes, &(gint64){(gint64)size_bytes}, 1);
}

/* Stage 2 all-reduces a bucket as it is. Stage 3 pads each tensor for its two ranks. */
START_TEST(test_buckets_are_those_of_deepspeed)
{
    g_autoptr(cJSON) oracle = load_case(DEEPSPEED, _i / 2);
    int stage = 2 + _i % 2;
    g_autoptr(SimWorkload) workload =
        load_workload(TOY_MODEL "framework=deepspeed global_batch=2 parallel.dp=2 parallel.zero=%d "
                                "zero_optimization.reduce_bucket_size=%g",
                      stage, json_number(oracle, "input.reduce_bucket_size"));
    g_autoptr(SimSchedule) schedule = plan_tensors(workload, json_at(oracle, "input"), TRUE);

    g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (const cJSON *bucket = json_at(oracle, "expected.buckets")->child; bucket != NULL;
         bucket = bucket->next) {
        int elements = 0;
        for (const cJSON *index = bucket->child; index != NULL; index = index->next) {
            int size = int_at(json_at(oracle, "input.numels"), index->valueint);
            elements += size + (stage == 3 ? size % 2 : 0);
        }
        append_size(expected, 2 * elements);
    }
    check_messages(schedule, stage == 2 ? "gradients.all_reduce" : "gradients.reduce_scatter",
                   expected, TRUE);
}
END_TEST

START_TEST(test_buckets_are_those_of_megatron)
{
    g_autoptr(cJSON) oracle = load_case(MEGATRON, _i);
    const cJSON *input = json_at(oracle, "input");
    const cJSON *size = json_at(input, "bucket_size");
    g_autoptr(SimWorkload) workload = load_workload(
        TOY_MODEL "framework=megatron parallel.zero=1 global_batch=%g parallel.dp=%g overlap.dp=%s "
                  "buckets.size=%d buckets.pad_for_high_busbw=%s",
        json_number(input, "dp"), json_number(input, "dp"), cJSON_IsNull(size) ? "false" : "true",
        MAX(size->valueint, 1),
        cJSON_IsTrue(json_at(input, "pad_buckets_for_high_nccl_busbw")) ? "true" : "false");
    g_autoptr(SimSchedule) schedule = plan_tensors(workload, input, FALSE);

    g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (const cJSON *span = json_at(oracle, "expected.buckets")->child; span != NULL;
         span = span->next)
        append_size(expected, 4.0 * (int_at(span, 1) - int_at(span, 0)));
    check_messages(schedule, "gradients.reduce_scatter", expected, TRUE);
}
END_TEST

/* No message shows where a tensor starts in its bucket. */
START_TEST(test_tensors_start_where_megatron_puts_them)
{
    g_autoptr(cJSON) oracle = load_case(MEGATRON, _i);
    const cJSON *input = json_at(oracle, "input");
    int n = cJSON_GetArraySize(json_at(input, "numels"));
    g_autofree SimBucketItem *items = g_new0(SimBucketItem, n);
    for (int i = 0; i < n; i++)
        items[i].elements = int_at(json_at(input, "numels"), n - 1 - i);
    items[n - 1].stands_alone = cJSON_IsTrue(json_at(input, "first_is_shared_embedding"));
    const cJSON *size = json_at(input, "bucket_size");
    SimBucketRule rule = {cJSON_IsNull(size) ? G_MAXINT64 : size->valueint, .start_multiple = 64};
    g_array_unref(sim_fill_buckets(&rule, items, (guint)n));

    for (int i = 0; i < n; i++) {
        const cJSON *span = cJSON_GetArrayItem(json_at(oracle, "expected.param_spans"), n - 1 - i);
        const cJSON *bucket =
            cJSON_GetArrayItem(json_at(oracle, "expected.buckets"), int_at(span, 2));
        ck_assert_int_eq(items[i].bucket, int_at(span, 2));
        ck_assert_int_eq(items[i].start, int_at(span, 0) - int_at(bucket, 0));
    }
}
END_TEST

START_TEST(test_buffers_are_those_of_paddle)
{
    g_autoptr(cJSON) oracle = load_case(PADDLE, _i);
    const cJSON *input = json_at(oracle, "input");
    gboolean overlaps = cJSON_IsTrue(json_at(input, "comm_overlap"));
    g_autoptr(SimWorkload) workload = load_workload(
        TOY_MODEL "framework=paddle parallel.zero=1 paddle.split_param=true "
                  "global_batch=%g parallel.dp=%g overlap.dp=%s "
                  "sharding_comm_buffer_size_MB=%g",
        json_number(input, "sharding_degree"), json_number(input, "sharding_degree"),
        overlaps ? "true" : "false", json_number(input, "sharding_comm_buffer_size_MB"));
    g_autoptr(SimSchedule) schedule = plan_tensors(workload, input, FALSE);

    g_autoptr(GArray) reduced = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GArray) gathered = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (const cJSON *buffer = json_at(oracle, "expected.buffers")->child; buffer != NULL;
         buffer = buffer->next) {
        append_size(reduced, json_number(buffer, "reduce_scatter_bytes"));
        append_size(gathered, json_number(buffer, "all_gather_bytes"));
    }
    check_messages(schedule, "gradients.reduce_scatter", reduced, !overlaps);
    check_messages(schedule, "weights.all_gather", gathered, TRUE);
}
END_TEST

void add_bucket_oracle_tests(TCase *tests)
{
    tcase_add_loop_test(tests, test_buckets_are_those_of_deepspeed, 0, 2 * count_cases(DEEPSPEED));
    tcase_add_loop_test(tests, test_buckets_are_those_of_megatron, 0, count_cases(MEGATRON));
    tcase_add_loop_test(tests, test_tensors_start_where_megatron_puts_them, 0,
                        count_cases(MEGATRON));
    tcase_add_loop_test(tests, test_buffers_are_those_of_paddle, 0, count_cases(PADDLE));
}
