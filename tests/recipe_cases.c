/* Recipes of training tools. The expected values follow from each tool's own source. In a text, a
 * line "@ NAME" begins another file. */
#include "reader_cases.h"

#define FACTORY "model_name_or_path: Qwen/Qwen3-0.6B\ntemplate: qwen\nbf16: true\n"
#define FACTORY_FULL FACTORY "finetuning_type: full\n"
#define AXOLOTL "base_model: meta-llama/Llama-3.2-1B\nmodel_type: LlamaForCausalLM\n"
#define AXOLOTL_LORA AXOLOTL "adapter: lora\nlora_r: 4\n"
#define VISION "Qwen/Qwen2.5-VL-7B-Instruct\n"
#define AXOLOTL_ON(model) "adapter: lora\nlora_r: 4\nbase_model: " model
#define TRL "model_name_or_path: Qwen/Qwen2.5-0.5B-Instruct\nmax_length: 256\n"
#define TRL_BF16 TRL "dtype: bfloat16\n"
#define ACCELERATE "\n@ launch.yaml\ncompute_environment: LOCAL_MACHINE\nnum_processes: 16\n"
#define FSDP ACCELERATE "num_machines: 4\ndistributed_type: FSDP\nfsdp_config:\n"
#define PEFT "{\"peft_type\": \"LORA\", \"base_model_name_or_path\": \"google/gemma-2-2b-it\", "
#define PEFT_JOB "job seq=64 global_batch=1 micro_batch=1"
#define TUNE                                                                                       \
    "batch_size: 2\ndtype: bf16\ntokenizer:\n  max_seq_len: 512\nmodel:\n  _component_: "          \
    "torchtune.models."
#define TITAN "[model]\nname = \"llama3\"\nflavor = \"8B\"\n"
#define NANOTRON                                                                                   \
    "model:\n  model_config: {num_hidden_layers: 4, hidden_size: 64, num_attention_heads: 4,\n"    \
    "    intermediate_size: 256, vocab_size: 1_000}\n"                                             \
    "tokens: {sequence_length: 32, micro_batch_size: 3, batch_accumulation_per_replica: 5}\n"
#define MAXTEXT "base_config: base.yml\nmodel_name: llama3.1-8b\nper_device_batch_size: 2\n"
#define TPU "job platform=tpu-v5p "
#define SHAPE "model: llama3-8b\nglobal_batch: 2\n"

