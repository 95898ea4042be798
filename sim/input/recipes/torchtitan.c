/* torchtitan's TOML files, up to its release 0.2, with the names that earlier ones had. */
#include "input/recipes/recipe.h"

#define PAR "parallelism."
#define FLOAT8 "quantize.linear.float8."
#define SCHEDULE PAR "pipeline_parallel_schedule"
#define OPTION "activation_checkpoint.selective_ac_option"
#define USES_FLOAT8 .needs = "model.converters=*float8*"

/* Release 0.0 had its degrees in [training] and [experimental], and [float8] at the top. */
static const char *const renamed[][2] = {
    {"training.batch_size", "training.local_batch_size"},
    {"training.compile", "compile.enable"},
    {"training.data_parallel_degree", PAR "data_parallel_shard_degree"},
    {"training.data_parallel_shard_degree", PAR "data_parallel_shard_degree"},
    {"training.data_parallel_replicate_degree", PAR "data_parallel_replicate_degree"},
    {"training.tensor_parallel_degree", PAR "tensor_parallel_degree"},
    {"experimental.enable_async_tensor_parallel", PAR "enable_async_tensor_parallel"},
    {"experimental.pipeline_parallel_degree", PAR "pipeline_parallel_degree"},
    {"experimental.pipeline_parallel_schedule", SCHEDULE},
    {"experimental.context_parallel_degree", PAR "context_parallel_degree"},
    {"float8.enable_fsdp_float8_all_gather", FLOAT8 "enable_fsdp_float8_all_gather"},
};

/* A later row overrides an earlier one. */
static const SimTheirKey keys[] = {
    {THEIRS("model.name", WORD, NULL)},
    {THEIRS("model.flavor", WORD, NULL)},
    {THEIRS("training.seq_len", COUNT, "seq")},
    {THEIRS("training.local_batch_size", COUNT, NULL)},
    {THEIRS("training.global_batch_size", COUNT, "global_batch"), "-*= 0="},
    {THEIRS("training.mixed_precision_param", WORD, "precision"), SIM_TORCH_DTYPES},
    {THEIRS("training.mixed_precision_reduce", WORD, "grad_dtype"), "float32= bfloat16=bf16"},
    {THEIRS("training.dtype", WORD, "master_weights"), "float32= bfloat16=false"},
    {THEIRS("training.enable_cpu_offload", FLAG, "offload_param.device"), "true=cpu"},
    {THEIRS("training.enable_cpu_offload", FLAG, "offload_optimizer.device"), "true=cpu"},
    {THEIRS("model.converters", WORD, "precision"), "*float8*=fp8 *mx*=mxfp8 []= *=!"},
    {THEIRS("float8.enable_float8_linear", FLAG, "precision"), "true=fp8"},
    {THEIRS(FLOAT8 "enable_fsdp_float8_all_gather", FLAG, "fp8_param_gather"), ""},
    {THEIRS(FLOAT8 "recipe_name", WORD, "fp8_recipe"), "tensorwise=tensorwise rowwise*=~blockwise",
     USES_FLOAT8},
    {THEIRS("optimizer.name", WORD, "optimizer"), "adamw=adamw adam=adam"},
    {THEIRS("optimizer.implementation", WORD, "kernels.optimizer"),
     "fused=fused foreach=foreach for-loop=single-tensor"},
    {THEIRS("optimizer.early_step_in_backward", FLAG, "optimizer_in_backward"), "true=true"},

    {THEIRS(PAR "data_parallel_shard_degree", COUNT, NULL)},
    {THEIRS(PAR "data_parallel_replicate_degree", COUNT, NULL)},
    {THEIRS(PAR "fsdp_reshard_after_forward", WORD, "fsdp.reshard_after_forward"),
     "always=true never=false default="},
    {THEIRS(PAR "tensor_parallel_degree", COUNT, "parallel.tp")},
    {THEIRS(PAR "enable_async_tensor_parallel", FLAG, "overlap.tp")},
    {THEIRS(PAR "pipeline_parallel_degree", COUNT, "parallel.pp")},
    {THEIRS(SCHEDULE, WORD, NULL)},
    {THEIRS(PAR "pipeline_parallel_microbatch_size", COUNT, NULL)},
    {THEIRS(PAR "pipeline_parallel_layers_per_stage", COUNT, NULL)},
    {THEIRS(PAR "context_parallel_degree", COUNT, "parallel.cp")},
    {THEIRS(PAR "context_parallel_rotate_method", WORD, NULL)},
    {THEIRS(PAR "expert_parallel_degree", COUNT, "parallel.ep")},
    {THEIRS(PAR "expert_tensor_parallel_degree", COUNT, NULL)},
    {THEIRS(PAR "expert_parallel_comm_backend", WORD, "moe.dispatcher"),
     "standard= deepep=deepep hybridep=hybridep"},
    {THEIRS("debug.moe_force_load_balance", FLAG, NULL)},

    {THEIRS("activation_checkpoint.mode", WORD, "recompute"),
     "full=full none=none selective= memory_budget=~per-op"},
    {THEIRS(OPTION, WORD, NULL)},
    {THEIRS("compile.enable", FLAG, NULL)},
    {THEIRS("compile.components", WORD, NULL)},
    {0},
};

