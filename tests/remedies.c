/* "Make it fit": each piece of advice is followed as a user would, by editing the files. */
#include "support.h"

#define SMALL "--set model=llama3-8b --set seq=2048 "
#define MEGATRON_FLAGS                                                                             \
    "--num-layers 8\n--hidden-size 4096\n--num-attention-heads 32\n--seq-length 4096\n--swiglu\n"  \
    "--position-embedding-type rope\n--vocab-size 128000\n--bf16\n--micro-batch-size 4\n"          \
    "--global-batch-size 32\n"
#define TRAINER_YAML                                                                               \
    "model_name_or_path: meta-llama/Llama-3.1-8B\nmax_seq_length: 4096\nbf16: true\n"              \
    "per_device_train_batch_size: 4\ngradient_accumulation_steps: 2\n"

static const char *const kinds[] = {"remedies.same_devices", "remedies.more_devices",
                                    "remedies.other_training"};

static const struct {
    const char *file, *text; /* or NULL */
    const char *words;
    const char *offered, *withheld; /* parts of the remedies as JSON */
} jobs[] = {
    {NULL, NULL,
     SMALL "--set framework=megatron --set parallel.dp=8 --set global_batch=32 --set micro_batch=4 "
           "--platform dgx-h100",
     "parallel.tp=", "8bit"},
    {NULL, NULL,
     SMALL "--set framework=torchtune --set global_batch=2 --set micro_batch=2 "
           "--platform pcie-rtx4090",
     "quantization=nf4", "parallel.tp"},
    {NULL, NULL,
     SMALL "--set framework=fsdp2 --set devices=8 --set gradient_accumulation_steps=1 "
           "--set micro_batch=8 --platform dgx-h100",
     "gradient_accumulation_steps=", "8bit"},
    {NULL, NULL, SMALL "--set global_batch=1 --set framework=litgpt --platform dgx-a100-40gb",
     "lora.rank=16", "fused_linear_loss"},
    {"job.flags", MEGATRON_FLAGS, "job.flags --set devices=4 --platform dgx-a100-40gb",
     "--use-distributed-optimizer", "lora"},
    {"ds.json",
     "{\"train_batch_size\": 32, \"train_micro_batch_size_per_gpu\": 4, "
     "\"gradient_accumulation_steps\": 1, \"bf16\": {\"enabled\": true}, "
     "\"zero_optimization\": {\"stage\": 1}}",
     "ds.json " SMALL "--platform dgx-h100", "train_micro_batch_size_per_gpu", "8bit"},
    {"sft.yaml", TRAINER_YAML "use_peft: true\n", "sft.yaml --platform pcie-rtx4090",
     "use_liger_kernel: true", "loss_chunks"},
    {"sft.yaml", TRAINER_YAML "use_peft: true\n",
     "sft.yaml --set micro_batch=8 --set recompute=full --platform dgx-a100-40gb",
     "micro_batch=", "per_device_train_batch_size"},
    {"sft.yaml",
     "model_name_or_path: Qwen/Qwen2.5-3B\nstage: sft\nbf16: true\nper_device_train_batch_size: "
     "1\n",
     "sft.yaml --set finetuning_type=full --platform pcie-rtx4090", "\"finetuning_type=lora",
     "finetuning_type: lora"},
    {"sft.yaml",
     "model_name_or_path: meta-llama/Llama-3.1-70B\nuse_peft: true\nmax_length: "
     "2048\nper_device_train_batch_size: 1\n",
     "sft.yaml --set devices=2 --platform pcie-rtx4090 --set platform.device.host_memory=128GB",
     "bnb_4bit_quant_storage: bfloat16", "deepspeed"},
};

static void edit_json(const cJSON *edit)
{
    g_autofree char *old = read_file(json_text(edit, "file"));
    g_autoptr(cJSON) root = cJSON_Parse(old);
    sim_json_set(root, json_text(edit, "key"), cJSON_Duplicate(json_at(edit, "value"), TRUE));
    g_autofree char *new = cJSON_Print(root);
    write_file(json_text(edit, "file"), "%s", new);
}

/* Deletes the key's line, and pastes the advice at the end. */
static void edit_lines(const cJSON *edit)
{
    g_autofree char *old = read_file(json_text(edit, "file"));
    g_autofree char *pattern = g_strdup_printf("^%s([: ].*)?\n", json_text(edit, "key"));
    g_autoptr(GRegex) line = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *rest = g_regex_replace_literal(line, old, -1, 0, "", 0, NULL);
    gboolean removes = cJSON_IsNull(cJSON_GetObjectItem(edit, "value"));
    write_file(json_text(edit, "file"), "%s%s\n", rest, removes ? "" : json_text(edit, "text"));
}

static cJSON *run_job(int index, const cJSON *remedy)
{
    if (jobs[index].file != NULL)
        write_file(jobs[index].file, "%s", jobs[index].text);
    g_autoptr(GString) words = g_string_new(jobs[index].words);
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(remedy, "edits"))
    {
        (g_str_has_suffix(json_text(item, "file"), ".json") ? edit_json : edit_lines)(item);
    }
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(remedy, "set"))
    {
        g_string_append_printf(words, " --set %s", item->valuestring);
    }
    return run_for_json("run %s", words->str);
}