const ReaderCase recipe_cases[] = {
    /* Workloads in YAML and TOML */
    {"# --set seq=1\n---\n" SHAPE "seq: 1_024\nkernels: {compiled: yes}\nrecompute: none\n", "job",
     "seq=1024|kernels.compiled=true|recompute=none|model.hidden=4096"},
    {SHAPE "about: &a {dp: 2, tp: 4}\nseq: 1e3\nparallel:\n  tp: 2\n  <<: *a\n", "job",
     "parallel.dp=2|parallel.tp=2|seq=1000"},
    {"```yaml\n" SHAPE "seq:\u00a064\n```\n", "job", "seq=64"},
    {SHAPE "seq: 64\nseq: 128\n", "job", "seq=128|~job:4: seq: given twice"},
    {SHAPE "seq: 64\nparallel:\n\tdp: 2\n", "job", "!job:5:1: not valid YAML"},
    {SHAPE "seq: *absent\n", "job", "!job:3:6: this alias"},
    {SHAPE "seq: &a [*a]\n", "job", "!this alias"},
    {SHAPE "seq: .inf\n", "job", "!seq: \".inf\" is not valid"},
    {SHAPE "seq: {{ length }}\n", "job", "!a key must be a word"},
    {SHAPE "---\nseq: 64\n", "job", "!a second document"},
    {"\n@ list.yaml\n- a\n", "list.yaml", "!expected YAML's lines"},
    {"\n@ empty.yaml\n# nothing\n", "empty.yaml", "!it is empty"},
    {"\n@ a.toml\nmodel = 'llama3-8b'\nseq = 1_024\nglobal_batch = 2\n[parallel]\ndp = 2\n",
     "a.toml", "seq=1024|parallel.dp=2"},
    {TITAN "flavor = \"70B\"\n", "job", "!job:4:|!not valid TOML"},

    /* Hub names */
    {"model: Qwen/Qwen3-4B-Instruct-2507\n", "job seq=8 global_batch=1", "model.hidden=2560"},
    {"model: someone/Llama-3.1-8B-poems\n", "job seq=8 global_batch=1",
     "model.vocab=128256|~is taken to have the shape"},
    {"model: meta-llama/Llama-3.2-11B-Vision\n", "job seq=8 global_batch=1",
     "!hf download meta-llama/Llama-3.2-11B-Vision config.json"},
    {"model: someone/Mistral-7B-8x7B-merged-phi-4\n", "job seq=8 global_batch=1", "!hf download"},
    {"model: gemma3-4b\n", "job seq=8 global_batch=1", "~gemma3-4b has no vision tower"},
    {"model: models/llama3-8b.json\n", "job seq=8 global_batch=1", "!neither a file"},
    {"model: me/Qwen3-4B\n@ hub/models--me--Qwen3-4B/refs/main\nabc\n"
     "@ hub/models--me--Qwen3-4B/snapshots/abc/config.json\n"
     "{\"model_type\": \"llama\", \"num_hidden_layers\": 3, \"hidden_size\": 64, "
     "\"num_attention_heads\": 4, \"intermediate_size\": 128, \"vocab_size\": 100}",
     "job seq=8 global_batch=1", "model.layers=3"},

    /* LLaMA-Factory */
    {FACTORY "learning_rate: 1.0e-4\noutput_dir: out\n", "job",
     "seq=2048|micro_batch=8|global_batch=8|lora.rank=8|lora.targets=all-linear|recompute=full|"
     "framework=transformers|precision=bf16|master_weights="},
    {FACTORY "lora_target: q_proj, v_proj\nquantization_bit: 4\nadditional_target: lm_head\n",
     "job", "lora.targets=['q_proj','v_proj']|quantization=nf4|lora.modules_to_save=['lm_head']"},
    {FACTORY "gradient_accumulation_steps: 3\n", "job devices=2 per_device_train_batch_size=5",
     "micro_batch=5|global_batch=30"},
    {FACTORY "\n@ more.yaml\nper_device_train_batch_size: 2\n", "job more.yaml",
     "micro_batch=2|lora.rank=8"},
    {FACTORY_FULL "pure_bf16: true\ndisable_gradient_checkpointing: true\nlora_rank: 4\n", "job",
     "lora=|master_weights=false|recompute=none|~lora_rank: has no effect"},
    {FACTORY "finetuning_type: freeze\nfreeze_trainable_layers: 8\nfreeze_extra_modules: norm\n",
     "job", "freeze=['layers.0-19','embed_tokens','lm_head']"},
    {FACTORY "stage: dpo\nenable_liger_kernel: true\n", "job",
     "objective=dpo|kernels.fused_linear_loss=true"},
    {"model_name_or_path: Qwen/Qwen3-0.6B\nstage: sft\n", "job",
     "lora.rank=8|precision=bf16|~keep the checkpoint's type"},
    {"model_name_or_path: Qwen/Qwen3-0.6B\nfinetuning_type: full\n", "job",
     "precision=fp32|~bf16: neither it nor fp16"},
    {"stage: sft\nbf16: true\nmodel_name_or_path: " VISION, "job",
     "lora.rank=8|freeze=['vision','projector']"},
    {"freeze_vision_tower: false\nstage: sft\nbf16: true\nmodel_name_or_path: " VISION, "job",
     "freeze=['projector']"},
    {FACTORY "stage: ppo\n", "job", "!PPO is online reinforcement learning"},
    {FACTORY "use_galore: true\ncutof_len: 8\n", "job",
     "~use_galore: not modelled|~did you mean cutoff_len?"},
    {FACTORY_FULL "pipeline_model_parallel_size: 2\nuse_distributed_optimizer: true\n",
     "job devices=4", "framework=megatron|parallel.dp=2|parallel.zero=1|recompute=none"},
    {"model: Qwen/Qwen3-0.6B\ntrain_dataset: a\npeft_config: {name: lora, r: 4}\n"
     "dist_config: {name: fsdp2}\n",
     "job devices=2", "lora.rank=4|parallel.zero=3|global_batch=2"},

    /* Files that a recipe names */
    {"\n@ repo/configs/sft.yaml\n" FACTORY_FULL "deepspeed: ds/any.json\n@ repo/ds/any.json\n"
     "{\"train_batch_size\": \"auto\", \"bf16\": {\"enabled\": \"auto\"}, "
     "\"zero_optimization\": {\"stage\": 2, \"reduce_bucket_size\": \"auto\"}}",
     "repo/configs/sft.yaml devices=4",
     "framework=deepspeed|parallel.zero=2|zero_optimization.reduce_bucket_size=1048576|global_"
     "batch=32"},
    {FACTORY_FULL "deepspeed: absent/ds_z3_offload_config.json\n", "job devices=4",
     "parallel.zero=3|offload_param.device=cpu|~is taken from its name"},
    {FACTORY_FULL "deepspeed: z3.json\n@ own.json\n{\"zero_optimization\": {\"stage\": 1}}",
     "job own.json devices=4", "parallel.zero=1"},
    {TRL "deepspeed: {zero_optimization: {stage: 1}}\n", "job devices=4",
     "parallel.zero=1|framework=deepspeed"},
    {TRL "fsdp: full_shard\nfsdp_config: f.json\n@ f.json\n{\"activation_checkpointing\": true, "
         "\"backward_prefetch\": \"no_prefetch\"}",
     "job devices=4", "parallel.zero=3|fsdp.prefetch=0"},

    /* All that is missing, at once */
    {"base_model: someone/unheard-of\nadapter: lora\ndeepspeed: absent.json\n", "job",
     "!hf download someone/unheard-of config.json|!--set model=PATH/config.json|!--set "
     "parallel.zero=|!--set "
     "lora.rank="},
    {TITAN "[parallelism]\ntensor_parallel_degree = 8\npipeline_parallel_degree = 2\n", "job",
     "!--set devices=16"},

    /* axolotl */
    {AXOLOTL "lora_r:\nwandb_project:\nbf16: auto\n", "job",
     "seq=512|micro_batch=1|precision=bf16|master_weights=false|recompute=|lora="},
    {AXOLOTL_LORA
     "lora_target_linear: true\noptimizer: paged_adamw_8bit\nload_in_4bit: true\nfp16: true\n",
     "job", "lora.targets=all-linear|optimizer=adam-8bit|optimizer_paged=true|precision=fp16"},
    {AXOLOTL_LORA "lora_target_modules: '.*\\.(mlp|self_attn)\\.(q|down)_proj$'\n", "job",
     "lora.targets=['q_proj','down_proj']"},
    {"base_model: Qwen/Qwen3-30B-A3B\nadapter: lora\nlora_r: 4\nlora_target_modules: [q_proj]\n"
     "lora_target_parameters: [mlp.experts.down_proj]\n",
     "job", "lora.targets=['q_proj','experts.down_proj']"},
    {AXOLOTL_ON(
         VISION) "lora_target_modules: 'model.language_model.layers.[\\d]+.mlp.(up|down)_proj'\n",
     "job", "lora.targets=['up_proj','down_proj']|freeze=['vision','projector']"},
    {AXOLOTL_ON(VISION) "lora_target_modules: '.*up_proj'\n", "job", "freeze="},
    {AXOLOTL_LORA "lora_target_modules: '.*layers.1[2-5].*q_proj'\n", "job",
     "lora.targets=['q_proj']|freeze=['layers.0-11']"},
    {AXOLOTL_LORA "lora_target_modules: '(*'\n", "job", "!matches no projection"},
    {AXOLOTL_LORA "lora_target_linear: true\nlora_target_modules: [lm_head]\n", "job",
     "lora.targets=['all-linear','lm_head']"},
    {AXOLOTL_ON("Qwen/Qwen3-30B-A3B\n") "lora_target_parameters: [7.mlp.experts.down_proj]\n",
     "job", "lora.targets=['experts.down_proj']|freeze=['layers.0-6','layers.8-47']"},
    {AXOLOTL_ON("Qwen/Qwen3-30B-A3B\n") "lora_target_parameters: [7.mlp.experts.down_proj]\n"
                                        "lora_target_linear: true\n",
     "job", "freeze=|~lora_target_parameters: targets that differ from layer to layer"},
    {AXOLOTL "fsdp_version: 2\nfsdp_config: {reshard_after_forward: false}\ndp_shard_size: 2\n"
             "dp_replicate_size: 3\ncontext_parallel_size: 2\n",
     "job", "parallel.zero=3|parallel.dp=6|parallel.shard=4|fsdp.reshard_after_forward=false"},
    {AXOLOTL
     "gradient_checkpointing: true\nactivation_offloading: true\nplugins: [a.b.SpectrumPlugin]\n",
     "job", "recompute.offload=['input']|~SpectrumPlugin is not modelled"},
    {AXOLOTL "rl: grpo\n", "job", "!GRPO is online"},

    /* TRL, TrainingArguments and accelerate */
    {TRL_BF16, "job", "precision=bf16|recompute=full|master_weights=false|micro_batch=8"},
    {TRL "fp16: true\ngradient_checkpointing: false\nattn_implementation: eager\n", "job",
     "precision=fp16|recompute=none|master_weights=|kernels.attention=unfused"},
    {TRL_BF16 "use_peft: true\nload_in_4bit: true\n", "job",
     "lora.rank=16|lora.dropout=0.05|lora.targets=['q_proj','v_proj']|double_quantization=false"},
    {TRL_BF16 "beta: 0.1\n", "job", "objective=dpo"},
    {TRL "beta: 0.1\nnum_generations: 8\n", "job", "!GRPO is online"},
    {TRL "beta: 0.1\nloss_type: dapo\n", "job", "!DAPO is online"},
    {"model_name_or_path: Qwen/Qwen3-4B\npacking: true\nmax_length: null\n", "job", "!--set seq="},
    {"{\"per_device_train_batch_size\": 4, \"optim\": \"adamw_torch\"}",
     "job model=llama3-8b seq=8", "precision=fp32|recompute=|kernels.optimizer=foreach"},
    {TRL_BF16 FSDP "  fsdp_sharding_strategy: HYBRID_SHARD\n", "job launch.yaml",
     "parallel.dp=16|parallel.zero=3|parallel.shard=4|global_batch=128|master_weights="},
    {TRL FSDP "  fsdp_reshard_after_forward: SHARD_GRAD_OP\n", "launch.yaml job",
     "parallel.zero=2"},
    {TRL "gradient_accumulation_steps: 2\nbf16: true" ACCELERATE "distributed_type: DEEPSPEED\n"
         "mixed_precision: no\ndeepspeed_config: {gradient_accumulation_steps: 1, "
         "offload_optimizer_device: cpu}\n",
     "job launch.yaml",
     "framework=deepspeed|parallel.zero=2|global_batch=256|precision=bf16|offload_optimizer.device="
     "cpu"},
    {TRL FSDP "  fsdp_version: 2\nparallelism_config:\n  parallelism_config_tp_size: 2\n"
              "  parallelism_config_dp_replicate_size: 2\n  parallelism_config_dp_shard_size: 4\n",
     "job launch.yaml", "parallel.tp=2|parallel.dp=8|parallel.shard=4"},
    {TRL ACCELERATE
     "distributed_type: DEEPSPEED\ndeepspeed_config: {offload_optimizer_device: cpu}",
     "job launch.yaml", "offload_optimizer.pin_memory=true"},
    {TRL FSDP "  fsdp_offload_params: true\n", "job launch.yaml",
     "offload_param.device=cpu|offload_optimizer.device=cpu"},
    {ACCELERATE, "launch.yaml", "!--set model=llama3-8b --set seq=2048 --set global_batch=16"},

    /* PEFT */
    {PEFT "\"r\": 4, \"target_modules\": [\"self_attn.k_proj\"], \"inference_mode\": true}",
     PEFT_JOB, "model.name=gemma2-2b|lora.rank=4|lora.targets=['k_proj']"},
    {PEFT "\"target_modules\": [\"model.layers.0.self_attn.q_proj\"]}", PEFT_JOB,
     "lora.targets=['q_proj']|freeze=['layers.1-25']"},
    {PEFT "\"use_dora\": true}", PEFT_JOB, "lora.rank=8|~use_dora: not modelled"},
    {"{\"peft_type\": \"IA3\"}", PEFT_JOB, "!ia3 is not modelled"},

    /* torchtune */
    {"# tune run lora_finetune_single_device --config x\n" TUNE "qwen2_5.qlora_qwen2_5_0_5b\n"
     "  lora_attn_modules: [q_proj, output_proj]\n  apply_lora_to_output: True\n",
     "job",
     "model.name=qwen2.5-0.5b|quantization=nf4|lora.rank=8|lora.targets=['q_proj','o_proj','lm_"
     "head']|"
     "parallel.dp=1|master_weights=false"},
    {"#  tune run --nnodes 2 --nproc_per_node 4 full_finetune_distributed\n" TUNE
     "llama3_2.llama3_2_1b\nloss: {_component_: torchtune.modules.loss.CEWithChunkedOutputLoss}\n"
     "gradient_accumulation_steps: ${batch_size}\ndata_parallel_replicate_dim: 2\n",
     "job", "parallel.dp=8|parallel.zero=3|parallel.shard=4|loss_chunks=8|global_batch=32"},
    {TUNE "llama3.llama3_8b\noptimizer: {_component_: bitsandbytes.optim.PagedAdamW8bit}\n"
          "optimizer_in_bwd: True\n",
     "job devices=1", "optimizer=adam-8bit|optimizer_paged=true|optimizer_in_backward=true"},
    {TUNE "llama3.llama3_8b\n", "job tokenizer.max_seq_len=null",
     "!--set devices=8 --set seq=2048"},
    {"policy_model: {_component_: a.b}\n", "job", "!PPO is online"},

    /* torchtitan */
    {TITAN, "job devices=8",
     "model.name=llama3-8b|seq=2048|global_batch=64|recompute.every=2|parallel.zero=3|framework="
     "fsdp2"},
    {TITAN "converters = [\"float8\"]\n[training]\nlocal_batch_size = 8\n[parallelism]\n"
           "pipeline_parallel_degree = 2\npipeline_parallel_schedule = \"Interleaved1F1B\"\n"
           "pipeline_parallel_microbatch_size = 2\ndata_parallel_replicate_degree = 2\n",
     "job devices=16",
     "precision=fp8|micro_batch=2|global_batch=64|parallel.chunks=2|parallel.shard=4"},
    {TITAN "[training]\nbatch_size = 1\ntensor_parallel_degree = 2\ncompile = true\n",
     "job devices=4",
     "micro_batch=1|parallel.tp=2|kernels.compiled=true|parallel.sequence_parallel=true"},
    {"[model]\nflavor = \"debugmodel\"\n[training]\nglobal_batch_size = 32\n", "job devices=2",
     "model.hidden=256|model.layers=6|global_batch=32|micro_batch=8"},

    /* nanotron */
    {NANOTRON "parallelism: {dp: 2, tp: 2, pp: 2, tp_mode: REDUCE_SCATTER}\n"
              "optimizer: {zero_stage: 1, accumulate_grad_in_fp32: true}\n",
     "job",
     "model.vocab=1000|model.gated=true|global_batch=30|parallel.schedule=gpipe|parallel.zero=1|"
     "parallel.sequence_parallel=true|grad_dtype=fp32"},

    /* MaxText */
    {MAXTEXT "quantization: \"\"\n", TPU "devices=16",
     "parallel.dp=16|parallel.zero=3|parallel.shard=|global_batch=32|recompute=full|precision="
     "bf16"},
    {MAXTEXT "hardware: gpu\nremat_policy: save_qkv_proj\n", "job devices=32",
     "parallel.shard=8|recompute.keep=['input','q','k','v']"},
    {MAXTEXT "ici_tensor_parallelism: 4\nici_fsdp_parallelism: 8\ndcn_data_parallelism: 2\n"
             "gradient_accumulation_steps: 3\n",
     TPU, "parallel.dp=16|parallel.shard=8|micro_batch=8|global_batch=384|platform.slices=2"},
    {MAXTEXT "remat_policy: custom\nmlpwo: device\ndecoder_layer_input: offload\n", TPU "devices=8",
     "recompute.keep=['mlp_out']|recompute.offload=['input']"},
    {"base_config: small.yml\nmax_target_length: 64\n@ small.yml\nbase_config: base.yml\n"
     "max_target_length: 32\nbase_num_decoder_layers: 2\n",
     TPU "devices=4", "seq=64|model.layers=2|model.hidden=2048|micro_batch=12"},
    {"base_config: job\n", TPU "devices=4", "!name no circle"},
};

