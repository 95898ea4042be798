/* The flags of Megatron-LM and of its launchers. An underscore in a flag is read as a dash. */
#include "input/frameworks/megatron.h"

#define LATENT "--multi-latent-attention"

/* A later row overrides an earlier one. */
static const SimTheirKey keys[] = {
    {THEIRS("--program", WORD, NULL)},          /* the script that is launched */
    {THEIRS("--world-size", COUNT, "devices")}, /* from WORLD_SIZE, srun, mpirun or a log */
    {THEIRS("--nproc-per-node", WORD, "devices"), ""},
    {THEIRS("--nnodes", COUNT, "devices"), ""},
    {THEIRS("--num-gpus", WORD, "devices"), ""},
    {THEIRS("--num-nodes", COUNT, "devices"), ""},
    {THEIRS("--use-legacy-models", FLAG, "framework"), ""},
    {THEIRS("--deepspeed", FLAG, "framework"), ""},
    {THEIRS("--zero-stage", COUNT, "parallel.zero")},

    {THEIRS("--num-layers", COUNT, "model.layers")},
    {THEIRS("--encoder-num-layers", COUNT, "model.layers")},
    {THEIRS("--hidden-size", COUNT, "model.hidden")},
    {THEIRS("--num-attention-heads", COUNT, "model.heads")},
    {THEIRS("--ffn-hidden-size", COUNT, "model.ffn")},
    {THEIRS("--kv-channels", COUNT, "model.head_dim")},
    {THEIRS("--group-query-attention", FLAG, "model.kv_heads"), ""},
    {THEIRS("--num-key-value-heads", COUNT, "model.kv_heads")},
    {THEIRS("--num-query-groups", COUNT, "model.kv_heads"), .needs = "--group-query-attention"},
    {THEIRS("--swiglu", FLAG, "model.gated")},
    {THEIRS("--quick-geglu", FLAG, "model.gated"), "true=true"},
    {THEIRS("--normalization", WORD, "model.norm"), "layernorm=layer rmsnorm=rms"},
    {THEIRS("--qk-layernorm", FLAG, "model.qk_norm"), ""},
    {THEIRS("--disable-bias-linear", FLAG, "model.bias"), "true=false"},
    {THEIRS("--add-qkv-bias", FLAG, "model.qkv_bias"), "true=true"},
    {THEIRS("--untie-embeddings-and-output-weights", FLAG, "model.tied_embeddings"), "true=false"},
    {THEIRS("--position-embedding-type", WORD, "model.rotary"),
     "learned_absolute=false rope=true yarn=true mrope=true none=false relative=~false"},
    {THEIRS("--use-rotary-position-embeddings", FLAG, "model.rotary"), "true=true"},
    {THEIRS("--max-position-embeddings", COUNT, NULL)},
    {THEIRS("--attention-dropout", NUMBER, "model.dropout"), ""},
    {THEIRS("--hidden-dropout", NUMBER, "model.dropout"), ""},
    {THEIRS("--window-size", WORD, "model.sliding_window"), ""},
    {THEIRS("--window-attn-skip-freq", WORD, "model.sliding_layer_fraction"), ""},
    {THEIRS("--softmax-type", WORD, "model.attention_sinks"),
     "vanilla= off-by-one= learnable=true"},
    {THEIRS("--vocab-size", COUNT, "model.vocab")},
    {THEIRS("--padded-vocab-size", COUNT, "model.vocab")},
    {THEIRS("--make-vocab-size-divisible-by", COUNT, "habits.vocab_multiple")},
    {THEIRS("--tokenizer-type", WORD, NULL)},

    {THEIRS(LATENT, FLAG, "model.mla.kv_rank"), ""},
    {THEIRS("--q-lora-rank", COUNT, "model.mla.q_rank"), .needs = LATENT},
    {THEIRS("--kv-lora-rank", COUNT, "model.mla.kv_rank"), .needs = LATENT},
    {THEIRS("--qk-head-dim", COUNT, "model.mla.qk_nope_dim"), .needs = LATENT},
    {THEIRS("--qk-pos-emb-head-dim", COUNT, "model.mla.qk_rope_dim"), .needs = LATENT},
    {THEIRS("--v-head-dim", COUNT, "model.mla.v_dim"), .needs = LATENT},

    {THEIRS("--hybrid-layer-pattern", WORD, "model.blocks"), ""},
    {THEIRS("--hybrid-override-pattern", WORD, "model.blocks"), ""},
    {THEIRS("--is-hybrid-model", FLAG, NULL)},
    {THEIRS("--spec", WORD, NULL)},
    {THEIRS("--mamba-num-heads", COUNT, "model.mamba2.heads"), ""},
    {THEIRS("--mamba-head-dim", COUNT, "model.mamba2.head_dim"), ""},
    {THEIRS("--mamba-state-dim", COUNT, "model.mamba2.state"), ""},
    {THEIRS("--mamba-num-groups", COUNT, "model.mamba2.groups"), ""},
    {THEIRS("--experimental-attention-variant", WORD, "model.blocks"), ""},
    {THEIRS("--linear-attention-freq", WORD, "model.blocks"), ""},
    {THEIRS("--linear-num-value-heads", COUNT, "model.delta_net.heads"), ""},
    {THEIRS("--linear-num-key-heads", COUNT, "model.delta_net.key_heads"), ""},
    {THEIRS("--linear-key-head-dim", COUNT, "model.delta_net.key_dim"), ""},
    {THEIRS("--linear-value-head-dim", COUNT, "model.delta_net.value_dim"), ""},
    {THEIRS("--linear-conv-kernel-dim", COUNT, "model.delta_net.conv"), ""},
    {THEIRS("--dsa-indexer-topk", COUNT, "model.indexer.top_k"), ""},
    {THEIRS("--dsa-indexer-n-heads", COUNT, "model.indexer.heads"), ""},
    {THEIRS("--dsa-indexer-head-dim", COUNT, "model.indexer.head_dim"), ""},
    {THEIRS("--attention-output-gate", FLAG, "model.attention_gate"), "true=true"},
    {THEIRS("--mtp-num-layers", COUNT, "model.mtp_layers")},
    {THEIRS("--mtp-use-repeated-layer", FLAG, "model.mtp_shared"), "true=true"},

    {THEIRS("--moe-latent-size", COUNT, "model.expert_latent")},
    {THEIRS("--moe-shared-expert-gate", FLAG, "model.shared_expert_gate"), "true=true"},
    {THEIRS("--num-experts", COUNT, "model.experts")},
    {THEIRS("--moe-router-topk", COUNT, "model.top_k")},
    {THEIRS("--moe-ffn-hidden-size", COUNT, "model.expert_ffn")},
    {THEIRS("--moe-shared-expert-intermediate-size", COUNT, "model.shared_expert_ffn")},
    {THEIRS("--moe-layer-freq", WORD, "model.dense_layers"), ""},
    {THEIRS("--moe-expert-capacity-factor", NUMBER, "model.capacity_factor")},
    {THEIRS("--moe-pad-expert-input-to-capacity", FLAG, "moe.pad_to_capacity")},
    {THEIRS("--moe-token-dispatcher-type", WORD, "moe.dispatcher"),
     "allgather=all-gather alltoall=all-to-all alltoall_seq=all-to-all flex=deepep"},
    {THEIRS("--moe-flex-dispatcher-backend", WORD, "moe.dispatcher"), ""},
    {THEIRS("--moe-enable-deepep", FLAG, NULL)},
    {THEIRS("--moe-flex-dispatcher-num-sms", COUNT, "moe.sms"), ""},
    {THEIRS("--moe-deepep-num-sms", COUNT, "moe.sms"), ""},
    {THEIRS("--moe-hybridep-num-sms", COUNT, "moe.sms"), ""},
    {THEIRS("--overlap-moe-expert-parallel-comm", FLAG, "moe.overlap"), "true=true"},
    {THEIRS("--delay-wgrad-compute", FLAG, NULL)},
    {THEIRS("--moe-shared-expert-overlap", FLAG, "moe.shared_expert_overlap"), "true=true"},
    {THEIRS("--moe-router-num-groups", COUNT, "model.expert_groups"), ""},
    {THEIRS("--moe-router-group-topk", COUNT, "model.top_groups"), ""},
    {THEIRS("--moe-router-topk-limited-devices", COUNT, "model.top_groups"), ""},
    {THEIRS("--moe-router-force-load-balancing", FLAG, "moe.balanced"), "true=true"},
    {THEIRS("--moe-permute-fusion", FLAG, "kernels.fused_permute"), "true=true"},
    {THEIRS("--moe-router-fusion", FLAG, NULL)},
    {THEIRS("--use-fused-weighted-squared-relu", FLAG, NULL)},
    {THEIRS("--use-transformer-engine-op-fuser", FLAG, NULL)},
    {THEIRS("--moe-grouped-gemm", FLAG, NULL)},
    {THEIRS("--topk", COUNT, "model.top_k"), ""},
    {THEIRS("--expert-interval", COUNT, "model.expert_layer_period"), ""},
    {THEIRS("--moe-train-capacity-factor", NUMBER, "model.capacity_factor"), ""},
    {THEIRS("--moe-expert-parallel-size", COUNT, "parallel.ep"), ""},
    {THEIRS("--enable-expert-tensor-parallelism", FLAG, "parallel.expert_tp"), ""},

    {THEIRS("--seq-length", COUNT, "seq")},
    {THEIRS("--encoder-seq-length", COUNT, "seq")},
    {THEIRS("--micro-batch-size", COUNT, "micro_batch")},
    {THEIRS("--global-batch-size", COUNT, "global_batch")},
    {THEIRS("--step-batch-size-schedule", WORD, NULL)},
    {THEIRS("--rampup-batch-size", WORD, NULL)},

    {THEIRS("--fp16", FLAG, "precision"), "true=fp16"},
    {THEIRS("--bf16", FLAG, "precision"), "true=bf16"},
    {THEIRS("--fp8-format", WORD, "precision"), "e4m3=fp8 hybrid=fp8"},
    {THEIRS("--fp4-format", WORD, "precision"), "e2m1=nvfp4"},
    {THEIRS("--fp8-recipe", WORD, "fp8_recipe"), ""},
    {THEIRS("--fp8-param-gather", FLAG, "fp8_param_gather"), "true=true"},
    {THEIRS("--fp4-param-gather", FLAG, "fp8_param_gather"), "true=true"},
    {THEIRS("--fp8-dot-product-attention", FLAG, "fp8_parts"), ""},
    {THEIRS("--fp8-output-proj", FLAG, "fp8_parts"), ""},
    {THEIRS("--moe-dispatch-fwd-dtype", WORD, "fp8_parts"), "bf16= mxfp8= nvfp4="},
    {THEIRS("--exp-avg-dtype", WORD, "optimizer_state_dtype"), ""},
    {THEIRS("--exp-avg-sq-dtype", WORD, "optimizer_state_dtype"), "fp32= bf16= fp16= fp8="},
    {THEIRS("--main-grads-dtype", WORD, "grad_dtype"), "fp32= bf16=bf16"},
    {THEIRS("--megatron-fsdp-main-grads-dtype", WORD, "grad_dtype"),
     "auto= fp32=fp32 bf16=bf16 fp16=fp16"},
    {THEIRS("--accumulate-allreduce-grads-in-fp32", FLAG, "grad_dtype"), "true=fp32"},
    {THEIRS("--grad-reduce-in-bf16", FLAG, "grad_dtype"), ""},
    {THEIRS("--optimizer", WORD, "optimizer"),
     "adam=adam sgd=momentum lion=~momentum muon=muon dist_muon=muon adaptive_muon=~muon *=~adam"},
    {THEIRS("--optimizer-cpu-offload", FLAG, "offload_optimizer.device"), "true=cpu"},
    {THEIRS("--use-precision-aware-optimizer", FLAG, NULL)},
    {THEIRS("--optimizer-offload-fraction", NUMBER, "offload_optimizer.ratio"), ""},

    {THEIRS("--tensor-model-parallel-size", COUNT, "parallel.tp")},
    {THEIRS("--pipeline-model-parallel-size", COUNT, "parallel.pp")},
    {THEIRS("--context-parallel-size", COUNT, "parallel.cp")},
    {THEIRS("--cp-comm-type", WORD, "parallel.cp_exchange"),
     "p2p=ring a2a=all-to-all allgather=all-gather all_gather=all-gather a2a+p2p=~ring"},
    {THEIRS("--ds-sequence-parallel-size", COUNT, "parallel.cp"), "1="},
    {THEIRS("--expert-model-parallel-size", COUNT, "parallel.ep")},
    {THEIRS("--expert-tensor-parallel-size", COUNT, "parallel.expert_tp")},
    {THEIRS("--sequence-parallel", FLAG, "parallel.sequence_parallel")},
    {THEIRS("--use-tp-pp-dp-mapping", FLAG, "parallel.order"), "true=tp-cp-ep-pp-dp"},
    {THEIRS("--no-async-tensor-model-parallel-allreduce", FLAG, NULL)},
    {THEIRS("--tp-comm-overlap", FLAG, "overlap.tp")},

    {THEIRS("--virtual-pipeline-model-parallel-size", COUNT, "parallel.chunks")},
    {THEIRS("--num-virtual-stages-per-pipeline-rank", COUNT, "parallel.chunks")},
    {THEIRS("--num-layers-per-virtual-pipeline-stage", COUNT, "parallel.chunks"), ""},
    {THEIRS("--microbatch-group-size-per-virtual-pipeline-stage", COUNT,
            "parallel.microbatch_group")},
    {THEIRS("--microbatch-group-size-per-vp-stage", COUNT, "parallel.microbatch_group")},
    {THEIRS("--pipeline-model-parallel-layout", WORD, "parallel.stage_layers"), ""},
    {THEIRS("--decoder-first-pipeline-num-layers", COUNT, "parallel.stage_layers"), ""},
    {THEIRS("--decoder-last-pipeline-num-layers", COUNT, "parallel.stage_layers"), ""},
    {THEIRS("--account-for-embedding-in-pipeline-split", FLAG, NULL)},
    {THEIRS("--account-for-loss-in-pipeline-split", FLAG, NULL)},
    {THEIRS("--defer-embedding-wgrad-compute", FLAG, "habits.deferred_head_gradients"), ""},
    {THEIRS("--wgrad-deferral-limit", COUNT, "habits.deferred_head_gradients"), ""},
    {THEIRS("--no-overlap-p2p-communication", FLAG, "overlap.pp"), "true=false"},
    {THEIRS("--no-scatter-gather-tensors-in-pipeline", FLAG, "habits.scatters_transfers"),
     "true=false"},

    {THEIRS("--use-distributed-optimizer", FLAG, "parallel.zero"), "true=1"},
    {THEIRS("--num-distributed-optimizer-instances", COUNT, "parallel.shard"), ""},
    {THEIRS("--overlap-grad-reduce", FLAG, "overlap.dp")},
    {THEIRS("--overlap-param-gather", FLAG, "habits.overlap_param_gather")},
    {THEIRS("--ddp-bucket-size", COUNT, "buckets.size")},
    {THEIRS("--ddp-pad-buckets-for-high-nccl-busbw", FLAG, "buckets.pad_for_high_busbw")},
    {THEIRS("--use-torch-fsdp2", FLAG, "parallel.zero"), "true=3"},
    {THEIRS("--torch-fsdp2-no-reshard-after-forward", FLAG, "fsdp.reshard_after_forward"),
     "true=false"},
    {THEIRS("--use-megatron-fsdp", FLAG, "parallel.zero"), "true=3"},
    {THEIRS("--use-custom-fsdp", FLAG, "parallel.zero"), "true=3"},
    {THEIRS("--data-parallel-sharding-strategy", WORD, "parallel.zero"), ""},

    {THEIRS("--recompute-granularity", WORD, "recompute"), "selective=selective full=full"},
    {THEIRS("--recompute-activations", FLAG, "recompute"), "true=selective"},
    {THEIRS("--checkpoint-activations", FLAG, "recompute"), "true=full",
     .new_name = "--recompute-granularity full"},
    {THEIRS("--recompute-method", WORD, "recompute"), "uniform= block="},
    {THEIRS("--recompute-num-layers", COUNT, "recompute"), ""},
    {THEIRS("--checkpoint-num-layers", COUNT, "recompute"), ""},
    {THEIRS("--recompute-modules", WORD, "recompute"), ""},
    {THEIRS("--moe-layer-recompute", FLAG, "recompute"), "true=selective",
     .new_name = "--recompute-modules moe"},
    {THEIRS("--fine-grained-activation-offloading", FLAG, NULL)},
    {THEIRS("--offload-modules", WORD, "recompute.offload_modules"), ""},
    {THEIRS("--cuda-graph-impl", WORD, "cuda_graphs"),
     "none= local= transformer_engine= full_iteration="},
    {THEIRS("--cuda-graph-modules", WORD, "cuda_graphs"), ""},
    {THEIRS("--cuda-graph-scope", WORD, "cuda_graphs"), ""},
    {THEIRS("--enable-cuda-graph", FLAG, "cuda_graphs"), ""},
    {THEIRS("--external-cuda-graph", FLAG, "cuda_graphs"), ""},

    {THEIRS("--transformer-impl", WORD, "kernels.attention"),
     "transformer_engine= local=fused-softmax"},
    {THEIRS("--attention-backend", WORD, "kernels.attention"),
     "auto= fused=vendor flash=flash2 unfused=fused-softmax local=fused-softmax"},
    {THEIRS("--use-flash-attn", FLAG, NULL)},
    {THEIRS("--use-flash-attn-v1", FLAG, "kernels.attention"), "true=flash1"},
    {THEIRS("--use-flash-attn-triton", FLAG, "kernels.attention"), "true=flash1"},
    {THEIRS("--use-flash-attn-v2", FLAG, "kernels.attention"), "true=flash2"},
    {THEIRS("--no-masked-softmax-fusion", FLAG, NULL)},
    {THEIRS("--cross-entropy-loss-fusion", FLAG, "kernels.jit_loss"), ""},
    {THEIRS("--cross-entropy-fusion-impl", WORD, "kernels.fused_loss"), "native= te="},
    {THEIRS("--no-bias-swiglu-fusion", FLAG, "kernels.fused_gate"), "true=false"},
    {THEIRS("--no-rope-fusion", FLAG, "kernels.fused_rotary"), "true=false"},
    {THEIRS("--no-bias-dropout-fusion", FLAG, "kernels.fused_dropout"), "true=false"},
    {THEIRS("--no-gradient-accumulation-fusion", FLAG, "kernels.fused_accumulation"), "true=false"},
    {0},
};

