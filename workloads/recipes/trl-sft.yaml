# TRL: all the weights of Qwen2.5 7B
model_name_or_path: Qwen/Qwen2.5-7B
dtype: bfloat16
max_length: 4096
packing: true
per_device_train_batch_size: 2
gradient_accumulation_steps: 4
use_liger_kernel: true
learning_rate: 1.0e-5
