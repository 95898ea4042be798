/* Forward-only workloads: sizes against the libraries, and times against closed forms. */
#include <glib/gstdio.h>

#include "core/io/catalogue.h"
#include "cost/kernel_time.h"
#include "support.h"

#define LLAMA "--set model=llama3-8b --set seq=512 --set global_batch=1"
#define ONE_STEP " --set num_inference_steps=1"

/* From diffusers and transformers on the meta device; analysis/device_map_agreement.py repeats it.
 */
static const struct {
    const char *model, *component;
    double n_parameters;
} counts[] = {
    {"sdxl", "text_encoder", 123060480},
    {"sdxl", "text_encoder_2", 694659840},
    {"sdxl", "unet", 2567463684},
    {"sdxl", "vae", 83653863},
    {"flux.1-dev", "text_encoder_2", 4762310656},
    {"flux.1-dev", "transformer", 11901408320},
    {"flux.1-dev", "vae", 83819683},
};

START_TEST(test_component_has_the_parameters_of_its_class)
{
    g_autoptr(cJSON) root = run_for_json("memory --set model=%s" ONE_STEP, counts[_i].model);
    ck_assert_double_eq(
        json_number(json_at(json_at(root, "components"), counts[_i].component), "parameters"),
        counts[_i].n_parameters);
    ck_assert(!cJSON_HasObjectItem(root, "deepspeed"));
}
END_TEST

/* The same source. PyTorch counts all pairs of CLIP's causal attention, and we count half. */
START_TEST(test_pipeline_has_the_arithmetic_of_its_classes)
{
    g_autoptr(cJSON) sdxl = run_for_json("memory --set model=sdxl" ONE_STEP);
    g_autoptr(cJSON) flux = run_for_json("memory --set model=flux.1-dev" ONE_STEP);
    assert_close(json_number(sdxl, "flops"), 24104027000832, 1e-4);
    assert_close(json_number(flux, "flops"), 89714879041536, 1e-4);
}
END_TEST

START_TEST(test_mapped_model_has_the_parameters_that_it_is_trained_with)
{
    g_autofree const char **names = sim_catalogue_names(SIM_CATALOGUE_MODELS);
    for (const char **name = names; *name != NULL; name++) {
        const char *text = sim_catalogue_find(SIM_CATALOGUE_MODELS, *name)->text;
        if (strstr(text, "\"kind\"") != NULL || strstr(text, "encoder_layers") != NULL ||
            strstr(text, "\"vision\"") != NULL) /* a map places only the language model */
            continue;
        g_autoptr(SimExperiment) trained = load_experiment("model=%s seq=8 global_batch=1", *name);
        g_autoptr(SimExperiment) mapped =
            load_experiment("model=%s seq=8 global_batch=1 device_map=0", *name);
        ck_assert_int_eq(mapped->model->n_parameters, trained->model->n_parameters);
        ck_assert_int_eq(mapped->model->n_active_parameters, trained->model->n_active_parameters);
    }
}
END_TEST

/* The example of diffusers' tutorial. */
START_TEST(test_unet_in_fp32_makes_three_files_of_5gb)
{
    g_autoptr(cJSON) root = run_for_json(
        "memory --set model=sdxl --set precision=fp32 --set max_shard_size=5GB" ONE_STEP);
    const cJSON *last = cJSON_GetArrayItem(json_at(root, "checkpoint.files"), 4);
    ck_assert_str_eq(json_text(last, "name"),
                     "unet/diffusion_pytorch_model-00003-of-00003.safetensors");
    double size_bytes = 4 * json_number(root, "parameters");
    ck_assert_double_eq(json_number(root, "checkpoint.bytes"), size_bytes);
    assert_close(json_number(root, "checkpoint.load_s"), size_bytes / 28e9 + size_bytes / 50e9,
                 1e-9);
}
END_TEST

