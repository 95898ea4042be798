#!/usr/bin/env python3
"""Compare workloads/dlrm-criteo-v100.json with PyTorch's profile of that job on 8 V100s.

With --fit, first set TorchRec's two host times from the profile. Build the program again after it.
"""

import argparse
import gzip
import json
from pathlib import Path
from statistics import median
from typing import Any

from common import PROGRAM, ROOT, ask
from fit_hosts import write_key
from scipy.optimize import brentq

Events = list[dict[str, Any]]

WORKLOAD = ROOT / "workloads/dlrm-criteo-v100.json"
FRAMEWORK = ROOT / "workloads/frameworks/torchrec.json"
ELEMENT_BYTES = {"float": 4, "int": 4, "long int": 8}
INPUT_MESSAGES = 3  # sizes, lengths and ids


def read_events(path: Path) -> Events:
    events = json.loads(gzip.decompress(path.read_bytes()))["traceEvents"]
    return [event for event in events if event.get("ph") == "X"]


def total_s(events: Events, prefix: str) -> float:
    return float(sum(event["dur"] for event in events if event["name"].startswith(prefix)) / 1e6)


def message_time_s(events: Events) -> float:
    """The host's time in the input distribution, less its wait for the other ranks' sizes."""
    busy_s = total_s(events, "## sparse_data_dist") + total_s(events, "## wait_sparse_data_dist")
    return (busy_s - total_s(events, "## SplitsAllToAllAwaitable wait")) / INPUT_MESSAGES


def message_bytes(events: Events, collective: str) -> list[int]:
    return [
        event["args"]["Input Dims"][0][0] * ELEMENT_BYTES[event["args"]["Input type"][0]]
        for event in events
        if event["name"] == f"nccl:{collective}"
    ]


def fit(program: Path, ranks: list[Events], step_s: float) -> list[str]:
    """Writes the framework's file, and returns the same as options."""
    message_us = round(1e6 * median(map(message_time_s, ranks)))

    def options(launch_us: float) -> list[str]:
        times = {"launch_time": launch_us, "message_launch_time": message_us}
        return [f"--set=habits.{key}={time_us}us" for key, time_us in times.items()]

    launch_us = round(
        brentq(lambda us: ask(program, "run", WORKLOAD, *options(us))["step_s"] - step_s, 1, 1000)
    )
    write_key(FRAMEWORK, "launch_time", f"{launch_us}us")
    write_key(FRAMEWORK, "message_launch_time", f"{message_us}us")
    return options(launch_us)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with a .json.gz for each rank")
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument("--fit", action="store_true")
    args = parser.parse_args()
    ranks = [read_events(path) for path in sorted(args.folder.glob("*.json.gz"))]
    if not ranks:
        parser.error(f"{args.folder} has no profiles")

    # A rank that began its step before the others waits for them inside it.
    steps_s = [total_s(events, "ProfilerStep") for events in ranks]
    result = ask(
        args.program, "run", WORKLOAD, *(fit(args.program, ranks, min(steps_s)) if args.fit else [])
    )
    print(f"step: {result['step_s']:.4f} s; profiled {min(steps_s):.4f} to {max(steps_s):.4f}")
    loading_s = median(total_s(events, "enumerate(DataLoader)") for events in ranks)
    print(f"loading a batch: profiled {loading_s:.5f} s")
    kernels_s = median(
        sum(e["dur"] for e in events if e["cat"].lower() == "kernel" and "nccl" not in e["name"])
        for events in ranks
    )
    print(f"kernels: {result['breakdown']['compute_s']:.5f} s; profiled {kernels_s / 1e6:.5f}")
    for row in result["collectives"]:
        sizes = message_bytes(ranks[0], row["op"])
        print(
            f"{row['op']}: {row['bytes']:.0f} bytes in {row['count']}; "
            f"profiled {sum(sizes)} in {len(sizes)}"
        )


if __name__ == "__main__":
    main()
