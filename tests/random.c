#include "random.h"

#include "core/integers.h"
#include "core/io/catalogue.h"

static guint between(GRand *rand, guint low, guint high)
{
    return (guint)g_rand_int_range(rand, (gint)low, (gint)high + 1);
}

static guint pick_divisor(GRand *rand, guint total)
{
    guint divisor = between(rand, 1, total);
    while (total % divisor != 0)
        divisor--;
    return divisor;
}

const char *pick_catalogue_name(GRand *rand, const char *folder)
{
    g_autofree const char **names = sim_catalogue_names(folder);
    return names[between(rand, 0, g_strv_length((char **)names) - 1)];
}

/* Appends one of @choices, which are separated by bars. An empty one leaves the default. */
void append_choice(GRand *rand, GString *words, const char *key, const char *choices)
{
    g_auto(GStrv) values = g_strsplit(choices, "|", -1);
    const char *value = values[between(rand, 0, g_strv_length(values) - 1)];
    if (*value != '\0')
        g_string_append_printf(words, " %s=%s", key, value);
}

#define FLAG "|true|false"

static const char *const free_choices[][2] = {
    {"model.hidden", "384|1536|6144"},
    {"model.kv_heads", "24|48"},
    {"model.vocab", "1000|32003"},
    {"model.gated", FLAG},
    {"model.tied_embeddings", FLAG},
    {"model.dropout", FLAG},
    {"model.qk_norm", "||true"},
    {"model.post_norms", "||true"},
    {"model.learned_positions", "||2048"},
    {"model.sliding_window", "||64"},
    {"model.sliding_layer_fraction", "|0.5"},
    {"seq", "192|1536"},
    {"precision", "bf16|bf16|bf16|fp16|fp32|tf32|fp8|fp8|mxfp8|nvfp4"},
    {"fp8_recipe", "||delayed|blockwise"},
    {"fp8_parts", "||[\"head\"]"},
    {"optimizer_state_dtype", "||bf16"},
    {"grad_dtype", "|fp32|bf16"},
    {"optimizer", "|sgd|momentum"},

    {"parallel.sequence_parallel", FLAG},
    {"recompute", "none|selective|per-op|full|{\"every\":2}|{\"layers\":2}|"
                  "{\"keep\":[\"attention\",\"out\"]}|"
                  "{\"keep\":[\"q\",\"mlp_in\",\"mlp_out\"]}|{\"keep\":[]}|"
                  "{\"offload\":[\"input\"]}|{\"keep\":[\"q\"],\"offload\":[\"k\",\"attention\","
                  "\"mlp_in\",\"mlp_out\"]}"},
    {"model.mla",
     "||||{\"q_rank\":96,\"kv_rank\":64,\"qk_nope_dim\":32,\"qk_rope_dim\":16,\"v_dim\":24}"},
    {"model.attention_sinks", "||true"},
    {"habits.scatters_transfers", "|||true"},
    {"habits.keeps_gathered_inputs", "|||true"},
    {"kernels.fused_accumulation", "|||false"},
    {"fsdp.by_tensor", "||true"},
    {"offload_optimizer.device", "||||cpu|nvme"},
    {"zero_optimization",
     "|{\"reduce_bucket_size\":1e6,\"stage3_max_reuse_distance\":0,\"sub_group_size\":1e6}|"
     "{\"reduce_bucket_size\":1e7,\"contiguous_gradients\":false,\"stage3_max_live_parameters\":"
     "1e7,\"stage3_max_reuse_distance\":1e7}|"
     "{\"use_multi_rank_bucket_allreduce\":false,\"stage3_model_persistence_threshold\":1e3,\"zero_"
     "quantized_weights\":true}"},
    {"paddle", "|{\"split_param\":true}|{\"tensor_fusion\":true}"},
    {"sharding_comm_buffer_size_MB", "|1|64"},
    {"kernels.attention", "unfused|fused-softmax|flash1|flash2|vendor"},
    {"kernels.compiled", FLAG},
    {"kernels.fused_norm", FLAG},
    {"kernels.fused_loss", FLAG},
    {"kernels.fused_linear_loss", "|||true"},
    {"kernels.optimizer", "||foreach|single-tensor"},
    {"loss_chunks", "||3"},
    {"habits.frees_gradients", "|true"},
    {"overlap.dp", FLAG},
    {"overlap.tp", FLAG},
    {"overlap.pp", FLAG},
    {"buckets.size", "|100000|5000000"},
    {"fsdp.prefetch", "|0|2|5"},
    {"fsdp.gradient_sync", "|every|last|chunk"},
    {"fsdp.replica_sync", "|last|chunk"},
    {"fsdp.padding", "|flat|per-tensor"},
    {"fsdp.fp32_shards", FLAG},
    {"habits.launch_time", "|0"},
    {"habits.overlap_param_gather", FLAG},
};

