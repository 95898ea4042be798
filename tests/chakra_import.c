/* Chakra traces whose steps can be worked out on paper. On the star 50 MB cross a link in 1 ms, and
 * each of n members of a ring sends (n - 1) / n of the size, twice in an all-reduce. */
#include <glib/gstdio.h>
#include <zlib.h>

#include "chakra_files.h"

#define ON_STAR " --platform star.xml"
#define REDUCE "coll comm_type=0 comm_size=50e6"
#define GATHER "coll comm_type=2 comm_size=50e6"
#define SEND(peer) "send comm_size=50e6 comm_dst=" #peer
#define RECV(peer) "recv comm_size=50e6 comm_src=" #peer
#define TWICE(rank) rank "|" rank
#define PAIR_THEN_ALL(name) "0 " REDUCE " pg_name=" name "; 1 " GATHER " after=0"

static const struct {
    const char *ranks, *words;
    double step_ms;
    const char *note;
} steps[] = {
    /* One stream runs one kernel at a time, and a host thread runs beside it. */
    {"0 compute us=1000; 1 compute us=2000", "", 3, NULL},
    {"0 compute us=1000 stream=7; 1 compute us=2000 stream=8", "", 2, NULL},
    {"0 compute us=1000 tid=7; 1 compute us=2000 tid=8 control=0", "", 3, NULL},
    {"0 compute us=1000; 1 compute us=2000 is_cpu_op=1", "", 2, NULL},
    {"9 compute us=1000 after=4; 4 meta after=2; 2 coll us=2000 is_cpu_op=1", "", 3, NULL},
    {"0 compute us=1000 after=77,78", "", 1, "2 missing nodes"},
    {"0 header start_ts=1; 1 compute us=1000 control=1", "", 1, "names the caller"},
    {"0 header start_ts=1; 1 compute us=2000 is_cpu_op=1; 2 compute us=1000 after=1; 3 compute "
     "us=1000",
     "", 4, NULL},
    {"0 header start_ts=1; 1 compute us=2000; 2 " REDUCE " us=1000", "", 3,
     "nothing in the trace waits"},
    {"0 compute num_ops=1e11", ON_STAR, 1, "num_ops"},
    {"0 load tensor_size=1e7", ON_STAR " --set platform.device.host_bandwidth=10GBps", 1, NULL},

    /* comm_size is a member's input. */
    {TWICE(TWICE("0 " REDUCE)), ON_STAR, 1.5, NULL},
    {TWICE(TWICE("0 " GATHER)), ON_STAR, 3, NULL},
    {TWICE(TWICE("0 coll comm_type=7 comm_size=50e6")), ON_STAR, 0.75, NULL},
    {TWICE(TWICE("0 coll comm_type=6 comm_size=50e6")), ON_STAR, 0.75, NULL},
    {"0 coll comm_type=6 comm_size=1e8 | 0 coll comm_type=6 comm_size=1", ON_STAR, 1, "largest"},
    {"0 coll comm_type=9; 1 compute us=1000 after=0 | 0 compute us=2000; 1 coll comm_type=9 "
     "after=0",
     ON_STAR, 3, "barrier"},
    {TWICE("0 " REDUCE "; 1 compute us=3000"), ON_STAR, 3, NULL},
    /* The kernel that waits for the network does not hold up those that are ready. */
    {TWICE("0 " REDUCE "; 1 compute us=100 after=0; 2 compute us=600; 3 compute us=600 after=2"),
     ON_STAR, 1.3, NULL},

    /* A small group's all-reduce, and then everyone's all-gather. */
    {TWICE(PAIR_THEN_ALL("1")) "|" TWICE("0 " GATHER), ON_STAR, 1 + 3, "name it in pg_name"},
    {TWICE(PAIR_THEN_ALL("0")) "|" TWICE(PAIR_THEN_ALL("1")), ON_STAR, 1 + 3, NULL},
    {TWICE("5 meta groups=[{'pg_name':'tp','ranks':[0,1]}];" PAIR_THEN_ALL("tp")) "|" TWICE(
         "5 meta groups=[{'pg_name':'tp','ranks':[2,3]}];" PAIR_THEN_ALL("tp")),
     ON_STAR, 1 + 3, NULL},

    /* A send needs no receive to be ready, and tags pick the message. */
    {"0 " SEND(1) "; 1 " RECV(1) " after=0 | 0 " SEND(0) "; 1 " RECV(0) " after=0", ON_STAR, 1,
     NULL},
    {"0 " SEND(1) "| 0 " RECV(0) "; 1 " SEND(2) " after=0 | 0 " RECV(1) "; 1 " SEND(
         3) " after=0 | 0 " RECV(2),
     ON_STAR, 3, NULL},
    {"0 " SEND(1) " comm_tag=1; 1 " SEND(1) " comm_tag=2 after=0 | 0 " RECV(
         0) " comm_tag=2; 1 " RECV(0) " comm_tag=1; 2 compute us=500 after=0",
     ON_STAR, 2.5, NULL},
    {"0 " SEND(1) "| 0 compute us=4000; 1 " RECV(0) " after=0; 2 compute us=1000 after=1", ON_STAR,
     5, NULL},
    {"0 send comm_size=9 us=2000; 1 " REDUCE " us=1000 after=0", " --platform tpu-v5e", 3, NULL},
    {"0 send comm_size=9 us=2000", ON_STAR, 2, "keeps its recorded times"},

    /* Recorded times stand until a platform is named. The shortest had no wait in it. */
    {"0 " REDUCE " us=9000 | 0 " REDUCE " us=7000", "", 7, "keeps its recorded times"},
    {"0 " REDUCE " us=9000 | 0 " REDUCE " us=7000", ON_STAR, 1, NULL},
    {"0 " REDUCE " us=9000", ON_STAR, 9, "set trace.ranks"},

    /* Ranks with no file. */
    {"0 " REDUCE " us=9000", ON_STAR " --set trace.ranks=8", 1.75, "only 1 of 8 ranks"},
    {"0 " REDUCE, ON_STAR, 1, "taken to have 2"},
    {"0 " REDUCE "| - | - | 0 " REDUCE, ON_STAR, 1.5, "only 2 of 4 ranks"},
    {"5 meta "
     "groups=[{'pg_name':'0','ranks':[],'group_size':4},{'pg_name':'1','ranks':[0,3]}]"
     ";" PAIR_THEN_ALL("1"),
     ON_STAR, 1 + 3, "only 1 of 4 ranks"},
    {"- | 0 " RECV(0) "; 1 " SEND(2) " after=0", ON_STAR, 2, "only 1 of 3 ranks"},
};