static const SimEditRule edits[] = {
    {"parallel.shard", "null",
     .theirs = PAR "data_parallel_shard_degree=-1 " PAR "data_parallel_replicate_degree=1"},
    {"micro_batch", "*", "training.local_batch_size=%", PAR "pipeline_parallel_degree=|1"},
    {"micro_batch", "*", .theirs = PAR "pipeline_parallel_microbatch_size=%"},
    {"recompute", "per-op", .theirs = OPTION "=op activation_checkpoint.mode=selective"},
    {"kernels.compiled", "true", .theirs = "compile.enable=true compile.components=[model,loss]"},
    {0},
};

/* Its small models for tests, each as a model of the catalogue with other sizes. */
static const struct {
    const char *flavor, *model, *sizes;
} toys[] = {
    {"qwen3-debugmodel_moe", "qwen3-30b-a3b",
     "{'layers': 8, 'heads': 16, 'kv_heads': 8, 'experts': 64}"},
    {"qwen3-debugmodel", "qwen3-0.6b", "{'layers': 8}"},
    {"llama3-debugmodel*", "llama3-8b", "{'layers': 6, 'heads': 16, 'kv_heads': 16, 'ffn': 768}"},
    {"deepseek_v3-debugmodel*", "deepseek-v2-lite",
     "{'layers': 6, 'ffn': 1024, 'experts': 8, 'top_k': 3, 'expert_ffn': 256, 'shared_expert_ffn': "
     "512}"},
};

static void read_model(SimReader *reader)
{
    const char *key = "model.flavor";
    g_autofree char *name = g_strconcat(sim_their_spelling(reader, "model.name"), "-",
                                        sim_their_spelling(reader, key), NULL);
    if (sim_their(reader, key) == NULL || sim_settings_get(reader->ours, "model.name") != NULL)
        return;
    gsize toy = 0;
    while (toy < G_N_ELEMENTS(toys) && !sim_list_has(toys[toy].flavor, name))
        toy++;
    sim_reader_read_model(reader, key, toy < G_N_ELEMENTS(toys) ? toys[toy].model : name);
    if (toy == G_N_ELEMENTS(toys))
        return;
    g_autofree char *text = g_strdelimit(g_strdup(toys[toy].sizes), "'", '"');
    g_autoptr(cJSON) sizes = cJSON_Parse(text);
    cJSON_AddNumberToObject(sizes, "hidden", 256);
    cJSON_AddNumberToObject(sizes, "vocab", 2048);
    cJSON_AddStringToObject(sizes, "name", name);
    for (const cJSON *size = sizes->child; size != NULL; size = size->next) {
        g_autofree char *ours = g_strconcat("model.", size->string, NULL);
        sim_reader_put_value(reader, key, ours, size);
    }
}

