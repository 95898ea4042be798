/* The built program, as a shell or a script sees it. */
#include "toys.h"

#define SMALL "source/workloads/small-pipeline.json"

static const struct {
    const char *name, *arguments;
} commands[] = {
    {"run", SMALL},
    {"memory", SMALL},
    {"schedule", SMALL " --rank 2"},
    {"platform", ""},
    {"platform", "tpu-v5p --devices 64"},
    {"collective", "all_reduce --platform dgx-h100 --devices 16"},
    {"keys", ""},
};

START_TEST(test_help_has_an_example_that_runs)
{
    g_autoptr(Outcome) help = run_program("%s --help", commands[_i].name);
    ck_assert_int_eq(help->status, 0);
    g_autofree char *heading = g_strconcat("Example:\n  shardsim ", commands[_i].name, NULL);
    assert_contains(help->out, heading);

    const char *rest = strstr(help->out, heading) + strlen(heading);
    g_autoptr(GString) arguments = g_string_new_len(rest, (gssize)strcspn(rest, "|\n"));
    g_string_replace(arguments, " workloads/", " source/workloads/", 0);
    g_autoptr(Outcome) example = run_program("%s%s", commands[_i].name, arguments->str);
    ck_assert_msg(example->status == 0, "%s", example->err);
}
END_TEST

START_TEST(test_command_answers_in_text_and_in_json)
{
    g_autoptr(Outcome) text = run_program("%s %s", commands[_i].name, commands[_i].arguments);
    ck_assert_int_eq(text->status, 0);
    ck_assert_str_ne(text->out, "");
    ck_assert_str_eq(text->err, "");
    g_autoptr(cJSON) root = run_for_json("%s %s", commands[_i].name, commands[_i].arguments);
    ck_assert_int_gt(cJSON_GetArraySize(root), 0);
}
END_TEST

START_TEST(test_result_has_the_promised_keys)
{
    g_autoptr(cJSON) root = run_for_json("run " SMALL);
    double step_s = json_number(root, "step_s");
    assert_close(json_number(root, "tokens_per_s"), 8 * 4096 / step_s, 1e-9);
    ck_assert(json_number(root, "mfu") > 0 && json_number(root, "mfu") < 1);
    ck_assert_double_eq(json_number(root, "devices"), 8);
    ck_assert_double_gt(json_number(root, "parameters"), 0);
    ck_assert(cJSON_IsTrue(json_at(root, "fits")));
    ck_assert_double_le(json_number(root, "memory.peak_bytes"),
                        json_number(root, "memory.reserved_bytes"));
    ck_assert_double_le(json_number(root, "memory.reserved_bytes"),
                        json_number(root, "memory.capacity_bytes"));

    const cJSON *first = json_at(root, "collectives")->child;
    ck_assert_str_eq(json_text(first, "op"), "reduce_scatter");
    ck_assert_str_eq(json_text(first, "axis"), "tp");
    ck_assert_double_eq(json_number(first, "group_size"), 2);
    ck_assert_double_eq(json_number(first, "bytes"), json_number(first, "count") * 4096 * 4096 * 2);

    double sum_s = json_number(root, "breakdown.compute_s") +
                   json_number(root, "breakdown.bubble_s") + json_number(root, "breakdown.host_s");
    for (const cJSON *axis = json_at(root, "breakdown.exposed_s")->child; axis != NULL;
         axis = axis->next)
        sum_s += axis->valuedouble;
    assert_close(sum_s, step_s, 1e-9);
}
END_TEST

START_TEST(test_job_that_does_not_fit_is_still_timed)
{
    g_autoptr(cJSON) root = run_for_json("run " SMALL " --set platform.device.memory=1GB");
    ck_assert(cJSON_IsFalse(json_at(root, "fits")));
    ck_assert_double_eq(json_number(root, "memory.capacity_bytes"), 1e9);
    ck_assert_double_gt(json_number(root, "step_s"), 0);
}
END_TEST

START_TEST(test_collective_gives_the_time_of_a_ring)
{
    write_star(0);
    g_autoptr(cJSON) root =
        run_for_json("collective all_reduce --platform star.xml --devices 8 --bytes 100MB");
    assert_close(json_number(root, "time_s"), 3.5e-3, 1e-6);
}
END_TEST

