#!/usr/bin/env python3
"""Fit every constant again, from the bottom up, and rewrite the figures that depend on them.

Takes about half an hour. The catalogue is built into the program, so it is built after each fit.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import expert_tables
import fit_collectives
import fit_hosts
import fit_kernels
import fit_runs
from common import PROGRAM, ROOT


def build() -> None:
    subprocess.run(["make", "-s", "-C", ROOT / "build"], check=True)


def export_platforms() -> None:
    for path in sorted(ROOT.glob("platforms/*.xml")):
        name, devices = path.stem.rsplit("-", 1)
        words = ["platform", name, "--devices", devices, "-o", str(path)]
        subprocess.run([PROGRAM, *words], stdout=subprocess.DEVNULL, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data",
        type=Path,
        required=True,
        help="a folder with the tables of traces/kernels in full, collectives.csv and runs*.jsonl",
    )
    data = parser.parse_args().data
    runs = [data / "runs.jsonl", data / "runs-frontier.jsonl"]
    for fit, words in (
        (fit_kernels.main, ["--data", data]),
        (fit_collectives.main, ["--data", data / "collectives.csv"]),
        (expert_tables.main, ["--fit", "--write"]),
        (fit_runs.main, ["--data", *runs]),
        (fit_hosts.main, ["--data", data / "runs-tuning.jsonl"]),
    ):
        build()
        fit([str(word) for word in words])
    build()
    export_platforms()
    accuracy = ROOT / "analysis/accuracy.py"
    subprocess.run([sys.executable, accuracy, "--all-runs", *runs], check=True)
    build()


if __name__ == "__main__":
    main()
