#!/usr/bin/env python3
"""Measure shardsim's whole-process CPU time and peak memory, beside llm-analysis and --no-fold.

Install the peer without transformers, whose import would take most of its time:

    python3 -m venv /tmp/peer && /tmp/peer/bin/pip install --no-deps llm-analysis fire termcolor
    analysis/speed.py --peer /tmp/peer/bin/python --write

The exit status is 1 if a target is missed.
"""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from common import PROGRAM, ROOT, fill

PAGE = ROOT / "docs/speed.md"

PEER = (
    "-m llm_analysis.analysis train --model_name megatron-lm-175b --gpu_name a100-sxm-80gb "
    "--total_num_gpus 1024 --tp_size 8 --pp_size 8 --batch_size_per_gpu 1 --seq_len 2048 "
    "--global_batch_size 1536 --activation_recomputation 2 --log_level ERROR"
)
GPT = "workloads/gpt3-175b-a100.json"
LLAMA = "workloads/llama3-405b-h100.json recompute=none"
TPU = "workloads/llama3-70b-tpu.json platform.topology=16x16x32 platform.slices=1"
DEEPSEEK = "workloads/deepseek-v3-dualpipe.json"
EXPERT_STACK = (
    'moe.dispatcher=deepep moe.overlap=true moe.balanced=false fp8_parts=["dispatch"] '
    "fp8_recipe=blockwise model.mtp_layers=1 recompute.keep=null "
    'recompute.modules=["layernorm","mla_up_proj","moe_act"]'
)
ALL_TO_ALL = "collective all_to_all --devices 2048 --bytes 1GB"


@dataclass(frozen=True)
class Case:
    """In `words`, KEY=VALUE stands for --set KEY=VALUE. Limits are ratios to the case `base`."""

    title: str
    words: str
    base: str = ""
    time_limit: float | None = None
    memory_limit: float | None = None
    unfolds: bool = False
    megabytes_limit: float | None = None


CASES = {
    "peer": Case("llm-analysis: GPT-3, 1,024 GPUs", PEER),
    "GPT-3": Case("GPT-3, 1,024 GPUs", f"run {GPT}", "peer", 1.5, unfolds=True),
    "405B": Case("Llama 3 405B, 16,384 GPUs", f"run {LLAMA}", "GPT-3", 3, unfolds=True),
    "rank": Case(
        "405B, one slow rank", f"run {LLAMA} faults.rank=5 faults.slowdown=1.5", "405B", 3
    ),
    "NIC": Case(
        "405B, one slow NIC", f"run {LLAMA} faults.rank=5 faults.bandwidth=100Gbps", "405B", 3
    ),
    "large": Case(
        "405B, 131,072 GPUs", f"run {LLAMA} parallel.dp=1024 global_batch=16384", "405B", 8
    ),
    "deep GPT-3": Case(
        "GPT-3, ten times the layers", f"run {GPT} model.layers=960", "GPT-3", 10, 2
    ),
    "long GPT-3": Case(
        "GPT-3, ten times the micro-batches", f"run {GPT} global_batch=15360", "GPT-3", 10, 2
    ),
    "deep 405B": Case(
        "405B, ten times the layers", f"run {LLAMA} model.layers=1260", "405B", 10, 2
    ),
    "long 405B": Case(
        "405B, ten times the micro-batches", f"run {LLAMA} global_batch=20480", "405B", 10, 2
    ),
    "DeepSeek": Case(
        "DeepSeek-V3, 2,048 GPUs, ep 64, DualPipe",
        f"run {DEEPSEEK}",
        "405B",
        5,
        unfolds=True,
    ),
    "expert stack": Case(
        "DeepSeek-V3 with DeepEP, overlap, MTP, recomputed modules and uneven routing",
        f"run {DEEPSEEK} {EXPERT_STACK}",
        "peer",
        3,
    ),
    "all-to-all": Case("All-to-all, 2,048 GPUs", ALL_TO_ALL, "405B", 5),
    "torus": Case("All-to-all, 2,048 TPU chips", f"{ALL_TO_ALL} --platform tpu-v5p", "405B", 5),
    "TPU": Case(
        "Llama 3 70B, FSDP on 8,192 TPU chips",
        f"run {TPU} parallel.dp=8192 parallel.shard=8192 global_batch=16384",
        "405B",
        5,
        unfolds=True,
    ),
    "TPU pipeline": Case(
        "405B, pipelined on 8,192 TPU chips",
        f"run {LLAMA} parallel.dp=64 framework=xla --platform tpu-v5p",
        "405B",
        5,
    ),
    "search": Case("Search: GPT-3, 1,024 GPUs", f"search {GPT} --devices 1024", "GPT-3", 150),
    "actors": Case(
        "SimGrid engine: GPT-3, 64 GPUs",
        f"run {GPT} parallel.dp=1 global_batch=96 --engine simgrid",
        "peer",
        200,
    ),
    "many actors": Case(
        "SimGrid engine: GPT-3, 1,024 GPUs, 8 micro-batches",
        f"run {GPT} global_batch=128 --engine simgrid",
        "peer",
        megabytes_limit=4000,
    ),
    "racks": Case("405B on GB200 racks of 72", f"run {LLAMA} --platform gb200-nvl72", "405B"),
    "ranks": Case(
        "405B, eight slow ranks",
        f"run {LLAMA} faults.rank=5,1234,2900,4567,8001,9876,12346,15003 faults.slowdown=1.5",
        "405B",
    ),
    "jitter": Case("GPT-3, jitter on all ranks", f"run {GPT} faults.jitter=0.05", "GPT-3"),
}

