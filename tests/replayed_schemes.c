/* Each way to shard, offload or pipeline a job replays on the CPU as it is simulated. */
#include <glib/gstdio.h>

#include "support.h"

#define TINY                                                                                       \
    "source/workloads/tiny-cpu.json model.hidden=64 model.heads=4 model.ffn=128 model.vocab=96 "   \
    "seq=64"
#define DEEPSPEED "framework=deepspeed zero_optimization.reduce_bucket_size=30000 "
#define STAGE_3                                                                                    \
    DEEPSPEED "parallel.zero=3 zero_optimization.stage3_param_persistence_threshold=100 "          \
              "zero_optimization.stage3_prefetch_bucket_size=20000 "                               \
              "zero_optimization.stage3_max_reuse_distance=0 "
#define HPZ STAGE_3 "parallel.dp=4 zero_optimization.zero_hpz_partition_size=2 "
#define PADDLE "framework=paddle "
#define EXPERTS "framework=megatron model.gated=true model.experts=4 model.top_k=2 parallel.ep=2 "
#define SPLIT_EXPERTS EXPERTS "parallel.tp=2 parallel.sequence_parallel=true parallel.expert_tp=2 "
#define LATENT                                                                                     \
    "model.gated=true model.mla.kv_rank=32 model.mla.q_rank=48 model.mla.qk_nope_dim=16 "          \
    "model.mla.qk_rope_dim=8 model.mla.v_dim=16 "
#define MAMBA                                                                                      \
    "model.blocks=[\"mamba2\",\"attention+mlp\"] "                                                 \
    "model.mamba2={\"heads\":8,\"head_dim\":16,\"state\":16,\"groups\":4} "
#define PIPELINE "parallel.dp=1 parallel.pp=2 global_batch=8 parallel.schedule="

static const struct {
    const char *sign; /* in the measured trace, so that the scheme cannot have been ignored */
    const char *settings;
} schemes[] = {
    {"all_reduce", DEEPSPEED "parallel.zero=0"},
    {"all_gather", DEEPSPEED "parallel.zero=1"},
    {"all_gather", DEEPSPEED "parallel.zero=2"},
    {"reduce_scatter", STAGE_3},
    {"host CPU", DEEPSPEED "parallel.zero=2 offload_optimizer.device=cpu"},
    {"host to NVMe", STAGE_3 "offload_optimizer.device=nvme"},
    {"host to device", STAGE_3 "offload_optimizer.device=cpu offload_param.device=cpu"},
    {"NVMe to host", STAGE_3 "offload_optimizer.device=nvme offload_param.device=nvme"},
    {"(2 ranks)", HPZ},
    {"all_to_all",
     HPZ "zero_optimization.zero_quantized_weights=true "
         "zero_optimization.zero_quantized_gradients=true platform.device.host_devices=2"},
    {"broadcast", PADDLE "parallel.zero=1"},
    {"reduce_scatter", PADDLE "parallel.zero=1 paddle.split_param=true"},
    {"broadcast", PADDLE "parallel.zero=2"},
    {"all_gather", PADDLE "parallel.zero=3 model.vocab=16500 seq=8"},
    {"all_to_all", EXPERTS "model.shared_expert_ffn=64 model.dense_layers=1 parallel.zero=1"},
    {"matmul 2 of", EXPERTS "moe.dispatcher=all-gather"},
    {"all_to_all", SPLIT_EXPERTS "model.capacity_factor=1.25"},
    {"matmul 2 of", SPLIT_EXPERTS "moe.dispatcher=all-gather moe.imbalance=1.5"},
    {"looped matmul 2 of", EXPERTS "moe.dispatcher=deepep cuda_graphs=[\"attn\",\"moe_router\"]"},
    {"scan_map", EXPERTS "moe.dispatcher=hybridep kernels.fused_experts=true moe.overlap=true"},
    {"weigh_bias",
     EXPERTS "model.bias=true model.shared_expert_ffn=64 moe.shared_expert_overlap=true"},
    {"value_dim 16", LATENT},
    {"unmasked keys", "model.encoder_layers=2 model.relative_positions=8"},
    {"sendrecv", "parallel.dp=1 parallel.cp=4 parallel.cp_exchange=ring"},
    {"all_to_all", "parallel.cp=2 parallel.cp_exchange=all-to-all"},
    {"all_gather", "parallel.cp=2 parallel.cp_exchange=all-gather"},
    {"device to host", "recompute={\"offload\":[\"input\",\"mlp_in\"],\"keep\":[\"q\"]}"},
    {"\"W0\"", PIPELINE "zb1p"},
    {"\"W0\"", PIPELINE "interleaved-zb parallel.chunks=2"},
    {"\"W0\"", PIPELINE "zbv"},
    {"mirrored", PIPELINE "dualpipe parallel.pp=4 global_batch=12"},
    {"weights.unpack", "framework=fsdp2 parallel.zero=3 model.gated=true"},
    {"gradients.keep", "framework=fsdp2 parallel.zero=3 parallel.dp=1 parallel.tp=2"},
    {"gradients.pack",
     PIPELINE "zb1p framework=fsdp1 parallel.zero=3 parallel.dp=2 parallel.shard=2"},
    {"recompute", "recompute.group=3 parallel.zero=2"},
    {"recompute", PIPELINE "zb1p recompute.group=2 parallel.tp=2 parallel.sequence_parallel=true"},
    {"for q", "parallel=null framework=xla mesh={\"fsdp\":2,\"tensor\":2}"},
    {"for H", "source/workloads/mesh-einsums.json mesh.x=2 model.inputs.X=[4,16,64] "
              "model.parameters.up=[64,128] model.parameters.down=[128,64] precision=fp32"},
    {"for layer3", "source/workloads/mesh-mlp.json mesh.batch=2 model.widths=[48,128,128,128,10] "
                   "global_batch=64"},
    {"scan.grad", MAMBA "parallel.dp=1 parallel.tp=2 parallel.cp=2"},
    {"scan.grad", MAMBA PIPELINE "zb1p parallel.dp=2 parallel.zero=1 recompute=full"},
    {"scan.grad",
     "parallel.dp=1 parallel.tp=2 parallel.cp=2 model.blocks=mamba+delta_net+linear_attention "
     "model.mamba.channels=128 model.delta_net={\"heads\":4,\"key_dim\":16,\"value_dim\":16} "
     "model.linear_attention={\"heads\":4,\"head_dim\":16}"},
    {"index_top_k",
     LATENT "model.indexer={\"top_k\":8,\"heads\":2,\"head_dim\":16} parallel.cp=2 recompute=full"},
    {"compress_pool",
     "model.blocks=compressed_attention(ratio=4,top_k=2)+mlp model.residual_streams=2 "
     "model.compressed_attention={\"heads\":8,\"head_dim\":16,\"q_rank\":32,\"out_rank\":16,"
     "\"window\":4} "
     "model.mtp_layers=2 model.mtp_shared=true parallel.tp=2"},
    {"eh_proj", EXPERTS PIPELINE
     "1f1b parallel.dp=2 model.expert_latent=32 model.mtp_layers=2 model.mtp_shared=true"},
    {"eh_proj", "framework=fsdp2 model.mtp_layers=2 model.tied_embeddings=true recompute=full"},
    {"eh_proj",
     PIPELINE "zb1p framework=fsdp2 parallel.dp=2 model.mtp_layers=1 model.tied_embeddings=true"},
    {"eh_proj", STAGE_3 "model.mtp_layers=1"},
    {"&B", PIPELINE "dualpipev parallel.dp=2 global_batch=16 " EXPERTS},
};

