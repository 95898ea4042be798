#!/usr/bin/env python3
"""Fit the times of hooks, pageable copies, the optimizer on the CPU and eager strided kernels.

It uses the measured runs of DeepSpeed, diffusers and generation, and prints each source's error,
also with that source left out of the fit. The loss is the absolute log error by source, and a pull
towards each constant's estimate.
"""

import argparse
import copy
import json
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from common import PROGRAM, ROOT, ask, holder, read_entry
from numpy.typing import NDArray
from scipy.optimize import minimize

Array = NDArray[np.float64]
Json = dict[str, Any]

STEP = 0.15  # of a logarithm, for slopes
LONGEST_MOVE = 0.4
SMOOTHING = 0.02
PULL = 0.004  # what straying by one doubt costs, in mean error of one source
DOUBT = 0.7
OPTIMIZER = "host_optimizer_bandwidth"


@dataclass(frozen=True)
class Constant:
    """A habit of `frameworks`, or without any a key of every GPU."""

    key: str
    estimate: float
    unit: str
    frameworks: tuple[str, ...] = ()

    def spell(self, value: float, platform: str, digits: int) -> str:
        """The optimizer's rate is fitted as a share of the host's memory bandwidth."""
        if self.key == OPTIMIZER:
            peak = read_entry(holder(platform, OPTIMIZER))["device"]["host_memory_bandwidth"]
            value *= float(peak.removesuffix(self.unit))
        return f"{float(f'{value:.{digits}g}'):g}{self.unit}"

    def applies_to(self, workload: Json) -> bool:
        return not self.frameworks or workload.get("framework", "accelerate") in self.frameworks

    def set_in(self, workload: Json, value: float) -> None:
        parent, name = (workload, "habits") if self.frameworks else (workload["platform"], "device")
        text = self.spell(value, workload["platform"]["name"], 6)
        parent.setdefault(name, {}).setdefault(self.key, text)

    def write(self, value: float) -> None:
        paths = [ROOT / f"workloads/frameworks/{name}.json" for name in self.frameworks]
        for path in paths or sorted(ROOT.glob("platforms/catalogue/*.json")):
            if f'"{self.key}"' in path.read_text() and not path.stem.startswith("tpu"):
                write_key(path, self.key, self.spell(value, path.stem, 3))


CONSTANTS = (
    Constant("hook_time", 200, "us", ("deepspeed",)),
    Constant("launch_time", 20, "us", ("accelerate",)),
    Constant("hook_time", 1000, "us", ("accelerate",)),
    Constant("staging_bandwidth", 20, "GB/s", ("deepspeed", "accelerate")),
    Constant("page_fault_bandwidth", 2, "GB/s", ("accelerate",)),
    Constant(OPTIMIZER, 0.4, "GB/s"),
    Constant("strided_element_time", 0.33, "ns"),
)
ESTIMATES = np.log([constant.estimate for constant in CONSTANTS])


def write_key(path: Path, key: str, text: str) -> None:
    """Edits the text, so that a file keeps its layout."""
    path.write_text(re.sub(rf'"{key}": "[^"]*"', f'"{key}": "{text}"', path.read_text()))


def log_error(program: Path, run: Json, logs: Array) -> float:
    workload = copy.deepcopy(run["workload"])
    for constant, log in zip(CONSTANTS, logs, strict=True):
        if constant.applies_to(workload):
            constant.set_in(workload, float(np.exp(log)))
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(workload, file)
        file.flush()
        return float(np.log(ask(program, "run", file.name)["step_s"] / run["measured"]["step_s"]))


def linearise(program: Path, runs: Sequence[Json], logs: Array) -> tuple[Array, Array]:
    """The errors, and their slopes by run and constant."""
    errors = np.array([log_error(program, run, logs) for run in runs])
    slopes = np.zeros((len(runs), len(CONSTANTS)))
    for (row, column), _ in np.ndenumerate(slopes):
        if CONSTANTS[column].applies_to(runs[row]["workload"]):
            moved = logs + STEP * np.eye(len(logs))[column]
            slopes[row, column] = (log_error(program, runs[row], moved) - errors[row]) / STEP
    return errors, slopes


def solve(logs: Array, errors: Array, slopes: Array, weights: Array) -> Array:
    """The best constants if errors were linear in them."""

    def loss(trial: Array) -> float:
        sizes = np.hypot(errors + slopes @ (trial - logs), SMOOTHING)
        return float(weights @ sizes + PULL * np.sum(((trial - ESTIMATES) / DOUBT) ** 2))

    return np.array(minimize(loss, logs).x)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, nargs="+", required=True, help="files of runs")
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument("--rounds", type=int, default=3, help="each takes about a CPU minute")
    args = parser.parse_args(arguments)
    if not all(path.is_file() for path in args.data) or args.rounds < 1:
        parser.error("name the measured runs with --data, and take 1 round or more")

    lines = [line for path in args.data for line in path.read_text().splitlines()]
    runs = [
        run
        for run in map(json.loads, lines)
        if "step_s" in run["measured"]
        and run["workload"].get("framework", "accelerate") in ("deepspeed", "accelerate")
    ]
    sources = np.array([run["source"] for run in runs])
    counts = Counter(sources)
    weights = np.array([1 / counts[source] for source in sources])
    logs = ESTIMATES
    errors, slopes = linearise(args.program, runs, logs)
    for _ in range(args.rounds):
        move = solve(logs, errors, slopes, weights) - logs
        logs = logs + np.clip(move, -LONGEST_MOVE, LONGEST_MOVE)
        errors, slopes = linearise(args.program, runs, logs)

    for constant, value in zip(CONSTANTS, np.exp(logs), strict=True):
        constant.write(float(value))
        print(f"{constant.key} of {', '.join(constant.frameworks) or 'GPUs'}: {value:.3g}")
    for source in sorted(counts):
        is_own = sources == source
        others = solve(logs, errors, slopes, weights * ~is_own)
        left_out = [log_error(args.program, run, others) for run in runs if run["source"] == source]
        fitted, unseen = (np.abs(np.expm1(e)).mean() for e in (errors[is_own], np.array(left_out)))
        print(f"{source}: {fitted:.1%}, and {unseen:.1%} left out")


if __name__ == "__main__":
    main()
