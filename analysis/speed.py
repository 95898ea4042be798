#!/usr/bin/env python3
"""Measure how long `shardsim run` takes: whole-process CPU seconds and peak memory."""

import argparse
import os
import subprocess
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
CASES = ("gpt3-175b-a100.json", "llama3-405b-h100.json", "llama3-70b-tpu.json")


def run_once(program: Path, workload: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes, child processes included."""
    with subprocess.Popen([program, "run", workload], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{workload} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    defaults = [ROOT / "workloads" / name for name in CASES]
    parser.add_argument("workloads", nargs="*", type=Path, default=defaults)
    parser.add_argument("--program", type=Path, default=ROOT / "build/shardsim")
    parser.add_argument("--repeats", type=int, default=7)
    args = parser.parse_args()

    print("| Workload | CPU seconds | MB |\n|---|---|---|")
    for workload in args.workloads:
        seconds, megabytes = zip(
            *(run_once(args.program, workload) for _ in range(args.repeats)), strict=True
        )
        print(f"| `{workload.name}` | {median(seconds):.2f} | {median(megabytes):.0f} |")


if __name__ == "__main__":
    main()
