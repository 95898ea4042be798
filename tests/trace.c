/* The Perfetto trace tells the same story as the summary. */
#include <zlib.h>

#include "support.h"
#include "trace/perfetto/passes.h"

#define RUN "run source/workloads/small-pipeline.json "

static const struct {
    const char *arguments;
    gboolean has_arrows;
} jobs[] = {
    {"", TRUE},
    {"--set parallel.schedule=gpipe --set overlap.pp=true --trace-ranks all", TRUE},
    {"--set parallel.pp=2 --set parallel.chunks=2 --set parallel.dp=2 --set parallel.zero=1 "
     "--set overlap.tp=true",
     TRUE},
    {"--set parallel.pp=2 --set parallel.chunks=2 --set recompute=full --no-fold", TRUE},
    {"--set parallel.pp=1 --set parallel.dp=4 --set parallel.zero=3 --set framework=fsdp2", FALSE},
    {"--set parallel.pp=1 --set parallel.dp=4 --set parallel.zero=2 --set framework=deepspeed",
     FALSE},
};

typedef struct {
    gint64 pid, tid, start_ns, end_ns;
} Slice;

typedef struct {
    cJSON *summary, *root;
    const cJSON *events;
    GArray *slices; /* by track, then by time */
} Trace;

static void trace_clear(Trace *trace)
{
    cJSON_Delete(trace->summary);
    cJSON_Delete(trace->root);
    g_array_unref(trace->slices);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trace, trace_clear)

static gboolean has_phase(const cJSON *event, const char *phase)
{
    return g_str_equal(json_text(event, "ph"), phase);
}

static Slice slice_of(const cJSON *event)
{
    gint64 start_ns = llround(1e3 * json_number(event, "ts"));
    gint64 length_ns = has_phase(event, "X") ? llround(1e3 * json_number(event, "dur")) : 0;
    return (Slice){(gint64)json_number(event, "pid"), (gint64)json_number(event, "tid"), start_ns,
                   start_ns + length_ns};
}

static gint compare_slices(gconstpointer first, gconstpointer second)
{
    const Slice *a = first;
    const Slice *b = second;
    gint64 order = a->pid != b->pid   ? a->pid - b->pid
                   : a->tid != b->tid ? a->tid - b->tid
                                      : a->start_ns - b->start_ns;
    return (order > 0) - (order < 0);
}

static Trace record(int job)
{
    Trace trace = {.summary = run_for_json(RUN "--trace trace.json %s", jobs[job].arguments)};
    g_autofree char *text = read_file("trace.json");
    trace.root = cJSON_ParseWithOpts(text, NULL, TRUE);
    trace.events = json_at(trace.root, "traceEvents")->child;
    trace.slices = g_array_new(FALSE, FALSE, sizeof(Slice));
    for (const cJSON *event = trace.events; event != NULL; event = event->next) {
        if (has_phase(event, "X"))
            g_array_append_vals(trace.slices, (Slice[]){slice_of(event)}, 1);
    }
    g_array_sort(trace.slices, compare_slices);
    ck_assert_uint_gt(trace.slices->len, 0);
    return trace;
}

START_TEST(test_slices_on_a_track_do_not_overlap_and_end_with_the_step)
{
    g_auto(Trace) trace = record(_i);
    const Slice *slices = (const Slice *)trace.slices->data;
    gint64 end_ns = slices[0].end_ns;
    for (guint i = 1; i < trace.slices->len; i++) {
        if (slices[i].pid == slices[i - 1].pid && slices[i].tid == slices[i - 1].tid)
            ck_assert_int_ge(slices[i].start_ns, slices[i - 1].end_ns);
        end_ns = MAX(end_ns, slices[i].end_ns);
    }
    ck_assert_double_eq_tol((double)end_ns, 1e9 * json_number(trace.summary, "step_s"), 1);
}
END_TEST

static gboolean lies_in_a_slice(const Trace *trace, Slice point)
{
    for (guint i = 0; i < trace->slices->len; i++) {
        const Slice *slice = &g_array_index(trace->slices, Slice, i);
        if (slice->pid == point.pid && slice->tid == point.tid &&
            slice->start_ns <= point.start_ns && point.start_ns < slice->end_ns)
            return TRUE;
    }
    return FALSE;
}

