/* DeepSpeed's JSON, with "auto" as the Hugging Face Trainer fills it in. */
#include "input/formats/format.h"

#define ZERO "zero_optimization."
#define SAME(name, type) ZERO name, SIM_THEIR_##type, .ours = ZERO name
#define SHORT(name) ZERO name, SIM_THEIR_COUNT, .ours = ZERO "stage3_" name

#define DTYPES "fp32=fp32 fp16=fp16 bf16=bf16 bfp16=bf16 float32=fp32 float16=fp16 bfloat16=bf16"

/* In the size of a group, 0 and -1 turn the feature off. */
#define GROUP_SIZE "0=1 -*=1"

/* Within one file, a later row overrides an earlier one. */
static const SimTheirKey keys[] = {
    {THEIRS("train_batch_size", COUNT, "global_batch")},
    {THEIRS("train_micro_batch_size_per_gpu", COUNT, "micro_batch")},
    {THEIRS("gradient_accumulation_steps", COUNT, "gradient_accumulation_steps")},
    {THEIRS("fp16.enabled", FLAG, "precision"), "true=fp16"},
    {THEIRS("bf16.enabled", FLAG, "precision"), "true=bf16"},
    {THEIRS("bfloat16.enabled", FLAG, "precision"), "true=bf16", .new_name = "bf16.enabled"},
    {THEIRS("communication_data_type", WORD, "communication_data_type"), DTYPES},
    {THEIRS("seq_parallel_communication_data_type", WORD, NULL)},
    {THEIRS("data_types.grad_accum_dtype", WORD, "grad_dtype"), DTYPES},
    {THEIRS("optimizer.type", WORD, "optimizer"),
     "adam=adam adamw=adamw fusedadam=adam cpuadam=adam deepspeedcpuadam=adam muadam=adam "
     "muadamw=adamw sgd=sgd musgd=sgd lion=~momentum adagrad=~momentum muon=~momentum *=~adam"},
    {THEIRS("optimizer.params.momentum", NUMBER, NULL)},
    {THEIRS("tensor_parallel.autotp_size", COUNT, "parallel.tp"), GROUP_SIZE},
    {THEIRS("expert_parallel.enabled", FLAG, NULL)},
    {THEIRS("expert_parallel.autoep_size", COUNT, "parallel.ep"), ""},
    {THEIRS("sequence_parallel_size", COUNT, "parallel.cp")},
    {THEIRS("data_parallel_size", COUNT, "parallel.dp")},

    {THEIRS(ZERO "stage", COUNT, "parallel.zero")},
    {THEIRS(ZERO "overlap_comm", FLAG, "overlap.dp")},
    {THEIRS(ZERO "compute_grad_norm", FLAG, "habits.clips_gradients")},
    {THEIRS(ZERO "mics_shard_size", COUNT, "parallel.shard"), "0=null -*=null"},
    {THEIRS(ZERO "allgather_bucket_size", COUNT, NULL)},
    {SAME("reduce_bucket_size", COUNT)},
    {SAME("contiguous_gradients", FLAG)},
    {SAME("reduce_scatter", FLAG)},
    {SAME("use_multi_rank_bucket_allreduce", FLAG)},
    {SAME("sub_group_size", COUNT)},
    {SHORT("prefetch_bucket_size")},
    {SHORT("max_live_parameters")},
    {SHORT("max_reuse_distance")},
    {SHORT("param_persistence_threshold")},
    {SHORT("model_persistence_threshold")},
    {SAME("stage3_prefetch_bucket_size", COUNT)},
    {SAME("stage3_max_live_parameters", COUNT)},
    {SAME("stage3_max_reuse_distance", COUNT)},
    {SAME("stage3_param_persistence_threshold", COUNT)},
    {SAME("stage3_model_persistence_threshold", COUNT)},
    {SAME("zero_hpz_partition_size", COUNT), GROUP_SIZE},
    {SAME("zero_quantized_weights", FLAG)},
    {SAME("zero_quantized_gradients", FLAG)},

    {THEIRS(ZERO "cpu_offload", FLAG, "offload_optimizer.device"), "true=cpu false=none",
     .new_name = "offload_optimizer.device"},
    {THEIRS(ZERO "cpu_offload_param", FLAG, "offload_param.device"), "true=cpu false=none",
     .new_name = "offload_param.device"},
    {THEIRS(ZERO "cpu_offload_params", FLAG, "offload_param.device"), "true=cpu false=none",
     .new_name = "offload_param.device"},
    {THEIRS(ZERO "cpu_offload_use_pin_memory", FLAG, "offload_optimizer.pin_memory"),
     .new_name = "pin_memory, in offload_optimizer and offload_param"},
    {THEIRS(ZERO "offload_optimizer.pin_memory", FLAG, "offload_optimizer.pin_memory")},
    {THEIRS(ZERO "offload_param.pin_memory", FLAG, "offload_param.pin_memory")},
    {THEIRS(ZERO "offload_optimizer.device", WORD, "offload_optimizer.device")},
    {THEIRS(ZERO "offload_optimizer.ratio", NUMBER, "offload_optimizer.ratio")},
    {THEIRS(ZERO "offload_param.device", WORD, "offload_param.device")},
    {0},
};

