#!/usr/bin/env python3
"""Scores the simulator on the published tables of DeepEP, HybridEP and DeepGEMM, in traces/experts.

A dispatch is timed as part of a one-layer job, from its trace; a matmul by `shardsim kernel`.
"""

import argparse
import csv
import json
import math
import random
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean

import numpy as np
from common import PROGRAM, ROOT, ask, fill, read_entry
from numpy.typing import NDArray
from scipy.optimize import least_squares

PAGE = ROOT / "docs/experts.md"
HIDDEN, TOP_K = 7168, 8
ELEMENT_BYTES = {"bf16": 2, "fp8": 1 + 4 / 128}
TARGET = 0.15

Row = dict[str, str]
Device = dict[str, str]


@dataclass(frozen=True)
class Timing:
    table: str
    name: str
    published_s: float
    simulated_s: float

    @property
    def error(self) -> float:
        return self.simulated_s / self.published_s - 1


def read_rows(name: str, is_fitting: bool) -> list[Row]:
    with (ROOT / "traces/experts" / name).open() as file:
        return [row for row in csv.DictReader(file) if row["fitted"] == "yes" or not is_fitting]


def count_experts(ranks: int) -> int:
    return 256 // ranks * ranks


@cache
def draw_copies(experts: int, places: int, top_groups: int) -> float:
    """The places that a token needs, by drawing scores. With a limit, each place is a group."""
    draws = random.Random(1)
    size = experts // places
    counts = (len({e // size for e in draws.sample(range(experts), TOP_K)}) for _ in range(20000))
    return mean(min(count, top_groups or places) for count in counts)


def published_s(row: Row) -> float:
    """A rate counts the copies for nodes, or inside one NVLink domain those for ranks."""
    ranks = int(row["ranks"])
    places = ranks // 8 if ranks > 8 and row["platform"].startswith("dgx") else ranks
    copies = draw_copies(count_experts(ranks), places, int(row["top_groups"] or 0))
    size_bytes = int(row["tokens"]) * copies * HIDDEN * ELEMENT_BYTES[row["dtype"]]
    return size_bytes / float(row["gb_per_s"]) / 1e9


@cache
def run_layer(program: Path, workload: str) -> dict[str, float]:
    """The seconds of each operation in the forward pass."""
    with tempfile.TemporaryDirectory() as folder:
        job, trace = Path(folder, "job.json"), Path(folder, "trace.json")
        job.write_text(workload)
        ask(program, "run", job, "--trace", trace)
        events = json.loads(trace.read_text())["traceEvents"]
    forward = [event for event in events if event.get("args", {}).get("phase") == "forward"]
    return {event["name"]: event["dur"] / 1e6 for event in forward}


def describe_layer(row: Row, device: Device) -> str:
    ranks = int(row["ranks"])
    model = {"layers": 1, "hidden": HIDDEN, "heads": 56, "ffn": 128, "vocab": 128, "top_k": TOP_K}
    model["experts"] = count_experts(ranks)
    if row["top_groups"]:
        model |= {"expert_groups": ranks // 8, "top_groups": int(row["top_groups"])}
    workload = {
        "model": model,
        "framework": "megatron",
        "seq": int(row["tokens"]),
        "global_batch": ranks,
        "parallel": {"dp": ranks, "ep": ranks},
        "moe": {"dispatcher": row["dispatcher"], "sms": int(row["sms"])},
        "platform": {"name": row["platform"], "device": device},
    }
    fp8 = {"precision": "fp8", "fp8_parts": ["dispatch"]} if row["dtype"] == "fp8" else {}
    return json.dumps(workload | fp8)


def time_call_s(program: Path, row: Row, times_s: dict[str, float]) -> float:
    """What HybridEP's Python call adds to its kernel: the routing map, and a copy of its buffer."""
    ranks = int(row["ranks"])
    n_rows = round(int(row["tokens"]) * draw_copies(count_experts(ranks), ranks, 0))
    words = ["copy", f"{n_rows}x{HIDDEN}", "--dtype", row["dtype"], "--platform", row["platform"]]
    steps = ("routing_map", "routing_maps.all_gather", "scan_map")
    map_s = sum(times_s[step] for step in steps) if row["kernel"] == "dispatch" else 0
    return map_s + float(ask(program, "kernel", *words)["time_s"])


def time_dispatches(program: Path, device: Device, is_fitting: bool = True) -> list[Timing]:
    titles = {"deepep": "DeepEP", "deepepv2": "DeepEP 2", "hybridep": "HybridEP"}
    timings = []
    for row in read_rows("dispatch.csv", is_fitting):
        is_call = row["timed"] == "call"
        times_s = run_layer(program, describe_layer(row, device))
        time_s = times_s[f"{row['kernel']}.all_to_all"]
        timings.append(
            Timing(
                titles[row["dispatcher"]] + (", from PyTorch" if is_call else ""),
                "{kernel} in {dtype}, {ranks} x {platform}, {sms} SMs".format(**row),
                published_s(row),
                time_s + (time_call_s(program, row, times_s) if is_call else 0),
            )
        )
    return timings


def time_matmuls(program: Path, device: Device, is_fitting: bool = True) -> list[Timing]:
    """A benchmark is too short to lose its clock."""
    keys = device | {"sustained_clock": "1"}
    words = ["--dtype", "fp8", "--recipe", "blockwise", "--platform", "dgx-h800"]
    words += [f"--set=platform.device.{key}={value}" for key, value in keys.items()]
    timings = []
    for row in read_rows("matmuls.csv", is_fitting):
        extents = [row[name] for name in ("groups", "m", "n", "k")]
        shape = "x".join(extents)
        timings.append(
            Timing(
                f"DeepGEMM, {row['layout']}",
                shape,
                2 * math.prod(map(int, extents)) / float(row["tflops"]) / 1e12,
                ask(program, "kernel", "matmul", shape, *words)["time_s"],
            )
        )
    return timings


@dataclass(frozen=True)
class Fit:
    """`starts` has each device key's estimate and unit. The values go to `platforms`."""

    timer: Callable[[Path, Device], list[Timing]]
    starts: dict[str, tuple[float, str]]
    platforms: tuple[str, ...]


HOPPER = ("dgx-h100", "dgx-h200")
FITS = (
    Fit(
        time_dispatches,
        {
            "dispatch_efficiency": (0.9, ""),
            "dispatch_latency": (40, "us"),
            "deepep_sm_bandwidth": (24, "GB/s"),
            "deepep_copy_time": (0.1, "us"),
            "deepep_relay_latency": (120, "us"),
            "deepepv2_sm_bandwidth": (70, "GB/s"),
            "deepepv2_copy_time": (0.06, "us"),
            "deepepv2_relay_latency": (60, "us"),
            "hybridep_sm_bandwidth": (70, "GB/s"),
            "hybridep_copy_time": (0.06, "us"),
            "hybridep_relay_latency": (200, "us"),
        },
        ("dgx-a100-40gb", "dgx-a100-80gb", *HOPPER, "dgx-b200", "gb200-nvl72"),
    ),
    Fit(time_matmuls, {"blockwise_matmul_efficiency": (0.7, "")}, HOPPER),
)


def solve(program: Path, fit: Fit) -> Device:
    """Minimises the eighth powers of the errors, as the target is for each row."""

    def device_at(x: NDArray[np.float64], digits: int = 6) -> Device:
        return {
            key: f"{min(start * math.exp(step), math.inf if unit else 1):.{digits}g}{unit}"
            for (key, (start, unit)), step in zip(fit.starts.items(), x - 1, strict=True)
        }

    def residuals(x: NDArray[np.float64]) -> NDArray[np.float64]:
        errors = np.array([timing.error for timing in fit.timer(program, device_at(x))])
        pull_to_estimates = 0.2 * (x - 1)
        return np.array([*(errors / TARGET) ** 4, *pull_to_estimates])

    start = np.ones(len(fit.starts))
    found = least_squares(residuals, start, diff_step=0.01, ftol=1e-2)
    return device_at(found.x, 3)


def write_entry(platform: str, device: Device) -> None:
    path = ROOT / f"platforms/catalogue/{platform}.json"
    text = path.read_text()
    for key, value in device.items():
        is_number = isinstance(read_entry(platform)["device"][key], float | int)
        entry = f'"{key}": {value if is_number else json.dumps(value)}'
        text = re.sub(rf'"{key}": [^,\n}}]*', entry, text)
    path.write_text(text)


def list_rows(timings: Sequence[Timing]) -> list[str]:
    return ["| Table | Row | Published, µs | Simulated | Error |", "|---|---|---|---|---|"] + [
        f"| {t.table} | {t.name} | {t.published_s * 1e6:,.1f} | {t.simulated_s * 1e6:,.1f} "
        f"| {t.error:+.0%} |"
        for t in timings
    ]


def summarise(timings: Sequence[Timing]) -> list[str]:
    errors: dict[str, list[float]] = defaultdict(list)
    for timing in timings:
        errors[timing.table].append(timing.error)
    lines = [f"| Table | Rows | Within {TARGET:.0%} | Mean error | Bias |", "|---|---|---|---|---|"]
    for table, own in errors.items():
        n_within = sum(abs(error) <= TARGET for error in own)
        lines.append(
            f"| {table} | {len(own)} | {n_within} | {mean(map(abs, own)):.1%} | {mean(own):+.1%} |"
        )
    return lines


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument("--fit", action="store_true", help="fit the keys, and write the catalogue")
    parser.add_argument("--all", action="store_true", help="list the rows within the target too")
    parser.add_argument("--write", action="store_true", help=f"put the tables in {PAGE.name}")
    args = parser.parse_args(argv)
    device: Device = {}
    for fit in FITS if args.fit else ():
        values = solve(args.program, fit)
        device |= values
        for platform in fit.platforms:
            write_entry(platform, values)
    timings = time_dispatches(args.program, device, is_fitting=False)
    timings += time_matmuls(args.program, device, is_fitting=False)
    listed = [timing for timing in timings if args.all or abs(timing.error) > TARGET]
    text = "\n".join([*summarise(timings), "", *list_rows(listed)])
    print(text)
    if args.write:
        fill(PAGE, {"tables": text})


if __name__ == "__main__":
    main()
