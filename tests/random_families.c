/* Random jobs of the models that are no plain stack of attention and MLPs. */
#include "core/error.h"
#include "random.h"

#define DENOISER "'num_layers': 4, 'num_attention_heads': 4, 'attention_head_dim': 128, "
#define ENCODER                                                                                    \
    "'num_hidden_layers': 4, 'hidden_size': 128, 'num_attention_heads': 4, "                       \
    "'intermediate_size': 320"
#define TEXT                                                                                       \
    "'num_hidden_layers': 4, 'hidden_size': 256, 'num_attention_heads': 8, "                       \
    "'num_key_value_heads': 4, 'intermediate_size': 512, 'vocab_size': 2000, 'head_dim': 32"
#define LLAMA TEXT ", 'model_type': 'llama'"
#define EXPERTS " model.experts=8 model.top_k=2 model.shared_expert_ffn=128"

typedef enum { HAS_TOWER = 1 << 0, HAS_EXPERTS = 1 << 1, IS_DECODER = 1 << 2 } Traits;

static const struct {
    const char *config, *words;
    Traits traits;
} families[] = {
    {DENOISER "'_class_name': 'FluxTransformer2DModel', 'num_single_layers': 2", "", 0},
    {DENOISER "'_class_name': 'Flux2Transformer2DModel', 'num_single_layers': 2", "", 0},
    {DENOISER "'_class_name': 'SD3Transformer2DModel', 'caption_projection_dim': 512, "
              "'dual_attention_layers': [0]",
     "", 0},
    {DENOISER "'_class_name': 'WanTransformer3DModel', 'ffn_dim': 1024", "", 0},
    {DENOISER "'_class_name': 'WanTransformer3DModel', 'ffn_dim': 1024, 'image_dim': 1280, "
              "'added_kv_proj_dim': 512",
     "", 0},
    {ENCODER ", 'model_type': 'bert', 'vocab_size': 1000, 'architectures': ['BertForPreTraining']",
     "", 0},
    {ENCODER ", 'model_type': 'vit', 'num_labels': 8", "", 0},
    {"'model_type': 'whisper', 'd_model': 128, 'encoder_layers': 2, 'decoder_layers': 4, "
     "'encoder_attention_heads': 4, 'decoder_attention_heads': 4, 'encoder_ffn_dim': 256, "
     "'decoder_ffn_dim': 384, 'vocab_size': 60000, 'max_source_positions': 200",
     "", 0},
    {"'model_type': 't5', 'd_model': 128, 'd_kv': 32, 'd_ff': 256, 'num_layers': 2, "
     "'num_heads': 4, 'vocab_size': 1024, 'architectures': ['T5ForConditionalGeneration']",
     "", 0},
    {"'model_type': 'gemma3', 'mm_tokens_per_image': 49, 'text_config': {" TEXT "}, "
     "'vision_config': {" ENCODER "}",
     "", HAS_TOWER | IS_DECODER},
    {"'model_type': 'llava', 'text_config': {" LLAMA "}, 'vision_config': {" ENCODER "}", EXPERTS,
     HAS_TOWER | HAS_EXPERTS | IS_DECODER},
    {"'model_type': 'qwen3_vl', 'text_config': {" TEXT "}, 'vision_config': {'depth': 3, "
     "'hidden_size': 128, 'num_heads': 4, 'intermediate_size': 320, 'out_hidden_size': 256, "
     "'deepstack_visual_indexes': [0, 1]}",
     " images.size=128", HAS_TOWER | IS_DECODER},
    {LLAMA,
     EXPERTS " model.blocks=[\"mamba2\",\"experts\",\"attention\",\"mlp\"] "
             "model.mamba2.heads=8 model.expert_latent=64",
     HAS_EXPERTS | IS_DECODER},
    {LLAMA,
     EXPERTS " model.blocks=[\"delta_net+experts\",\"attention+experts\"] "
             "model.delta_net.heads=8 model.attention_gate=true model.shared_expert_gate=true",
     HAS_EXPERTS | IS_DECODER},
    {LLAMA,
     " model.blocks=[\"mamba+mlp\",\"linear_attention+mlp\"] model.mamba.channels=512 "
     "model.linear_attention.heads=4",
     IS_DECODER},
    {LLAMA,
     EXPERTS " model.blocks=compressed_attention+experts model.residual_streams=2 "
             "model.compressed_attention={\"heads\":8,\"ratio\":4,\"top_k\":16}",
     HAS_EXPERTS | IS_DECODER},
    {LLAMA,
     " model.blocks=[\"attention+mlp\",\"attention(indexer.heads=0)+mlp\"] "
     "model.indexer.top_k=64 model.pre_norms=false model.post_norms=true",
     IS_DECODER},
};

