# MaxText: Gemma 2 9B on two slices of 32 chips
base_config: base.yml
model_name: gemma2-9b
per_device_batch_size: 2
max_target_length: 8192
ici_fsdp_parallelism: 32
dcn_data_parallelism: 2
remat_policy: save_qkv_proj