START_TEST(test_step_is_the_one_on_paper)
{
    write_star(0);
    write_chakra("t", steps[_i].ranks);
    g_autoptr(cJSON) root = run_for_json("run t%s", steps[_i].words);
    assert_close(json_number(root, "step_s"), 1e-3 * steps[_i].step_ms, 1e-6);
    g_autofree char *notes = json_remarks(root);
    if (steps[_i].note != NULL)
        assert_contains(notes, steps[_i].note);
}
END_TEST

static const struct {
    const char *ranks, *message;
} refusals[] = {
    {"1 compute us=1 after=2; 2 compute us=1 control=1",
     "cycle: node 1 \"compute\" of rank 0 waits for node 2 \"compute\" of rank 0, which waits for "
     "the first"},
    {"1 compute us=1 after=1", "waits for itself"},
    {"0 " RECV(1) "; 1 " SEND(1) " after=0 | 0 " RECV(0) "; 1 " SEND(0) " after=0",
     "deadlock: node 0 \"recv\" of rank 0 waits for node 1 \"send\" of rank 1"},
    {"0 " REDUCE " pg_name=a; 1 " REDUCE " pg_name=b after=0 | 0 " REDUCE " pg_name=b; 1 " REDUCE
     " pg_name=a after=0",
     "cycle across ranks"},
    {"0 " REDUCE "; 1 " REDUCE "| 0 " REDUCE,
     "node 1 \"coll\" of rank 0 is unmatched: rank 1 has no all_reduce"},
    {"0 compute us=1 | 3 " REDUCE " pg_name=0", "node 3 \"coll\" of rank 1 is unmatched: rank 0"},
    {"0 " REDUCE " pg_name=dp | 0 compute us=1",
     "no other rank has a collective with the pg_name \"dp\""},
    {"0 " REDUCE "| 0 " GATHER, "meets node 0 \"coll\" of rank 1 (all_gather"},
    {"0 " REDUCE "| 0 coll comm_type=0 comm_size=8", "all_reduce of 8 bytes"},
    {"0 " SEND(1) " comm_tag=4 | 0 " RECV(0), "rank 1 has no receive for it with comm_tag 4"},
    {"0 meta groups=[{'pg_name':'1','ranks':[1,2]}]; 1 " REDUCE " pg_name=1", "not in group \"1\""},
    {"0 meta groups=[{'pg_name':'1','ranks':[0,0]}]", "distinct ranks"},
    {"4 compute us=1; 4 compute us=2", "two nodes have the id 4"},
    {"0 coll comm_size=1", "comm_type: missing"},
    {"0 coll comm_type=10", "comm_type: is not valid"},
    {"0 coll comm_type=0 comm_size=-1", "comm_size: is not valid"},
    {"0 send comm_size=1 comm_dst=2e9", "comm_dst: is not valid"},
    {"0 recv comm_size=1", "comm_src: missing"},
    {"0 compute us=18446744073709551615", "duration_micros"},
    {"0 unknown", "type: 8"},
    {"0 meta", "nothing to simulate"},
};