START_TEST(test_offload_modes_move_what_they_should)
{
    g_autoptr(cJSON) whole = run_for_json(
        "run --set model=sdxl --set num_inference_steps=3 --set enable_model_cpu_offload=true");
    double size_bytes = 2 * json_number(whole, "parameters");
    double unet_bytes = json_number(whole, "components.unet.bytes");
    ck_assert_double_eq(json_number(whole, "copies.host_to_device_bytes"), size_bytes);
    ck_assert_double_eq(json_number(whole, "copies.device_to_host_bytes"), size_bytes);
    ck_assert_double_eq(json_number(whole, "memory.by_kind.weights_bytes"), unet_bytes);

    g_autoptr(cJSON) three = run_for_json("run --set model=sdxl --set num_inference_steps=3 --set "
                                          "enable_sequential_cpu_offload=true");
    g_autoptr(cJSON) one =
        run_for_json("run --set model=sdxl --set enable_sequential_cpu_offload=true" ONE_STEP);
    ck_assert_double_eq(json_number(three, "copies.host_to_device_bytes") -
                            json_number(one, "copies.host_to_device_bytes"),
                        2 * unet_bytes);
    ck_assert_double_eq(json_number(three, "copies.device_to_host_bytes"), 0);
}
END_TEST

#define NO_LATENCY " --set habits.launch_time=0 --set platform.device.kernel_latency=0"

/* Nothing is prefetched, and the one process has the drives to itself however many GPUs it has. */
START_TEST(test_streamed_weights_add_their_time_on_each_link)
{
    g_autoptr(cJSON) resident = run_for_json("run " LLAMA NO_LATENCY " --set device_map=0");
    g_autoptr(cJSON) streamed =
        run_for_json("run " LLAMA NO_LATENCY
                     " --set disk_offload=true --set devices=4 --set habits.staging_bandwidth=0");
    double size_bytes = 2 * json_number(resident, "parameters");
    assert_close(json_number(streamed, "step_s") - json_number(resident, "step_s"),
                 size_bytes / 28e9 + size_bytes / 50e9, 1e-9);
    assert_close(json_number(streamed, "memory.nvme_bytes"), size_bytes, 1e-9);
    assert_close(json_number(streamed, "breakdown.bubble_s"),
                 0.75 * json_number(streamed, "step_s"), 1e-9);
}
END_TEST

static double step_of(const char *job, const char *options)
{
    g_autoptr(cJSON) result =
        run_for_json("run %s --set habits.launch_time=0 --set habits.staging_bandwidth=0 "
                     "--set habits.page_fault_bandwidth=0 %s",
                     job, options);
    return json_number(result, "step_s");
}

/* Llama 3 8B has 291 tensors of 16.06 GB. A pipeline's 6.94 GB go up once, and back to new pages.
 */
START_TEST(test_thread_stages_pageable_weights)
{
    const char *llama = LLAMA " --set enable_sequential_cpu_offload=true";
    assert_close(step_of(llama, "--set habits.staging_bandwidth=1e10 --set habits.hook_time=1ms") -
                     step_of(llama, ""),
                 2 * 8030261248 / 1e10 + 291e-3, 1e-6);
    const char *sdxl = "--set model=sdxl --set enable_model_cpu_offload=true" ONE_STEP;
    assert_close(
        step_of(sdxl, "--set habits.staging_bandwidth=1e10 --set habits.page_fault_bandwidth=1e9") -
            step_of(sdxl, ""),
        2 * 3468837867.0 * (2 / 1e10 + 1 / 1e9), 1e-4);
}
END_TEST

/* Each of 32 layers copies 512 keys and values of 128 for 32 heads, spread over 132 units. */
START_TEST(test_keys_are_repeated_element_by_element)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        "model=llama3-8b seq=512 global_batch=1 max_new_tokens=0 platform.name=dgx-h100 "
        "platform.device.strided_element_time=1us platform.device.kernel_latency=0");
    double time_s = 0;
    for (SimCursor at = {.program = sim_schedule_program(experiment->schedule, 0)};
         sim_cursor_next(&at);) {
        if (g_str_has_suffix(at.op->name, "repeat_kv"))
            time_s +=
                sim_kernel_time_s(sim_platform_device(experiment->platform, 0), &at.op->kernel);
    }
    assert_close(time_s, 32 * 2 * 512 * 128 * 32 * 1e-6 / 132, 1e-9);
}
END_TEST