const int n_recipe_cases = G_N_ELEMENTS(recipe_cases);

const EditCase edit_cases[] = {
    {FACTORY, "job", "micro_batch=1", "job per_device_train_batch_size: 1"},
    {FACTORY, "job", "recompute=full", "job disable_gradient_checkpointing: false"},
    {FACTORY, "job", "quantization=nf4", "job quantization_bit: 4"},
    {FACTORY, "job", "optimizer=adam-8bit", "job optim: adamw_bnb_8bit"},
    {FACTORY, "job", "recompute.offload=[\"input\"]", "job use_unsloth_gc: true"},
    {FACTORY, "job", "loss_chunks=8", NULL},
    {FACTORY_FULL, "job", "lora.rank=8", "job lora_rank: 8, finetuning_type: lora"},
    {FACTORY_FULL "deepspeed: d.json\n@ d.json\n{\"zero_optimization\": {\"stage\": 2}}",
     "job devices=2", "offload_optimizer.device=cpu",
     "d.json zero_optimization.offload_optimizer.device: cpu"},
    {AXOLOTL, "job", "micro_batch=2", "job micro_batch_size: 2"},
    {AXOLOTL, "job", "recompute=full", "job gradient_checkpointing: true"},
    {TRL, "job", "kernels.fused_linear_loss=true", "job use_liger_kernel: true"},
    {TRL FSDP "  fsdp_version: 2\n", "job launch.yaml", "offload_param.device=cpu",
     "launch.yaml fsdp_config.fsdp_offload_params: true"},
    {TRL FSDP "  fsdp_version: 2\n", "job launch.yaml", "micro_batch=1",
     "job per_device_train_batch_size: 1"},
    {TUNE "llama3.llama3_8b\n", "job devices=1", "optimizer=adam-8bit",
     "job optimizer._component_: bitsandbytes.optim.AdamW8bit, optimizer.fused: null"},
    {TITAN, "job devices=8", "recompute=full", "job activation_checkpoint.mode: full"},
    {NANOTRON, "job", "parallel.zero=3", NULL},
    {SHAPE "seq: 8\n", "job", "micro_batch=1", NULL},
};

const int n_edit_cases = G_N_ELEMENTS(edit_cases);
