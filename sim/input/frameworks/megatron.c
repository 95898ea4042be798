/* What Megatron's flags mean together, and its defaults where they differ from ours. */
#include "input/frameworks/megatron.h"

#include <inttypes.h>
#include <string.h>

static gboolean is_legacy(const SimReader *reader)
{
    return sim_their_flag(reader, "--use-legacy-models") || sim_their_flag(reader, "--deepspeed") ||
           g_ascii_strcasecmp(sim_our_word(reader, "framework"), "megatron-legacy") == 0;
}

static void read_world_size(SimReader *reader, const char *per_node, const char *nodes)
{
    gint64 n_local = 0;
    if (sim_their(reader, per_node) == NULL || sim_their_lacks_value(reader, nodes))
        return;
    const char *word = sim_their_word(reader, per_node, "");
    gint64 n_nodes = MIN(sim_their_count(reader, nodes, 1), G_MAXINT);
    if (n_nodes < 1) {
        sim_reader_refuse(reader, nodes, "%" G_GINT64_FORMAT " is not valid; give 1 or more",
                          n_nodes);
        return;
    }
    g_autofree char *hint = g_strdup_printf("%s is \"%s\", not a number", per_node, word);
    if (g_ascii_string_to_signed(word, 10, 1, G_MAXINT, &n_local, NULL))
        sim_reader_put_count(reader, per_node, "devices", n_local * n_nodes);
    else if (sim_settings_get(reader->ours, "parallel.dp") == NULL)
        sim_reader_require(reader, "devices", hint);
}

static void read_batch(SimReader *reader)
{
    const char *name = "--step-batch-size-schedule";
    const char *last = strrchr(sim_their_word(reader, name, ""), ':');
    if (last != NULL && sim_their(reader, "--global-batch-size") == NULL)
        sim_reader_put(reader, name, "global_batch", last + 1);
    name = last != NULL ? name : "--rampup-batch-size";
    if (sim_their(reader, name) != NULL)
        sim_reader_note(reader, name, "the step is simulated at the final batch size");

    if (reader->sets_defaults && sim_settings_get(reader->ours, "global_batch") == NULL &&
        sim_reader_default(reader, "gradient_accumulation_steps", "1"))
        sim_reader_warn(reader, "--global-batch-size", "absent, so a step is one micro-batch");
}

static void read_fsdp(SimReader *reader)
{
    static const SimTheirKey strategy = {
        THEIRS("--data-parallel-sharding-strategy", WORD, "parallel.zero"),
        "no_shard=0 optim=1 optim_grads=2 optim_grads_params=3"};
    const char *name =
        sim_their_flag(reader, "--use-custom-fsdp") ? "--use-custom-fsdp" : "--use-megatron-fsdp";
    if (sim_their_flag(reader, name)) {
        sim_format_map_key(reader, &strategy);
        sim_reader_default(reader, "fsdp.gradient_sync", "every");
        sim_reader_warn(reader, name, "modelled with the units and the order of PyTorch's FSDP");
    } else if (sim_their(reader, strategy.name) != NULL) {
        sim_reader_note(reader, strategy.name, "has no effect without --use-megatron-fsdp");
    }
    if (sim_our_count(reader, "parallel.zero") >= 2)
        sim_reader_default(reader, "overlap.dp", "true");
    /* Megatron moves the whole model to the device before it wraps it. */
    gboolean is_lazy = sim_their_flag(reader, "--init-model-with-meta-device") ||
                       (sim_their_flag(reader, "--use-torch-fsdp2") &&
                        sim_their_flag(reader, "--use-cpu-initialization"));
    if (sim_our_count(reader, "parallel.zero") == 3)
        sim_reader_default(reader, "habits.model_init", is_lazy ? "sharded" : "whole");
}