/* The workload, which is the tiny one unless another leads, and each setting after --set. */
static char *write_arguments(const char *settings)
{
    g_autofree char *text = g_strstrip(
        g_strconcat(g_str_has_prefix(settings, "source/") ? "" : TINY " ", settings, NULL));
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    return g_strjoinv(" --set ", words);
}

START_TEST(test_scheme_replays_with_the_simulated_traffic_and_memory)
{
    g_autofree char *job = write_arguments(schemes[_i].settings);
    g_autoptr(cJSON) simulated = run_for_json(
        "run %s --set grad_dtype=fp32 --set communication_data_type=fp32 --trace simulated.json",
        job);
    g_autoptr(cJSON) measured =
        run_for_json("replay %s --steps 2 --warmup 0 --keep-all --trace measured.json", job);
    g_autoptr(cJSON) both = run_for_json("compare simulated.json measured.json");
    g_autofree char *trace = read_file("measured.json");
    g_autofree char *notes = cJSON_Print(json_at(measured, "notes"));

    assert_contains(trace, schemes[_i].sign);
    ck_assert(cJSON_IsTrue(json_at(both, "same_operations")));
    ck_assert(
        cJSON_Compare(json_at(simulated, "collectives"), json_at(measured, "collectives"), TRUE));
    ck_assert_double_gt(json_number(measured, "payloads_checked"), 0);
    ck_assert_int_eq(strstr(schemes[_i].settings, "nvme") != NULL,
                     strstr(notes, "NVMe is replayed as host memory") != NULL);
    g_autofree char *warnings = cJSON_Print(json_at(measured, "warnings"));
    ck_assert_int_eq(strstr(schemes[_i].settings, "cuda_graphs") != NULL,
                     strstr(warnings, "a replay has no graphs") != NULL);
    ck_assert_int_eq(g_regex_match_simple("deepep|hybridep", schemes[_i].settings, 0, 0),
                     strstr(warnings, "in a plain all-to-all") != NULL);
    /* At this size, padding each buffer to 256 bytes shows. */
    assert_close(json_number(measured, "memory.peak_bytes"),
                 json_number(simulated, "memory.peak_bytes"), 0.05);
}
END_TEST

/* One rank's kernels, on a back end that has every type and checks each operand. */
static const struct {
    const char *options, *settings;
} narrow_schemes[] = {
    {"--solo 0", STAGE_3 "precision=bf16 offload_optimizer.device=cpu offload_param.device=cpu"},
    {"--solo 0", SPLIT_EXPERTS LATENT "precision=fp8"},
    {"--solo 0", "precision=bf16 parallel.cp=2 model.kv_heads=2"},
    {"", STAGE_3
     "precision=bf16 parallel.dp=1 offload_optimizer.device=nvme offload_param.device=nvme"},
    {"", DEEPSPEED "precision=fp16 parallel.dp=1 parallel.zero=2 offload_optimizer.device=cpu"},
};

START_TEST(test_scheme_binds_in_the_types_of_a_gpu)
{
    g_autofree char *folder = g_path_get_dirname(built_program());
    g_autofree char *worker = g_build_filename(folder, "tests", "strict-worker", NULL);
    (void)g_unlink("strict");
    ck_assert_int_eq(symlink(worker, "strict"), 0);
    g_autofree char *job = write_arguments(narrow_schemes[_i].settings);
    cJSON_Delete(run_for_json("replay %s --steps 2 --keep-all --backend cuda --worker ./strict %s",
                              job, narrow_schemes[_i].options));
}
END_TEST

void add_replayed_scheme_tests(TCase *tests)
{
    add_table_test(tests, test_scheme_replays_with_the_simulated_traffic_and_memory, schemes);
    add_table_test(tests, test_scheme_binds_in_the_types_of_a_gpu, narrow_schemes);
}