# Runs that take longer are not repeated.
LONG_S = 5.0


@dataclass(frozen=True)
class Usage:
    cpu_s: float
    megabytes: float
    output: bytes


def measure(command: list[str]) -> Usage:
    """CPU time includes child processes; memory is the peak of the largest process."""
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, output)


def command_of(name: str, args: argparse.Namespace) -> list[str]:
    words = CASES[name].words.split()
    if name == "peer":
        return [os.path.abspath(args.peer), *words]  # not resolved, which would leave the venv
    parts = [part for word in words for part in (["--set", word] if "=" in word else [word])]
    return [str(args.program.resolve()), *parts, "--json"]


def measure_all(names: list[str], args: argparse.Namespace) -> dict[str, Usage]:
    """The cases take turns, so that a busy spell of the machine falls on all alike."""
    samples: dict[str, list[Usage]] = {name: [] for name in names}
    for _ in range(args.repeats):
        for name, earlier in samples.items():
            if not earlier or earlier[0].cpu_s < LONG_S:
                earlier.append(measure(command_of(name, args)))
    return {
        name: Usage(
            median(usage.cpu_s for usage in usages),
            median(usage.megabytes for usage in usages),
            usages[0].output,
        )
        for name, usages in samples.items()
    }


def judge(case: Case, usage: Usage, base: Usage) -> tuple[str, str, bool]:
    """The ratios, the targets, and whether they are met."""
    ratio = usage.cpu_s / base.cpu_s
    ratios, targets = f"{ratio:.2f} x {case.base}", ""
    is_met = case.time_limit is None or ratio <= case.time_limit
    if case.time_limit is not None:
        targets = f"{case.time_limit:g}"
    if case.memory_limit is not None:
        ratios += f"; memory {usage.megabytes / base.megabytes:.2f}"
        targets += f"; {case.memory_limit:g}"
        is_met &= usage.megabytes <= case.memory_limit * base.megabytes
    if case.megabytes_limit is not None:
        targets += f"{case.megabytes_limit:,g} MB"
        is_met &= usage.megabytes <= case.megabytes_limit
    return ratios, targets if is_met else f"**{targets}: missed**", is_met


def folded_table(usages: dict[str, Usage]) -> tuple[list[str], bool]:
    lines = ["| Case | Rank classes | CPU s | MB | Ratio | At most |", "|---|---|---|---|---|---|"]
    all_met = True
    for name, usage in usages.items():
        case = CASES[name]
        ratios, targets, is_met = (
            judge(case, usage, usages[case.base]) if case.base in usages else ("", "", True)
        )
        all_met &= is_met
        is_run = case.words.startswith("run")
        classes = f"{json.loads(usage.output)['rank_classes']:,}" if is_run else ""
        lines.append(
            f"| {case.title} | {classes} | {usage.cpu_s:.2f} | {usage.megabytes:.0f} "
            f"| {ratios} | {targets} |"
        )
    return lines, all_met


def unfolded_table(usages: dict[str, Usage], args: argparse.Namespace) -> list[str]:
    lines = [
        "| With `--no-fold` | CPU s | MB | Times slower | Relative change in the step |",
        "|---|---|---|---|---|",
    ]
    for name, folded in usages.items():
        if CASES[name].unfolds:
            whole = measure([*command_of(name, args), "--no-fold"])
            change = json.loads(whole.output)["step_s"] / json.loads(folded.output)["step_s"] - 1
            lines.append(
                f"| {CASES[name].title} | {whole.cpu_s:.1f} | {whole.megabytes:.0f} "
                f"| {whole.cpu_s / folded.cpu_s:.0f} | {abs(change):.1g} |"
            )
    return lines


def describe_machine(repeats: int) -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return (
        f"Measured on {os.cpu_count()} cores of {model[1] if model else platform.machine()}: "
        f"the median of {repeats} runs, or one run if it takes over {LONG_S:g} s."
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", nargs="*", help=f"of {', '.join(CASES)}; all if absent")
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument("--peer", default=sys.executable, help="a Python that has llm-analysis")
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--quick", action="store_true", help="leave out --no-fold")
    parser.add_argument("--write", action="store_true", help=f"put the tables in {PAGE.name}")
    args = parser.parse_args()
    if args.repeats < 1 or not set(args.cases) <= set(CASES):
        parser.error("give one repeat or more, and cases that --help lists")
    if args.write and (args.cases or args.quick):
        parser.error("--write needs all cases, and not --quick")

    wanted = {*args.cases, *(CASES[name].base for name in args.cases)}
    usages = measure_all([name for name in CASES if name in wanted or not args.cases], args)
    lines, all_met = folded_table(usages)
    if not args.quick:
        lines += ["", *unfolded_table(usages, args)]
    text = "\n".join([describe_machine(args.repeats), "", *lines])
    print(text)
    if args.write:
        fill(PAGE, {"speed": text})
    raise SystemExit(0 if all_met else 1)


if __name__ == "__main__":
    main()