static const char no_effect[] =
    "optimizer.params.* optimizer.legacy_fusion scheduler.* gradient_clipping steps_per_print "
    "fp16.loss_scale fp16.loss_scale_window fp16.initial_scale_power fp16.hysteresis "
    "fp16.consecutive_hysteresis fp16.min_loss_scale fp16.auto_cast bf16.*loss_scale* "
    "bf16.initial_scale_power bf16.hysteresis bf16.auto_cast bf16.check_*overflow "
    "data_types.buffer_dtype prescale_gradients gradient_predivide_factor gradient_allreduce_op "
    "dump_state log_level disable_python_gc tensorboard.* wandb.* comet.* csv_monitor.* timers.* "
    "checkpoint.* nebula.* datastates.* dataloader_drop_last vocabulary_size "
    "zero_allow_untested_optimizer zero_optimization.*gather_16bit_weights_on_model_save "
    "zero_optimization.stage3_gather_fp16_weights_on_model_save "
    "zero_optimization.ignore_unused_parameters zero_optimization.elastic_checkpoint "
    "zero_optimization.load_from_fp32_weights zero_optimization.pipeline_loading_checkpoint "
    "zero_optimization.override_module_apply zero_optimization.log_trace_cache_warnings "
    "zero_optimization.parameter_alignment zero_optimization.offload_*.nvme_path "
    "zero_optimization.offload_*.fast_init "
    /* the details of sections that their "enabled" speaks for */
    "amp.* torch_autocast.* flops_profiler.* comms_logger.* elasticity.* autotuning.* "
    "hybrid_engine.* curriculum_learning.* data_efficiency.* progressive_layer_drop.* "
    "eigenvalue.* compression_training.* quantize_training.* "
    /* warned of where offload is on */
    "zero_force_ds_cpu_optimizer zero_optimization.round_robin_gradients aio.*";

/* "=none" is for a section that is on as soon as it is there. */
static const char unmodelled[] =
    "optimizer.params.torch_adam optimizer.params.amsgrad "
    "optimizer.params.fp32_optimizer_states=true fp16.fp16_master_weights_and_grads bf16.bf16_* "
    "bf16.immediate_grad_update data_types.param_dtype data_types.keep_in_fp32_modules "
    "amp.enabled torch_autocast.enabled sparse_gradients disable_allgather pipeline.* "
    "graph_harvesting deterministic_mode managed_gradient_accumulation=true "
    "wall_clock_breakdown memory_breakdown flops_profiler.enabled comms_logger.enabled "
    "elasticity.enabled autotuning.enabled curriculum_learning.enabled data_efficiency.enabled "
    "eigenvalue.enabled tensor_parallel.* expert_parallel.* use_data_before_expert_parallelism "
    "aio.use_gds activation_checkpointing.partition_activations "
    "activation_checkpointing.cpu_checkpointing "
    "activation_checkpointing.contiguous_memory_optimization "
    "activation_checkpointing.number_checkpoints activation_checkpointing.profile "
    "activation_checkpointing.synchronize_checkpoint_boundary "
    "zero_optimization.allgather_partitions=true|auto zero_optimization.legacy_stage1 "
    "zero_optimization.memory_efficient_linear=true|auto "
    "zero_optimization.mics_hierarchical_params_gather zero_optimization.zeropp_loco_param.* "
    "zero_optimization.*module_granularity_threshold zero_optimization.leaf_module.* "
    "zero_optimization.*use_all_reduce_for_fetch_params zero_optimization.*allgather_sequential "
    "zero_optimization.retain_gpu_grad_partition_until_step "
    "zero_optimization.enable_sanity_checks zero_optimization.save_muon_momentum_buffer_in_memory "
    "zero_optimization.zenflow.*=none zero_optimization.reflow.*=none "
    "zero_optimization.offload_param.buffer_count=5|auto "
    "zero_optimization.offload_optimizer.buffer_count=4|auto "
    "zero_optimization.offload_*.buffer_size zero_optimization.offload_param.max_in_cpu "
    "zero_optimization.offload_optimizer.pipeline* "
    "zero_optimization.offload_optimizer.super_offload "
    "zero_optimization.offload_optimizer.cpuadam_cores_perc";

