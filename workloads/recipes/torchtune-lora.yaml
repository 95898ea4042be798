# torchtune: LoRA on Llama 3.2 3B
#   tune run lora_finetune_single_device --config torchtune-lora.yaml
model:
  _component_: torchtune.models.llama3_2.lora_llama3_2_3b
  lora_attn_modules: [q_proj, v_proj]
  apply_lora_to_mlp: True
  lora_rank: 32
tokenizer:
  max_seq_len: 2048
dataset:
  packed: True
loss:
  _component_: torchtune.modules.loss.CEWithChunkedOutputLoss
batch_size: 2
dtype: bf16
enable_activation_checkpointing: True