static void read_schedule(SimReader *reader)
{
    static const SimTheirKey schedule = {
        THEIRS(SCHEDULE, WORD, "parallel.schedule"),
        "1f1b=1f1b gpipe=gpipe interleaved1f1b=interleaved interleavedzerobubble=interleaved-zb "
        "zbvzerobubble=zbv dualpipev=dualpipev loopedbfs=~interleaved"};
    const char *name = PAR "pipeline_parallel_layers_per_stage";
    sim_format_map_key(reader, &schedule);
    gint64 n_layers = CLAMP(sim_their_count(reader, name, 0), 0, G_MAXINT);
    /* The embedding and the head each count as a layer. */
    gint64 n_stages = n_layers > 0 ? (sim_our_count(reader, "model.layers") + 1) / n_layers + 1 : 0;
    if (sim_list_has("interleaved*", sim_our_word(reader, "parallel.schedule")))
        sim_reader_put_count(reader, name, "parallel.chunks",
                             MAX(n_stages / sim_our_count(reader, "parallel.pp"), 2));
    sim_reader_default(reader, "parallel.embedding_is_layer", "true");
    sim_reader_default(reader, "fsdp.reshard_after_forward", "false");
}

/* A pipeline cuts the local batch into micro-batches. */
static void read_batch(SimReader *reader)
{
    const char *local = "training.local_batch_size";
    gboolean is_cut = sim_our_count(reader, "parallel.pp") > 1;
    const char *name = is_cut ? PAR "pipeline_parallel_microbatch_size" : local;
    gint64 size = sim_their_count(reader, name, 1);
    sim_reader_put_count(reader, name, "micro_batch", size);
    if (size < 1 || sim_their_count(reader, local, 1) % size != 0)
        sim_reader_refuse(reader, name, "must be 1 or more, and divide %s; change it", local);
    else if (sim_settings_get(reader->ours, "global_batch") == NULL)
        sim_reader_default_count(reader, "gradient_accumulation_steps",
                                 sim_their_count(reader, local, 1) / size);
}

static void read_kernels(SimReader *reader)
{
    const char *gathers = FLOAT8 "enable_fsdp_float8_all_gather";
    if (sim_their_holds(reader, "activation_checkpoint.mode=selective")) {
        gboolean by_op = sim_their_holds(reader, OPTION "=op");
        sim_reader_put(reader, OPTION, by_op ? "recompute" : "recompute.every",
                       by_op ? "per-op" : sim_their_spelling(reader, OPTION));
    }
    if (sim_their_flag(reader, "compile.enable")) {
        gboolean has_model = sim_their_holds(reader, "compile.components=|*model*");
        sim_reader_put(reader, "compile.enable",
                       has_model ? "kernels.compiled" : "kernels.fused_loss", "true");
    }
    sim_reader_default(reader, "kernels.compiled", "false");
    if (sim_their_flag(reader, gathers) && g_str_equal(sim_our_word(reader, "precision"), "fp8"))
        sim_reader_put(reader, gathers, "fp8_param_gather", "true");
}

