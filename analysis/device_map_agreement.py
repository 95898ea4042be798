#!/usr/bin/env python3
"""Compares shardsim with diffusers, transformers and accelerate, on PyTorch's meta device.

For each model: its parameters, the arithmetic, kernels and peak activations of one call, its
checkpoint files, and its device maps under random budgets. Needs those packages, and no GPU.
"""

import argparse
import importlib
import json
import random
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from common import PROGRAM, ROOT

torch: Any = importlib.import_module("torch")
accelerate: Any = importlib.import_module("accelerate.utils.modeling")
diffusers: Any = importlib.import_module("diffusers")
transformers: Any = importlib.import_module("transformers")
hub: Any = importlib.import_module("huggingface_hub")
own_maps: Any = importlib.import_module("transformers.integrations.accelerate")
TorchDispatchMode: Any = importlib.import_module("torch.utils._python_dispatch").TorchDispatchMode
flop_registry: Any = importlib.import_module("torch.utils.flop_counter").flop_registry

STRATEGIES = ["auto", "balanced_low_0", "sequential"]
SHARD_BYTES = 2 * 10**9
SEQ = 1024

Json = dict[str, Any]


@dataclass
class Subject:
    name: str
    model: Any
    workload: Json
    call: Callable[[], object] | None = None


class Meter(TorchDispatchMode):  # type: ignore[misc]
    """Counts FLOPs, operations that make a tensor, and the most bytes alive among those."""

    def __init__(self) -> None:
        super().__init__()
        self.flops = self.kernels = self.live_bytes = self.peak_bytes = 0

    def release(self, size_bytes: int) -> None:
        self.live_bytes -= size_bytes

    def __torch_dispatch__(self, func: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        if func.overloadpacket in flop_registry:
            self.flops += flop_registry[func.overloadpacket](*args, **kwargs or {}, out_val=result)
        first = result[0] if isinstance(result, tuple | list) else result
        if torch.is_tensor(first) and not any(r.alias_info for r in func._schema.returns):
            if func is torch.ops.aten._unsafe_view.default:
                return result
            storage = first.untyped_storage()
            self.kernels += 1
            self.live_bytes += storage.nbytes()
            self.peak_bytes = max(self.peak_bytes, self.live_bytes)
            weakref.finalize(storage, self.release, storage.nbytes())
        return result


def flash_attention(query: Any, key: Any, value: Any, *_: Any, **__: Any) -> Any:
    """On the meta device, PyTorch would choose the attention that stores its scores."""
    repeats = query.shape[1] // key.shape[1]
    if repeats > 1:
        key, value = (t[:, :1].expand(-1, query.shape[1], -1, -1) for t in (key, value))
    return torch.ops.aten._scaled_dot_product_flash_attention(query, key, value)[0]


def build(config: Json) -> Any:
    keys = {key: value for key, value in config.items() if key != "_class_name"}
    name = config["_class_name"]
    if name == "AutoencoderKL":
        levels = len(keys["block_out_channels"])
        keys["down_block_types"] = ["DownEncoderBlock2D"] * levels
        keys["up_block_types"] = ["UpDecoderBlock2D"] * levels
    if hasattr(diffusers, name):
        return getattr(diffusers, name)(**keys).to(torch.bfloat16)
    model_class = getattr(transformers, name)
    return model_class(model_class.config_class(**keys)).to(torch.bfloat16).eval()


def noise(*shape: int) -> Any:
    return torch.empty(shape, dtype=torch.bfloat16)


def denoiser_call(model: Any) -> Callable[[], object]:
    if isinstance(model, diffusers.UNet2DConditionModel):
        added = {"text_embeds": noise(2, 1280), "time_ids": noise(2, 6)}
        return lambda: model(
            noise(2, 4, 128, 128), noise(2), noise(2, 77, 2048), added_cond_kwargs=added
        )
    if isinstance(model, diffusers.SD3Transformer2DModel):
        return lambda: model(noise(2, 16, 128, 128), noise(2, 333, 4096), noise(2, 2048), noise(2))
    inputs = noise(1, 4096, 64), noise(1, 512, 4096), noise(1, 768), noise(1)
    return lambda: model(*inputs, noise(4096, 3), noise(512, 3), noise(1))


def catalogue(name: str) -> Json:
    shape: Json = json.loads((ROOT / "workloads" / "models" / f"{name}.json").read_text())["model"]
    shape.pop("kind", None)
    return shape


def denoisers() -> list[Subject]:
    sd3 = {"_class_name": "SD3Transformer2DModel", "num_layers": 24, "num_attention_heads": 24}
    sd3 |= {"caption_projection_dim": 1536, "pos_embed_max_size": 192}
    subjects = []
    for name, role, config in [
        ("sdxl unet", "unet", catalogue("sdxl")["unet"]),
        ("flux transformer", "transformer", catalogue("flux.1-dev")["transformer"]),
        ("sd3 transformer", "transformer", sd3),
    ]:
        model = build(config)
        workload = {"model": {"kind": "diffusion", role: config}, "num_inference_steps": 1}
        subjects.append(Subject(name, model, workload, denoiser_call(model)))
    return subjects


def language_model(name: str, class_name: str) -> Subject:
    shape = catalogue(name)
    config = {
        "_class_name": class_name,
        "num_hidden_layers": shape["layers"],
        "hidden_size": shape["hidden"],
        "num_attention_heads": shape["heads"],
        "num_key_value_heads": shape["kv_heads"],
        "intermediate_size": shape["ffn"],
        "vocab_size": shape["vocab"],
        "tie_word_embeddings": shape.get("tied_embeddings", False),
    }
    model = build(config)
    ids = torch.empty((1, SEQ), dtype=torch.int64)
    workload = {"model": name, "seq": SEQ, "global_batch": 1, "max_new_tokens": 0}
    return Subject(name, model, workload, None if "experts" in shape else lambda: model(ids))


def run(program: str, workload: Json, *command: str) -> Json | None:
    """Without the copies that transformers 5 spares, or that cuDNN hides from PyTorch."""
    habit = "repeats_kv_heads" if "seq" in workload else "transposes_convolutions"
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(workload | {"habits": {habit: False}}, file)
        file.flush()
        done = subprocess.run(
            [program, *command, file.name, "--json"], capture_output=True, text=True, check=False
        )
    if "puts nothing on a GPU" in done.stderr:
        return None
    if done.returncode != 0:
        sys.exit(done.stderr)
    answer: Json = json.loads(done.stdout)
    return answer


def by_parameter(model: Any, device_map: Json) -> Json:
    def device(name: str) -> object:
        while name not in device_map:
            name = name.rpartition(".")[0]
        return device_map[name]

    return {name: device(name) for name, _ in model.named_parameters(remove_duplicate=False)}


def their_map(model: Any, library: Any, strategy: str, max_memory: dict[Any, int]) -> Json:
    options = {"no_split_module_classes": list(model._no_split_modules)}
    if strategy != "sequential":
        low_zero = strategy == "balanced_low_0"
        max_memory = library.get_balanced_memory(model, max_memory, low_zero=low_zero, **options)
    device_map: Json = library.infer_auto_device_map(model, max_memory, **options)
    return device_map


def count_equal_maps(program: str, subject: Subject, n_maps: int) -> int:
    chance = random.Random(subject.name)
    model = subject.model
    size_bytes = accelerate.compute_module_sizes(model)[""]
    n_equal = 0
    for _ in range(n_maps):
        n_gpus = chance.randint(1, 4)
        devices = [*range(n_gpus), "cpu"][: n_gpus + chance.randint(0, 1)]
        budgets = {d: int(size_bytes * chance.uniform(0.3, 2) / n_gpus) for d in devices}
        workload = subject.workload | {"max_memory": budgets}
        strategy = workload["device_map"] = chance.choice(STRATEGIES)
        library = accelerate
        if "seq" in workload and chance.random() < 0.5:
            library, workload["get_balanced_memory"] = own_maps, "transformers5"
        theirs = by_parameter(model, their_map(model, library, strategy, dict(budgets)))
        ours = run(program, workload, "memory")
        if ours is None:
            is_equal = set(theirs.values()) <= {"cpu", "disk"}
        else:
            is_equal = by_parameter(model, ours["device_map"]) == theirs
        if not is_equal:
            print(f"differs: {subject.name}, {library.__name__}, {strategy}, {budgets}")
        n_equal += is_equal
    return n_equal


def file_sizes(model: Any) -> list[int]:
    """Meta tensors have no storage to tell apart, so the second of a tied pair is left out."""
    tensors = {id(t): (name, t) for name, t in reversed(model.state_dict(keep_vars=True).items())}
    kept = {name for name, _ in tensors.values()}
    sizes = {name: t.nbytes for name, t in model.state_dict().items() if name in kept}
    split = hub.split_state_dict_into_shards_factory(
        sizes, get_storage_size=int, filename_pattern="{suffix}", max_shard_size=SHARD_BYTES
    )
    return [sum(sizes[name] for name in names) for names in split.filename_to_tensors.values()]


def measure(call: Callable[[], object]) -> Meter:
    meter = Meter()
    with torch.no_grad(), meter:
        call()
    return meter


def report(label: str, ours: float, theirs: float) -> bool:
    print(f"  {label:<28}{ours:>22,.0f}{theirs:>22,.0f}{ours / theirs - 1:>+9.2%}")
    return ours == theirs


def compare_subject(program: str, subject: Subject, n_maps: int) -> bool:
    print(subject.name)
    workload = subject.workload | {"max_shard_size": SHARD_BYTES}
    ours, listing = run(program, workload, "memory"), run(program, workload, "schedule")
    assert ours is not None and listing is not None
    agrees = report("parameters", ours["parameters"], subject.model.num_parameters())
    if subject.call is not None:
        meter = measure(subject.call)
        report("FLOPs", ours["flops"], meter.flops)
        report("kernels", sum(o["kind"] == "kernel" for o in listing["operations"]), meter.kernels)
        report("activation bytes", ours["memory"]["most_activations_bytes"], meter.peak_bytes)
    files = file_sizes(subject.model)
    n_equal = sum(a["bytes"] == b for a, b in zip(ours["checkpoint"]["files"], files, strict=False))
    agrees &= report("equal checkpoint files", n_equal, len(files))
    return agrees & report("equal device maps", count_equal_maps(program, subject, n_maps), n_maps)


def compare_pipeline(program: str, name: str) -> bool:
    print(name)
    ours = run(program, {"model": name, "num_inference_steps": 1}, "memory")
    assert ours is not None
    agrees, flops = True, 0
    for role, config in catalogue(name).items():
        model = build(config)
        theirs = sum(parameter.numel() for parameter in model.parameters())
        agrees &= report(f"{role} parameters", ours["components"][role]["parameters"], theirs)
        if role == "vae":
            latents = noise(1, config["latent_channels"], 128, 128)
            meter = measure(lambda: model.decode(latents))  # noqa: B023
            report("activation bytes", ours["memory"]["most_activations_bytes"], meter.peak_bytes)
        elif role.startswith("text"):
            ids = torch.empty((1, 512 if "d_model" in config else 77), dtype=torch.int64)
            meter = measure(lambda: model(ids))  # noqa: B023
        else:
            meter = measure(denoiser_call(model))
        flops += meter.flops
    report("FLOPs", ours["flops"], flops)
    return agrees


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(PROGRAM))
    parser.add_argument("--maps", type=int, default=20, help="random budgets for each model")
    arguments = parser.parse_args()
    torch.set_default_device("meta")
    torch.nn.functional.scaled_dot_product_attention = flash_attention
    transformers.logging.set_verbosity_error()
    diffusers.logging.set_verbosity_error()
    accelerate.logger.setLevel("ERROR")
    # The libraries would ask this machine for its GPUs.
    accelerate.get_max_memory = own_maps.get_max_memory = dict

    print(f"{'shardsim':>52}{'libraries':>22}")
    subjects = [
        *denoisers(),
        language_model("llama3-8b", "LlamaForCausalLM"),
        language_model("llama3.2-1b", "LlamaForCausalLM"),
        language_model("mixtral-8x7b", "MixtralForCausalLM"),
    ]
    results = [compare_subject(arguments.program, s, arguments.maps) for s in subjects]
    results += [compare_pipeline(arguments.program, name) for name in ("sdxl", "flux.1-dev")]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
