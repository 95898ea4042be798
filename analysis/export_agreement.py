#!/usr/bin/env python3
"""Gives what `search --export` writes to the checks of Megatron and DeepSpeed, and reads it back.

Needs Python 3.12 with torch, megatron-core 0.21 and deepspeed 0.20, and no GPU. Each seed is a
search of a random job with some keys fixed. Exits with status 1 if a tool rejects an export, or if
one that claims to say all of the winner reads back as another step.
"""

import argparse
import io
import json
import logging
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from math import isclose
from pathlib import Path
from random import Random
from typing import Any

from common import PROGRAM, ask
from export_validators import check_deepspeed, check_megatron

DENSE = ["llama3-8b", "llama3.2-1b", "gpt3-1.3b", "qwen2.5-7b", "qwen3-8b", "mistral-7b"]
SPARSE = ["mixtral-8x7b", "qwen3-30b-a3b", "gpt-oss-20b", "deepseek-v3"]

# A search fixes each of these with the first figure as its chance.
ANY_JOB: dict[str, tuple[float, list[Any]]] = {
    "model.layers": (1, [4, 6, 7, 8]),
    "seq": (1, [2048, 4096]),
    "global_batch": (1, [8, 12, 16, 24]),
    "micro_batch": (0.8, [1]),
    "parallel.tp": (0.7, [1, 2, 4, 8]),
    "parallel.pp": (0.7, [1, 2, 2, 4]),
    "parallel.zero": (0.3, [0, 1, 2, 3]),
    "recompute": (0.7, ["none", "full"]),
    "precision": (0.3, ["fp16", "fp32", "fp8"]),
    "grad_dtype": (0.3, ["fp32"]),
    "optimizer": (0.15, ["adamw", "momentum"]),
    "overlap.dp": (0.3, ["true", "false"]),
    "offload_optimizer.device": (0.2, ["cpu"]),
}
MEGATRON: dict[str, tuple[float, list[Any]]] = {
    "parallel.schedule": (0.3, ["interleaved"]),
    "parallel.sequence_parallel": (0.15, ["true", "false"]),
    "overlap.tp": (0.3, ["true"]),
    "overlap.pp": (0.2, ["true", "false"]),
    "kernels.attention": (0.2, ["unfused", "fused-softmax", "flash2"]),
    "kernels.fused_loss": (0.2, ["true"]),
}
CORE: dict[str, tuple[float, list[Any]]] = {
    "parallel.cp": (0.4, [1, 2, 4]),
    "parallel.cp_exchange": (0.3, ["all-to-all", "all-gather"]),
    "parallel.shard": (0.15, [2, 4]),
    "parallel.order": (0.1, ["tp-cp-ep-pp-dp"]),
    "recompute": (0.3, ["selective", '{"modules":["layernorm"],"offload_modules":["core_attn"]}']),
    "precision": (0.5, ["fp16", "fp32", "fp8", "mxfp8", "nvfp4"]),
    "fp8_recipe": (0.4, ["delayed", "blockwise"]),
    "fp8_param_gather": (0.3, ["true"]),
    "optimizer": (0.2, ["adamw", "momentum", "muon"]),
    "optimizer_state_dtype": (0.2, ["bf16"]),
    "cuda_graphs": (0.25, ['["attn"]', '["full_iteration"]', '["attn","moe_router"]']),
    "model.mtp_layers": (0.2, [1, 2]),
    "habits.deferred_head_gradients": (0.1, [2]),
}
EXPERTS: dict[str, tuple[float, list[Any]]] = {
    "model.experts": (1, [8, 16]),
    "model.top_k": (1, [1, 2, 4]),
    "model.capacity_factor": (0.2, [1.25]),
    "model.expert_layer_period": (0.1, [2]),
    "moe.dispatcher": (0.4, ["all-gather", "deepep", "hybridep"]),
    "moe.overlap": (0.2, ["true"]),
    "moe.shared_expert_overlap": (0.2, ["true"]),
    "moe.balanced": (0.2, ["true"]),
    "model.expert_latent": (0.1, [512]),
    "parallel.ep": (0.5, [1, 2, 4]),
    "parallel.expert_tp": (0.2, [1, 2]),
}
HYBRIDS = [
    {"model.blocks": '["mamba2","mlp","attention"]', "model.mamba2": '{"heads":64,"chunk":128}'},
    {"model.blocks": '["delta_net+mlp","attention+mlp"]', "model.delta_net.heads": "16"},
]
FRAMEWORKS = {"megatron": ANY_JOB | MEGATRON | CORE, "megatron-legacy": ANY_JOB | MEGATRON}
FRAMEWORKS["deepspeed"] = ANY_JOB


