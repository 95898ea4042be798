# LLaMA-Factory: LoRA on Llama 3.1 8B
model_name_or_path: meta-llama/Llama-3.1-8B-Instruct
finetuning_type: lora
lora_rank: 16
dataset: tickets
template: llama3
cutoff_len: 1024
per_device_train_batch_size: 1
gradient_accumulation_steps: 16
learning_rate: 2.0e-4
bf16: true
output_dir: out/tickets