START_TEST(test_more_gpus_add_room_and_no_speed)
{
    g_autoptr(cJSON) one = run_for_json("run " LLAMA " --set device_map=0");
    g_autoptr(cJSON) four = run_for_json("run " LLAMA " --set device_map=auto --set devices=4");
    g_autoptr(cJSON) unfolded =
        run_for_json("run " LLAMA " --set device_map=auto --set devices=4 --no-fold");
    ck_assert_double_gt(json_number(four, "step_s"), json_number(one, "step_s"));
    ck_assert_double_lt(json_number(four, "memory.peak_bytes"),
                        json_number(one, "memory.peak_bytes") / 2);
    assert_close(json_number(unfolded, "step_s"), json_number(four, "step_s"), 1e-9);
}
END_TEST

START_TEST(test_activations_go_to_the_head_and_logits_come_back)
{
    g_autoptr(cJSON) root =
        run_for_json("run " LLAMA " --set device_map={\"model\":0,\"lm_head\":1}");
    ck_assert_double_eq(json_number(root, "copies.between_gpus_bytes"),
                        2.0 * 512 * (4096 + 128256));
}
END_TEST

START_TEST(test_cache_grows_by_two_vectors_a_layer_and_a_token)
{
    g_autoptr(cJSON) few = run_for_json("memory " LLAMA " --set max_new_tokens=1000");
    g_autoptr(cJSON) many = run_for_json("memory " LLAMA " --set max_new_tokens=2000");
    ck_assert_double_eq(json_number(many, "memory.peak_bytes") -
                            json_number(few, "memory.peak_bytes"),
                        1000.0 * 32 * 2 * 1024 * 2);
}
END_TEST

START_TEST(test_map_that_loads_and_cannot_run_is_warned_of)
{
    g_autoptr(Outcome) outcome =
        run_program("memory --set model=flux.1-dev --set device_map=balanced --set devices=2 --set "
                    "platform.device.memory=26GB" ONE_STEP);
    ck_assert_int_eq(outcome->status, 0);
    assert_contains(outcome->out, "this map loads, but GPU 0 would then run out of memory");
    ck_assert(strstr(outcome->out, "stage") == NULL && strstr(outcome->out, "DeepSpeed") == NULL);
}
END_TEST

START_TEST(test_default_budget_leaves_out_the_runtime)
{
    g_autoptr(Outcome) outcome = run_program(
        "memory --set model=flux.1-dev --set device_map=balanced --set devices=2 --set "
        "platform.device.memory=30GB --set platform.device.runtime_memory=5GB" ONE_STEP);
    assert_contains(outcome->out, "and it has 25 GB free; give it a max_memory below 22.");
}
END_TEST

/* The launch time that is fitted on training runs includes autograd's. */
START_TEST(test_inference_has_its_own_habits)
{
    g_autoptr(SimWorkload) workload =
        load_workload("model=llama3-8b seq=8 global_batch=1 max_new_tokens=2");
    ck_assert_str_eq(workload->framework, "accelerate");
}
END_TEST

START_TEST(test_resolved_workload_gives_the_same_answer)
{
    write_json(
        "config.json",
        "{'_class_name': 'FluxTransformer2DModel', 'num_layers': 2, 'num_single_layers': 2}");
    const char *job =
        "config.json --set device_map={\"\":0,\"transformer_blocks.1\":1,\"proj_out\":\"cpu\"}";
    g_autoptr(Outcome) resolved = run_program("run %s --resolved", job);
    write_file("resolved.json", "%s", resolved->out);
    g_autoptr(cJSON) first = run_for_json("run %s", job);
    ck_assert_int_eq(g_remove("config.json"), 0);
    g_autoptr(cJSON) second = run_for_json("run resolved.json");
    ck_assert(cJSON_Compare(json_at(first, "device_map"), json_at(second, "device_map"), TRUE));
    ck_assert_double_eq(json_number(first, "step_s"), json_number(second, "step_s"));
}
END_TEST

#define MAPPED "model=llama3-8b seq=8 global_batch=1 "

