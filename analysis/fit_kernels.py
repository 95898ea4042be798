#!/usr/bin/env python3
"""Fit the catalogue's kernel constants to published timings, through `shardsim kernel`."""

import argparse
import csv
import json
import random
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from common import PROGRAM, ROOT, lineage
from kernel_tables import Measurement, load
from numpy.typing import NDArray
from scipy.optimize import (  # type: ignore[import-untyped, unused-ignore]
    approx_fprime,
    least_squares,
)

COLUMNS = (
    "kernel",
    "shape",
    "dtype",
    "direction",
    "bytes",
    "method",
    "kv_heads",
    "value_dim",
    "keys",
)
LONG_S = 50e-6
THROTTLED_S = 2e-3
HEADINGS = ("Kernels", "Platform", "Rows", "Median", "P90", "Bias", "Bias from 2 ms", "Short")
FEW_ROWS = 10  # a group with fewer on a device holds none out

Array = NDArray[np.float64]
Constants = dict[str, dict[str, float]]  # by platform and key

A100, H100, H200 = "dgx-a100-80gb", "dgx-h100", "dgx-h200"
B200, GB200, V6E, V7X = "dgx-b200", "gb200-nvl72", "tpu-v6e", "tpu-v7x"
B300, GB300, AMD = "dgx-b300", "gb300-nvl72", ("mi355x", "mi300x", "mi325x")
GPUS = (A100, H100, H200, B200, GB200)
HOPPER, BLACKWELL = (H100, H200), (B200, GB200)


@dataclass(frozen=True)
class Kind:
    """The keys with one ending: where their search starts, its limits, and their unit."""

    start: float
    low: float
    high: float
    unit: str = ""


KINDS = {
    "_efficiency": Kind(0.7, 0.01, 1),
    "_share": Kind(0.2, 0.01, 0.9),
    "_keys": Kind(200, 1, 5000),
    "_tiles": Kind(0.5, 0.01, 4),
    "_latency": Kind(1.5, 0.01, 20, "us"),
    "_bandwidth": Kind(4, 1, 100, "TB/s"),
}


@dataclass(frozen=True)
class Stage:
    """Fits one value for each key on the groups' rows, and gives it to platforms and siblings."""

    platforms: tuple[str, ...]
    groups: tuple[str, ...]
    keys: tuple[str, ...]
    siblings: tuple[str, ...] = ()
    like: str = ""  # the rows are records, which beat the model by as much as this group does
    like_platform: str = ""  # on this platform, if not on their own
    min_s: float = 0  # shorter rows are left out


STREAM = ("memory_efficiency", "kernel_latency")
MATMUL = (
    "matmul_efficiency",
    "matmul_memory_efficiency",
    "matmul_latency",
    "tile_latency",
    "tile_bandwidth",
)
FP8 = ("fp8_matmul_efficiency",)
FLASH1 = ("flash1_efficiency", "flash1_startup_keys", "flash1_reload_share")
FLASH2 = ("flash2_efficiency", "flash2_startup_keys", "flash2_softmax_share", "flash2_tail_tiles")
VENDOR = (
    "vendor_attention_efficiency",
    "vendor_attention_startup_keys",
    "vendor_attention_softmax_share",
    "vendor_attention_tail_tiles",
)
BEST = "best bf16 matmul"
BACKWARD = "attention_backward_efficiency"

# In order: a stage stands on those before it. Prefill rows alone have small grids and many head
# sizes, so they give the tail and the softmax's share; training kernels' rows then give the rest.
STAGES = (
    Stage((A100,), ("add, copy",), STREAM, HOPPER + BLACKWELL),
    Stage((H100,), ("add, copy",), ("kernel_latency",), (H200, *BLACKWELL)),
    *(Stage((gpu,), ("matmul",), MATMUL) for gpu in GPUS),
    Stage((A100,), ("matmul unaligned",), ("unaligned_efficiency",), HOPPER + BLACKWELL),
    Stage((H100,), ("best fp8 matmul",), FP8, (H200,), like=BEST),
    *(Stage((gpu,), ("best fp8 matmul",), FP8, like=BEST) for gpu in BLACKWELL),
    Stage((A100,), ("norm",), ("norm_efficiency",)),
    Stage(HOPPER, ("norm",), ("norm_efficiency",)),
    Stage((GB200,), ("norm",), ("norm_efficiency",), (B200,)),
    Stage((A100,), ("loss",), ("softmax_efficiency",), HOPPER + BLACKWELL),
    Stage((A100,), ("embedding",), ("embedding_efficiency",), HOPPER + BLACKWELL),
    Stage(HOPPER, ("vendor prefill",), VENDOR),
    Stage((H200,), ("vendor",), (*VENDOR[:2], BACKWARD), (H100,)),
    Stage(BLACKWELL, ("vendor prefill",), VENDOR),
    Stage((GB200,), ("vendor",), (*VENDOR[:2], BACKWARD), (B200,)),
    # Its table has no small heads. Its exponentials take half of GB200's time, which sets
    # that share.
    Stage((GB300,), ("vendor",), (*VENDOR[:2], BACKWARD), (B300,)),
    Stage((A100,), ("flash2", "flash2 prefill"), (*FLASH2, BACKWARD)),
    Stage((A100,), ("flash2 prefill",), FLASH2[3:], HOPPER + BLACKWELL),
    Stage((H100,), ("flash2",), FLASH2[:3], (H200, *BLACKWELL)),
    Stage((B200,), ("flash2",), FLASH2[:2], (GB200,)),
    Stage((A100,), ("flash1",), FLASH1, HOPPER + BLACKWELL),
    *(Stage((gpu,), (BEST,), MATMUL[:1], like=BEST, like_platform=H100) for gpu in AMD),
    Stage((V7X,), ("add, copy",), STREAM, ("tpu-v4", "tpu-v5e", "tpu-v5p", V6E)),
    Stage((V7X,), ("matmul",), ("matmul_efficiency",), min_s=LONG_S),
    Stage((V6E,), ("matmul",), ("matmul_efficiency",)),
)