static void assert_refused(const char *words, const char *message)
{
    g_autoptr(Outcome) outcome = run_program("run %s", words);
    ck_assert_msg(outcome->status == 2, "%s: %d: %s", words, outcome->status, outcome->err);
    assert_contains(outcome->err, message);
}

START_TEST(test_faulty_trace_is_refused_by_name)
{
    write_chakra("t", refusals[_i].ranks);
    assert_refused("t", refusals[_i].message);
    assert_refused("t", ".et: ");
}
END_TEST

START_TEST(test_absent_ranks_are_left_out_of_the_means)
{
    write_star(0);
    write_chakra("t", "0 compute us=2000; 1 " REDUCE " after=0");
    g_autoptr(cJSON) root = run_for_json("run t --set trace.ranks=4" ON_STAR);
    assert_close(json_number(root, "breakdown.compute_s"), 2e-3, 1e-9);
    assert_close(json_number(root, "breakdown.exposed_s.all"), 1.5e-3, 1e-6);
}
END_TEST

START_TEST(test_absent_rank_has_no_traffic_or_kernels_to_report)
{
    write_star(0);
    write_chakra("t", "-|0 compute us=2000; 1 " REDUCE " after=0");
    g_autoptr(Outcome) outcome =
        run_program("run t --set faults.rank=0 --set faults.slowdown=2" ON_STAR);
    assert_contains(outcome->out, "Traffic of rank 1");
    assert_contains(outcome->out, "such as 0, has no kernels to slow");
}
END_TEST

START_TEST(test_resolved_trace_keeps_its_recorded_times)
{
    write_chakra("t", TWICE("0 " REDUCE " us=7000"));
    g_autoptr(Outcome) resolved = run_program("run t --resolved");
    g_mkdir("elsewhere", 0700);
    write_file("elsewhere/job.json", "%s", resolved->out);
    g_autoptr(Outcome) outcome = run_program("run elsewhere/job.json");
    assert_contains(outcome->out, "Step    7.00 ms");
    ck_assert(strstr(outcome->out, "dgx-h100") == NULL);
}
END_TEST

static void zip(const char *from, const char *to)
{
    g_autofree char *bytes = NULL;
    gsize length = 0;
    ck_assert(g_file_get_contents(from, &bytes, &length, NULL));
    gzFile file = gzopen(to, "wb");
    ck_assert(gzfwrite(bytes, 1, length, file) == length && gzclose(file) == Z_OK);
    g_unlink(from);
}

START_TEST(test_traces_are_found_by_prefix_folder_or_content)
{
    write_star(0);
    g_mkdir("job", 0777);
    write_chakra("job/t", TWICE("0 " REDUCE));
    zip("job/t.1.et", "job/t.1.et.gz");
    write_chakra("other", TWICE("0 " REDUCE));
    zip("other.0.et", "first");
    g_rename("other.1.et", "second.json");
    static const char *const operands[] = {"job", "job/t", "job/t.1.et.gz job/t.0.et",
                                           "first second.json"};
    for (gsize i = 0; i < G_N_ELEMENTS(operands); i++) {
        g_autoptr(cJSON) root = run_for_json("run %s" ON_STAR, operands[i]);
        assert_close(json_number(root, "step_s"), 1e-3, 1e-6);
        ck_assert_double_eq(json_number(root, "trace.files"), 2);
    }
    write_chakra("job/u", "0 compute us=1");
    assert_refused("job", "both rank 0");
    assert_refused("job/t --set trace.ranks=1", "trace.ranks");
}
END_TEST