START_TEST(test_every_workload_runs_and_fits)
{
    g_autoptr(GDir) folder = g_dir_open("source/workloads", 0, NULL);
    guint n_run = 0;
    for (const char *name; (name = g_dir_read_name(folder)) != NULL;) {
        if (!g_str_has_suffix(name, ".json") && !g_str_has_suffix(name, ".flags"))
            continue;
        /* A DeepSpeed file names neither the model nor the machine. */
        const char *rest = g_str_has_prefix(name, "ds_config")
                               ? "--set model=llama3-8b --set seq=2048 --set devices=8"
                               : "";
        g_autoptr(cJSON) root = run_for_json("run source/workloads/%s %s", name, rest);
        ck_assert_msg(cJSON_IsTrue(json_at(root, "fits")), "%s does not fit", name);
        ck_assert(json_number(root, "mfu") > 0 && json_number(root, "mfu") < 1);
        n_run++;
    }
    ck_assert_uint_gt(n_run, 0);
}
END_TEST

START_TEST(test_every_model_file_runs)
{
    g_autoptr(GDir) folder = g_dir_open("source/workloads/models", 0, NULL);
    guint n_run = 0;
    for (const char *name; (name = g_dir_read_name(folder)) != NULL; n_run++) {
        g_autofree char *path = g_build_filename("source/workloads/models", name, NULL);
        g_autofree char *text = read_file(path);
        const char *batch =
            strstr(text, "\"diffusion\"") != NULL ? "" : " --set seq=512 --set global_batch=1";
        g_autoptr(cJSON) root = run_for_json("run %s%s", path, batch);
        ck_assert_double_gt(json_number(root, "step_s"), 0);
    }
    ck_assert_uint_gt(n_run, 0);
}
END_TEST

static guint count_outputs(void)
{
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    guint count = 0;
    for (const char *name; (name = g_dir_read_name(folder)) != NULL;)
        count += strstr(name, "earlier") != NULL;
    return count;
}

/* Status 2 and one line, with the file "earlier" as it was and no piece of a new one beside it. */
static void assert_bad_input(const char *arguments, const char *fault)
{
    write_file("earlier", "an earlier answer");
    g_autoptr(Outcome) outcome = run_program("%s", arguments);
    ck_assert_msg(outcome->status == 2, "status %d: %.900s", outcome->status, outcome->err);
    ck_assert_str_eq(outcome->out, "");
    assert_contains(outcome->err, fault);
    ck_assert_msg(strcspn(outcome->err, "\n") + 1 == strlen(outcome->err), "%.900s", outcome->err);
    g_autofree char *text = read_file("earlier");
    ck_assert_str_eq(text, "an earlier answer");
    ck_assert_uint_eq(count_outputs(), 1);
}

static const struct {
    const char *arguments, *fault;
} bad_lines[] = {
    {"rnu", "run"},
    {"run", "run"},
    {"run absent.json --trace earlier", "absent.json"},
    {"run " SMALL " --fold", "--fold"},
    {"run " SMALL " --set seq", "seq"},
    {"run " SMALL " --trace earlier --set parallel.dp=23", "parallel.dp"},
    {"run " SMALL " --trace earlier --trace-ranks 8", "--trace-ranks"},
    {"run " SMALL " --trace absent/trace.json", "absent/trace.json"},
    {"memory " SMALL " --platform absent.xml", "absent.xml"},
    {"schedule " SMALL " --rank 8", "--rank"},
    {"platform dgx-h100 -o earlier", "--devices"},
    {"platform tpu-v4 --devices 8 --set platform.topology=2x2 -o earlier", "platform.topology"},
    {"collective all_redcue --devices 8", "all_reduce"},
    {"collective all_reduce --devices 8 --bytes many", "--bytes"},
};

START_TEST(test_bad_command_line_exits_with_2_and_damages_nothing)
{
    assert_bad_input(bad_lines[_i].arguments, bad_lines[_i].fault);
}
END_TEST

#define RUN_ON_BAD_XML                                                                             \
    "run " SMALL " --set parallel.pp=2 --set parallel.tp=1 --platform bad.xml --trace earlier"