def draw_search(random: Random) -> tuple[int, list[str]]:
    framework = random.choices(list(FRAMEWORKS), [4, 1, 2])[0]
    model = random.choice(DENSE + SPARSE if framework != "megatron-legacy" else DENSE)
    keys = FRAMEWORKS[framework] | (EXPERTS if model in SPARSE else {})
    fixed = {"framework": framework, "model": model}
    for key, (chance, values) in keys.items():
        if random.random() < chance:
            fixed[key] = random.choice(values)
    if framework == "megatron" and model in DENSE and random.random() < 0.25:
        fixed |= random.choice(HYBRIDS)
    if fixed.get("precision") in ("mxfp8", "nvfp4"):
        fixed["platform"] = "dgx-b200"
    return random.choice([8, 16]), [f"--set={key}={value}" for key, value in fixed.items()]


def find_rejection(answer: Any) -> str | None:
    workload = answer["results"][0]["workload"]
    output = io.StringIO()
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(output):
            if "megatron_flags" in answer:
                pairs = [word.split("=") for word in answer.get("megatron_environment", "").split()]
                check_megatron(answer["megatron_flags"], dict(pairs), answer["devices"])
            else:
                parallel = workload["parallel"]
                is_sgd = workload.get("optimizer") == "momentum"
                check_deepspeed(
                    answer["deepspeed_config"], parallel["dp"], parallel["pp"] > 1, is_sgd
                )
    except SystemExit:
        return output.getvalue().splitlines()[-1]
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return None


def reads_back(program: Path, answer: Any, folder: Path) -> bool:
    files = (
        [folder / "export"] if "megatron_flags" in answer else [folder / "job", folder / "export"]
    )
    platform = answer["results"][0]["workload"].get("platform", {}).get("name", "dgx-h100")
    words = [f"--set=devices={answer['devices']}", f"--platform={platform}"]
    if answer["results"][0]["workload"]["framework"] == "megatron-legacy":
        words.append("--set=framework=megatron-legacy")
    result = ask(program, "run", *files, *words)
    return isclose(result["step_s"], answer["results"][0]["step_s"])


def judge(program: Path, seed: int, folder: Path) -> str:
    n_devices, words = draw_search(Random(seed))
    command = [str(program), "search", f"--devices={n_devices}", "--top=1", "-j1", *words]
    outputs = [f"--output={folder / 'job'}", f"--export={folder / 'export'}", "--json"]
    done = subprocess.run(command + outputs, capture_output=True, check=False)
    answer = json.loads(done.stdout) if done.returncode != 2 else {}
    if not answer.get("results"):
        return "no layout"
    tool = "Megatron" if "megatron_flags" in answer else "DeepSpeed"
    if rejection := find_rejection(answer):
        print(f"seed {seed}: {rejection}\n  {' '.join(command)}", flush=True)
        return f"FAILED: {tool} rejects"
    if any("cannot express all" in note for note in answer["notes"]):
        return f"{tool} accepts; a note names what it cannot say"
    if not reads_back(program, answer, folder):
        print(f"seed {seed}: reads back as another step\n  {' '.join(command)}", flush=True)
        return "FAILED: reads back as another step"
    return f"{tool} accepts; reads back"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=600)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    verdicts: Counter[str] = Counter()
    for seed in range(options.first_seed, options.first_seed + options.seeds):
        with tempfile.TemporaryDirectory() as folder:
            verdicts[judge(options.program, seed, Path(folder))] += 1
    for verdict, count in sorted(verdicts.items()):
        print(f"{count:5}  {verdict}")
    sys.exit(any(verdict.startswith("FAILED") for verdict in verdicts))


if __name__ == "__main__":
    main()