/* Only the first and the last stage may be without a layer. */
static void append_stages(GRand *rand, guint n_stages, GString *words)
{
    guint n_layers = n_stages + between(rand, 0, 3);
    if (between(rand, 0, 2) == 0) {
        n_layers = 0;
        for (guint stage = 0; stage < n_stages; stage++) {
            gboolean is_last = stage + 1 == n_stages;
            guint count =
                between(rand, (stage == 0 && !is_last) || (is_last && n_layers) ? 0 : 1, 2);
            g_string_append_printf(words, "%s%u%s", stage == 0 ? " parallel.stage_layers=[" : ",",
                                   count, is_last ? "]" : "");
            n_layers += count;
        }
    } else if (g_rand_boolean(rand)) {
        g_string_append(words, " parallel.embedding_is_layer=true");
        n_layers = MAX(n_layers, 3) - 2;
    }
    g_string_append_printf(words, " model.layers=%u", n_layers);
}

static void append_experts(GRand *rand, guint n_ranks, gboolean may_use_ep, GString *words)
{
    guint ep = may_use_ep ? pick_divisor(rand, sim_gcd(n_ranks, 12)) : 1;
    g_string_append_printf(words,
                           " model.experts=12 model.top_k=2 model.expert_ffn=384 "
                           "parallel.sequence_parallel=true parallel.ep=%u parallel.expert_tp=%u",
                           ep, pick_divisor(rand, sim_gcd(n_ranks / ep, 4)));
    append_choice(rand, words, "model.shared_expert_ffn", "|768");
    append_choice(rand, words, "model.dense_layers", "|1");
    append_choice(rand, words, "model.capacity_factor", "|1.25");
    append_choice(rand, words, "moe.dispatcher", "|all-gather|deepep|deepepv2|hybridep");
    append_choice(rand, words, "moe.imbalance", "||1.5");
    append_choice(rand, words, "moe.seed", "|3");
    append_choice(rand, words, "moe.shared_expert_overlap", "|true");
    append_choice(rand, words, "kernels.fused_experts", "|true");
    append_choice(rand, words, "cuda_graphs", "||[\"attn\",\"moe_router\"]");
}

/* Returns the number of micro-batches. */
static guint append_pipeline(GRand *rand, guint pp, GString *words)
{
    static const char *const two_chunk_schedules[] = {"zbv", "dualpipev", "dualpipe"};
    if (pp > 1 && between(rand, 0, 2) == 0) {
        guint kind = between(rand, 0, pp % 2 == 0 ? 2 : 1);
        g_string_append_printf(words, " parallel.schedule=%s", two_chunk_schedules[kind]);
        append_stages(rand, kind == 2 ? pp : 2 * pp, words);
        return kind == 0 ? between(rand, 1, 2 * pp + 1) : 2 * (pp + between(rand, 0, 1));
    }
    guint chunks = pp > 1 ? PICK(rand, 1, 1, 2, 3) : 1;
    g_string_append_printf(words, " parallel.chunks=%u", chunks);
    append_choice(rand, words, "parallel.schedule",
                  chunks > 1 ? "|interleaved|interleaved-zb" : "gpipe|1f1b|zb1p");
    append_stages(rand, pp * chunks, words);
    return between(rand, 1, 2 * pp + 1);
}

/* Returns the stage of ZeRO. Groups inside the sharding group take in all of cp. */
static guint append_sharding(GRand *rand, const char *framework, guint dp, guint cp, guint pp,
                             GString *words)
{
    gboolean is_deepspeed = g_str_equal(framework, "deepspeed");
    gboolean has_own_rules = is_deepspeed || g_str_equal(framework, "paddle");
    guint zero = has_own_rules && pp > 1 ? PICK(rand, 0, 1, 1) : PICK(rand, 0, 1, 2, 3, 3);
    guint shard = g_rand_boolean(rand) ? dp : pick_divisor(rand, dp);
    guint near = pick_divisor(rand, shard) * cp;
    g_string_append_printf(words, " framework=%s parallel.zero=%u parallel.shard=%u", framework,
                           zero, shard * cp);
    g_autofree char *reshards = g_strdup_printf("true|false|%u", near);
    append_choice(rand, words, "fsdp.reshard_after_forward", reshards);
    if (is_deepspeed) {
        append_choice(rand, words, "offload_param.device", "|cpu|nvme");
        append_choice(rand, words, "offload_optimizer.ratio", zero == 3 ? "|0.3" : "|");
        g_string_append_printf(words, " zero_optimization.zero_hpz_partition_size=%u",
                               g_rand_boolean(rand) ? near : 1);
        append_choice(rand, words, "offload_optimizer.pin_memory", "|true");
    } else if (g_str_equal(framework, "fsdp2") && zero == 3 && pp == 1 && g_rand_boolean(rand)) {
        g_string_append(
            words,
            " offload_param.device=cpu offload_optimizer.device=cpu "
            "fsdp.gradient_sync=every fsdp.by_tensor=false kernels.fused_accumulation=false");
    }
    return zero;
}