def kind_of(key: str) -> Kind:
    return KINDS[key[key.rindex("_") :]]


def with_inherited(constants: Constants, platform: str) -> dict[str, float]:
    return {k: v for name in reversed(lineage(platform)) for k, v in constants[name].items()}


def spell(key: str, value: float) -> str:
    """As JSON, which --set takes too."""
    unit = kind_of(key).unit
    return f'"{value:.9g}{unit}"' if unit else f"{value:.9g}"


class Batch:
    """Measurements on one platform, with their launches in a file for the program."""

    def __init__(self, program: Path, folder: Path, rows: Sequence[Measurement]) -> None:
        self.platform = rows[0].platform
        self.measured_s = np.array([row.time_s for row in rows])
        self.owners = np.repeat(np.arange(len(rows)), [len(row.launches) for row in rows])
        with tempfile.NamedTemporaryFile("w", suffix=".csv", dir=folder, delete=False) as file:
            writer = csv.DictWriter(file, COLUMNS)
            writer.writeheader()
            writer.writerows(launch for row in rows for launch in row.launches)
        self.command = [str(program), "kernel", file.name, "--json", "--platform", self.platform]

    def ratios(self, constants: dict[str, float]) -> Array:
        """Predicted over measured, at the clock of a short run."""
        words = ["--set=platform.device.sustained_clock=1"]
        words += [f"--set=platform.device.{k}={spell(k, v)}" for k, v in constants.items()]
        answer = subprocess.run(self.command + words, check=True, stdout=subprocess.PIPE).stdout
        times_s = [result["time_s"] for result in json.loads(answer)["results"]]
        ratios: Array = np.bincount(self.owners, times_s) / self.measured_s
        return ratios


def fit_stage(stage: Stage, batches: Sequence[Batch], constants: Constants) -> dict[str, float]:
    """Least absolute log error, rounded off near 0. Each batch has the same weight in all."""

    def residuals(logs: Array) -> Array:
        trial = dict(zip(stage.keys, np.exp(logs), strict=True))
        parts = []
        for batch in batches:
            ratios = batch.ratios(with_inherited(constants, batch.platform) | trial)
            errors = np.log(ratios[batch.measured_s >= stage.min_s])
            parts.append(errors / np.sqrt((np.abs(errors) + 0.05) * len(errors)))
        return np.concatenate(parts)

    start, low, high = np.log([(k.start, k.low, k.high) for k in map(kind_of, stage.keys)]).T
    best = least_squares(
        residuals,
        start,
        lambda logs: approx_fprime(logs, residuals, -0.01).reshape(-1, len(logs)),
        bounds=(low, high),
        ftol=1e-4,
        max_nfev=30,
    )
    return {key: float(f"{v:.3g}") for key, v in zip(stage.keys, np.exp(best.x), strict=True)}


def lend_constants(constants: Constants) -> None:
    """For what has no rows at all."""
    a100 = constants[A100]
    a100.update({vendor: a100[flash2] for vendor, flash2 in zip(VENDOR, FLASH2, strict=True)})
    for gpu in HOPPER + BLACKWELL:
        share = constants[gpu]["flash2_efficiency"] / a100["flash2_efficiency"]
        constants[gpu]["flash1_efficiency"] = float(f"{a100['flash1_efficiency'] * share:.3g}")
    for gpu in GPUS:
        for key in ("activation_efficiency", "optimizer_efficiency"):
            constants[gpu][key] = constants[gpu]["norm_efficiency"]
    constants["dgx-a100-40gb"] = dict(a100)