static const char no_effect[] =
    /* launchers */
    "--node-rank --master-* --rdzv-* --standalone --max-restarts --tee --redirects --role "
    "--hostfile --use-env --local-rank --distributed-backend --distributed-timeout-* "
    /* the optimizer's numbers, initialisation and the length of training */
    "--lr --lr-* --min-lr --decoupled-* --*weight-decay* --clip-grad --adam-* --sgd-* --muon-* "
    "--lion-* --*loss-scale* --hysteresis --*init-method* --seed --*-random-init --train-iters "
    "--train-samples --train-tokens --exit-* --*opt-param-scheduler --*-lr-scheduler "
    "--use-cpu-initialization --no-initialization --init-model-with-meta-device "
    /* data and tokenizers */
    "--*data-path --data-* --*-data-args-path --split --mock-data --num-workers --dataloader-* "
    "--num-dataset-builder-threads --*mmap* --no-create-attention-mask-in-dataloader --vocab-file "
    "--merge-file --vocab-extra-ids --tokenizer-* --tiktoken-* --legacy-tokenizer "
    "--trust-remote-code --eod-mask-loss --reset-position-ids --fim-* --no-data-sharding "
    /* logs, evaluation and checkpoints */
    "--log-* --no-log-* --logging-level --timing-log-* --*tensorboard* --wandb-* --*one-logger* "
    "--app-tag-* --*profile* --record-memory-history --memory-snapshot-path --*straggler* --eval-* "
    "--save --save-* --load --load-* --no-save-* --no-load-* --*ckpt* --async-save --finetune "
    "--pretrained-checkpoint --rerun-mode --*check-for-* --check-weight-* --adlr-* --*-ft-* "
    "--manual-gc* --no-manual-gc-eval --no-barrier-with-level-1-timing "
    /* numbers inside kernels of the same cost */
    "--use-mcore-models --no-position-embedding --norm-epsilon --layernorm-epsilon "
    "--apply-layernorm-1p --rotary-* --rope-* --use-rope-scaling --yarn-* --mscale* "
    "--original-max-position-embeddings --openai-gelu --squared-relu --glu-linear-offset "
    "--activation-func-clamp-value --attention-softmax-in-fp32 --*query-key-layer-scaling "
    "--calculate-per-token-loss --ddp-average-in-collective "
    "--reuse-grad-buf-for-mxfp8-param-ag --*layer-wise-param-layout "
    "--fp8-amax-* --fp8-margin --fp8-interval --*te-rng-tracker --enable-experimental "
    "--moe-aux-loss-coeff --moe-z-loss-coeff --moe-input-jitter-eps --moe-per-layer-logging "
    "--moe-router-* --moe-token-drop-policy --dsa-indexer-loss-coeff --cuda-graph-warmup-steps "
    "--mtp-loss-scaling-factor "
    "--moe-paged-stash-* --moe-hybridep-* --moe-permute-fusion-into-hybridep "
    "--moe-use-grouped-tensor "
    "--moe-mlp-glu-interleave-size --tp-comm-overlap-cfg --tp-comm-bootstrap-backend "
    "--deepspeed-config "
    "--no-pipeline-parallel";

