# axolotl: QLoRA on Mistral NeMo
base_model: mistralai/Mistral-Nemo-Instruct-2407
adapter: qlora
load_in_4bit: true
lora_r: 16
lora_target_linear: true
sequence_len: 2048
sample_packing: true
micro_batch_size: 1
gradient_accumulation_steps: 8
gradient_checkpointing: true
optimizer: paged_adamw_8bit
learning_rate: 2e-4
