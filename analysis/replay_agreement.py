#!/usr/bin/env python3
"""Check predictions against real execution on this machine.

Calibrates the machine, then simulates and replays one small transformer at
three sizes in four layouts on two CPU ranks. Prints a Markdown table, and
exits with 1 if a target is missed.

A shared machine can be slow for minutes on end. So all of it is done in several
rounds, and the quickest calibration and each case's quickest replay are used.
"""

import argparse
import json
import sys
import tempfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any

from common import PROGRAM, ROOT, ask

HIDDEN_SIZES = (256, 512, 768)
LAYOUTS: dict[str, dict[str, int | str]] = {
    "data parallel": {"dp": 2},
    "ZeRO-3": {"dp": 2, "zero": 3},
    "tensor parallel": {"dp": 1, "tp": 2},
    "1F1B": {"dp": 1, "pp": 2, "schedule": "1f1b"},
}
MEAN_STEP_TARGET = 0.05
WORST_STEP_TARGET = 0.10
MEMORY_TARGET = 0.02


@dataclass
class Row:
    hidden: int
    layout: str
    simulated_s: float
    measured_s: float
    slowest_s: float
    memory_error: float

    @property
    def step_error(self) -> float:
        return self.simulated_s / self.measured_s - 1


def settings_of(hidden: int, layout: str) -> list[str]:
    return [
        f"--set=model.hidden={hidden}",
        f"--set=model.ffn={4 * hidden}",
        f"--set=model.heads={hidden // 64}",
        f"--set=parallel={json.dumps(LAYOUTS[layout])}",
    ]


def measure(program: Path, workload: Path, n_rounds: int, folder: Path) -> list[Row]:
    cases = list(product(HIDDEN_SIZES, LAYOUTS))
    calibrations = []
    replays: dict[tuple[int, str], list[Any]] = {case: [] for case in cases}
    for number in range(n_rounds):
        print(f"round {number + 1} of {n_rounds}", file=sys.stderr)
        calibrations.append(ask(program, "calibrate", "-o", folder / f"{number}.xml"))
        for case in cases:
            replays[case].append(ask(program, "replay", workload, *settings_of(*case), "--steps=5"))

    machine = min(calibrations, key=lambda calibration: calibration["probes_s"])["platform"]
    rows = []
    for case in cases:
        simulated = ask(program, "run", workload, *settings_of(*case), "--platform", machine)
        measured = min(replays[case], key=lambda replay: replay["step_s"])
        slowest_s = max(replay["step_s"] for replay in replays[case])
        memory_error = simulated["memory"]["peak_bytes"] / measured["memory"]["peak_bytes"] - 1
        rows.append(Row(*case, simulated["step_s"], measured["step_s"], slowest_s, memory_error))
    return rows


def print_row(row: Row) -> None:
    print(
        f"| {row.hidden} | {row.layout} | {row.simulated_s * 1e3:.0f} | {row.measured_s * 1e3:.0f} "
        f"| {row.step_error:+.1%} | {row.memory_error:+.2%} | {row.slowest_s * 1e3:.0f} |"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", nargs="?", type=Path, default=ROOT / "workloads/tiny-cpu.json")
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        rows = measure(args.program, args.workload, args.rounds, Path(folder))
    print("| Hidden | Layout | Simulated, ms | Measured, ms | Step | Memory | Slowest round, ms |")
    print("|---|---|---|---|---|---|---|")
    for row in rows:
        print_row(row)

    mean_error = mean(abs(row.step_error) for row in rows)
    worst_error = max(abs(row.step_error) for row in rows)
    memory_error = max(abs(row.memory_error) for row in rows)
    print(f"\nStep error: mean {mean_error:.1%}, worst {worst_error:.1%}.")
    print(f"Memory error: worst {memory_error:.2%}.")
    misses = (
        mean_error > MEAN_STEP_TARGET,
        worst_error > WORST_STEP_TARGET,
        memory_error > MEMORY_TARGET,
    )
    return int(any(misses))


if __name__ == "__main__":
    sys.exit(main())