static const char unmodelled[] =
    "--mtp-hybrid-override-pattern --mtp-loss-early-backward --keep-mtp-in-bf16 "
    "--fp32-residual-connection --apply-residual-connection-post-layernorm "
    "--dsa-indexer-topk-freq=1 --disable-mamba-mem-eff-path --qk-l2-norm --no-rope-freq "
    "--reset-attention-mask --sft "
    "--use-checkpoint-args --no-fp8-wgrad --fp4-recipe=nvfp4 --muon-num-ns-steps=5 "
    "--first-last-layers-bf16 --num-layers-at-*-in-bf16 "
    "--moe-combine-bwd-dtype=bf16 --activation-offload-fraction=1|1.0 "
    "--min-offloaded-tensor-size=1048576 --delta-offload-bytes-across-pp-ranks "
    "--fp16-lm-cross-entropy --main-params-dtype=fp32 "
    "--no-bias-gelu-fusion --no-persist-layer-norm "
    "--disable-jit-fuser --deterministic-mode --optimizer-cuda-graph "
    "--delay-offload-until-cuda-graph "
    "--empty-unused-memory-level --distribute-saved-activations --cpu-offloading* "
    "--partition-activations --deepspeed-activation-checkpointing "
    "--overlap-cpu-optimizer-d2h-h2d --use-torch-optimizer-for-cpu-offload --no-pin-cpu-* "
    "--ddp-num-buckets --ddp-reduce-scatter-with-fp32-accumulation --no-align-* "
    "--overlap-param-gather-with-optimizer-step --overlap-p2p-communication-warmup-flush "
    "--use-ring-exchange-p2p "
    "--*tp-comm-overlap-?g --*tp-comm-overlap-rs* "
    "--disable-tp-comm-* --hierarchical-context-parallel-sizes --*-context-parallel --use-nccl-ub "
    "--use-sharp --nccl-communicator-config-path --*fsdp* --outer-dp-sharding-strategy=no_shard "
    "--overlap-dispatch-backward-with-experts-wgrad --ep-overlap-early-attn-memory-release "
    "--moe-router-force-biased --moe-paged-stash "
    "--moe-expert-rank-capacity-factor "
    "--moe-router-dtype --moe-extended-tp --moe-use-legacy-grouped-gemm";

