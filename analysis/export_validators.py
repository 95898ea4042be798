"""The checks that Megatron and DeepSpeed make before they train, run without a GPU.

Each function raises what the tool would. No model is built and no step is taken.
"""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import torch
from deepspeed.accelerator import get_accelerator
from deepspeed.runtime.config import DeepSpeedConfig
from deepspeed.runtime.engine import DeepSpeedEngine
from megatron.core import parallel_state
from megatron.training import argument_utils, arguments
from torch.testing._internal.distributed.fake_pg import FakeStore

# What an export leaves to its user.
USERS_FLAGS = "--mock-data --tokenizer-type NullTokenizer --train-iters 10 --lr 1e-4"
USERS_FLAGS += " --eval-iters 0 --eval-interval 10"

# An H100 with a current Transformer Engine.
HOPPER = {
    "torch.cuda.get_device_capability": lambda: (9, 0),
    "megatron.training.arguments.get_device_arch_version": lambda: 9,
    "megatron.training.arguments.is_te_min_version": lambda *_: True,
    "megatron.core.transformer.transformer_config.is_te_min_version": lambda *_: True,
    "megatron.core.models.common.embeddings.rope_utils.fused_apply_rotary_pos_emb": object(),
}


@contextmanager
def fake_world(n_devices: int) -> Iterator[None]:
    torch.distributed.init_process_group("fake", store=FakeStore(), rank=0, world_size=n_devices)
    try:
        yield
    finally:
        parallel_state.destroy_model_parallel()
        torch.distributed.destroy_process_group()


def form_groups(args: Any) -> None:
    with fake_world(args.world_size):
        parallel_state.initialize_model_parallel(
            args.tensor_model_parallel_size,
            args.pipeline_model_parallel_size,
            args.virtual_pipeline_model_parallel_size,
            context_parallel_size=args.context_parallel_size,
            expert_model_parallel_size=args.expert_model_parallel_size,
            expert_tensor_parallel_size=args.expert_tensor_parallel_size,
            num_distributed_optimizer_instances=args.num_distributed_optimizer_instances,
            order="tp-cp-ep-pp-dp" if args.use_tp_pp_dp_mapping else "tp-cp-ep-dp-pp",
            create_gloo_process_groups=False,
        )


def check_megatron(flags: str, environment: dict[str, str], n_devices: int) -> None:
    """Its parser, validate_args, every config that pretrain_gpt.py makes, and its groups."""
    with ExitStack() as stack:
        for name, stand_in in HOPPER.items():
            stack.enter_context(patch(name, stand_in))
        stack.enter_context(patch.dict(os.environ, environment, WORLD_SIZE=str(n_devices)))
        words = ["pretrain_gpt.py", *shlex.split(f"{flags} {USERS_FLAGS}")]
        stack.enter_context(patch.object(sys, "argv", words))
        args = arguments.validate_args(arguments.parse_args())
        model = argument_utils.gpt_config_from_args(args)
        argument_utils.pretrain_cfg_container_from_args(args, model).validate()
        form_groups(args)


def check_deepspeed(config: dict[str, Any], n_replicas: int, has_stages: bool, sgd: bool) -> None:
    """Its config classes, and the engine's checks of the optimizer and the types."""
    groups = SimpleNamespace(get_data_parallel_world_size=lambda: n_replicas)
    engine = object.__new__(DeepSpeedEngine)
    torch.nn.Module.__init__(engine)
    world = SimpleNamespace(get_rank=lambda: 0, get_world_size=lambda: n_replicas)
    with patch("deepspeed.runtime.config.dist", world):
        engine._config = DeepSpeedConfig(config, groups)
    engine.pipeline_parallelism, engine.global_rank = has_stages, 0
    engine.client_optimizer = engine.client_lr_scheduler = None
    with patch.object(get_accelerator(), "is_fp16_supported", lambda: True):
        engine._do_sanity_check()
    optimizer = torch.optim.SGD if sgd else torch.optim.AdamW
    with patch("deepspeed.runtime.zero.utils.dist", world):
        engine._do_optimizer_sanity_check(optimizer([torch.nn.Parameter(torch.ones(1))]))