def lend_to_amd(constants: Constants) -> None:
    """Only their best bf16 matmul is measured. Other arithmetic keeps the H100's ratio to that."""
    h100 = constants[H100]
    for gpu in AMD:
        share = constants[gpu]["matmul_efficiency"] / h100["matmul_efficiency"]
        for key in (FP8[0], FLASH1[0], FLASH2[0], VENDOR[0]):
            constants[gpu][key] = float(f"{h100[key] * share:.3g}")
    constants["mi355x"]["mxfp8_matmul_efficiency"] = constants["mi355x"][FP8[0]]


def write_constants(path: Path, constants: dict[str, float]) -> None:
    """Edits lines of the device's object, so that the file keeps its layout."""
    text = path.read_text()
    for key, value in constants.items():
        line = f'\n    "{key}": {spell(key, value)},'
        text, n_found = re.subn(rf'\n    "{key}": [^,\n]*,', line, text, count=1)
        if n_found == 0:
            text = text.replace('\n    "compute_units"', line + '\n    "compute_units"', 1)
    path.write_text(text)


class Tables:
    def __init__(self, program: Path, folder: Path, rows: Sequence[Measurement], seed: int) -> None:
        self.program, self.folder = program, folder
        self.groups: dict[tuple[str, str], list[Measurement]] = defaultdict(list)
        for row in rows:
            self.groups[row.group, row.platform].append(row)
        for group in self.groups.values():
            random.Random(seed).shuffle(group)

    def batch(self, group: str, platform: str, held_out: bool) -> Batch:
        rows = self.groups[group, platform]
        if len(rows) >= FEW_ROWS:
            rows = rows[: len(rows) // 4] if held_out else rows[len(rows) // 4 :]
        return Batch(self.program, self.folder, rows)

    def fit(self) -> Constants:
        constants: Constants = defaultdict(dict)
        for stage in STAGES:
            batches = [self.batch(g, p, False) for g in stage.groups for p in stage.platforms]
            for batch in batches if stage.like else ():
                record = self.batch(stage.like, stage.like_platform or batch.platform, False)
                batch.measured_s *= record.ratios(constants[record.platform]).mean()
            fitted = fit_stage(stage, batches, constants)
            for platform in stage.platforms + stage.siblings:
                constants[platform].update(fitted)
        lend_constants(constants)
        lend_to_amd(constants)
        return constants

    def print_errors(self, constants: Constants) -> None:
        print("| " + " | ".join(HEADINGS) + " |\n" + "|---" * len(HEADINGS) + "|")
        pooled = []
        for group, platform in sorted(self.groups):
            if group.startswith("best"):
                continue
            batch = self.batch(group, platform, True)
            errors = batch.ratios(with_inherited(constants, platform)) - 1
            is_few = len(self.groups[group, platform]) < FEW_ROWS
            print_row(group, platform + (" (all rows)" if is_few else ""), errors, batch.measured_s)
            if group == "matmul" and not is_few:
                pooled.append(np.stack([errors, batch.measured_s]))
        print_row("matmul", "all GPUs", *np.hstack(pooled))


def print_row(group: str, platform: str, errors: Array, measured_s: Array) -> None:
    def percentile(values: Array, rank: int, sign: str = "") -> str:
        return f"{np.percentile(values, rank):{sign}.1%}" if len(values) > 0 else ""

    long, short = errors[measured_s >= LONG_S], errors[measured_s < LONG_S]
    cells = [group, platform, str(len(long))]
    cells += [percentile(np.abs(long), 50), percentile(np.abs(long), 90), percentile(long, 50, "+")]
    cells += [percentile(errors[measured_s >= THROTTLED_S], 50, "+"), percentile(np.abs(short), 50)]
    print("| " + " | ".join(cells) + " |")


def main(arguments: Sequence[str] | None = None) -> None:
    """The catalogue is compiled into the program: build it again afterwards."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder like traces/kernels")
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument("--seed", type=int, default=0, help="chooses the rows to hold out")
    parser.add_argument("--dry-run", action="store_true", help="leave the catalogue as it is")
    parser.add_argument("--no-fit", action="store_true", help="score the program's own constants")
    args = parser.parse_args(arguments)
    for path in (args.program, args.data / "gemm.csv"):
        if not path.is_file():
            parser.error(f"{path} is not there; see --program and --data")

    with tempfile.TemporaryDirectory() as folder:
        tables = Tables(args.program, Path(folder), list(load(args.data)), args.seed)
        constants: Constants = defaultdict(dict) if args.no_fit else tables.fit()
        tables.print_errors(constants)
    if not args.dry_run and not args.no_fit:
        for platform, values in constants.items():
            write_constants(ROOT / "platforms/catalogue" / f"{platform}.json", values)


if __name__ == "__main__":
    main()
