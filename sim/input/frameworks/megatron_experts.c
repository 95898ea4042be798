/* How Megatron routes tokens, sends them to their experts, and runs those. */
#include "core/units.h"
#include "input/frameworks/megatron.h"

static void default_routing(SimReader *reader)
{
    sim_reader_default(reader, "model.top_k", "2");
    sim_reader_default(reader, "moe.dispatcher", "all-gather");
    sim_reader_default_count(reader, "parallel.expert_tp", sim_our_count(reader, "parallel.tp"));
    if (sim_settings_get(reader->ours, "model.capacity_factor") != NULL)
        sim_reader_default(reader, "moe.pad_to_capacity", "false");
    if (sim_our_count(reader, "parallel.tp") > 1 &&
        sim_settings_get(reader->ours, "parallel.sequence_parallel") == NULL)
        sim_reader_warn(reader, "--sequence-parallel",
                        "absent, but assumed: Megatron needs it for experts with tp over 1");
    if (!sim_their_flag(reader, "--moe-grouped-gemm")) {
        sim_reader_warn(reader, "--moe-grouped-gemm",
                        "absent, but the experts are timed as one grouped matmul");
        sim_reader_default(reader, "habits.grouped_workspace", "0");
    }
}

/* Megatron-DeepSpeed has flags and defaults of its own (its model/transformer.py): one expert is a
 * dense layer, and it is the last layer of each period that has experts. */
static void read_deepspeed_experts(SimReader *reader)
{
    const char *name = "--num-experts";
    if (sim_their_count(reader, name, 1) == 1) {
        sim_reader_put_count(reader, name, "model.experts", 0);
        return;
    }
    gint64 period = sim_their_count(reader, "--expert-interval", 2);
    double capacity = sim_their_number(reader, "--moe-train-capacity-factor", 1);
    sim_reader_put_count(reader, name, "model.expert_layer_period", period);
    sim_reader_put_count(reader, name, "model.expert_layer_offset", MAX(period, 1) - 1);
    sim_reader_put_count(reader, name, "model.top_k", sim_their_count(reader, "--topk", 1));
    sim_reader_put(reader, name, "model.capacity_factor", sim_format_exact(capacity).text);
    sim_reader_put_count(reader, name, "parallel.ep",
                         sim_their_count(reader, "--moe-expert-parallel-size", 1));
    sim_reader_default_count(reader, "parallel.expert_tp",
                             sim_their_flag(reader, "--enable-expert-tensor-parallelism")
                                 ? sim_our_count(reader, "parallel.tp")
                                 : 1);
    sim_reader_default(reader, "moe.dispatcher", "all-to-all");
    sim_reader_default(reader, "moe.pad_to_capacity", "true");
    sim_reader_warn(reader, name,
                    "DeepSpeed's routing by dense masks is not modelled; tokens are permuted as "
                    "in Megatron Core, which takes less time and memory");
}

static gboolean has_deepspeed_experts(const SimReader *reader)
{
    return sim_their(reader, "--num-experts") != NULL &&
           (sim_their_flag(reader, "--deepspeed") || sim_their(reader, "--topk") != NULL ||
            sim_their(reader, "--expert-interval") != NULL ||
            sim_their(reader, "--moe-train-capacity-factor") != NULL ||
            sim_their(reader, "--moe-expert-parallel-size") != NULL);
}

/* Without a limit on the groups that a token may use, there are none. */
static void read_groups(SimReader *reader)
{
    const char *devices = "--moe-router-topk-limited-devices";
    gboolean is_by_device = sim_their(reader, devices) != NULL;
    const char *name = is_by_device ? devices : "--moe-router-group-topk";
    gint64 n_groups = is_by_device ? sim_our_count(reader, "parallel.ep")
                                   : sim_their_count(reader, "--moe-router-num-groups", 0);
    if (sim_their_count(reader, name, 0) == 0)
        return;
    if (n_groups == 0)
        sim_reader_refuse(reader, name, "Megatron needs --moe-router-num-groups with it; add that");
    sim_reader_put_count(reader, name, "model.expert_groups", n_groups);
    sim_reader_put_count(reader, name, "model.top_groups", sim_their_count(reader, name, 0));
}

static void read_flex_dispatcher(SimReader *reader)
{
    static const SimTheirKey backend = {
        THEIRS("--moe-flex-dispatcher-backend", WORD, "moe.dispatcher"),
        "deepep=deepep hybridep=hybridep deepepv2=deepepv2 ncclep=~hybridep"};
    const char *type = sim_their_word(reader, "--moe-token-dispatcher-type", "");
    if (g_ascii_strcasecmp(type, "flex") != 0) {
        if (sim_their_flag(reader, "--moe-enable-deepep"))
            sim_reader_refuse(reader, "--moe-enable-deepep",
                              "Megatron needs --moe-token-dispatcher-type flex with it; add that");
        return;
    }
    sim_format_map_key(reader, &backend);
    const char *name = "--moe-flex-dispatcher-num-sms";
    if (sim_their(reader, name) == NULL)
        name = g_str_equal(sim_our_word(reader, "moe.dispatcher"), "hybridep")
                   ? "--moe-hybridep-num-sms"
                   : "--moe-deepep-num-sms";
    if (sim_their(reader, name) != NULL)
        sim_reader_put_value(reader, name, "moe.sms", sim_their(reader, name)->value);
}

/* One key stands for the fusion of the router and that of the permutation. Tokens are weighed in
 * the kernel of a gate, or of a squared ReLU on request. */
static void read_expert_kernels(SimReader *reader)
{
    const char *router = "--moe-router-fusion";
    const char *permute = "--moe-permute-fusion";
    if (reader->sets_defaults && !sim_their_flag(reader, permute))
        sim_reader_default(reader, "kernels.fused_permute", "false");
    if (sim_their_flag(reader, router) && !sim_their_flag(reader, permute))
        sim_reader_warn(reader, router, "modelled only together with %s", permute);

    gboolean is_fused = sim_our_flag(reader, "model.gated")
                            ? !sim_their_flag(reader, "--no-bias-swiglu-fusion")
                            : sim_their_flag(reader, "--use-fused-weighted-squared-relu");
    if (!is_fused && sim_their(reader, "--hidden-size") != NULL)
        sim_reader_default(reader, "kernels.fused_weighting", "false");

    const char *fuser = "--use-transformer-engine-op-fuser"; /* its kernels are for block scales */
    if (sim_their_flag(reader, fuser) &&
        sim_list_has("mxfp8 nvfp4", sim_our_word(reader, "precision")))
        sim_reader_put(reader, fuser, "kernels.fused_experts", "true");
}

static void check_overlap(SimReader *reader)
{
    const char *overlap = "--overlap-moe-expert-parallel-comm";
    if (sim_their_flag(reader, "--delay-wgrad-compute") && !sim_their_flag(reader, overlap))
        sim_reader_refuse(reader, "--delay-wgrad-compute", "Megatron needs %s with it; add that",
                          overlap);
}

void sim_megatron_read_experts(SimReader *reader)
{
    if (has_deepspeed_experts(reader)) {
        read_deepspeed_experts(reader);
    } else if (sim_our_count(reader, "model.experts") > 0) {
        default_routing(reader);
        read_groups(reader);
        read_flex_dispatcher(reader);
        read_expert_kernels(reader);
        check_overlap(reader);
    }
}
