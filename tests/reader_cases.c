/* The expected values follow DeepSpeed's runtime/config.py, Megatron-LM's training/arguments.py
 * and PaddleNLP's trainer/training_args.py. */
#include "reader_cases.h"

#define DS "job model=llama3-8b seq=128 "
#define DS_JOB DS "parallel.dp=4 global_batch=8 micro_batch=1 "
#define BF16 "{'bf16': {'enabled': true}, "

#define SHAPE "--num-layers 8 --hidden-size 512 --num-attention-heads 8 --vocab-size 1000 "
#define BATCH                                                                                      \
    "--seq-length 128 --max-position-embeddings 256 --micro-batch-size 1 --global-batch-size 64 "
#define FLAGS SHAPE BATCH "--bf16 "
#define EXPERTS FLAGS "--num-experts 8 --moe-grouped-gemm "
#define PP4 FLAGS "--pipeline-model-parallel-size 4 "

#define PADDLE_BASE                                                                                \
    "{'max_seq_length': 128, 'per_device_train_batch_size': 2, 'bf16': true, 'fp16_opt_level': "   \
    "'O2', "
#define PADDLE PADDLE_BASE "'model_name_or_path': 'meta-llama/Meta-Llama-3.1-8B-Instruct', "
#define STAGE1 PADDLE "'sharding': 'stage1', "

