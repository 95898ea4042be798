/* The keys of a recommendation model. */
#include <inttypes.h>

#include "core/error.h"
#include "input/kinds/dlrm_tables.h"
#include "input/kinds/kind.h"
#include "input/unused_settings.h"

enum { MAX_MLP_LAYERS = 64, MAX_SHARDING_GROUP = 8192, MAX_VECTORS = 100000 };

static const char *const dense_optimizer_names[] = {"sgd", "adagrad", "adam", NULL};

#define KEY(name, field, kind) name, SIM_KEY_##kind, offsetof(SimWorkload, dlrm.field)
#define TABLES(name, field, kind)                                                                  \
    name, SIM_KEY_##kind, offsetof(SimWorkload, parallel.embeddings.field)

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
    {TABLES("model.tables", tables, FREE_FORM),
     .help = "a list of {name, rows, dim, ids_per_sample, pooled, weighted, sharding, "
             "min_partition, ranks, hosts, count}",
     .is_required = TRUE},

    {TABLES("optimizer", optimizer, CHOICE), .help = "of the dense layers and data-parallel tables",
     .choices = dense_optimizer_names, .fallback = "adam"},
    {TABLES("embeddings.optimizer", table_optimizer, CHOICE),
     .help = "fused into the backward pass of sharded tables", .choices = sim_dlrm_optimizer_names,
     .fallback = "rowwise_adagrad"},
    {TABLES("embeddings.dtype", table_dtype, CHOICE), .help = "the type of sharded tables",
     .choices = sim_dtype_names, .fallback = "fp32"},
    {TABLES("embeddings.output_dtype", output_dtype, CHOICE),
     .help = "the type in which their outputs and gradients travel", .choices = sim_dtype_names,
     .fallback = "fp32"},
    {TABLES("overlap.input_dist", overlaps_input, FLAG),
     .help = "distribute the next batch's ids during this one, as TrainPipelineSparseDist does",
     .fallback = "true"},

    {"data_loader.samples_per_s", SIM_KEY_NUMBER,
     offsetof(SimWorkload, runtime.data_loader.samples_per_s),
     .help = "what the input pipeline of one rank delivers; no limit if absent", .min = 1,
     .max = 1e15},
    {"data_loader.overlap", SIM_KEY_FLAG, offsetof(SimWorkload, runtime.data_loader.overlap),
     .help = "it runs in workers, and not in the thread that issues the step", .fallback = "true"},

    {TABLES("parallel.sharding_group_size", sharding_group_size, COUNT),
     .help = "ranks that share one copy of the tables; all of dp if absent", .min = 1,
     .max = SIM_MAX_DEVICES},
    {TABLES("parallel.node_group_size", node_group_size, COUNT),
     .help = "ranks of a node, for the shardings that use nodes; a host's devices if absent",
     .min = 1, .max = SIM_MAX_DEVICES},
    {TABLES("parallel.use_inter_host_allreduce", use_inter_host_allreduce, FLAG),
     .help = "sharding groups, and not replica groups, take neighbouring ranks",
     .fallback = "false"},
    {TABLES("parallel.sync_interval", sync_interval, COUNT),
     .help = "steps between averagings of the replicas' tables; 0 for never", .min = 0, .max = 1e9,
     .fallback = "1"},
    {TABLES("parallel.include_optimizer_state", include_optimizer_state, FLAG),
     .help = "also average Adagrad's sums", .fallback = "true"},
    {0},
};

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