static const char *const bad_platforms[] = {
    "",
    "<zone id='z' routing='Full'/>",
    "<zone id='z' routing='Full'><host id='a' speed='1Tf'>",
    "<zone id='z' routing='Full'><host id='a' speed='1Tf'/></zone>",
    "<zone id='z' routing='Full'><host id='a' speed='fast'/><host id='b' speed='1Tf'/></zone>",
    "<zone id='z' routing='Full'><host id='a' speed='1Tf'/><host id='a' speed='1Tf'/></zone>",
    "<zone id='z' routing='Scenic'><host id='a' speed='1Tf'/><host id='b' speed='1Tf'/></zone>",
    ("<zone id='z' routing='Full'><host id='a' speed='1Tf'/><host id='b' speed='1Tf'/>"
     "<route src='a' dst='b'><link_ctn id='absent'/></route></zone>"),
    "<cluster id='c' prefix='g' suffix='' radical='0-1' speed='1Tf' bw='0Bps' lat='0s'/>",
};

START_TEST(test_bad_platform_gives_a_message)
{
    write_platform("bad.xml", bad_platforms[_i]);
    assert_bad_input(RUN_ON_BAD_XML, "bad.xml");
}
END_TEST

START_TEST(test_file_that_is_no_xml_gives_a_message)
{
    write_file("bad.xml", "%s", _i == 0 ? "" : "two devices, please");
    assert_bad_input(RUN_ON_BAD_XML, "bad.xml");
}
END_TEST

static const char *const routings[] = {"Full", "Floyd", "Dijkstra", "DijkstraCache"};

/* Both a and b have a route, but not to each other. */
START_TEST(test_missing_route_gives_a_message)
{
    g_autofree char *body =
        g_strdup_printf("<zone id='z' routing='%s'>"
                        "<host id='a' speed='1Tf'/><host id='b' speed='1Tf'/>"
                        "<host id='c' speed='1Tf'/><host id='d' speed='1Tf'/>"
                        "<link id='l' bandwidth='1GBps' latency='0s'/>"
                        "<route src='a' dst='c'><link_ctn id='l'/></route>"
                        "<route src='b' dst='d'><link_ctn id='l'/></route></zone>",
                        routings[_i]);
    write_platform("bad.xml", body);
    assert_bad_input(RUN_ON_BAD_XML, "no route from");
}
END_TEST

/* Each is named for its catalogue entry and its size. */
START_TEST(test_ready_platforms_are_as_the_catalogue_writes_them)
{
    g_autoptr(GDir) folder = g_dir_open("source/platforms", 0, NULL);
    guint n_files = 0;
    for (const char *name; (name = g_dir_read_name(folder)) != NULL;) {
        if (!g_str_has_suffix(name, ".xml"))
            continue;
        const char *size = strrchr(name, '-');
        cJSON_Delete(run_for_json("platform %.*s --devices %.*s -o fresh.xml", (int)(size - name),
                                  name, (int)strcspn(size + 1, "."), size + 1));
        g_autofree char *path = g_build_filename("source/platforms", name, NULL);
        g_autofree char *ready = read_file(path);
        g_autofree char *fresh = read_file("fresh.xml");
        ck_assert_msg(g_str_equal(ready, fresh),
                      "%s is out of date; write it again with `shardsim platform`", name);
        n_files++;
    }
    ck_assert_uint_gt(n_files, 0);
}
END_TEST

void add_command_tests(TCase *tests)
{
    tcase_add_test(tests, test_ready_platforms_are_as_the_catalogue_writes_them);
    add_table_test(tests, test_help_has_an_example_that_runs, commands);
    add_table_test(tests, test_command_answers_in_text_and_in_json, commands);
    tcase_add_test(tests, test_result_has_the_promised_keys);
    tcase_add_test(tests, test_job_that_does_not_fit_is_still_timed);
    tcase_add_test(tests, test_collective_gives_the_time_of_a_ring);
    tcase_add_test(tests, test_every_workload_runs_and_fits);
    tcase_add_test(tests, test_every_model_file_runs);
    add_table_test(tests, test_bad_command_line_exits_with_2_and_damages_nothing, bad_lines);
    add_table_test(tests, test_bad_platform_gives_a_message, bad_platforms);
    tcase_add_loop_test(tests, test_file_that_is_no_xml_gives_a_message, 0, 2);
    add_table_test(tests, test_missing_route_gives_a_message, routings);
}
