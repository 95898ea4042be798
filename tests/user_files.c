/* No output replaces what is the user's, and no kept result outlives what it was made from. */
#include <glib/gstdio.h>
#include <unistd.h>

#include "support.h"

#define JOB " source/workloads/tiny-cpu.json --set model.layers=1 "
#define TRACES " source/traces/tiny-cpu-simulated.json.gz source/traces/tiny-cpu-measured.json.gz "
#define SEARCH "search" JOB "--devices 2 --top 1 --platform dgx-h100 "
#define BATCH " --set seq=64 --set global_batch=2 "
#define SMALL BATCH "--set model=gpt3-125m "
#define CONFIG                                                                                     \
    "{'model_type': 'llama', 'num_hidden_layers': %d, 'hidden_size': 128, 'vocab_size': 256, "     \
    "'num_attention_heads': 2, 'intermediate_size': 256}"
#define NCCL_LOG                                                                                   \
    "# Rank 7 Pid 7 on n0 device 7 [0x1b] NVIDIA H100 80GB HBM3\n"                                 \
    "1000000000 1 float sum -1 10000 100.00 175.00 0 10000 100.00 175.00 0\n"

static void succeed(const char *words)
{
    cJSON_Delete(run_for_json("%s", words));
}

static void assert_spared(const char *words, const char *path, const char *message)
{
    g_autofree char *before = read_file(path);
    g_autoptr(Outcome) outcome = run_program("%s", words);
    ck_assert_msg(outcome->status == 2, "`%s` ended with %d", words, outcome->status);
    assert_contains(outcome->err, message);
    g_autofree char *after = read_file(path);
    ck_assert_str_eq(after, before);
}

static const char *const writers[][2] = {
    {"run" JOB "--trace out", "out"},
    {"run" JOB "--trace out.gz", "out.gz"},
    {"run" JOB "--report out", "out"},
    {"run" JOB "--kineto .", "rank1.json"},
    {"schedule" JOB "--chakra out", "out.1.et"},
    {"sweep" JOB "--vary seq=64 --csv out", "out"},
    {"sweep" JOB "--vary seq=64 --report out", "out"},
    {SEARCH "-o out", "out"},
    {SEARCH "--set framework=megatron --export out", "out"},
    {SEARCH "--set framework=deepspeed --export out", "out"},
    {"platform dgx-h100 --devices 2 -o out", "out"},
    {"calibrate nccl.log -o out", "out"},
    {"replay" JOB "--write-schedule out", "out"},
    {"compare" TRACES "--trace out", "out"},
    {"compare" TRACES "--report out", "out"},
};

START_TEST(test_command_refreshes_its_own_output_and_no_other)
{
    const char *path = writers[_i][1];
    write_file("nccl.log", NCCL_LOG);
    write_json(path, "{'schemaVersion': 1, 'deviceProperties': [], 'traceEvents': []}");
    assert_spared(writers[_i][0], path, "is not as shardsim wrote it");
    g_remove(path);
    succeed(writers[_i][0]);
    succeed(writers[_i][0]);
}
END_TEST

#define FLAGS                                                                                      \
    "--num-layers 4 --hidden-size 512 --ffn-hidden-size 2048 --num-attention-heads 8\n"            \
    "--seq-length 256 --global-batch-size 4 --micro-batch-size 4\n"
#define DEEPSPEED(zero) "{\n  'train_batch_size': 4,\n  'zero_optimization': " zero "\n}\n"

static const struct {
    const char *path, *text;
    gboolean is_spared;
} earlier_files[] = {
    {"f", "", FALSE},
    {"f", NCCL_LOG, TRUE},
    {"f", "iteration 10 | loss: 7.1\n", TRUE},
    {"f.log", "started\n", TRUE},
    {"f", "lr: 0.1\n", TRUE},
    {"f", "model,measured.step_s\na,1\n", TRUE},
    {"f", "<?xml version='1.0'?>\n<platform version='4.1'/>\n", TRUE},
    {"f", "{'about': 'for shardsim', 'format': 1}", TRUE},
    {"f", "{\n  'model': {'layers': 4},\n  'format': 1\n}\n", TRUE},
    {"f", DEEPSPEED("{'stage': 1}"), TRUE},
    {"f", "python pretrain_gpt.py " FLAGS, TRUE},
    {"f", FLAGS "--data-path /data/mine\n", TRUE},
    {"f", FLAGS "--lr 3e-4 --train-iters 100\n", TRUE},
    /* As version 0.1.0 wrote them. */
    {"f", "{\n  'model': {'layers':4},\n  'framework': 'a b',\n  'format': 1\n}\n", FALSE},
    {"f", DEEPSPEED("{'stage':0,'overlap_comm':false}"), FALSE},
    {"f", FLAGS, FALSE},
    {"f", "{\n\t'format':\t1,\n\t'device':\t'cpu',\n\t'kernel_times_s':\t{\n\t}\n}\n", FALSE},
    {"f", "{'format':1,'device':'cpu','step_s':1}\n", FALSE},
};

START_TEST(test_earlier_file_is_known_by_its_contents)
{
    const char *path = earlier_files[_i].path;
    g_autofree char *words = g_strconcat("platform dgx-h100 --devices 2 -o ", path, NULL);
    write_json(path, "%s", earlier_files[_i].text);
    if (earlier_files[_i].is_spared)
        assert_spared(words, path, "is not as shardsim wrote it");
    else
        succeed(words);
}
END_TEST