START_TEST(test_damaged_file_is_refused_wherever_it_is_cut)
{
    write_chakra("t", TWICE("0 " REDUCE));
    if (_i == 1)
        zip("t.1.et", "zipped");
    g_autofree char *bytes = NULL;
    gsize length = 0;
    ck_assert(g_file_get_contents(_i == 1 ? "zipped" : "t.1.et", &bytes, &length, NULL));
    for (gsize kept = 0; kept < length; kept += 3) {
        ck_assert(g_file_set_contents("t.1.et", bytes, (gssize)kept, NULL));
        assert_refused("t", kept == length / 6 * 3 && _i == 0
                                ? "t.1.et: the Chakra trace is cut short"
                                : ".et: ");
    }
    write_file("t.1.et", "{\"seq\": 1}\n");
    assert_refused("t", "t.1.et: is missing, or is no trace");
}
END_TEST

/* Every rank sends to all others at once, which takes more streams than there are. */
START_TEST(test_more_peers_than_streams_still_finish)
{
    enum { N_RANKS = 24 };
    g_autoptr(GString) text = g_string_new("");
    for (guint rank = 0; rank < N_RANKS; rank++) {
        g_string_append_printf(text, "%s0 compute us=1", rank > 0 ? "|" : "");
        for (guint i = 1; i < N_RANKS; i++)
            g_string_append_printf(text, "; %u send comm_size=9 comm_dst=%u; %u recv comm_src=%u",
                                   i, (rank + i) % N_RANKS, N_RANKS + i, (rank + i) % N_RANKS);
    }
    write_chakra("t", text->str);
    g_autoptr(Outcome) outcome = run_program("run t");
    assert_contains(outcome->out, "some share a stream");
}
END_TEST

/* With a stream for each node nothing queues, so the step is the longest path. The nodes are
 * written last first, and some take no time. */
START_TEST(test_random_graph_takes_its_longest_path)
{
    enum { N_NODES = 30 };
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)_i);
    g_autoptr(GString) text = g_string_new("99 compute us=1 stream=99");
    gint ends_us[N_NODES] = {0};
    gint longest_us = 1;
    for (gint i = 0; i < N_NODES; i++) {
        g_autoptr(GString) node = g_string_new("");
        gint time_us = g_rand_int_range(rand, 0, 4) > 0 ? g_rand_int_range(rand, 1, 100) : 0;
        g_string_printf(node, "%d compute us=%d stream=%d is_cpu_op=%d tid=%d", i, time_us, i,
                        i % 3 == 0, i);
        for (gint dep = 0; dep < i; dep++) {
            if (g_rand_int_range(rand, 0, 6) > 0)
                continue;
            g_string_append_printf(node, " after=%d", dep);
            ends_us[i] = MAX(ends_us[i], ends_us[dep]);
        }
        ends_us[i] += time_us;
        longest_us = MAX(longest_us, ends_us[i]);
        g_string_prepend(text, g_string_append(node, ";")->str);
    }
    write_chakra("t", text->str);
    g_autoptr(cJSON) root = run_for_json("run t");
    assert_close(json_number(root, "step_s"), 1e-6 * longest_us, 1e-9);
}
END_TEST

/* The last node waits for early nodes of three streams that have gone on to others. */
START_TEST(test_node_waits_for_events_of_several_streams)
{
    write_chakra("t", "1 compute us=100 stream=1; 2 compute us=900 stream=1 after=1;"
                      "3 compute us=300 stream=2; 4 compute us=900 stream=2 after=3;"
                      "5 compute us=200 stream=3; 6 compute us=900 stream=3 after=5;"
                      "7 compute us=2000 stream=4 after=1,3,5");
    g_autoptr(cJSON) root = run_for_json("run t");
    assert_close(json_number(root, "step_s"), 2300e-6, 1e-9);
}
END_TEST

void add_chakra_import_tests(TCase *tests)
{
    add_table_test(tests, test_step_is_the_one_on_paper, steps);
    add_table_test(tests, test_faulty_trace_is_refused_by_name, refusals);
    tcase_add_test(tests, test_absent_ranks_are_left_out_of_the_means);
    tcase_add_test(tests, test_absent_rank_has_no_traffic_or_kernels_to_report);
    tcase_add_test(tests, test_resolved_trace_keeps_its_recorded_times);
    tcase_add_test(tests, test_traces_are_found_by_prefix_folder_or_content);
    tcase_add_loop_test(tests, test_damaged_file_is_refused_wherever_it_is_cut, 0, 2);
    tcase_add_test(tests, test_more_peers_than_streams_still_finish);
    tcase_add_loop_test(tests, test_random_graph_takes_its_longest_path, 0, 20);
    tcase_add_test(tests, test_node_waits_for_events_of_several_streams);
}