static gboolean check_types(const SimWorkload *workload, const SimEmbeddings *embeddings,
                            GError **error)
{
    const SimSettings *settings = workload->settings;
    if (sim_dtype_is_quantized(workload->runtime.precision))
        return sim_settings_refuse(settings, "precision", error,
                                   "a DLRM in %s is not modelled; use fp32, tf32, fp16 or bf16",
                                   sim_dtype_names[workload->runtime.precision]);
    return check_stored(settings, "embeddings.dtype", embeddings->table_dtype, error) &&
           check_stored(settings, "embeddings.output_dtype", embeddings->output_dtype, error);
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

static gboolean settle_groups(const SimWorkload *workload, SimEmbeddings *embeddings,
                              GError **error)
{
    const SimSettings *settings = workload->settings;
    gint64 dp = workload->parallel.dp;
    gint64 size = embeddings->sharding_group_size =
        embeddings->sharding_group_size > 0 ? embeddings->sharding_group_size : dp;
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
    if (embeddings->node_group_size > 0 && size % embeddings->node_group_size != 0)
        return sim_settings_refuse(settings, "parallel.node_group_size", error,
                                   "%" PRId64 " does not divide the sharding group of %" PRId64
                                   " ranks; give a divisor of that",
                                   embeddings->node_group_size, size);
    return TRUE;
}

static void note_unused_keys(const SimWorkload *workload, const SimEmbeddings *embeddings)
{
    gboolean is_flat = embeddings->sharding_group_size == workload->parallel.dp;
    gboolean is_dot = workload->dlrm.interaction == SIM_INTERACTION_DOT;
    const char *flat = "with one sharding group";
    const SimUnusedKey rows[] = {
        {"model.dcn_num_layers", is_dot, "with the dot interaction"},
        {"model.dcn_low_rank_dim", is_dot, "with the dot interaction"},
        {"parallel.use_inter_host_allreduce", is_flat && embeddings->use_inter_host_allreduce,
         flat},
        {"data_loader.overlap", workload->runtime.data_loader.samples_per_s == 0,
         "without data_loader.samples_per_s"},
        {"parallel.sync_interval", is_flat, flat},
        {"parallel.include_optimizer_state", is_flat, flat},
    };
    sim_note_unused_keys(workload, rows, G_N_ELEMENTS(rows));
    if (workload->runtime.data_loader.samples_per_s == 0)
        sim_note(workload->notes,
                 "loading data takes no time here, though it often sets a DLRM's pace; "
                 "give one rank's rate as data_loader.samples_per_s");
}

/* The dot interaction cuts all features into vectors as wide as the bottom MLP's output. */
static gboolean check_interaction(const SimWorkload *workload, GError **error)
{
    const SimDlrm *dlrm = &workload->dlrm;
    gboolean is_dot = dlrm->interaction == SIM_INTERACTION_DOT;
    gint64 width = g_array_index(dlrm->bottom_mlp, gint64, dlrm->bottom_mlp->len - 1);
    gint64 joined_width = width;
    for (guint i = 0; i < dlrm->tables->len; i++) {
        const SimTable *table = &g_array_index(dlrm->tables, SimTable, i);
        joined_width += table->dim;
        if (!table->pooled)
            sim_warn(workload->notes, "a sequence table's rows are summed once they arrive; "
                                      "attention over them is not modelled");
        if (table->dim != width && is_dot)
            sim_note(workload->notes,
                     "TorchRec's own DLRM needs every dim to be the bottom MLP's %" PRId64
                     "; here the tables' outputs are cut into vectors of that width",
                     width);
    }
    return !is_dot || joined_width <= MAX_VECTORS * width ||
           sim_settings_refuse(workload->settings, "model.bottom_mlp", error,
                               "the dot interaction would have over %d vectors; end it with the "
                               "tables' dim",
                               MAX_VECTORS);
}

/* The dense layers train as under autocast, and are not clipped. Adagrad keeps one number for each
 * weight, as momentum does. */
static void set_runtime(SimRuntime *runtime, SimDlrmOptimizer optimizer)
{
    runtime->grad_dtype = runtime->communication_data_type = SIM_FP32;
    runtime->habits.clips_gradients = FALSE;
    runtime->optimizer = optimizer == SIM_DLRM_SGD       ? SIM_OPTIMIZER_SGD
                         : optimizer == SIM_DLRM_ADAGRAD ? SIM_OPTIMIZER_MOMENTUM
                                                         : SIM_OPTIMIZER_ADAM;
}

static gboolean finish(SimWorkload *workload, GError **error)
{
    SimDlrm *dlrm = &workload->dlrm;
    SimEmbeddings *embeddings = &workload->parallel.embeddings;
    const SimSettings *settings = workload->settings;
    set_runtime(&workload->runtime, embeddings->optimizer);
    if (!check_mlp(settings, "model.bottom_mlp", dlrm->bottom_mlp, error) ||
        !check_mlp(settings, "model.top_mlp", dlrm->top_mlp, error) ||
        !check_types(workload, embeddings, error) || !settle_batch(workload, error) ||
        !settle_groups(workload, embeddings, error) ||
        !sim_dlrm_read_tables(settings, embeddings, error))
        return FALSE;
    note_unused_keys(workload, embeddings);
    dlrm->tables = embeddings->tables;
    workload->model = sim_dlrm_spec(dlrm);
    return check_interaction(workload, error);
}

const SimInputKind sim_input_dlrm = {
    .name = "dlrm",
    .title = "a DLRM",
    .items = "samples",
    .framework = "torchrec",
    .keys = keys,
    .shared_keys =
        (const char *const[]){"training", "global_batch", "devices", "precision", "parallel.dp",
                              "overlap.dp", "buckets.size", "kernels.times", "habits.launch_time",
                              "habits.message_launch_time", "habits.allocator_slack", NULL},
    .finish = finish,
    .layout_keys = "parallel.*",
};
