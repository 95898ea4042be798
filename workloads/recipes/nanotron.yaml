# nanotron: a small Llama on 16 GPUs
model:
  dtype: bfloat16
  model_config:
    num_hidden_layers: 24
    hidden_size: 2048
    num_attention_heads: 16
    intermediate_size: 8192
    vocab_size: 65_536
parallelism: {dp: 8, tp: 2, pp: 1, tp_mode: REDUCE_SCATTER}
tokens: {sequence_length: 4096, micro_batch_size: 2, batch_accumulation_per_replica: 8}
optimizer: {zero_stage: 1, accumulate_grad_in_fp32: true}
