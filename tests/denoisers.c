/* Diffusion transformers in training, against diffusers and closed forms. */
#include "toys.h"

#define SIZES "'num_layers': 3, 'num_attention_heads': 4, 'attention_head_dim': 128, "
#define FLUX SIZES "'_class_name': 'FluxTransformer2DModel', 'num_single_layers': 2"
#define SD3 SIZES "'_class_name': 'SD3Transformer2DModel', 'caption_projection_dim': 512"
#define WAN SIZES "'_class_name': 'WanTransformer3DModel', 'ffn_dim': 1000"

/* As diffusers 0.43 builds them on the meta device. */
static const struct {
    const char *config;
    gint64 n_parameters;
} counts[] = {
    {FLUX ", 'guidance_embeds': true", 40369216},
    {SIZES "'_class_name': 'Flux2Transformer2DModel', 'num_single_layers': 2, 'mlp_ratio': 2.5, "
           "'timestep_guidance_channels': 128, 'out_channels': 64",
     37193728},
    {SD3, 29339712},
    {SD3 ", 'qk_norm': 'rms_norm', 'dual_attention_layers': [0, 1]", 33018944},
    {WAN ", 'cross_attn_norm': false, 'patch_size': [2, 2, 2], 'freq_dim': 128", 13793336},
    {WAN ", 'image_dim': 1280, 'added_kv_proj_dim': 512, 'in_channels': 36", 17713912},
};

START_TEST(test_a_denoiser_has_the_parameters_that_diffusers_gives_it)
{
    write_json("config.json", "{%s}", counts[_i].config);
    g_autoptr(SimExperiment) generates = load_experiment("config.json");
    g_autoptr(SimExperiment) trains = load_experiment(
        "config.json global_batch=4 parallel.dp=2 parallel.tp=2 parallel.pp=2 parallel.cp=2");
    ck_assert_int_eq(generates->model->n_parameters, counts[_i].n_parameters);
    ck_assert_int_eq(trains->model->n_trainable_parameters, counts[_i].n_parameters);
    g_autoptr(SimTimeline) timeline = simulate(trains, FALSE);
}
END_TEST

static const double width = 512, text = 512;

static double flops_of_one_more(const char *config, const char *job, const char *more)
{
    write_json("config.json", "{%s}", config);
    g_autoptr(SimExperiment) fewer = load_experiment("config.json global_batch=1 %s", job);
    g_autoptr(SimExperiment) other = load_experiment("config.json global_batch=1 %s %s", job, more);
    return other->model->step_flops - fewer->model->step_flops;
}

/* Each token meets 12 width^2 weights, and each sample a modulation for each stream. */
START_TEST(test_a_joint_layer_works_on_the_image_and_the_text)
{
    double tokens = 16 * 16 + text;
    assert_close(flops_of_one_more(FLUX, "height=256 width=256", "model.transformer.num_layers=4"),
                 3 * (24 * width * width * (tokens + 1) + 4 * tokens * tokens * width), 1e-9);
}
END_TEST

/* Nine frames make three latents of 16 x 16, in patches of 2 x 2. */
START_TEST(test_a_video_layer_attends_to_itself_and_to_the_prompt)
{
    double tokens = 3 * 8 * 8;
    double weights = tokens * (6 * width + 2 * 1000) * width + text * 2 * width * width;
    assert_close(flops_of_one_more(WAN, "height=128 width=128 num_frames=9",
                                   "model.transformer.num_layers=4"),
                 3 * (2 * weights + 4 * tokens * (tokens + text) * width), 1e-9);
}
END_TEST

/* In each of three layers, the MLP's two matmuls run once more. */
START_TEST(test_a_denoiser_recomputes_by_module)
{
    write_json("config.json", "{" WAN "}");
    g_autoptr(SimExperiment) experiment =
        load_experiment("config.json global_batch=1 seq=256 recompute.modules=[\"mlp\"]");
    guint n_matmuls = 0;
    for (SimCursor at = {.program = sim_schedule_program(experiment->schedule, 0)};
         sim_cursor_next(&at);) {
        n_matmuls += at.op->phase == SIM_PHASE_RECOMPUTE &&
                     sim_kernel_family(&at.op->kernel) == SIM_KERNEL_MATMUL;
    }
    ck_assert_uint_eq(n_matmuls, 3 * 2L);
}
END_TEST

static const char *const denoisers[] = {FLUX, SD3, WAN};

START_TEST(test_graphs_launch_a_denoisers_attention)
{
    write_json("config.json", "{%s}", denoisers[_i]);
    g_autoptr(SimExperiment) experiment =
        load_experiment("config.json global_batch=1 seq=256 cuda_graphs=[\"attn\"]");
    guint n_found = 0;
    for (SimCursor at = {.program = sim_schedule_program(experiment->schedule, 0)};
         sim_cursor_next(&at);) {
        if (at.op->kind == SIM_OP_KERNEL &&
            sim_kernel_family(&at.op->kernel) == SIM_KERNEL_ATTENTION) {
            ck_assert_double_eq(at.op->extra_launches, -1);
            n_found++;
        }
    }
    ck_assert_uint_gt(n_found, 0);
}
END_TEST

START_TEST(test_a_search_lays_out_a_denoiser)
{
    write_json("config.json", "{" FLUX "}");
    g_autoptr(Outcome) outcome =
        run_program("search config.json --set global_batch=2 --set seq=256 --devices 2");
    ck_assert_msg(outcome->status == 0, "%s", outcome->err);
}
END_TEST

static const struct {
    const char *words, *message;
} faults[] = {
    {"model=sdxl global_batch=1", "training of a UNet"},
    {"model=flux.1-dev global_batch=1 seq=64 height=64", "give it or them"},
    {"model=flux.1-dev global_batch=1 num_frames=5", "makes images"},
    {"model=flux.1-dev global_batch=1 parallel.tp=5", "does not divide"},
    {"model=flux.1-dev global_batch=1 documents.mean_length=5", "does not apply"},
};

START_TEST(test_bad_training_of_a_denoiser_is_refused)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment(faults[_i].words, &error));
    assert_contains(error->message, faults[_i].message);
}
END_TEST

void add_denoiser_tests(TCase *tests)
{
    add_table_test(tests, test_a_denoiser_has_the_parameters_that_diffusers_gives_it, counts);
    tcase_add_test(tests, test_a_joint_layer_works_on_the_image_and_the_text);
    tcase_add_test(tests, test_a_video_layer_attends_to_itself_and_to_the_prompt);
    tcase_add_test(tests, test_a_denoiser_recomputes_by_module);
    add_table_test(tests, test_graphs_launch_a_denoisers_attention, denoisers);
    tcase_add_test(tests, test_a_search_lays_out_a_denoiser);
    add_table_test(tests, test_bad_training_of_a_denoiser_is_refused, faults);
}