/* A compiled schedule, generation for RLHF, quantised or frozen weights, and layers or scores that
 * are skipped. The compile options that are on by default ask for nothing. */
static const char refused[] =
    "compile.double_buffer=true|false compile.keep_int_input_tensors=true|false "
    "compile.offload_activation_pin_memory=true|false compile.* hybrid_engine.enabled "
    "compression_training.*enabled quantize_training.enabled weight_quantization.* quantization.* "
    "zero_optimization.zero_quantized_nontrainable_weights progressive_layer_drop.enabled "
    "data_efficiency.data_routing.random_ltd.enabled sparse_attention.*";

static const SimEditRule edits[] = {
    {"parallel.zero", "*", .theirs = ZERO "stage=%"},
    {"offload_optimizer.device", "*", .theirs = ZERO "offload_optimizer.device=%"},
    {"offload_param.device", "*", .theirs = ZERO "offload_param.device=%"},
    {"optimizer", "adam-8bit adafactor", NULL, "optimizer.type=?*"},
    {0},
};

static void read_precision(SimReader *reader)
{
    if (sim_their_flag(reader, "fp16.enabled") &&
        (sim_their_flag(reader, "bf16.enabled") || sim_their_flag(reader, "bfloat16.enabled")))
        sim_reader_refuse(reader, "fp16.enabled", "bf16 is enabled too; turn one of them off");

    const char *open = sim_their_is_auto(reader, "bf16.enabled")   ? "bf16"
                       : sim_their_is_auto(reader, "fp16.enabled") ? "fp16"
                                                                   : NULL;
    g_autofree char *name = g_strconcat(open, ".enabled", NULL);
    if (open != NULL && sim_reader_default(reader, "precision", open))
        sim_reader_warn(reader, name, "\"auto\" is taken as true; set precision for another type");
    else if (reader->has_file && sim_reader_default(reader, "precision", "fp32"))
        sim_reader_warn(reader, "fp16, bf16",
                        "neither is enabled, so DeepSpeed trains in fp32; set precision if your "
                        "launcher enables one");
}

/* Under sequence parallelism DeepSpeed replaces communication_data_type, even if it is given. */
static void read_sequence_parallel_type(SimReader *reader)
{
    static const SimTheirKey type = {
        THEIRS("seq_parallel_communication_data_type", WORD, "communication_data_type"), DTYPES};
    const char *plain = "communication_data_type";
    if (sim_our_count(reader, "parallel.cp") == 1)
        return;
    if (sim_their(reader, plain) != NULL) {
        sim_reader_note(reader, plain, "gives way to %s under sequence parallelism", type.name);
        sim_reader_put(reader, plain, plain, "fp32");
    }
    sim_format_map_key(reader, &type);
}

/* The Trainer works out three sizes from the model. Accelerate takes the stage and the offload from
 * its own configuration, which is not known. */
static void fill_auto_values(SimReader *reader)
{
    double hidden = (double)sim_our_count(reader, "model.hidden");
    for (const SimTheirKey *key = keys; key->name != NULL; key++) {
        if (key->ours == NULL || !sim_their_is_auto(reader, key->name))
            continue;
        if (g_str_has_suffix(key->ours, "reduce_bucket_size"))
            sim_reader_default_count(reader, key->ours, (gint64)(hidden * hidden));
        else if (g_str_has_suffix(key->ours, "prefetch_bucket_size"))
            sim_reader_default_count(reader, key->ours, (gint64)(0.9 * hidden * hidden));
        else if (g_str_has_suffix(key->ours, "param_persistence_threshold"))
            sim_reader_default_count(reader, key->ours, (gint64)(10 * hidden));
        else if (sim_list_has("parallel.zero offload_*.device", key->ours) &&
                 key->new_name == NULL && sim_settings_get(reader->ours, key->ours) == NULL)
            sim_reader_warn(reader, key->name, "\"auto\" is taken as off; set %s", key->ours);
    }
}

