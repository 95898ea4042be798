#!/usr/bin/env python3
"""Check that Holistic Trace Analysis reads our exports, and finds our times in them.

Compute time is set against the simulation's own breakdown, and overlap against
`shardsim compare`. Prints a Markdown table, and exits with 1 if they disagree.
Needs the package HolisticTraceAnalysis.
"""

import argparse
import importlib
import logging
import sys
import tempfile
from pathlib import Path
from typing import Any

from common import PROGRAM, ROOT, ask

WORKLOADS = (
    "small-pipeline",
    "zero-bubble",
    "llama3-8b-128k",
    "mesh-mlp",
    "llama2-13b-zero-offload",
)
# It rounds every kernel inwards to whole microseconds, and so loses one on average.
ROUNDING_S = 1e-6
COMPUTE_TOLERANCE = 0.005
OVERLAP_TOLERANCE = 0.02


def check(program: Path, name: str) -> bool:
    hta: Any = importlib.import_module("hta.trace_analysis")
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        ours = ask(program, "run", ROOT / "workloads" / f"{name}.json", "--kineto", folder)
        summary = ask(program, "compare", folder, folder)
        analysis = hta.TraceAnalysis(trace_dir=folder)
        times = analysis.get_temporal_breakdown(visualize=False)
        overlaps = analysis.get_comm_comp_overlap(visualize=False)
    compute_s = 1e-6 * times["compute_time(us)"].mean()
    overlap = overlaps["comp_comm_overlap_pctg"].mean() / 100
    our_compute_s, our_overlap = ours["breakdown"]["compute_s"], summary["overlap"]["first"]
    rounding_s = ROUNDING_S * sum(kind["first_count"] for kind in summary["kinds"])
    print(
        f"| {name} | {len(times)} | {1e3 * our_compute_s:.2f} | {1e3 * compute_s:.2f} "
        f"| {our_overlap:.1%} | {overlap:.1%} |"
    )
    return bool(
        len(times) == ours["devices"]
        and abs((compute_s + rounding_s) / our_compute_s - 1) < COMPUTE_TOLERANCE
        and abs(overlap - our_overlap) < OVERLAP_TOLERANCE
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    options = parser.parse_args()
    print("| Workload | Ranks | Compute, ms: ours | HTA | Overlap: ours | HTA |")
    print("|---|--:|--:|--:|--:|--:|")
    agreements = [check(options.program, name) for name in WORKLOADS]
    sys.exit(0 if all(agreements) else 1)


if __name__ == "__main__":
    main()