static void read_layout(SimReader *reader)
{
    static const SimTheirKey exchange = {
        THEIRS(PAR "context_parallel_rotate_method", WORD, "parallel.cp_exchange"),
        "allgather=all-gather alltoall=ring"};
    const char *expert_tp = PAR "expert_tensor_parallel_degree";
    static const SimTheirKey balance = {
        THEIRS("debug.moe_force_load_balance", FLAG, "moe.balanced")};
    sim_recipe_read_mesh(reader, PAR "data_parallel_shard_degree",
                         PAR "data_parallel_replicate_degree");
    sim_recipe_require_devices(reader, "the world size, which data_parallel_shard_degree fills");
    if (sim_our_count(reader, "parallel.tp") > 1)
        sim_reader_default(reader, "parallel.sequence_parallel", "true");
    if (sim_our_count(reader, "parallel.cp") > 1)
        sim_format_map_key(reader, &exchange);
    if (sim_our_count(reader, "parallel.pp") > 1)
        read_schedule(reader);
    if (sim_our_count(reader, "parallel.ep") > 1) /* otherwise tp splits the experts */
        sim_reader_put_count(reader, expert_tp, "parallel.expert_tp",
                             sim_their_count(reader, expert_tp, 1));
    if (sim_our_count(reader, "model.experts") > 0)
        sim_format_map_key(reader, &balance);
}

static void prepare(SimReader *reader)
{
    for (gsize i = 0; i < G_N_ELEMENTS(renamed); i++) {
        const SimSetting *old = sim_their(reader, renamed[i][0]);
        if (old != NULL && sim_their(reader, renamed[i][1]) == NULL)
            sim_settings_put(reader->theirs, renamed[i][1], old->value, old->origin);
        sim_settings_remove(reader->theirs, renamed[i][0]);
    }
}

static void translate(SimReader *reader)
{
    read_model(reader);
    sim_format_map(reader);
    read_layout(reader);
    read_batch(reader);
    read_kernels(reader);
    sim_reader_put(reader, "", "framework", "fsdp2");
    sim_reader_default(reader, "habits.model_init", "sharded");
    gboolean replicates = sim_their_holds(reader, PAR "data_parallel_shard_degree=1") &&
                          sim_their_count(reader, PAR "data_parallel_replicate_degree", 1) > 1 &&
                          sim_our_count(reader, "parallel.cp") == 1;
    sim_reader_default(reader, "parallel.zero", replicates ? "0" : "3");
}

static void finish(SimReader *reader)
{
    sim_recipe_finish_mesh(reader, PAR "data_parallel_replicate_degree");
}

const SimFormat sim_format_torchtitan = {
    .name = "torchtitan",
    .own_keys = "model.flavor training.seq_len training.*batch_size parallelism.*_degree",
    .is_recipe = TRUE,
    .keys = keys,
    .edits = edits,
    .defaults =
        "model.name=llama3 training.local_batch_size=8 training.seq_len=2048 "
        "training.mixed_precision_param=bfloat16 optimizer.name=AdamW " SCHEDULE "=1F1B " PAR
        "pipeline_parallel_microbatch_size=1 " PAR "context_parallel_rotate_method=allgather "
        "activation_checkpoint.mode=selective " OPTION "=2 debug.moe_force_load_balance=false",
    .no_effect =
        "job.* profiling.* metrics.* checkpoint.* validation.* lr_scheduler.* comm.* "
        "memory_estimation.* fault_tolerance.* debug.* model.*_path model.print_* "
        "optimizer.lr optimizer.beta? optimizer.eps optimizer.weight_decay optimizer.fused "
        "training.dataset* training.dataloader.* training.steps training.warmup_steps "
        "training.max_norm training.gc_* training.seed quantize.* float8.* mx.* "
        "activation_checkpoint.* " PAR "enable_compiled_autograd " PAR
        "pipeline_parallel_expert_parallel_overlap",
    .unmodelled =
        PAR "disable_loss_parallel " PAR "module_fqns_per_model_part " PAR
            "pipeline_parallel_*_less_layers=1 " PAR "pipeline_parallel_schedule_csv " PAR
            "pipeline_parallel_split_points " PAR "context_parallel_load_balancer=headtail "
            "experimental.* job.custom_config_module compile.backend=inductor "
            "fault_tolerance.enable *.deterministic *float8.emulate *float8.recipe_name "
            "model.norm_type=rmsnorm activation_checkpoint.early_stop",
    .prepare = prepare,
    .translate = translate,
    .finish = finish,
};