/* DeepSpeed makes one pass a step unless it is told otherwise, or has both batch sizes. */
static void default_one_pass(SimReader *reader)
{
    gboolean has_global = sim_settings_get(reader->theirs, "train_batch_size") != NULL;
    gboolean has_micro = sim_settings_get(reader->theirs, "train_micro_batch_size_per_gpu") != NULL;
    if (has_global != has_micro && !sim_their_is_auto(reader, "gradient_accumulation_steps") &&
        sim_their(reader, has_global ? "train_batch_size" : "train_micro_batch_size_per_gpu"))
        sim_reader_default(reader, "gradient_accumulation_steps", "1");
}

/* A file is read as DeepSpeed 0.20 reads it. */
static void default_pinning(SimReader *reader)
{
    if (sim_list_has("cpu nvme", sim_our_word(reader, "offload_optimizer.device")))
        sim_reader_default(reader, "offload_optimizer.pin_memory", "true");
    if (sim_list_has("cpu nvme", sim_our_word(reader, "offload_param.device")))
        sim_reader_default(reader, "offload_param.pin_memory", "true");
}

static void warn_of_offload(SimReader *reader)
{
    const char *states = sim_our_word(reader, "offload_optimizer.device");
    const char *weights = sim_our_word(reader, "offload_param.device");
    const char *forces = "zero_force_ds_cpu_optimizer";
    if (g_str_equal(states, "cpu") && sim_our_count(reader, "parallel.zero") < 3 &&
        sim_their_flag(reader, ZERO "round_robin_gradients"))
        sim_reader_warn(reader, ZERO "round_robin_gradients", "not modelled");
    if (sim_list_has("cpu nvme", states) && sim_their(reader, forces) != NULL &&
        !sim_their_flag(reader, forces))
        sim_reader_warn(reader, forces, "your own optimizer is timed as DeepSpeed's CPU Adam");
    if (sim_settings_is_given(reader->theirs, "aio") &&
        (g_str_equal(states, "nvme") || g_str_equal(weights, "nvme")))
        sim_reader_warn(reader, "aio", "not modelled; the drives run at the platform's rate");
}

static void note_keys_without_effect(SimReader *reader)
{
    if (sim_settings_is_given(reader->theirs, "activation_checkpointing") &&
        !sim_settings_is_given(reader->ours, "recompute"))
        sim_reader_warn(reader, "activation_checkpointing",
                        "only the model's code turns recomputation on; if yours does, set "
                        "recompute=full");
    gint64 stage = sim_our_count(reader, "parallel.zero");
    if ((stage == 1 || stage == 2) && sim_their(reader, ZERO "allgather_bucket_size") != NULL)
        sim_reader_note(reader, ZERO "allgather_bucket_size",
                        "has no effect: on a current PyTorch, DeepSpeed gathers a parameter group "
                        "in one call");
}

static void translate(SimReader *reader)
{
    sim_format_map(reader);
    if (reader->has_file)
        sim_reader_put(reader, "", "framework", "deepspeed");
    else
        sim_reader_default(reader, "framework", "deepspeed");
    const char *ep = "expert_parallel.autoep_size";
    if (sim_their_flag(reader, "expert_parallel.enabled") && sim_their(reader, ep) != NULL)
        sim_reader_put_count(reader, ep, "parallel.ep", MAX(sim_their_count(reader, ep, 1), 1));
    if (sim_their_count(reader, "sequence_parallel_size", 1) > 1)
        sim_reader_put(reader, "sequence_parallel_size", "parallel.cp_exchange", "all-to-all");
    if (g_str_equal(sim_our_word(reader, "optimizer"), "sgd") &&
        sim_their_number(reader, "optimizer.params.momentum", 0) > 0)
        sim_reader_put(reader, "optimizer.params.momentum", "optimizer", "momentum");
    read_precision(reader);
    read_sequence_parallel_type(reader);
    fill_auto_values(reader);
    default_one_pass(reader);
    if (reader->has_file)
        default_pinning(reader);
    warn_of_offload(reader);
    note_keys_without_effect(reader);
}

const SimFormat sim_format_deepspeed = {
    .name = "DeepSpeed",
    .own_keys = "zero_optimization.* zero_* train_batch_size train_micro_batch_size_per_gpu fp16.* "
                "bf16.* bfloat16.* optimizer.type steps_per_print gradient_clipping "
                "wall_clock_breakdown activation_checkpointing.* tensor_parallel.autotp_size",
    .keys = keys,
    .no_effect = no_effect,
    .unmodelled = unmodelled,
    .refused = refused,
    .has_auto = TRUE,
    .edits = edits,
    .translate = translate,
};
