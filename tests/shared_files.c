/* Other people's files, which are kept in a folder called "shared" beside the source tree. */
#include <stdio.h>

#include "support.h"

#define SHARED "source/../shared/"

enum { EXIT_SKIPPED = 77 };

static const char *const listed_models[] = {
    "gemma-2-2b",     "gemma-3-12b",   "gpt2-xl",       "llama-2-70b",         "llama-2-7b",
    "llama-3.1-405b", "llama-3.1-70b", "llama-3.1-8b",  "qwen2.5-7b",          "qwen3-8b",
    "deepseek-v3",    "mixtral-8x7b",  "qwen3-30b-a3b", "t5-v1.1-xxl-encoder",
};

/* The columns are the file, the published count, and the count of the text model alone. */
START_TEST(test_real_config_has_its_listed_count)
{
    g_autofree char *table = read_file(SHARED "files/hf-configs/param_counts.csv");
    g_autofree char *start = g_strdup_printf("\n%s.json,", listed_models[_i]);
    assert_contains(table, start);
    g_auto(GStrv) columns = g_strsplit(strstr(table, start), ",", 4);

    g_autoptr(SimExperiment) experiment = load_experiment(
        SHARED "files/hf-configs/%s.json seq=128 global_batch=1", listed_models[_i]);
    ck_assert_int_eq(experiment->model->n_parameters, g_ascii_strtoll(columns[2], NULL, 10));
}
END_TEST

/* The first is from transformers 5.27, and the second from the note in the list. */
static const struct {
    const char *words;
    gint64 count;
} unlisted_models[] = {
    {"gpt-oss-20b.json", 20914757184},
    {"t5-v1.1-xxl-encoder.json model.layers=48", 11135332352},
};

START_TEST(test_real_config_has_its_known_count)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        SHARED "files/hf-configs/%s seq=128 global_batch=1", unlisted_models[_i].words);
    ck_assert_int_eq(experiment->model->n_parameters, unlisted_models[_i].count);
}
END_TEST

/* Counted by diffusers. */
static const struct {
    const char *name;
    double n_parameters;
} diffusion_models[] = {{"flux.1-dev-transformer", 11901408320},
                        {"sd3-medium-transformer", 2028328000}};

START_TEST(test_denoiser_config_runs_alone)
{
    g_autoptr(cJSON) root =
        run_for_json("memory " SHARED "files/hf-configs/%s.json", diffusion_models[_i].name);
    ck_assert_double_eq(json_number(root, "parameters"), diffusion_models[_i].n_parameters);
}
END_TEST

static const struct {
    const char *name;
    double n_devices;
} examples[] = {{"gpt3-175b-1024", 1024}, {"llama3-405b-16384", 16384}};

START_TEST(test_large_example_runs_as_it_is)
{
    g_autoptr(cJSON) root = run_for_json("run " SHARED "examples/%s.json", examples[_i].name);
    ck_assert_double_eq(json_number(root, "devices"), examples[_i].n_devices);
    ck_assert(json_number(root, "mfu") > 0 && json_number(root, "mfu") < 1);
}
END_TEST

static const char *const clusters[] = {"backbone", "crossbar", "dragonfly",
                                       "fat_tree", "multi",    "torus"};

START_TEST(test_example_platform_of_simgrid_folds_exactly)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment("source/workloads/small-pipeline.json parallel.pp=2 parallel.dp=2 "
                        "platform.device.preset=dgx-h100 "
                        "platform.name=" SHARED "files/simgrid/cluster_%s.xml",
                        clusters[_i]);
    g_autoptr(SimTimeline) folded = simulate(experiment, FALSE);
    g_autoptr(SimTimeline) whole = simulate(experiment, TRUE);
    assert_close(folded->step_s, whole->step_s, 1e-6);
}
END_TEST

static const struct {
    const char *folder, *rest;
} launchers[] = {
    {"deepspeed", SHARED "files/hf-configs/llama-3.1-8b.json --set parallel.dp=64 --set seq=4096 "
                         "--set global_batch=512 --set micro_batch=1"},
    {"megatron", ""},
    {"paddlenlp", ""},
};

START_TEST(test_real_launcher_files_run)
{
    g_autofree char *path = g_strconcat(SHARED "files/", launchers[_i].folder, NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder)) != NULL;) {
        g_autoptr(cJSON) root = run_for_json("run %s/%s %s", path, name, launchers[_i].rest);
        ck_assert(json_number(root, "mfu") > 0 && json_number(root, "mfu") < 1);
    }
}
END_TEST

/* A log's name is DEVICE-NODESxGPUS-OPERATION-FORM, or has the ranks for NODESxGPUS. It is copied
 * to a name that says none of that. */
START_TEST(test_real_nccl_logs_are_understood)
{
    g_autoptr(GDir) folder = g_dir_open(SHARED "files/nccl-tests", 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder)) != NULL;) {
        g_auto(GStrv) parts = g_strsplit_set(name, "-.", -1);
        char *rest = NULL;
        gint64 n_ranks = g_ascii_strtoll(parts[1], &rest, 10);
        n_ranks *= *rest == 'x' ? g_ascii_strtoll(rest + 1, NULL, 10) : 1;
        g_autofree char *path = g_strconcat(SHARED "files/nccl-tests/", name, NULL);
        g_autofree char *text = read_file(path);
        write_file("copy.log", "%s", text);
        g_autoptr(cJSON) fit =
            run_for_json("calibrate copy.log -o c.xml --collective all_gather --platform %s",
                         n_ranks == 72 ? "gb200-nvl72" : "dgx-h100");
        const cJSON *tables = json_at(fit, "tables");
        gboolean has_five = g_str_equal(parts[2], "five");
        ck_assert_int_eq(cJSON_GetArraySize(tables), has_five ? 5 : 1);
        ck_assert_str_eq(json_text(tables->child, "op"), has_five ? "all_reduce" : parts[2]);
        ck_assert_double_eq(json_number(tables->child, "ranks"), (double)n_ranks);
    }
}
END_TEST

static void add_shared_tests(TCase *tests)
{
    if (g_file_test(SHARED "data", G_FILE_TEST_IS_DIR))
        add_measured_kernel_tests(tests);
    tcase_add_test(tests, test_real_nccl_logs_are_understood);
    add_table_test(tests, test_real_launcher_files_run, launchers);
    add_table_test(tests, test_real_config_has_its_listed_count, listed_models);
    add_table_test(tests, test_real_config_has_its_known_count, unlisted_models);
    add_table_test(tests, test_denoiser_config_runs_alone, diffusion_models);
    add_table_test(tests, test_large_example_runs_as_it_is, examples);
    add_table_test(tests, test_example_platform_of_simgrid_folds_exactly, clusters);
}

static gboolean is_present(const char *name)
{
    g_autofree char *path = g_build_filename(source_folder(), "..", "shared", name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

int main(void)
{
    if (is_present("files") && is_present("examples"))
        return run_suites((TestSuite[]){{"profiles", add_real_profile_tests},
                                        {"shared", add_shared_tests},
                                        {"chakra", add_shared_chakra_tests},
                                        {0}});
    puts("Skipped: ../shared/files or ../shared/examples is absent.");
    return EXIT_SKIPPED;
}