const ReaderCase reader_cases[] = {
    /* DeepSpeed */
    {BF16 "'zero_optimization': {'stage': 3, 'reduce_bucket_size': 'auto', 'sub_group_size': '5e8',"
          "'prefetch_bucket_size': 'auto', 'stage3_param_persistence_threshold': 'auto'}}",
     DS_JOB "model.hidden=1024",
     "framework=deepspeed|parallel.zero=3|zero_optimization.reduce_bucket_size=1048576|"
     "zero_optimization.stage3_prefetch_bucket_size=943718|zero_optimization.sub_group_size=5e8|"
     "zero_optimization.stage3_param_persistence_threshold=10240"},
    {"{'train_batch_size': 64}", DS "devices=8", "micro_batch=8|precision=fp32|~trains in fp32"},
    {BF16 "'train_micro_batch_size_per_gpu': 2}", DS "devices=8", "global_batch=16"},
    {BF16 "'train_batch_size': 64, 'gradient_accumulation_steps': 4}", DS "devices=8",
     "micro_batch=2"},
    {BF16 "'train_batch_size': 64, 'gradient_accumulation_steps': 4, "
          "'train_micro_batch_size_per_gpu': 2}",
     DS, "parallel.dp=8"},
    {BF16 "'train_batch_size': 64, 'gradient_accumulation_steps': 1}", DS_JOB,
     "global_batch=8|micro_batch=1|~train_batch_size: overridden|~gives way"},
    {BF16 "'train_batch_size': 8}", DS "devices=64", "!job: train_batch_size|!global_batch=64"},
    {BF16 "'train_batch_size': 'auto'}", "job", "!train_batch_size is \"auto\"|!seq|!model"},
    {"{'fp16': {'enabled': 'auto'}, 'bf16': {'enabled': 'auto'}}", DS_JOB, "precision=bf16|~auto"},
    {"{'fp16': {'enabled': 'auto'}, 'bf16': {'enabled': 'auto'}}", DS_JOB "precision=fp16",
     "precision=fp16"},
    {BF16 "'fp16': {'enabled': true}}", DS_JOB, "!job: fp16.enabled"},
    {BF16 "'zero_optimization': {'stage': 3, 'cpu_offload': true, 'cpu_offload_params': true}}",
     DS_JOB,
     "offload_optimizer.device=cpu|offload_param.device=cpu|~the new name is offload_param.device"},
    {BF16 "'zero_optimization': {'stage': 3}}",
     DS_JOB "zero_optimization.stage=2 zero_optimization.offload_optimizer.device=cpu",
     "parallel.zero=2|offload_optimizer.device=cpu"},
    {BF16 "'zero_optimization': {'stage': 3}}", DS_JOB "zero_optimization.stage=2 parallel.zero=1",
     "parallel.zero=1"},
    {BF16 "'zero_optimization': {'stage': 3}}", DS_JOB "zero_optimization.stag=2", "!unknown key"},
    {BF16 "'zero_optimization': {'stage': 4}}", DS_JOB, "!job: zero_optimization.stage"},
    {BF16 "'zero_optimization': {'overlap_com': true}}", DS_JOB,
     "overlap=|~did you mean zero_optimization.overlap_comm?"},
    {BF16 "'offload_param': {'device': 'cpu'}}", DS_JOB,
     "offload_param=|~did you mean zero_optimization.offload_param.device?"},
    {BF16 "'tensor_parallel': {'autotp_size': 2}, 'sequence_parallel_size': 2}",
     DS "devices=16 global_batch=8", "parallel.dp=4|parallel.cp_exchange=all-to-all"},
    {BF16 "'optimizer': {'type': 'SGD', 'params': {'momentum': 0.9, 'lr': 1}}}", DS_JOB,
     "optimizer=momentum"},
    {"{'model': 'llama3-8b', 'zero_optimization': {'stage': 2, 'reduce_bucket_size': 1e8}}",
     "job seq=128 global_batch=1", "framework=deepspeed|parallel.zero=2|precision="},

    /* Megatron: defaults, then flags, then the shell */
    {SHAPE BATCH, "job devices=2",
     "model.ffn=2048|model.learned_positions=256|model.tied_embeddings=true|model.bias=true|"
     "model.dropout=true|precision=fp32|overlap.dp=false|habits.overlap_param_gather=false|~fp32"},
    {FLAGS "--swiglu", "job", "model.ffn=1344|model.norm=layer|model.rotary=false|model.bias=true"},
    {FLAGS "--no-rope-fusion --no-gradient-accumulation-fusion", "job",
     "kernels.fused_rotary=false|kernels.fused_accumulation=false|kernels.fused_gate="},
    {FLAGS "--no-bias-swiglu-fusion --no-bias-dropout-fusion --no-bias-gelu-fusion", "job",
     "kernels.fused_gate=false|kernels.fused_dropout=false|~--no-bias-gelu-fusion: not modelled"},
    {PP4 "--use-legacy-models --no-scatter-gather-tensors-in-pipeline", "job",
     "habits.scatters_transfers=false"},
    {FLAGS "--fp8-format hybrid --fp8-param-gather", "job",
     "fp8_recipe=delayed|fp8_param_gather=true"},
    {FLAGS "--fp8-format e4m3 --fp8-recipe mxfp8 --fp8-output-proj", "job",
     "precision=mxfp8|fp8_recipe=|fp8_parts=[\"head\"]"},
    {FLAGS "--fp8-recipe blockwise", "job", "precision=bf16|fp8_recipe="},
    {FLAGS "--fp4-format e2m1 --fp4-param-gather", "job", "precision=nvfp4|fp8_param_gather=true"},
    {FLAGS "--fp4-format e2m1 --fp8-format hybrid", "job", "!keep one"},
    {FLAGS "--use-precision-aware-optimizer --exp-avg-dtype bf16 --exp-avg-sq-dtype bf16", "job",
     "optimizer_state_dtype=bf16|~remainders"},
    {FLAGS "--exp-avg-dtype bf16", "job", "!--use-precision-aware-optimizer"},
    {EXPERTS
     "--moe-token-dispatcher-type flex --expert-model-parallel-size 4 --moe-deepep-num-sms 24 "
     "--overlap-moe-expert-parallel-comm --delay-wgrad-compute",
     "job", "moe.dispatcher=deepep|moe.sms=24|moe.overlap=true|kernels.fused_permute=false"},
    {EXPERTS "--moe-token-dispatcher-type flex --moe-flex-dispatcher-backend hybridep "
             "--expert-model-parallel-size 4 "
             "--cuda-graph-impl local --cuda-graph-scope full_iteration",
     "job", "moe.dispatcher=hybridep|cuda_graphs=[\"full_iteration\"]"},
    {EXPERTS "--moe-flex-dispatcher-backend hybridep --cuda-graph-modules attn", "job",
     "moe.dispatcher=all-gather|cuda_graphs="},
    {EXPERTS "--moe-token-dispatcher-type flex --moe-flex-dispatcher-backend deepepv2", "job",
     "moe.dispatcher=deepepv2"},
    {EXPERTS "--moe-enable-deepep", "job", "!flex"},
    {EXPERTS "--delay-wgrad-compute", "job", "!--overlap-moe-expert-parallel-comm"},
    {EXPERTS "--moe-router-num-groups 4 --moe-router-group-topk 2 --moe-permute-fusion --swiglu "
             "--moe-router-force-load-balancing --moe-latent-size 128",
     "job",
     "model.expert_groups=4|model.top_groups=2|kernels.fused_permute=true|moe.balanced=true|model."
     "expert_latent=128|kernels.fused_weighting="},
    {EXPERTS "--cuda-graph-impl transformer_engine --cuda-graph-modules attn moe_router", "job",
     "cuda_graphs=[\"attn\",\"moe_router\"]|kernels.fused_weighting=false"},
    {FLAGS "--hybrid-layer-pattern 'M-M|*-/*-/*-' --pipeline-model-parallel-size 2", "job",
     "model.layers=5|model.blocks=[\"mamba2\",\"mlp\",\"mamba2\",\"attention\",\"mlp\"]|model."
     "mamba2.heads=16|"
     "parallel.stage_layers=[3,2]|model.mtp_layers=2|model.mtp_blocks=attention+mlp"},
    {FLAGS "--hybrid-layer-pattern MX", "job", "!a sign that is not modelled"},
    {EXPERTS "--num-layers 2 --experimental-attention-variant gdn --linear-attention-freq 2 "
             "--moe-layer-freq 2",
     "job", "model.blocks=[\"delta_net+experts\",\"attention+mlp\"]|model.delta_net.key_heads=16"},
    {PP4 "--mtp-num-layers 1 --pipeline-model-parallel-layout 'Ett|tt|tt|ttmL'", "job",
     "model.mtp_layers=1|parallel.stage_layers=[2,2,2,2]"},
    {FLAGS "--optimizer dist_muon", "job", "optimizer=muon|parallel.zero=1"},
    {FLAGS "--recompute-granularity selective --recompute-modules layernorm gdn mlp", "job",
     "recompute.modules=[\"layernorm\",\"mlp\"]|~gdn is not modelled"},
    {EXPERTS "--moe-layer-recompute", "job",
     "recompute.modules=[\"core_attn\",\"moe\"]|~deprecated"},
    {EXPERTS "--recompute-activations --fine-grained-activation-offloading --offload-modules "
             "fused_group_mlp",
     "job",
     "recompute.modules=[\"core_attn\"]|recompute.offload_modules=[\"expert_fc1\",\"moe_act\"]"},
    {FLAGS "--num-query-groups 2", "job", "model.kv_heads=|~without --group-query-attention"},
    {FLAGS "--fp8-format hybrid --grad-reduce-in-bf16", "job", "precision=fp8|grad_dtype=bf16"},
    {BATCH "--bf16 --num-layers 2 --hidden-size 64 --num-attention-heads 2 --tokenizer-type "
           "Llama2Tokenizer",
     "job", "model.vocab=32000|~Llama2Tokenizer"},
    {EXPERTS "--expert-model-parallel-size 4 --tensor-model-parallel-size 2 --sequence-parallel",
     "job", "parallel.dp=4|parallel.expert_tp=2|moe.dispatcher=all-gather|model.top_k=2"},
    {EXPERTS "--moe-layer-freq '([0]*3+[1]*5)' --moe-expert-capacity-factor 1.5", "job",
     "model.dense_layers=3|moe.pad_to_capacity=false"},
    {FLAGS "--multi-latent-attention --kv-lora-rank 64 --qk-layernorm", "job",
     "model.mla.kv_rank=64|model.mla.v_dim=128|model.qk_norm="},
    {PP4 "--num-layers-per-virtual-pipeline-stage 1", "job", "parallel.chunks=2"},
    {PP4 "--num-layers-per-virtual-pipeline-stage 3", "job", "!chunks of 3"},
    {PP4 "--decoder-first-pipeline-num-layers 1 --decoder-last-pipeline-num-layers 1", "job",
     "parallel.stage_layers=[1,3,3,1]"},
    {PP4 "--num-layers 7 --account-for-loss-in-pipeline-split", "job",
     "parallel.stage_layers=[2,2,2,1]"},
    {PP4 "--pipeline-model-parallel-layout \"Et*2|(t|)*6,L\"", "job",
     "parallel.chunks=2|parallel.stage_layers=[2,1,1,1,1,1,1,0]"},
    {FLAGS "--recompute-granularity full --recompute-method block --recompute-num-layers 2", "job",
     "recompute.layers=2"},
    {FLAGS "--checkpoint-activations --checkpoint-num-layers 4", "job",
     "recompute.group=4|~deprecated"},
    {FLAGS "--recompute-granularity full --recompute-num-layers 2 --use-torch-fsdp2",
     "job devices=8", "!not modelled with zero 3"},
    {FLAGS "--position-embedding-type yarn", "job", "kernels.fused_rotary=false"},
    {FLAGS "--position-embedding-type mrope", "job", "kernels.fused_rotary=false"},
    {FLAGS "--cross-entropy-loss-fusion --cross-entropy-fusion-impl te", "job",
     "kernels.fused_loss=true|kernels.jit_loss="},
    {FLAGS "--deepspeed --ds-sequence-parallel-size 4 --use-flash-attn-triton", "job devices=8",
     "parallel.dp=2|parallel.cp=4|parallel.cp_exchange=all-to-all|kernels.attention=flash1"},
    {FLAGS "--vision-model-type clip --img-h 336", "job", "!kind of job that is not modelled"},
    {FLAGS "--perform-rl-step --grpo-group-size 8", "job", "!--perform-rl-step"},
    {FLAGS "--lora-rank 8", "job", "!--lora-rank"},
    {FLAGS "--recompute-granularity full --recompute-method block", "job recompute=none",
     "recompute=none"},
    {FLAGS "--use-distributed-optimizer --num-distributed-optimizer-instances 2", "job devices=16",
     "parallel.zero=1|parallel.shard=8"},
    {FLAGS "--use-tp-pp-dp-mapping --context-parallel-size 2 --cp-comm-type a2a", "job",
     "parallel.order=tp-cp-ep-pp-dp|parallel.cp_exchange=all-to-all"},
    {FLAGS "--sequence-paralel --no-rope-freq 1", "job",
     "~did you mean --sequence-parallel?|~--no-rope-freq: 1 is not"},
    {FLAGS "--tensor-model-parallel-size 3", "job", "!job: --tensor-model-parallel-size"},
    {FLAGS "--seq-length 4,096", "job", "!--seq-length: \"4,096\""},
    {FLAGS "--overlap-param-gather", "job", "!--overlap-grad-reduce"},
    {BATCH "--bf16 --hidden-dropout 0 --attention-dropout 0", "job model=llama3-8b",
     "model.ffn=14336|model.dropout=false"},
    {FLAGS, "job model=llama3-8b", "model.hidden=4096|model.learned_positions=|~is replaced by"},
    {FLAGS "--multi-latent-attention", "job model=llama3-8b", "model.mla=|~is replaced by"},
    {FLAGS, "source/workloads/models/llama3-8b.json job",
     "model.hidden=512|model.kv_heads=|model.gated=false|~replaces"},
    {FLAGS "\\\r\n  --seq-length=64 # --seq-length 32\r\n\u2013-micro-batch-size '2'", "job",
     "seq=64|micro_batch=2"},
    {"N=${NODES:-2}\nexport TP=2\nA=(\n" FLAGS
     "# it's a comment\n)\nA+=(--tensor-model-parallel-size $TP)\n"
     "B=\"--global-batch-size $((TP * (N + 6)))\"\nmkdir --parents x\n"
     "srun --gres gpu:8 torchrun --nproc_per_node=8 --nnodes $N pretrain_gpt.py ${A[@]} $B 2>&1 | "
     "tee log",
     "job", "parallel.dp=8|parallel.tp=2|global_batch=16"},
    {"A=(" FLAGS ")\nB=(--swiglu)\npython pretrain_gpt.py ${A[@]}", "job",
     "model.gated=false|~no command uses B"},
    {"A=(" FLAGS ")\nB=(--swiglu)\n", "job", "model.gated=true"},
    {FLAGS "\ncat <<EOT > help\ndon't use --swiglu\nEOT\n--seq-length 64", "job",
     "model.gated=false|seq=64"},
    {"// run with --set\n{\"train_batch_size\" 8}", DS, "!not valid JSON"},
    {FLAGS "$MORE", "job", "precision=bf16|~$MORE has no value"},
    {FLAGS "--tensor-model-parallel-size $TP --seq-length <SEQ> --save $OUT", "job",
     "!is $TP|!is <SEQ>"},
    {FLAGS "--tensor-model-parallel-size $TP", "job parallel.tp=2", "parallel.tp=2"},
    {"torchrun --nproc_per_node 8 --nnodes $N pretrain_gpt.py " FLAGS, "job", "!--nnodes is $N"},
    {"torchrun --nproc_per_node 8 --nnodes $N pretrain_gpt.py " FLAGS, "job parallel.dp=32",
     "parallel.dp=32"},
    {"torchrun --nproc_per_node 8 pretrain_gpt.py " FLAGS, "job parallel.dp=32",
     "parallel.dp=32|~gives way"},
    {"python pretrain_bert.py " FLAGS, "job", "!pretrain_bert.py"},

    /* PaddleNLP */
    {PADDLE "'sep_parallel_degree': 2}", "job devices=8 context_parallel_degree=1",
     "parallel.cp=2"},
    {PADDLE "'use_fused_rope': true}", "job",
     "kernels.fused_rotary=true|kernels.fused_dropout=false|kernels.fused_accumulation=false"},
    {PADDLE "'tensor_parallel_degree': 2, 'pipeline_parallel_degree': 2, "
            "'tensor_parallel_config': 'enable_mp_async_allreduce "
            "enable_mp_fused_linear_param_grad_add', "
            "'pipeline_parallel_config': 'disable_partial_send_recv'}",
     "job", "kernels.fused_accumulation=true|habits.scatters_transfers=false"},
    {STAGE1 "'tensor_parallel_degree': 2, 'gradient_accumulation_steps': 3}", "job devices=16",
     "model.name=llama3-8b|framework=paddle|parallel.dp=8|global_batch=48|grad_dtype=bf16|"
     "kernels.attention=unfused|overlap.dp=false|parallel.order=tp-cp-ep-shard-pp-dp"},
    {STAGE1 "'sharding_parallel_degree': 4, 'data_parallel_degree': 2, "
            "'hybrid_parallel_topo_order': 'sharding_first'}",
     "job", "parallel.dp=8|parallel.shard=4|parallel.order=tp-cp-ep-pp-shard-dp"},
    {STAGE1
     "'amp_master_grad': true, 'sharding_parallel_config': 'split_param,enable_stage1_overlap'}",
     "job devices=8 sharding_comm_buffer_size_MB=64",
     "paddle.split_param=true|overlap.dp=true|grad_dtype=fp32|sharding_comm_buffer_size_MB=64"},
    {STAGE1 "'pipeline_parallel_degree': 2, 'sharding_parallel_config': 'enable_stage1_overlap'}",
     "job devices=8", "overlap.dp=false|~ignores enable_stage1_overlap"},
    {STAGE1 "'pipeline_parallel_degree': 2, 'pipeline_parallel_config': 'use_dualpipev', "
            "'virtual_pp_degree': 1}",
     "job gradient_accumulation_steps=8", "parallel.schedule=dualpipev|parallel.chunks="},
    {PADDLE "'recompute': true, 'recompute_granularity': 'core_attn', 'num_hidden_layers': 4}",
     "job tensor_parallel_degree=4", "recompute=selective|model.layers=4|parallel.tp=4"},
    {STAGE1 "'sharding_parallel_config': 'split_param'}", "job devices=8", "!amp_master_grad"},
    {STAGE1 "'sharding_parallel_config': 'split_parm'}", "job devices=8",
     "!did you mean split_param?"},
    {PADDLE "'sharding': 'stage2', 'pipeline_parallel_degree': 2}", "job devices=8", "!use stage1"},
    {PADDLE "'sharding': 'offload'}", "job", "!offload needs"},
    {PADDLE_BASE "'model_name_or_path': 'someone/unheard-of'}", "job", "!someone/unheard-of"},
    {PADDLE_BASE "'model_name_or_path': 'someone/unheard-of'}", "job model=llama2-7b",
     "model.vocab=32000"},

    /* The same arithmetic in a workload */
    {"{'devices': 32, 'gradient_accumulation_steps': 4}", DS "parallel.tp=4",
     "parallel.dp=8|global_batch=32"},
    {"{'devices': 30, 'global_batch': 8}", DS "parallel.tp=4", "!devices=32"},
    {"{'devices': 32, 'global_batch': 8, 'parallel': {'dp': 8}}", DS, "!devices (32)"},
};

const int n_reader_cases = G_N_ELEMENTS(reader_cases);