/* These are shardsim's own files, so only the record of what was read can spare them. */
static const char *const readers[][2] = {
    {"run --set model=best.json" BATCH "--trace best.json", "best.json"},
    {"run names.json --report best.json", "best.json"},
    {"run names.json --trace m.xml", "m.xml"},
    {"run" JOB "--set platform=m.xml --trace link.xml", "m.xml"},
    {"run --set trace.files=[\"step.json\"] --trace step.json", "step.json"},
    {"sweep" JOB "--vary platform=dgx-h100,m.xml --csv m.xml", "m.xml"},
    {"search names.json --devices 2 -o best.json", "best.json"},
    {"compare step.json step.json --report step.json", "step.json"},
};

START_TEST(test_output_replaces_nothing_that_was_read)
{
    succeed(SEARCH "-o best.json");
    succeed("platform dgx-h100 --devices 2 -o m.xml");
    succeed("run" JOB "--trace step.json");
    (void)!symlink("m.xml", "link.xml");
    write_json("names.json",
               "{'model': 'best.json', 'platform': 'm.xml', 'seq': 64, 'global_batch': 2}");
    assert_spared(readers[_i][0], readers[_i][1], "is an input too");
}
END_TEST

START_TEST(test_gzipped_workload_reads_back)
{
    succeed(SEARCH "-o winner.json");
    succeed(SEARCH "-o winner.json.gz");
    g_autoptr(cJSON) plain = run_for_json("run winner.json");
    g_autoptr(cJSON) zipped = run_for_json("run winner.json.gz");
    ck_assert_double_eq(json_number(zipped, "step_s"), json_number(plain, "step_s"));
    ck_assert_int_eq(truncate("winner.json.gz", 40), 0);
    assert_spared("run winner.json.gz", "winner.json", "damaged or cut short");
}
END_TEST

static void write_model(int version)
{
    g_mkdir("hf", 0777);
    write_json("hf/config.json", CONFIG, version);
}

static void write_preset(int version)
{
    write_json("device.json",
               "{'device': {'flops': %de12}, 'switch': {'devices': 8, 'bandwidth': 3e11, "
               "'latency': 1e-6}, 'node': {'devices': 8, 'bandwidth': 4e11, "
               "'latency': 1e-6}}",
               version);
}

static void write_platform_late(int version)
{
    g_remove("device.json");
    if (version == 2)
        write_preset(version);
}

static void write_xml(int version)
{
    cJSON_Delete(run_for_json("platform dgx-h100 --devices 2 --set platform.device.flops=%de12 "
                              "-o m.xml",
                              version));
}

static void write_profiles(int version)
{
    cJSON_Delete(run_for_json("run" JOB "--set model.layers=%d --kineto profiles", version));
}

static void add_profile(int version)
{
    succeed("run source/workloads/small-pipeline.json --kineto growing");
    if (version == 1)
        g_remove("growing/rank7.json");
}

static const struct {
    const char *words;
    void (*write)(int version);
    double n_unaffected;
} changes[] = {
    {BATCH "--vary model=gpt3-125m,hf", write_model, 1},
    {BATCH "--vary model=hf/config.json", write_model, 0},
    {BATCH "--set model=hf --vary micro_batch=1,2", write_model, 0},
    {BATCH "hf --vary micro_batch=1", write_model, 0},
    {SMALL "--vary platform=dgx-h100,m.xml", write_xml, 1},
    {SMALL "--vary platform=dgx-h100,device.json", write_preset, 1},
    {JOB "--vary platform=dgx-h100,device.json", write_platform_late, 1},
    {" profiles --vary platform=dgx-h100", write_profiles, 0},
    {" growing --vary platform=dgx-h100", add_profile, 0},
};

START_TEST(test_kept_point_is_as_new_as_what_it_read)
{
    const char *words = changes[_i].words;
    changes[_i].write(1);
    g_autoptr(cJSON) first = run_for_json("sweep --keep kept%d%s", _i, words);
    changes[_i].write(2);
    g_autoptr(cJSON) fresh = run_for_json("sweep%s", words);
    ck_assert(!cJSON_Compare(json_at(first, "results"), json_at(fresh, "results"), TRUE));
    for (guint round = 0; round < 2; round++) {
        g_autoptr(cJSON) kept = run_for_json("sweep --keep kept%d%s", _i, words);
        ck_assert(cJSON_Compare(json_at(kept, "results"), json_at(fresh, "results"), TRUE));
        ck_assert_double_eq(json_number(kept, "kept"),
                            round == 0 ? changes[_i].n_unaffected : json_number(kept, "points"));
    }
}
END_TEST

START_TEST(test_kept_points_follow_a_workload_to_another_folder)
{
    write_model(1);
    write_json("hf/job.json", "{'model': 'config.json', 'seq': 64, 'global_batch': 2}");
    succeed("sweep hf/job.json --vary micro_batch=1,2 --keep moved");
    ck_assert_int_eq(g_rename("hf", "elsewhere"), 0);
    g_autoptr(cJSON) kept =
        run_for_json("sweep elsewhere/job.json --vary micro_batch=1,2 --keep moved");
    ck_assert_double_eq(json_number(kept, "kept"), 2);
}
END_TEST

void add_user_file_tests(TCase *tests)
{
    add_table_test(tests, test_command_refreshes_its_own_output_and_no_other, writers);
    add_table_test(tests, test_earlier_file_is_known_by_its_contents, earlier_files);
    add_table_test(tests, test_output_replaces_nothing_that_was_read, readers);
    tcase_add_test(tests, test_gzipped_workload_reads_back);
    add_table_test(tests, test_kept_point_is_as_new_as_what_it_read, changes);
    tcase_add_test(tests, test_kept_points_follow_a_workload_to_another_folder);
}
