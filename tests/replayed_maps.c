/* Device maps and offload on the CPU back end. */
#include "support.h"

#define TINY_LLAMA                                                                                 \
    "'model': {'layers': 4, 'hidden': 64, 'heads': 4, 'kv_heads': 2, 'ffn': 128, 'vocab': 96, "    \
    "'gated': true}, 'seq': 32, 'global_batch': 2, 'max_new_tokens': 3"
#define CLIP                                                                                       \
    "'text_encoder': {'_class_name': 'CLIPTextModel', 'num_hidden_layers': 1, 'hidden_size': 64, " \
    "'num_attention_heads': 2, 'intermediate_size': 64, 'vocab_size': 100}"
#define T5                                                                                         \
    "'text_encoder_2': {'_class_name': 'T5EncoderModel', 'num_layers': 1, 'd_model': 64, "         \
    "'num_heads': 2, 'd_kv': 32, 'd_ff': 64, 'vocab_size': 100}"
#define VAE "'vae': {'_class_name': 'AutoencoderKL', 'block_out_channels': [32, 32]}"
#define UNET                                                                                       \
    "'unet': {'_class_name': 'UNet2DConditionModel', 'block_out_channels': [32, 64], "             \
    "'layers_per_block': 1, 'down_block_types': ['DownBlock2D', 'CrossAttnDownBlock2D'], "         \
    "'attention_head_dim': 2, 'cross_attention_dim': 64}"
#define FLUX                                                                                       \
    "'transformer': {'_class_name': 'FluxTransformer2DModel', 'num_layers': 2, "                   \
    "'num_single_layers': 2, 'num_attention_heads': 2, 'attention_head_dim': 32, 'in_channels': "  \
    "16, 'joint_attention_dim': 64}"
#define PIPELINE(components)                                                                       \
    "'model': {'kind': 'diffusion', " components                                                   \
    "}, 'height': 32, 'width': 32, 'num_inference_steps': 2"

static const char *const jobs[] = {
    TINY_LLAMA
    ", 'device_map': 'sequential', 'max_memory': {'0': '350KB', '1': '160KB', 'cpu': '300KB'}",
    TINY_LLAMA ", 'device_map': {'': 0, 'lm_head': 2}",
    PIPELINE(CLIP ", " UNET
                  ", " VAE) ", 'device_map': 'balanced', 'max_memory': {'0': '1GB', '1': '1GB'}",
    "'model': {'layers': 4, 'hidden': 64, 'vocab': 96, 'blocks': 'mamba2', 'mamba2': {'heads': 8, "
    "'head_dim': 16, 'state': 16}}, 'seq': 32, 'global_batch': 2, 'max_new_tokens': 3, "
    "'device_map': {'': 0, 'model.layers.3': 1, 'model.layers.1': 'cpu'}",
    PIPELINE(UNET) ", 'device_map': {'': 0, 'up_blocks': 1}",
    PIPELINE(CLIP ", " T5 ", " FLUX
                  ", " VAE) ", 'max_sequence_length': 16, 'enable_model_cpu_offload': true",
    PIPELINE(CLIP ", " T5 ", " FLUX
                  ", " VAE) ", 'max_sequence_length': 16, 'enable_sequential_cpu_offload': true",
};

START_TEST(test_simulation_and_replay_of_a_map_run_the_same_operations)
{
    write_json("job.json",
               "{%s, 'precision': 'fp32', 'platform': {'device': {'only_precision': 'fp32'}}}",
               jobs[_i]);
    g_autoptr(cJSON) simulated = run_for_json("run job.json --trace simulated.json");
    g_autoptr(cJSON) measured =
        run_for_json("replay job.json --steps 2 --warmup 1 --trace measured.json");
    g_autoptr(cJSON) both = run_for_json("compare measured.json simulated.json");

    ck_assert(cJSON_IsTrue(json_at(both, "same_operations")));
    ck_assert_double_gt(json_number(both, "matched"), 100);
    ck_assert(
        cJSON_Compare(json_at(simulated, "device_map"), json_at(measured, "device_map"), TRUE));
    ck_assert(cJSON_Compare(json_at(simulated, "copies"), json_at(measured, "copies"), TRUE));
    ck_assert((json_number(measured, "payloads_checked") > 0) ==
              (json_number(simulated, "devices") > 1));
}
END_TEST

void add_replayed_map_tests(TCase *tests)
{
    add_table_test(tests, test_simulation_and_replay_of_a_map_run_the_same_operations, jobs);
}