static const char refused[] =
    /* other models */
    "--decoder-num-layers --hybrid-*-ratio --bert-* --retro-* "
    "--heterogeneous-layers-* "
    /* images and sound */
    "--vision* --*-vision* --*visual* --vit-* --img-* --image-* --patch-dim --*-tiles --use-tiling "
    "--use-thumbnail --pixel-shuffle --num-frames --video-* --audio-* --sound-* --mm-* "
    "--language-model-type "
    /* frozen weights, adapters, teachers and rewards */
    "--freeze-* --*lora --lora-* --adapter-* --*peft* --train-type=full --finetuning-type=full "
    "--stage=pt|pretrain|sft --*teacher* --kd --kd-* --export-kd-* "
    "--export-*quant* --compression-training --perform-rl-step --rl-* --langrl-* --*grpo* --ppo-* "
    "--dpo* --*-dpo --rlhf-* --reward-* --rollout-* "
    /* no training */
    "--skip-train --eval-only --inference --inference-dynamic-* --num-tokens-to-generate "
    /* other programs' settings */
    "--yaml-cfg --model-name-or-path --per-device-train-batch-size";

#define FSDP                                                                                       \
    "--use-distributed-optimizer=true --use-megatron-fsdp=true --ckpt-format=fsdp_dtensor "        \
    "--data-parallel-sharding-strategy="
