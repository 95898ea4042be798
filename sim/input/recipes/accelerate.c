/* The file that `accelerate config` writes. */
#include "input/recipes/recipe.h"

#define DS "deepspeed_config."
#define USES_DEEPSPEED .needs = "distributed_type=deepspeed"

static const SimTheirKey keys[] = {
    {THEIRS("distributed_type", WORD, "framework"),
     "no= false= multi_gpu= fsdp= deepspeed=deepspeed multi_cpu=! megatron_lm=! xla=! tpu=! "
     "multi_*="},
    {THEIRS("num_processes", COUNT, "devices"), "-*="},
    {THEIRS("num_machines", COUNT, NULL)},
    {THEIRS("mixed_precision", WORD, "precision"), ""},
    {THEIRS("dynamo_config.dynamo_backend", WORD, "kernels.compiled"),
     "inductor=true no= false= eager= aot_eager= *=~true"},
    {THEIRS(DS "deepspeed_config_file", WORD, NULL)},
    {THEIRS(DS "zero_stage", COUNT, "parallel.zero"), USES_DEEPSPEED},
    {THEIRS(DS "offload_optimizer_device", WORD, "offload_optimizer.device"), USES_DEEPSPEED},
    {THEIRS(DS "offload_param_device", WORD, "offload_param.device"), USES_DEEPSPEED},
    {THEIRS(DS "zero3_init_flag", FLAG, "habits.model_init"), ""},
    {THEIRS(DS "gradient_accumulation_steps", COUNT, "gradient_accumulation_steps"), ""},
    {0},
};

static const SimEditRule edits[] = {
    {"parallel.zero", "*", DS "zero_stage=%", "distributed_type=deepspeed"},
    {"parallel.zero", "3", "fsdp_config.fsdp_sharding_strategy=FULL_SHARD",
     "fsdp_config.fsdp_sharding_strategy=?*"},
    {"parallel.zero", "3", "fsdp_config.fsdp_reshard_after_forward=FULL_SHARD",
     "distributed_type=fsdp"},
    {"parallel.zero", "3",
     .theirs = "distributed_type=FSDP fsdp_config.fsdp_auto_wrap_policy=TRANSFORMER_BASED_WRAP "
               "fsdp_config.fsdp_cpu_ram_efficient_loading=true"},
    {"offload_optimizer.device", "*", DS "offload_optimizer_device=%",
     "distributed_type=deepspeed"},
    {"offload_param.device", "*", DS "offload_param_device=%", "distributed_type=deepspeed"},
    {0},
};

/* The Trainer's own arguments win over these two, whichever file comes first. */
static void read_weak_keys(SimReader *reader)
{
    static const SimTheirKey rows[] = {
        {THEIRS("mixed_precision", WORD, "precision"), "bf16=bf16 fp16=fp16 fp8=fp8 no= false="},
        {THEIRS(DS "gradient_accumulation_steps", COUNT, "gradient_accumulation_steps")},
    };
    for (const SimTheirKey *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        const SimSetting *ours = sim_settings_get(reader->ours, row->ours);
        const SimSetting *theirs = sim_their(reader, row->name);
        if (ours == NULL || ours->is_default || sim_their_holds(reader, "mixed_precision=fp8"))
            sim_format_map_key(reader, row);
        else if (theirs != NULL && !cJSON_Compare(ours->value, theirs->value, TRUE))
            sim_reader_note(reader, row->name, "gives way to %s", ours->origin);
    }
    if (sim_their_holds(reader, "mixed_precision=no|false"))
        sim_reader_default(reader, "precision", "fp32");
}

/* What accelerate puts into the DeepSpeed settings that it makes up. */
static void read_deepspeed(SimReader *reader)
{
    const char *init = DS "zero3_init_flag";
    sim_recipe_follow_deepspeed(reader, DS "deepspeed_config_file");
    if (!reader->deepspeed->has_file)
        sim_reader_default(reader, "parallel.zero", "2");
    /* It leaves pin_memory to DeepSpeed's default. */
    if (sim_their_holds(reader, DS "offload_optimizer_device=cpu|nvme"))
        sim_reader_default(reader, "offload_optimizer.pin_memory", "true");
    if (sim_their_holds(reader, DS "offload_param_device=cpu|nvme"))
        sim_reader_default(reader, "offload_param.pin_memory", "true");
    if (sim_our_count(reader, "parallel.zero") == 3 && sim_their(reader, init) != NULL)
        sim_reader_put(reader, init, "habits.model_init",
                       sim_their_flag(reader, init) ? "sharded" : "whole");
}

static void translate(SimReader *reader)
{
    sim_format_map(reader);
    read_weak_keys(reader);
    sim_recipe_read_fsdp(reader, "distributed_type",
                         sim_their_holds(reader, "distributed_type=fsdp"));
    if (sim_their_holds(reader, "distributed_type=deepspeed"))
        read_deepspeed(reader);
    if (sim_their_holds(reader, "distributed_type=no|false") &&
        sim_settings_get(reader->ours, "parallel.dp") == NULL)
        sim_reader_default(reader, "devices", "1");
    else
        sim_recipe_require_devices(reader, "num_processes");
    sim_reader_default(reader, "framework", "transformers");
}

const SimFormat sim_format_accelerate = {
    .name = "accelerate",
    .own_keys = "compute_environment distributed_type num_processes",
    .is_recipe = TRUE,
    .base = &sim_format_fsdp,
    .keys = keys,
    .edits = edits,
    .has_auto = TRUE,
    .no_effect = "compute_environment gpu_ids machine_rank main_process_* main_training_function "
                 "rdzv_backend same_network enable_cpu_affinity tpu_* command_file commands "
                 "mpirun_config.* ipex_config.* dynamo_config.dynamo_use_* " DS "*_nvme_path " DS
                 "deepspeed_* " DS "gradient_clipping " DS "zero3_save_16bit_model",
    .unmodelled = "debug downcast_bf16=no|false dynamo_config.dynamo_mode=default fp8_config.* "
                  "megatron_lm_config.*",
    .refused = "use_cpu",
    .translate = translate,
    .finish = sim_recipe_finish_fsdp,
};
