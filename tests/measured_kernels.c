/* The catalogue's kernel constants against the published timings in traces/kernels. Most of those
 * rows were in the fit; analysis/fit_kernels.py scores those that it held out. */
#include "cost/kernel_time.h"
#include "input/formats/kernel_list.h"
#include "replay/statistics.h"
#include "support.h"

/* A row's kernel, how many passes its time covers, and that time. */
typedef struct {
    SimKernel kernel;
    gboolean has_both_passes;
    double time_s;
} Row;

static void parse(SimKernelFields fields, const char *time_us, Row *row)
{
    g_autoptr(GError) error = NULL;
    sim_kernel_parse(&fields, &row->kernel, &error);
    assert_no_error(error);
    row->time_s = g_ascii_strtod(time_us, NULL) * 1e-6;
}

/* source, accelerator, dtype, batch, m, n, k, time_us, quality */
static void read_matmul(char **cells, Row *row)
{
    g_autofree char *shape = g_strjoin("x", cells[3], cells[4], cells[5], cells[6], NULL);
    parse((SimKernelFields){{"matmul", shape, cells[2]}}, cells[7], row);
}

/* source, accelerator, implementation, direction, causal, batch, seq, heads, kv_heads, head_dim,
 * time_us, dtype, head_dim_v, quality */
static void read_attention(char **cells, Row *row)
{
    g_autofree char *shape = g_strjoin("x", cells[5], cells[7], cells[6], cells[9], NULL);
    SimKernelFields fields = {{"attention", shape}};
    fields.texts[SIM_FIELD_METHOD] = g_str_equal(cells[2], "cudnn")     ? "vendor"
                                     : g_str_has_suffix(cells[2], "-1") ? "flash1"
                                                                        : "flash2";
    fields.texts[SIM_FIELD_DIRECTION] = g_str_equal(cells[3], "bwd") ? "backward" : NULL;
    fields.texts[SIM_FIELD_KEYS] = g_str_equal(cells[4], "0") ? cells[6] : NULL;
    fields.texts[SIM_FIELD_KV_HEADS] = cells[8];
    fields.texts[SIM_FIELD_VALUE_DIM] = cells[12];
    parse(fields, cells[10], row);
    row->has_both_passes = g_str_equal(cells[3], "fwd+bwd");
}

/* source, accelerator, op, implementation, direction, dtype, rows, cols, table_rows, time_us */
static void read_elementwise(char **cells, Row *row)
{
    g_autofree char *shape = g_strjoin("x", cells[6], cells[7], NULL);
    char *direction = g_str_equal(cells[4], "bwd") ? "backward" : NULL;
    parse((SimKernelFields){{cells[2], shape, cells[5], direction}}, cells[9], row);
}

#define MATMULS "gemm", read_matmul, 0.08
#define ATTENTION "attention", read_attention, 0.1
#define ELEMENTWISE "elementwise", read_elementwise, 0.1

static const struct {
    const char *platform, *pattern, *table;
    void (*read)(char **cells, Row *row);
    double limit;
} groups[] = {
    {"dgx-a100-80gb", "*,A100-SXM-80GB,*,ok", MATMULS},
    {"dgx-h100", "*,H100-SXM,*,ok", MATMULS},
    {"dgx-h200", "*,H200-SXM,*,ok", MATMULS},
    {"dgx-b200", "*,B200,*,ok", MATMULS},
    {"gb200-nvl72", "*,GB200,*,ok", MATMULS},
    {"dgx-a100-80gb", "cookbook,*", MATMULS},
    {"tpu-v7x", "*,TPU7x-chiplet,*", MATMULS},
    {"dgx-a100-80gb", "*,A100-SXM-80GB,flash-attention-1,*", ATTENTION},
    {"dgx-a100-80gb", "*,A100-SXM-80GB,flash-attention-2,*", ATTENTION},
    {"dgx-h100", "*,H100-SXM,flash-attention-2,*", ATTENTION},
    {"dgx-h200", "*,H200-SXM,cudnn,*", ATTENTION},
    {"gb200-nvl72", "*,GB200,cudnn,*", ATTENTION},
    {"dgx-a100-80gb", "*,A100-SXM-80GB,add,*", ELEMENTWISE},
    {"dgx-h200", "*,H200-SXM,rms_norm,cudnn,*", ELEMENTWISE},
};

static double error_of(const SimDevice *device, Row row)
{
    double time_s = sim_kernel_time_s(device, &row.kernel);
    row.kernel.is_backward = TRUE;
    if (row.has_both_passes)
        time_s += sim_kernel_time_s(device, &row.kernel);
    return fabs(time_s / row.time_s - 1);
}

START_TEST(test_median_error_of_kernels_holds)
{
    g_autoptr(SimPlatform) platform =
        open_platform(1, "platform.name=%s platform.device.sustained_clock=1", groups[_i].platform);
    g_autofree char *path = g_strdup_printf("source/traces/kernels/%s.csv", groups[_i].table);
    g_autofree char *text = read_file(path);
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    g_autoptr(GArray) errors = g_array_new(FALSE, FALSE, sizeof(double));
    for (GStrv line = lines; *line != NULL; line++) {
        if (!g_pattern_match_simple(groups[_i].pattern, *line))
            continue;
        g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
        Row row = {0};
        groups[_i].read(cells, &row);
        g_array_append_vals(errors, &(double){error_of(sim_platform_device(platform, 0), row)}, 1);
    }
    ck_assert_uint_ge(errors->len, 3);
    ck_assert_double_le(sim_median((const double *)errors->data, errors->len), groups[_i].limit);
}
END_TEST

void add_measured_kernel_tests(TCase *tests)
{
    add_table_test(tests, test_median_error_of_kernels_holds, groups);
}