static void read_data_parallelism(SimReader *reader)
{
    const char *gather = "--overlap-param-gather";
    const char *fraction = "--optimizer-offload-fraction";
    read_fsdp(reader);
    if (sim_their_flag(reader, gather) && !sim_their_flag(reader, "--overlap-grad-reduce") &&
        sim_settings_get(reader->ours, "overlap.dp") == NULL)
        sim_reader_refuse(reader, gather, "Megatron needs --overlap-grad-reduce with it; add that");
    if (sim_their_flag(reader, "--optimizer-cpu-offload") && sim_their(reader, fraction) != NULL)
        sim_reader_put_value(reader, fraction, "offload_optimizer.ratio",
                             sim_their(reader, fraction)->value);
    if (!reader->sets_defaults)
        return;
    sim_reader_default(reader, "overlap.dp", "false");
    sim_reader_default(reader, "habits.overlap_param_gather", "false");
    if (sim_their(reader, "--deepspeed-config") != NULL)
        sim_reader_warn(reader, "--deepspeed-config", "not opened; name that file after this one");
}

/* Megatron Core ignores these two flags: Transformer Engine picks its own attention. */
static void read_legacy_flags(SimReader *reader)
{
    const char *async = "--no-async-tensor-model-parallel-allreduce";
    if (sim_their_flag(reader, async))
        sim_reader_put(reader, async, "habits.async_tp_backward", "false");
    if (sim_their_flag(reader, "--use-flash-attn"))
        sim_reader_put(reader, "--use-flash-attn", "kernels.attention", "flash2");
    else
        sim_reader_default(reader, "kernels.attention", "fused-softmax");
}

static void read_fusions(SimReader *reader)
{
    const char *name = "--no-masked-softmax-fusion";
    if (sim_their_flag(reader, name) &&
        g_str_equal(sim_our_word(reader, "kernels.attention"), "fused-softmax"))
        sim_reader_put(reader, name, "kernels.attention", "unfused");
    name = "--position-embedding-type"; /* only plain rotary positions have a fused kernel */
    if (sim_list_has("yarn mrope", sim_their_word(reader, name, "")))
        sim_reader_put(reader, name, "kernels.fused_rotary", "false");
    name = "--cross-entropy-loss-fusion";
    gboolean is_native =
        g_ascii_strcasecmp(sim_their_word(reader, "--cross-entropy-fusion-impl", ""), "te") != 0;
    if (sim_their_flag(reader, name))
        sim_reader_put(reader, name, is_native ? "kernels.jit_loss" : "kernels.fused_loss", "true");
}

void sim_megatron_translate(SimReader *reader)
{
    if (reader->sets_defaults)
        sim_reader_put(reader, "", "framework", is_legacy(reader) ? "megatron-legacy" : "megatron");
    sim_megatron_claim_model(reader);
    sim_format_map(reader);
    sim_megatron_read_precision(reader);
    sim_megatron_read_model(reader);
    sim_megatron_read_pipeline(reader);
    read_world_size(reader, "--nproc-per-node", "--nnodes");
    read_world_size(reader, "--num-gpus", "--num-nodes");
    read_batch(reader);
    read_data_parallelism(reader);
    if (is_legacy(reader))
        read_legacy_flags(reader);
    read_fusions(reader);
    if (sim_their_count(reader, "--ds-sequence-parallel-size", 1) != 1) /* DeepSpeed-Ulysses */
        sim_reader_put(reader, "--ds-sequence-parallel-size", "parallel.cp_exchange", "all-to-all");
    sim_megatron_read_recompute(reader);
    sim_megatron_read_graphs(reader);
}

void sim_megatron_finish(SimReader *reader)
{
    const char *name = "--num-distributed-optimizer-instances";
    gint64 n_instances = sim_their_count(reader, name, 1);
    gint64 n_ranks = sim_our_count(reader, "parallel.dp") * sim_our_count(reader, "parallel.cp");
    if (n_instances < 1 || n_ranks % n_instances != 0)
        sim_reader_refuse(reader, name,
                          "%" PRId64 " does not divide dp x cp (%" PRId64
                          "); change it, or set devices",
                          n_instances, n_ranks);
    else if (n_instances > 1)
        sim_reader_put_count(reader, name, "parallel.shard", n_ranks / n_instances);
}
