/* FSDP and device meshes, as accelerate, the Trainer and axolotl describe them. */
#include <inttypes.h>

#include "input/recipes/recipe.h"

/* accelerate repeats a section's name in its keys, and the others take both forms. */
#define BOTH(section, prefix, name, type, key, values)                                             \
    {THEIRS(section "." name, type, key), values},                                                 \
    {                                                                                              \
        THEIRS(section "." prefix name, type, key), values                                         \
    }
#define FSDP(...) BOTH("fsdp_config", "fsdp_", __VA_ARGS__)
#define MESH(...) BOTH("parallelism_config", "parallelism_config_", __VA_ARGS__)

#define HOST "true=cpu false="
#define NODE_DEVICES 8

static const SimTheirKey keys[] = {
    FSDP("version", COUNT, "fsdp.padding", "1= 2=per-tensor"),
    FSDP("sharding_strategy", WORD, NULL, NULL),
    FSDP("reshard_after_forward", WORD, NULL, NULL),
    FSDP("offload_params", FLAG, "offload_param.device", HOST),
    FSDP("offload_params", FLAG, "offload_optimizer.device", HOST),
    FSDP("cpu_offload", FLAG, "offload_param.device", HOST),
    FSDP("cpu_offload", FLAG, "offload_optimizer.device", HOST),
    FSDP("activation_checkpointing", FLAG, "recompute", "true=full"),
    FSDP("backward_prefetch", WORD, "fsdp.prefetch", "backward_pre= backward_post= no_prefetch=0"),
    FSDP("cpu_ram_efficient_loading", FLAG, "habits.model_init", "true=sharded"),
    MESH("dp_shard_size", COUNT, NULL, NULL),
    MESH("dp_replicate_size", COUNT, NULL, NULL),
    MESH("tp_size", COUNT, NULL, NULL),
    MESH("cp_size", COUNT, NULL, NULL),
    MESH("sp_size", COUNT, NULL, NULL),
    MESH("cp_comm_strategy", WORD, NULL, NULL),
    {0},
};

static const SimEditRule edits[] = {
    {"offload_*", "cpu", "fsdp_config.fsdp_offload_params=true", "distributed_type=fsdp"},
    {"offload_*", "cpu", "fsdp_config.fsdp_offload_params=true",
     "fsdp_config.fsdp_offload_params=false"},
    {"offload_*", "cpu", "fsdp_config.offload_params=true", "fsdp_config.offload_params=false"},
    {"offload_*", "cpu", "fsdp_config.cpu_offload=true", "fsdp=true"},
    {"offload_*", "cpu", "fsdp=[full_shard,auto_wrap,offload]", "fsdp=*full_shard*auto_wrap*"},
    {"offload_*", "cpu", "fsdp=[full_shard,offload]", "fsdp=*full_shard*"},
    {0},
};

const SimFormat sim_format_fsdp = {
    .name = "FSDP",
    .is_optional = TRUE,
    .keys = keys,
    .edits = edits,
    .no_effect = "fsdp_config.*state_dict_type fsdp_config.*sync_module_states "
                 "fsdp_config.*use_orig_params fsdp_config.*transformer_layer_cls_to_wrap "
                 "fsdp_config.xla_fsdp_* parallelism_config.*sp_backend "
                 "parallelism_config.*cp_backend parallelism_config.*sp_seq_length* "
                 "parallelism_config.*sp_attn_implementation",
    .unmodelled = "fsdp_config.*auto_wrap_policy=transformer_based_wrap "
                  "fsdp_config.*min_num_params fsdp_config.*forward_prefetch "
                  "fsdp_config.*limit_all_gathers=true fsdp_config.*cpu_offload_pin_memory=true "
                  "fsdp_config.*ignored_modules fsdp_config.*mixed_precision_policy* "
                  "fsdp_config.xla",
};

/* The spelling that the file has of a key in @section. */
static const char *spelled(const SimReader *reader, const char *section, const char *name)
{
    const char *prefix = g_str_equal(section, "fsdp_config") ? "fsdp" : section;
    g_autofree char *plain = g_strconcat(section, ".", name, NULL);
    g_autofree char *prefixed = g_strconcat(section, ".", prefix, "_", name, NULL);
    return g_intern_string(sim_their(reader, plain) != NULL ? plain : prefixed);
}

static const char *mesh_key(const SimReader *reader, const char *name)
{
    return spelled(reader, "parallelism_config", name);
}

void sim_recipe_require_devices(SimReader *reader, const char *hint)
{
    if (sim_settings_get(reader->ours, "parallel.dp") == NULL)
        sim_reader_require(reader, "devices", hint);
}

/* A hybrid strategy shards inside a node. */
static void shard_in_nodes(SimReader *reader, const char *name)
{
    gint64 n_local = sim_their_count(reader, "num_processes", 0) /
                     MAX(sim_their_count(reader, "num_machines", 1), 1);
    gint64 n_devices = sim_our_count(reader, "devices");
    if (n_local < 1) {
        n_local = sim_our_count(reader, "platform.node_devices");
        n_local = MIN(n_local > 0 ? n_local : NODE_DEVICES, n_devices > 0 ? n_devices : G_MAXINT);
        sim_reader_note(reader, name, "shards over a node, taken to have %" PRId64 " devices",
                        n_local);
    }
    sim_reader_put_count(reader, name, "parallel.shard", n_local);
}

