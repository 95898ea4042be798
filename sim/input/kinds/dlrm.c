#include "input/kinds/dlrm.h"

#include <inttypes.h>

#include "core/error.h"
#include "input/kinds/dlrm_tables.h"

enum { MAX_MLP_LAYERS = 64, MAX_SHARDING_GROUP = 8192 };

static const char *const dense_optimizer_names[] = {"sgd", "adagrad", "adam", NULL};

#define KEY(name, field, kind) name, SIM_KEY_##kind, offsetof(SimDlrm, field)

static const SimKey keys[] = {
    {KEY("model.dense_features", dense_features, COUNT), .help = "numeric inputs of a sample",
     .min = 1, .max = 1e6, .is_required = TRUE},
    {KEY("model.bottom_mlp", bottom_mlp, COUNT_LIST), .help = "widths of the layers over those",
     .min = 1, .max = 1e6, .is_required = TRUE},
    {KEY("model.top_mlp", top_mlp, COUNT_LIST),
     .help = "widths of the layers after the interaction", .min = 1, .max = 1e6,
     .is_required = TRUE},
    {KEY("model.interaction", interaction, CHOICE),
     .help = "pairwise dot products, or a low-rank cross network", .choices = sim_interaction_names,
     .fallback = "dot"},
    {KEY("model.dcn_num_layers", dcn_num_layers, COUNT), .help = "layers of the cross network",
     .min = 1, .max = MAX_MLP_LAYERS, .fallback = "3"},
    {KEY("model.dcn_low_rank_dim", dcn_low_rank_dim, COUNT), .help = "their inner width", .min = 1,
     .max = 1e6, .fallback = "512"},
    {KEY("model.tables", tables, FREE_FORM),
     .help = "a list of {name, rows, dim, ids_per_sample, pooled, weighted, sharding, "
             "min_partition, ranks, hosts, count}",
     .is_required = TRUE},

    {KEY("optimizer", optimizer, CHOICE), .help = "of the dense layers and data-parallel tables",
     .choices = dense_optimizer_names, .fallback = "adam"},
    {KEY("embeddings.optimizer", table_optimizer, CHOICE),
     .help = "fused into the backward pass of sharded tables", .choices = sim_dlrm_optimizer_names,
     .fallback = "rowwise_adagrad"},
    {KEY("embeddings.dtype", table_dtype, CHOICE), .help = "the type of sharded tables",
     .choices = sim_dtype_names, .fallback = "fp32"},
    {KEY("embeddings.output_dtype", output_dtype, CHOICE),
     .help = "the type in which their outputs and gradients travel", .choices = sim_dtype_names,
     .fallback = "fp32"},
    {KEY("overlap.input_dist", overlaps_input, FLAG),
     .help = "distribute the next batch's ids during this one, as TrainPipelineSparseDist does",
     .fallback = "true"},

    {KEY("parallel.sharding_group_size", sharding_group_size, COUNT),
     .help = "ranks that share one copy of the tables; all of dp if absent", .min = 1,
     .max = SIM_MAX_DEVICES},
    {KEY("parallel.node_group_size", node_group_size, COUNT),
     .help = "ranks of a node, for the shardings that use nodes; a host's devices if absent",
     .min = 1, .max = SIM_MAX_DEVICES},
    {KEY("parallel.use_inter_host_allreduce", use_inter_host_allreduce, FLAG),
     .help = "sharding groups, and not replica groups, take neighbouring ranks",
     .fallback = "false"},
    {KEY("parallel.sync_interval", sync_interval, COUNT),
     .help = "steps between averagings of the replicas' tables; 0 for never", .min = 0, .max = 1e9,
     .fallback = "1"},
    {KEY("parallel.include_optimizer_state", include_optimizer_state, FLAG),
     .help = "also average Adagrad's sums", .fallback = "true"},
    {0},
};

static gboolean claims(const SimSettings *settings)
{
    return sim_settings_name_kind(settings, "dlrm");
}

static gboolean check_mlp(const SimSettings *settings, const char *key, const GArray *widths,
                          GError **error)
{
    return (widths != NULL && widths->len >= 1 && widths->len <= MAX_MLP_LAYERS) ||
           sim_settings_refuse(settings, key, error, "give a list of 1 to %d widths",
                               MAX_MLP_LAYERS);
}

static gboolean check_stored(const SimSettings *settings, const char *key, SimDtype dtype,
                             GError **error)
{
    return !sim_dtype_is_for_matmuls(dtype) ||
           sim_settings_refuse(settings, key, error,
                               "embeddings in %s are not modelled; use fp32, fp16 or bf16",
                               sim_dtype_names[dtype]);
}