guint append_random_workload(GRand *rand, guint max_devices, GString *words)
{
    guint dp, tp, pp, cp;
    do {
        dp = PICK(rand, 1, 2, 3, 4, 5, 6, 8, 12, 16);
        tp = PICK(rand, 1, 1, 2, 3, 4, 8);
        pp = PICK(rand, 1, 1, 1, 2, 3, 4, 5);
        cp = PICK(rand, 1, 1, 1, 2, 4);
    } while (dp * tp * pp * cp > max_devices);
    guint micro_batch = between(rand, 1, 2);
    guint n_microbatches = append_pipeline(rand, pp, words);
    g_string_append_printf(words,
                           " model.heads=48 model.ffn=6144 parallel.dp=%u parallel.tp=%u "
                           "parallel.pp=%u parallel.cp=%u micro_batch=%u global_batch=%u",
                           dp, tp, pp, cp, micro_batch, dp * micro_batch * n_microbatches);
    append_choice(rand, words, "parallel.cp_exchange",
                  24 % (tp * cp) == 0 ? "ring|all-to-all|all-gather" : "ring|all-gather");
    for (gsize i = 0; i < G_N_ELEMENTS(free_choices); i++)
        append_choice(rand, words, free_choices[i][0], free_choices[i][1]);

    const char *framework = pick_catalogue_name(rand, SIM_CATALOGUE_FRAMEWORKS);
    if (g_str_equal(framework, "torchtune") || g_str_equal(framework, "litgpt"))
        g_string_append(words, " master_weights=true"); /* for fsdp.fp32_shards */
    guint zero = append_sharding(rand, framework, dp, cp, pp, words);
    if (between(rand, 0, 2) == 0) {
        append_experts(rand, dp * cp * tp, zero < 3 || !g_str_equal(framework, "deepspeed"), words);
        g_string_append(words, " parallel.order=tp-cp-ep-dp-pp");
    } else {
        append_choice(rand, words, "parallel.order", "||tp-cp-pp-dp|dp-pp-shard-cp-tp");
    }
    g_string_append(
        words, " platform.device.flops_fp8=2e15 platform.device.flops_mxfp8=2e15 "
               "platform.device.flops_nvfp4=4e15 platform.device.host_bandwidth=2e10 "
               "platform.device.nvme_bandwidth=1e10 platform.device.host_optimizer_bandwidth=1e11");
    return dp * tp * pp * cp;
}

/* Small pods, so that a small job spans several. */
static const char *write_small_pods(GRand *rand)
{
    guint node = PICK(rand, 2, 3, 4, 8);
    guint domain_nodes = between(rand, 1, 2);
    guint leaf_nodes = domain_nodes * between(rand, 1, 3);
    g_autofree char *path = g_strdup_printf("pods-%u-%u-%u.json", node, domain_nodes, leaf_nodes);
    write_json(path,
               "{'device': {'preset': 'dgx-h100'},"
               " 'switch': {'devices': %u, 'bandwidth': '200GB/s', 'latency': '0.4us'},"
               " 'node': {'devices': %u, 'bandwidth': '800Gbps', 'latency': '2us'},"
               " 'spine': {'nodes_per_leaf': %u, 'latency': '0.5us'}}",
               node * domain_nodes, node, leaf_nodes);
    return g_intern_string(path);
}

/* Nodes of 8, two to a pod, joined in every way that there is. */
static void append_random_fabric(GRand *rand, guint n_devices, GString *words)
{
    static const char *const kinds[] = {"switch", "mesh", "cube-mesh", "pairs", "pcie"};
    guint kind = between(rand, 0, G_N_ELEMENTS(kinds) - 1);
    g_string_append_printf(words,
                           " platform.name=dgx-h100 platform.nodes_per_leaf=2 platform.scale_up=%s",
                           kinds[kind]);
    if (kind == 0)
        append_choice(rand, words, "platform.domain", "|2|4|16");
    append_choice(rand, words, "platform.peer_to_peer", "|false");
    append_choice(rand, words, "platform.pcie_switch_devices", "|2|4");
    append_choice(rand, words, "platform.sockets", "|2");
    append_choice(rand, words, "platform.nics", "||1|3|4");
    append_choice(rand, words, "platform.wiring", "|top-of-rack");
    append_choice(rand, words, "platform.oversubscription", "|2");
    append_choice(rand, words, "platform.routing", "||ecmp");
    if (g_rand_boolean(rand))
        g_string_append(words, " platform.nodes_per_spine=4 platform.core_oversubscription=3");
    if (n_devices % 32 == 0 && g_rand_boolean(rand))
        g_string_append(words, " platform.sites=2 platform.site_latency=50us");
}