static const struct {
    const char *words, *fault;
} bad_inputs[] = {
    {"model=sdxl device_map=auto", "only \"balanced\""},
    {"model=sdxl device_map=balance", "did you mean balanced"},
    {"model=sdxl device_map=balanced enable_model_cpu_offload=true", "cannot be combined"},
    {"model=sdxl device_map.unet=0", "gives no device to text_encoder"},
    {"model=sdxl device_map.unett=0", "device_map.unett: there is no such module"},
    {"model=sdxl device_map=balanced max_memory.cpu=1GB", "lists no GPU"},
    {"model=sdxl max_memory=8GB", "a size for each device"},
    {"model=sdxl max_shard_size=5GiB", "max_shard_size"},
    {"model=sdxl parallel.zero=1", "does not apply"},
    {"model=sdxl precision=fp8", "quantized"},
    {"model=sdxl model.unet=null", "one denoiser"},
    {"model=sdxl model.unet.class_embed_type=timestep", "model.unet.class_embed_type"},
    {"model=sdxl model.unet.attention_head_dim=[5,10]", "each of the 3 levels"},
    {"model=sdxl model.vae._class_name=VQModel", "AutoencoderKL"},
    {"model=sdxl height=65536 width=65536 num_images_per_prompt=10000", "4 PB"},
    {"model=flux.1-dev height=1000", "multiple of 16"},
    {MAPPED "device_map=cpu", "nothing on a GPU"},
    {MAPPED "device_map=auto max_memory.0=1KB", "nothing on a GPU"},
    {MAPPED "device_map=auto max_memory.3=1GB devices=2", "devices: 2"},
    {MAPPED "device_map=auto max_memory.mps=1GB", "is no device"},
    {MAPPED "device_map=auto parallel.tp=2", "does not apply"},
    {MAPPED "max_new_tokens=1000000", "50 million"},
    {"model=t5-3b seq=8 global_batch=1 device_map=auto", "encoder with a decoder"},
};

START_TEST(test_bad_input_names_its_fault)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment(bad_inputs[_i].words, &error));
    ck_assert_int_eq(error->code, SIM_ERROR_INPUT);
    assert_contains(error->message, bad_inputs[_i].fault);
}
END_TEST

/* As in the forward pass of transformers' DeepseekV3Attention. */
START_TEST(test_latent_attention_projects_its_keys_before_it_rotates_its_queries)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment("model=deepseek-v3 model.layers=4 seq=8 global_batch=1 device_map=0");
    SimCursor at = {.program = experiment->schedule->programs->pdata[0]};
    gboolean has_keys = FALSE;
    while (sim_cursor_next(&at) && strstr(at.op->name, "rotary_negate") == NULL)
        has_keys |= strstr(at.op->name, "kv_b_proj") != NULL;
    ck_assert_ptr_nonnull(at.op);
    assert_contains(at.op->name, "rotary_negate");
    ck_assert(has_keys);
}
END_TEST

void add_device_map_tests(TCase *tests)
{
    add_table_test(tests, test_component_has_the_parameters_of_its_class, counts);
    tcase_add_test(tests, test_pipeline_has_the_arithmetic_of_its_classes);
    tcase_add_test(tests, test_mapped_model_has_the_parameters_that_it_is_trained_with);
    tcase_add_test(tests, test_unet_in_fp32_makes_three_files_of_5gb);
    tcase_add_test(tests, test_offload_modes_move_what_they_should);
    tcase_add_test(tests, test_streamed_weights_add_their_time_on_each_link);
    tcase_add_test(tests, test_thread_stages_pageable_weights);
    tcase_add_test(tests, test_keys_are_repeated_element_by_element);
    tcase_add_test(tests, test_more_gpus_add_room_and_no_speed);
    tcase_add_test(tests, test_activations_go_to_the_head_and_logits_come_back);
    tcase_add_test(tests, test_cache_grows_by_two_vectors_a_layer_and_a_token);
    tcase_add_test(tests, test_map_that_loads_and_cannot_run_is_warned_of);
    tcase_add_test(tests, test_default_budget_leaves_out_the_runtime);
    tcase_add_test(tests, test_latent_attention_projects_its_keys_before_it_rotates_its_queries);
    tcase_add_test(tests, test_inference_has_its_own_habits);
    tcase_add_test(tests, test_resolved_workload_gives_the_same_answer);
    add_table_test(tests, test_bad_input_names_its_fault, bad_inputs);
}