START_TEST(test_arrows_pair_up_and_lie_inside_slices)
{
    g_auto(Trace) trace = record(_i);
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL);
    guint n_arrows = 0;
    for (const cJSON *event = trace.events; event != NULL; event = event->next) {
        if (!has_phase(event, "s") && !has_phase(event, "f"))
            continue;
        ck_assert(lies_in_a_slice(&trace, slice_of(event)));
        gpointer id = GINT_TO_POINTER(json_at(event, "id")->valueint);
        if (has_phase(event, "s")) {
            ck_assert(g_hash_table_insert(starts, id, (gpointer)event));
            continue;
        }
        const cJSON *start = g_hash_table_lookup(starts, id);
        ck_assert(g_hash_table_remove(starts, id));
        ck_assert_int_le(slice_of(start).start_ns, slice_of(event).start_ns);
        ck_assert_int_ne(slice_of(start).pid, slice_of(event).pid);
        n_arrows++;
    }
    ck_assert_uint_eq(g_hash_table_size(starts), 0);
    ck_assert_int_eq(n_arrows > 0, jobs[_i].has_arrows);
}
END_TEST

START_TEST(test_memory_counter_reaches_the_peak)
{
    g_auto(Trace) trace = record(_i);
    double most_bytes = 0;
    for (const cJSON *event = trace.events; event != NULL; event = event->next) {
        if (has_phase(event, "C"))
            most_bytes = MAX(most_bytes, json_number(event, "args.bytes"));
    }
    ck_assert_double_eq(most_bytes, json_number(trace.summary, "memory.peak_bytes"));
}
END_TEST

START_TEST(test_gzipped_trace_holds_the_same_text)
{
    g_auto(Trace) trace = record(0);
    g_autoptr(cJSON) summary = run_for_json(RUN "--trace trace.json.gz");
    g_autofree char *plain = read_file("trace.json");
    guint length = (guint)strlen(plain);
    g_autofree char *unpacked = g_malloc0(length + 2);

    gzFile file = gzopen("trace.json.gz", "rb");
    ck_assert(file != NULL && !gzdirect(file));
    ck_assert_int_eq(gzread(file, unpacked, length + 1), length);
    ck_assert_int_eq(gzclose(file), Z_OK);
    ck_assert(g_str_equal(unpacked, plain));
}
END_TEST

/* Each word is a kernel: its phase, its micro-batch and its unit. */
static const struct {
    const char *kernels, *slices;
} pictures[] = {
    {"F00 F01 F10 F11 B01 B00 W01 W00", "F0 F1 B0 W0"},
    {"F30 B17 F30 B17 F31 B16 F31 F40 B27 F40", "F3&B1 F4&B2"},
    {"B17 F30 B16 F31 B15", "F3&B1"},
    {"B02 W02 B01 W01 W00", "B0"},
    {"F30 B17 W17 F30 B16", "F3&B1"},
    {"B17 F30 W17 F30", "B1 F3&W1"},
    {"F30 F31 B13 B12 W13 W12 F32 F33", "F3 B1 W1 F3"},
    {"F30 F31 B13 B12 F32 F33", "F3 B1 F3"},
    {"F00 F10 F01 F11", "F0 F1 F0 F1"},
};

START_TEST(test_passes_that_alternate_are_one_slice)
{
    g_auto(GStrv) words = g_strsplit(pictures[_i].kernels, " ", -1);
    g_autofree SimSpan *spans = g_new0(SimSpan, g_strv_length(words));
    SimProgram *program = sim_program_new("toy");
    for (char **word = words; *word != NULL; word++) {
        SimPhase phase = **word == 'F'   ? SIM_PHASE_FORWARD
                         : **word == 'B' ? SIM_PHASE_BACKWARD
                                         : SIM_PHASE_WEIGHT_GRADIENT;
        sim_program_issue(program, &(SimOp){SIM_OP_KERNEL, .name = "toy", .phase = phase},
                          (*word)[1] - '0', (*word)[2] - '0');
    }
    g_autoptr(GArray) slices = sim_list_pass_slices(program, spans);
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < slices->len; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? " " : "",
                               g_array_index(slices, SimPassSlice, i).name);
    ck_assert_str_eq(names->str, pictures[_i].slices);
    sim_program_free(program);
}
END_TEST

void add_trace_tests(TCase *tests)
{
    add_table_test(tests, test_slices_on_a_track_do_not_overlap_and_end_with_the_step, jobs);
    add_table_test(tests, test_arrows_pair_up_and_lie_inside_slices, jobs);
    add_table_test(tests, test_memory_counter_reaches_the_peak, jobs);
    add_table_test(tests, test_passes_that_alternate_are_one_slice, pictures);
    tcase_add_test(tests, test_gzipped_trace_holds_the_same_text);
}