static double count_step_tokens(const cJSON *result)
{
    return json_number(result, "tokens_per_s") * json_number(result, "step_s");
}

static void follow(int index, const cJSON *before, const cJSON *remedy, guint kind)
{
    g_autoptr(cJSON) after = run_job(index, remedy);
    ck_assert(cJSON_IsTrue(json_at(after, "fits")));
    ck_assert_ptr_null(cJSON_GetObjectItem(after, "remedies"));
    assert_close(json_number(after, "step_s"), json_number(remedy, "step_s"), 1e-9);
    assert_close(json_number(after, "memory.needed_bytes"), json_number(remedy, "needed_bytes"),
                 1e-9);
    if (kind == 2)
        return;
    assert_close(count_step_tokens(after), count_step_tokens(before), 1e-9);
    ck_assert_double_eq(json_number(after, "trainable_parameters"),
                        json_number(before, "trainable_parameters"));
    ck_assert_int_eq(json_number(after, "devices") > json_number(before, "devices"), kind == 1);
}

START_TEST(test_following_each_remedy_gives_the_job_that_it_promises)
{
    g_autoptr(cJSON) before = run_job(_i, NULL);
    g_autofree char *text = cJSON_PrintUnformatted(json_at(before, "remedies"));
    assert_contains(text, jobs[_i].offered);
    ck_assert_msg(strstr(text, jobs[_i].withheld) == NULL, "%.900s", text);
    for (guint kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        double last_s = 0;
        for (const cJSON *remedy = json_at(before, kinds[kind])->child; remedy;
             remedy = remedy->next) {
            ck_assert_double_ge(json_number(remedy, "step_s"), last_s);
            last_s = json_number(remedy, "step_s");
            follow(_i, before, remedy, kind);
        }
    }
}
END_TEST

/* Each change of this job is one setting. */
START_TEST(test_no_change_of_a_combination_can_be_left_out)
{
    const char *job =
        SMALL "--set framework=transformers --set lora.rank=8 --set lora.targets=all-linear "
              "--set seq=8192 --set global_batch=1 --platform pcie-rtx4090";
    g_autoptr(cJSON) result = run_for_json("memory %s", job);
    const cJSON *set = json_at(json_at(result, "remedies.same_devices")->child, "set");
    ck_assert_int_ge(cJSON_GetArraySize(set), 2);
    for (const cJSON *dropped = set->child; dropped != NULL; dropped = dropped->next) {
        g_autoptr(GString) words = g_string_new(job);
        for (const cJSON *kept = set->child; kept != NULL; kept = kept->next)
            g_string_append_printf(words, " --set %s",
                                   kept != dropped ? kept->valuestring : "seq=8192");
        g_autoptr(cJSON) less = run_for_json("memory %s --no-remedies", words->str);
        ck_assert_msg(cJSON_IsFalse(json_at(less, "fits")) ||
                          cJSON_IsTrue(json_at(less, "memory.is_tight")),
                      "%s", words->str);
        ck_assert_ptr_null(cJSON_GetObjectItem(less, "remedies"));
    }
}
END_TEST

START_TEST(test_the_text_and_the_page_have_them)
{
    write_file("sft.yaml", TRAINER_YAML "use_peft: true\n");
    const char *job = "sft.yaml --platform pcie-rtx4090";
    g_autoptr(Outcome) run = run_program("run %s --report page.html", job);
    g_autoptr(Outcome) memory = run_program("memory %s", job);
    g_autofree char *page = read_file("page.html");
    assert_contains(run->out, "in sft.yaml:\n");
    assert_contains(memory->out, "  use_liger_kernel: true\n");
    assert_contains(page, "use_liger_kernel: true");
}
END_TEST

START_TEST(test_advice_on_a_recipe_names_its_own_keys)
{
    write_file("a.yaml",
               "base_model: meta-llama/Llama-3.2-1B\nfp16: true\nflash_attention: true\n");
    g_autoptr(Outcome) refused = run_program("memory a.yaml --platform dgx-v100-32gb");
    assert_contains(refused->err, "write flash_attention: false");

    write_file("sft.yaml", TRAINER_YAML "use_peft: true\nfsdp: full_shard\n");
    g_autoptr(Outcome) warned = run_program("memory sft.yaml --set model=llama3-70b --set seq=128 "
                                            "--set devices=32 --platform dgx-h100");
    assert_contains(warned->out, "cpu_ram_efficient_loading");
}
END_TEST

void add_remedy_tests(TCase *tests)
{
    tcase_add_test(tests, test_advice_on_a_recipe_names_its_own_keys);
    add_table_test(tests, test_following_each_remedy_gives_the_job_that_it_promises, jobs);
    tcase_add_test(tests, test_no_change_of_a_combination_can_be_left_out);
    tcase_add_test(tests, test_the_text_and_the_page_have_them);
}