static const struct {
    const char *key, *choices;
    Traits needs;
} choices[] = {
    {"framework", "megatron|megatron|fsdp2|pytorch|deepspeed", 0},
    {"parallel.tp", "||2", 0},
    {"parallel.cp", "|||2", 0},
    {"parallel.pp", "||2|4", 0},
    {"parallel.sequence_parallel", "|true", 0},
    {"parallel.schedule", "||||gpipe|zb1p|interleaved|zbv|dualpipe", 0},
    {"parallel.zero", "|1|2|3", 0},
    {"precision", "||fp8", 0},
    {"optimizer", "|||muon", 0},
    {"overlap.tp", "|true", 0},
    {"kernels.attention", "||unfused", 0},
    {"kernels.compiled", "||true", 0},
    {"cuda_graphs", "||[\"attn\"]|[\"mamba\",\"mlp\",\"moe_router\"]", 0},
    {"recompute",
     "||full|selective|per-op|{\"every\":2}|{\"keep\":[\"attention\"]}|{\"offload\":[\"input\","
     "\"q\"]}|"
     "{\"modules\":[\"layernorm\",\"moe_act\"]}|{\"modules\":[\"mlp\",\"moe\",\"core_attn\"]}|"
     "{\"offload_modules\":[\"qkv_linear\",\"core_attn\",\"mlp_norm\"]}",
     0},
    {"model.mtp_layers", "|||1|2", IS_DECODER},
    {"lora.rank", "||||8", 0},
    {"loss_chunks", "||||4", IS_DECODER},
    {"objective", "|||||dpo", IS_DECODER},
    {"documents.lengths", "|||[100,900,40]", IS_DECODER},
    {"freeze", "|[\"vision\"]|[\"language\"]|[\"vision\",\"language\"]|[\"vision\",\"projector\"]",
     HAS_TOWER},
    {"parallel.tower_stages", "||1", HAS_TOWER},
    {"parallel.ep", "|2|2", HAS_EXPERTS},
    {"moe.dispatcher", "|all-gather|deepep|hybridep", HAS_EXPERTS},
    {"moe.overlap", "|||true", HAS_EXPERTS},
    {"moe.shared_expert_overlap", "|true", HAS_EXPERTS},
    {"moe.imbalance", "||1.5", HAS_EXPERTS},
    {"kernels.fused_experts", "||true", HAS_EXPERTS},
};

SimExperiment *load_random_family(guint seed, GString *words)
{
    enum { MAX_DRAWS = 50 };
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    gsize family = seed % G_N_ELEMENTS(families);
    write_json("config.json", "{%s}", families[family].config);
    g_autoptr(GError) error = NULL;
    for (guint draw = 0; draw < MAX_DRAWS; draw++) {
        g_string_printf(
            words,
            "config.json seq=448 global_batch=128 gradient_accumulation_steps=8 parallel.dp=2%s",
            families[family].words);
        for (gsize i = 0; i < G_N_ELEMENTS(choices); i++) {
            if ((families[family].traits & choices[i].needs) == choices[i].needs)
                append_choice(rand, words, choices[i].key, choices[i].choices);
        }
        g_clear_error(&error);
        SimExperiment *experiment = try_experiment(words->str, &error);
        if (experiment != NULL) {
            g_string_append_printf(words, ", where config.json is {%s}", families[family].config);
            return experiment;
        }
        ck_assert_msg(error->code == SIM_ERROR_INPUT, "%s, in: %s", error->message, words->str);
    }
    ck_abort_msg("%s, in: %s", error->message, words->str);
    return NULL;
}