/* Old files of accelerate have the numbers of PyTorch's ShardingStrategy. */
void sim_recipe_read_strategy(SimReader *reader, const char *name)
{
    static const char stages[] = "full_shard=3 1=3 true=3 shard_grad_op=2 2=2 no_shard=0 3=0 "
                                 "hybrid_shard=3 4=3 hybrid_shard_zero2=2 5=2";
    g_auto(GStrv) words = sim_recipe_split(reader, name);
    for (char **given = words; *given != NULL; given++) {
        g_autofree char *word = g_ascii_strdown(*given, -1);
        const char *stage = sim_list_look_up(stages, word);
        if (stage != NULL) {
            sim_reader_put(reader, name, "parallel.zero", stage);
        } else if (g_str_equal(word, "false")) {
            sim_reader_put(reader, name, "fsdp.reshard_after_forward", "false");
        } else if (g_str_equal(word, "offload")) {
            sim_reader_put(reader, name, "offload_param.device", "cpu");
            sim_reader_put(reader, name, "offload_optimizer.device", "cpu");
        } else if (!g_str_equal(word, "auto_wrap")) {
            sim_reader_refuse(reader, name,
                              "\"%s\" is not valid; use full_shard, shard_grad_op, no_shard, "
                              "hybrid_shard or hybrid_shard_zero2",
                              *given);
        }
        if (sim_list_has("hybrid_shard* 4 5", word))
            shard_in_nodes(reader, name);
    }
}

void sim_recipe_read_mesh(SimReader *reader, const char *shard, const char *replicate)
{
    gint64 n_shards = MIN(sim_their_count(reader, shard, -1), G_MAXINT);
    gint64 n_replicas = CLAMP(sim_their_count(reader, replicate, 1), 1, G_MAXINT);
    if (n_shards > 0)
        sim_reader_put_count(reader, shard, "parallel.dp", n_shards * n_replicas);
}

/* The ranks of context parallelism shard the weights too. */
void sim_recipe_finish_mesh(SimReader *reader, const char *replicate)
{
    gint64 n_replicas = sim_their_count(reader, replicate, 1);
    gint64 dp = sim_our_count(reader, "parallel.dp");
    if (n_replicas < 1 || dp % n_replicas != 0)
        sim_reader_refuse(reader, replicate,
                          "%" PRId64 " does not divide dp (%" PRId64 "); change it, or set devices",
                          n_replicas, dp);
    else if (n_replicas > 1 && sim_our_count(reader, "parallel.zero") > 0)
        sim_reader_put_count(reader, replicate, "parallel.shard",
                             dp / n_replicas * sim_our_count(reader, "parallel.cp"));
}

static void read_parallelism(SimReader *reader)
{
    const SimTheirKey rows[] = {
        {THEIRS(mesh_key(reader, "tp_size"), COUNT, "parallel.tp")},
        {THEIRS(mesh_key(reader, "cp_size"), COUNT, "parallel.cp")},
        {THEIRS(mesh_key(reader, "cp_comm_strategy"), WORD, "parallel.cp_exchange"),
         "allgather=all-gather alltoall=ring"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++)
        sim_format_map_key(reader, &rows[i]);
    if (sim_their_count(reader, rows[1].name, 1) > 1)
        sim_reader_default(reader, "parallel.cp_exchange", "all-gather");
    const char *ulysses = mesh_key(reader, "sp_size");
    if (sim_their_count(reader, ulysses, 1) > 1) {
        sim_reader_put_count(reader, ulysses, "parallel.cp", sim_their_count(reader, ulysses, 1));
        sim_reader_put(reader, ulysses, "parallel.cp_exchange", "all-to-all");
    }
    if (sim_their_count(reader, mesh_key(reader, "dp_shard_size"), 1) > 1)
        sim_recipe_read_mesh(reader, mesh_key(reader, "dp_shard_size"),
                             mesh_key(reader, "dp_replicate_size"));
}

void sim_recipe_read_fsdp(SimReader *reader, const char *name, gboolean is_on)
{
    read_parallelism(reader);
    if (!is_on) {
        if (sim_settings_is_given(reader->theirs, "fsdp_config") &&
            sim_their(reader, "fsdp_config.xla") == NULL) /* which a saved file always has */
            sim_reader_note(reader, "fsdp_config", "has no effect unless %s turns FSDP on", name);
        return;
    }
    sim_reader_put(reader, name, "parallel.zero", "3");
    sim_format_map_base(reader, &sim_format_fsdp);
    sim_recipe_read_strategy(reader, spelled(reader, "fsdp_config", "sharding_strategy"));
    sim_recipe_read_strategy(reader, spelled(reader, "fsdp_config", "reshard_after_forward"));
}

void sim_recipe_finish_fsdp(SimReader *reader)
{
    sim_recipe_finish_mesh(reader, mesh_key(reader, "dp_replicate_size"));
}