static gboolean check_types(const SimWorkload *workload, const SimDlrm *dlrm, GError **error)
{
    const SimSettings *settings = workload->settings;
    if (workload->runtime.precision == SIM_FP8)
        return sim_settings_refuse(settings, "precision", error,
                                   "a DLRM in fp8 is not modelled; use fp32, tf32, fp16 or bf16");
    return check_stored(settings, "embeddings.dtype", dlrm->table_dtype, error) &&
           check_stored(settings, "embeddings.output_dtype", dlrm->output_dtype, error);
}

static gboolean settle_batch(SimWorkload *workload, GError **error)
{
    const SimSettings *settings = workload->settings;
    gint64 devices = workload->shorthand.devices;
    if (devices > 0 && sim_settings_is_given(settings, "parallel.dp") &&
        devices != workload->parallel.dp)
        return sim_settings_refuse(settings, "devices", error,
                                   "is %" PRId64 ", but parallel.dp is %" PRId64
                                   "; change parallel.dp, and remove devices",
                                   devices, workload->parallel.dp);
    gint64 dp = workload->parallel.dp = devices > 0 ? devices : workload->parallel.dp;
    if (workload->parallel.global_batch % dp != 0)
        return sim_settings_refuse(settings, "global_batch", error,
                                   "%" PRId64 " samples do not divide among %" PRId64
                                   " ranks; give a multiple of parallel.dp",
                                   workload->parallel.global_batch, dp);
    workload->parallel.micro_batch = workload->parallel.global_batch / dp;
    return TRUE;
}

static gboolean settle_groups(const SimWorkload *workload, SimDlrm *dlrm, GError **error)
{
    const SimSettings *settings = workload->settings;
    gint64 dp = workload->parallel.dp;
    gint64 size = dlrm->sharding_group_size =
        dlrm->sharding_group_size > 0 ? dlrm->sharding_group_size : dp;
    if (dp % size != 0)
        return sim_settings_refuse(settings, "parallel.sharding_group_size", error,
                                   "%" PRId64 " does not divide the %" PRId64
                                   " ranks; give a divisor of parallel.dp",
                                   size, dp);
    if (size > MAX_SHARDING_GROUP)
        return sim_settings_refuse(settings, "parallel.sharding_group_size", error,
                                   "tables over %" PRId64
                                   " ranks are over the limit; give at most %d",
                                   size, MAX_SHARDING_GROUP);
    if (dlrm->node_group_size > 0 && size % dlrm->node_group_size != 0)
        return sim_settings_refuse(settings, "parallel.node_group_size", error,
                                   "%" PRId64 " does not divide the sharding group of %" PRId64
                                   " ranks; give a divisor of that",
                                   dlrm->node_group_size, size);
    return TRUE;
}

static void note_idle_keys(const SimWorkload *workload, const SimDlrm *dlrm)
{
    gboolean is_flat = dlrm->sharding_group_size == workload->parallel.dp;
    gboolean is_dot = dlrm->interaction == SIM_INTERACTION_DOT;
    const char *flat = "with one sharding group";
    const struct {
        const char *key, *reason;
        gboolean is_idle;
    } rows[] = {
        {"model.dcn_num_layers", "with the dot interaction", is_dot},
        {"model.dcn_low_rank_dim", "with the dot interaction", is_dot},
        {"parallel.use_inter_host_allreduce", flat, is_flat && dlrm->use_inter_host_allreduce},
        {"parallel.sync_interval", flat, is_flat},
        {"parallel.include_optimizer_state", flat, is_flat},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (rows[i].is_idle && sim_settings_is_given(workload->settings, rows[i].key))
            sim_note(workload->notes, "%s has no effect %s", rows[i].key, rows[i].reason);
    }
}

static gboolean finish(SimWorkload *workload, GError **error)
{
    SimDlrm *dlrm = workload->details;
    const SimSettings *settings = workload->settings;
    workload->runtime.grad_dtype = workload->runtime.communication_data_type =
        SIM_FP32; /* as under autocast */
    if (!check_mlp(settings, "model.bottom_mlp", dlrm->bottom_mlp, error) ||
        !check_mlp(settings, "model.top_mlp", dlrm->top_mlp, error) ||
        !check_types(workload, dlrm, error) || !settle_batch(workload, error) ||
        !settle_groups(workload, dlrm, error) || !sim_dlrm_read_tables(settings, dlrm, error))
        return FALSE;
    note_idle_keys(workload, dlrm);
    return TRUE;
}

const SimInputKind sim_input_dlrm = {
    .title = "a DLRM",
    .kind = SIM_WORKLOAD_DLRM,
    .claims = claims,
    .framework = "torchrec",
    .keys = keys,
    .details_bytes = sizeof(SimDlrm),
    .free_details = (GDestroyNotify)sim_dlrm_free,
    .shared_keys =
        (const char *const[]){"training", "global_batch", "devices", "precision", "parallel.dp",
                              "overlap.dp", "buckets.size", "kernels.times", "habits.launch_time",
                              "habits.allocator_slack", NULL},
    .finish = finish,
    .layout_keys = "parallel.*",
};