#define PRECISE " --use-precision-aware-optimizer=true"

static const SimEditRule edits[] = {
    {"parallel.shard", "null", .theirs = "--num-distributed-optimizer-instances=null"},
    {"recompute", "full",
     .theirs = "--recompute-granularity=full --recompute-method=uniform --recompute-num-layers=1 "
               "--recompute-modules=null --recompute-activations=null"},
    {"recompute.modules", "*", .theirs = "--recompute-granularity=selective --recompute-modules=%"},
    {"kernels.attention", "flash2", "--use-flash-attn=true", "--use-legacy-models=true"},
    {"kernels.attention", "flash2", "--use-flash-attn=true", "--deepspeed=true"},
    {"kernels.attention", "flash2", NULL, "--transformer-impl=local"},
    {"kernels.fused_loss", "true",
     .theirs = "--cross-entropy-loss-fusion=true --cross-entropy-fusion-impl=te"},
    {"parallel.zero", "1", .theirs = "--use-distributed-optimizer=true"},
    {"parallel.zero", "2", .theirs = FSDP "optim_grads"},
    {"parallel.zero", "3", .theirs = FSDP "optim_grads_params --init-model-with-meta-device=true"},
    {"habits.model_init", "sharded", .theirs = "--init-model-with-meta-device=true"},
    {"optimizer_state_dtype", "bf16", .theirs = "--exp-avg-dtype=% --exp-avg-sq-dtype=%" PRECISE},
    {"offload_optimizer.device", "cpu",
     .theirs = "--optimizer-cpu-offload=true --optimizer-offload-fraction=1" PRECISE},
    {"devices", "*", .theirs = NULL},
    {0},
};

const SimFormat sim_format_megatron = {
    .name = "Megatron",
    .own_keys = "-*",
    .keys = keys,
    .edits = edits,
    .no_effect = no_effect,
    .unmodelled = unmodelled,
    .refused = refused,
    .translate = sim_megatron_translate,
    .finish = sim_megatron_finish,
};
