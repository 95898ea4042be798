#!/usr/bin/env python3
"""Check predictions against real execution on this machine.

Calibrates the machine, then simulates and replays one small transformer at
three sizes in four layouts on two CPU ranks. Prints a Markdown table, and
exits with 1 if a target is missed. Run it on an idle machine.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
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
    spread: float
    memory_error: float

    @property
    def step_error(self) -> float:
        return self.simulated_s / self.measured_s - 1


def ask(program: Path, *words: str | Path) -> Any:
    done = subprocess.run([program, *words, "--json"], stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def measure(program: Path, workload: Path, machine: Path, hidden: int, layout: str) -> Row:
    settings = [
        f"--set=model.hidden={hidden}",
        f"--set=model.ffn={4 * hidden}",
        f"--set=model.heads={hidden // 64}",
        f"--set=parallel={json.dumps(LAYOUTS[layout])}",
    ]
    simulated = ask(program, "run", workload, *settings, "--platform", machine)
    measured = ask(program, "replay", workload, *settings)
    memory_error = simulated["memory"]["peak_bytes"] / measured["memory"]["peak_bytes"] - 1
    return Row(
        hidden, layout, simulated["step_s"], measured["step_s"], measured["spread"], memory_error
    )


def print_row(row: Row) -> None:
    print(
        f"| {row.hidden} | {row.layout} | {row.simulated_s * 1e3:.0f} | {row.measured_s * 1e3:.0f} "
        f"| {row.spread:.1%} | {row.step_error:+.1%} | {row.memory_error:+.2%} |",
        flush=True,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", nargs="?", type=Path, default=ROOT / "workloads/tiny-cpu.json")
    parser.add_argument("--program", type=Path, default=ROOT / "build/shardsim")
    args = parser.parse_args()

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        machine = Path(folder) / "machine.xml"
        calibration = ask(args.program, "calibrate", "-o", machine)
        print(f"{calibration['properties']['name']}, spread {calibration['spread']:.1%}\n")
        print("| Hidden | Layout | Simulated, ms | Measured, ms | Spread | Step | Memory |")
        print("|---|---|---|---|---|---|---|")
        for hidden in HIDDEN_SIZES:
            for layout in LAYOUTS:
                rows.append(measure(args.program, args.workload, machine, hidden, layout))
                print_row(rows[-1])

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