void append_random_machine(GRand *rand, guint n_devices, GString *words)
{
    if (between(rand, 0, 2) == 0) {
        append_random_fabric(rand, n_devices, words);
        return;
    }
    const char *name = between(rand, 0, 2) == 0
                           ? write_small_pods(rand)
                           : pick_catalogue_name(rand, SIM_CATALOGUE_PLATFORMS);
    g_string_append_printf(words, " platform.name=%s", name);
    g_string_append(words,
                    " platform.device.half_types=both platform.device.attention_kernels=all");
    append_choice(rand, words, "platform.oversubscription", "|2|7.5");
    append_choice(rand, words, "platform.node_bandwidth", "||100Gbps");
    if (g_str_has_prefix(name, "tpu") && g_rand_boolean(rand))
        g_string_append_printf(words, " platform.slices=%u", pick_divisor(rand, n_devices));
}

/* Devices of two speeds behind one switch, some of them on slow links. */
static char *describe_mixed_hosts(GRand *rand, guint n_devices)
{
    GString *text = g_string_new("<zone id='mixed' routing='Floyd'><router id='switch'/>");
    guint node = PICK(rand, 1, 2, 4);
    for (guint i = 0; i < n_devices; i++) {
        guint speed = PICK(rand, 100, 100, 100, 100, 100, 60);
        guint bandwidth = PICK(rand, 50, 50, 50, 50, 50, 50, 10);
        g_string_append_printf(text,
                               "<host id='g%u' speed='%uTf'><prop id='node' value='%u'/></host>"
                               "<link id='l%u' bandwidth='%uGBps' latency='1us' "
                               "sharing_policy='SPLITDUPLEX'/>",
                               i, speed, i / node, i, bandwidth);
    }
    for (guint i = 0; i < n_devices; i++)
        g_string_append_printf(
            text, "<route src='g%u' dst='switch'><link_ctn id='l%u' direction='UP'/></route>", i,
            i);
    return g_string_free(g_string_append(text, "</zone>"), FALSE);
}

/* SimGrid's own topologies, with 48 hosts. */
static const char *const clusters[] = {
    "topology='TORUS' topo_parameters='4,4,3'",
    "topology='TORUS' topo_parameters='6,8' sharing_policy='SHARED'",
    "topology='FAT_TREE' topo_parameters='2;8,6;1,2;1,2'",
    "topology='DRAGONFLY' topo_parameters='2,2;3,1;2,1;4'",
    "bb_bw='100GBps' bb_lat='1us'",
    "bb_bw='20GBps' bb_lat='1us' bb_sharing_policy='FATPIPE'",
};

void append_random_cluster(GRand *rand, guint n_devices, GString *words)
{
    guint kind = between(rand, 0, G_N_ELEMENTS(clusters) + 1);
    g_autofree char *body =
        kind >= G_N_ELEMENTS(clusters)
            ? describe_mixed_hosts(rand, n_devices)
            : g_strdup_printf("<zone id='z' routing='Full'>"
                              "<cluster id='c' prefix='g' suffix='' radical='0-47' speed='100Tf' "
                              "bw='25GBps' lat='1us' %s/></zone>",
                              clusters[kind]);
    g_autofree char *path = g_strdup_printf("cluster-%u.xml", kind);
    write_platform(path, body);
    g_string_append_printf(words,
                           " platform.name=%s platform.device.memory_bandwidth=2TB/s "
                           "platform.device.collective_share=0.1",
                           path);
    if (between(rand, 0, 1))
        g_string_append(words, " platform.device.overlap_efficiency=0.7"
                               " platform.device.nccl.tree_efficiency=0.9"
                               " platform.device.nccl.nvls_efficiency=0.9"
                               " platform.device.nccl.ll_efficiency=0.5"
                               " platform.device.nccl.simple_trips=3"
                               " platform.device.nccl.chunk_latency=10us"
                               " platform.device.nccl.light_occupancy=0.5"
                               " platform.device.nccl.all_to_all=pxn");
}
