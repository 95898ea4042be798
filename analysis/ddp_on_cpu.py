#!/usr/bin/env python3
"""Set our prediction of a real PyTorch DDP job beside its profile.

Two processes of one thread each train an MLP over Gloo, under torch.profiler.
The platform comes from four probes that do not involve the job: the rates of a
square matmul, an addition and an all-reduce, and the time of a tiny operator.
Prints what `shardsim compare` says. Needs torch, and a quiet machine.
"""

import argparse
import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

from common import PROGRAM, ROOT, fill

RANKS = 2
WIDTHS = [1024] * 9
ROWS_A_RANK = 1024
WARM_UP_STEPS = 3
PROFILED_STEPS = 5
PROBE_SIDE = 1536
PROBE_ELEMENTS = 1 << 22


def time_s(torch: Any, work: Callable[[], object]) -> float:
    """Both ranks work at once, as in the job."""
    times = []
    for _ in range(15):
        torch.distributed.barrier()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def probe_platform(torch: Any) -> str:
    square = torch.randn(PROBE_SIDE, PROBE_SIDE)
    a, b, tiny = torch.zeros(PROBE_ELEMENTS), torch.zeros(PROBE_ELEMENTS), torch.zeros(1)
    size_bytes = 4 * PROBE_ELEMENTS
    flops_per_s = 2 * PROBE_SIDE**3 / time_s(torch, lambda: square @ square)
    memory_bytes_per_s = 3 * size_bytes / time_s(torch, lambda: a.add_(b))
    # In a ring of two, each rank sends the whole size.
    link_bytes_per_s = size_bytes / time_s(torch, lambda: torch.distributed.all_reduce(a))
    launch_s = time_s(torch, lambda: [tiny.add_(tiny) for _ in range(1000)]) / 1000
    # Gloo's threads take turns with the job's unless they have cores of their own.
    share = 1 if len(os.sched_getaffinity(0)) < 2 * RANKS else 0
    return f"""<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<cluster id="machine" prefix="core" suffix="" radical="0-{RANKS - 1}" speed="{flops_per_s:.0f}f"
         bw="{link_bytes_per_s:.0f}Bps" lat="0s" sharing_policy="SPLITDUPLEX">
  <prop id="memory_bandwidth" value="{memory_bytes_per_s:.0f}"/>
  <prop id="matmul_efficiency" value="1"/>
  <prop id="launch_time" value="{launch_s:.9f}"/>
  <prop id="collective_share" value="{share}"/>
</cluster>
</platform>
"""


def train(torch: Any, trace: Path) -> None:
    layers = []
    for n_in, n_out in pairwise(WIDTHS):
        layers += [torch.nn.Linear(n_in, n_out), torch.nn.ReLU()]
    model = torch.nn.parallel.DistributedDataParallel(
        torch.nn.Sequential(*layers[:-1]), gradient_as_bucket_view=True
    )
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-6)
    rows = torch.randn(ROWS_A_RANK, WIDTHS[0])
    with torch.profiler.profile(
        activities=[torch.profiler.ProfilerActivity.CPU],
        schedule=torch.profiler.schedule(
            wait=0, warmup=WARM_UP_STEPS, active=PROFILED_STEPS, repeat=1
        ),
        on_trace_ready=lambda profiler: profiler.export_chrome_trace(str(trace)),
        record_shapes=True,
    ) as profiler:
        for _ in range(WARM_UP_STEPS + PROFILED_STEPS):
            optimizer.zero_grad()
            model(rows).square().sum().backward()
            optimizer.step()
            profiler.step()


def run_rank(rank: int, folder: Path) -> None:
    torch: Any = importlib.import_module("torch")
    torch.set_num_threads(1)
    torch.distributed.init_process_group(
        "gloo", init_method=(folder / "rendezvous").as_uri(), rank=rank, world_size=RANKS
    )
    platform = probe_platform(torch)
    if rank == 0:
        (folder / "machine.xml").write_text(platform)
    train(torch, folder / "profile" / f"rank{rank}.json")
    torch.distributed.destroy_process_group()


def run_job(folder: Path) -> None:
    (folder / "profile").mkdir(parents=True, exist_ok=True)
    (folder / "rendezvous").unlink(missing_ok=True)
    # glibc would otherwise map every large tensor afresh, and the job would time page faults.
    environment = os.environ | {
        "GLOO_SOCKET_IFNAME": "lo",
        "MALLOC_MMAP_MAX_": "0",
        "MALLOC_TRIM_THRESHOLD_": str(1 << 32),
    }
    ranks = [
        subprocess.Popen(
            [sys.executable, __file__, "--rank", str(rank), "--keep", folder], env=environment
        )
        for rank in range(RANKS)
    ]
    statuses = [process.wait() for process in ranks]
    if any(statuses):
        sys.exit("the job failed; is torch installed?")


def predict(program: Path, folder: Path) -> str:
    workload = {
        "model": {"kind": "mlp", "widths": WIDTHS},
        "framework": "pytorch",
        "global_batch": RANKS * ROWS_A_RANK,
        "parallel": {"dp": RANKS},
        "precision": "fp32",
        "optimizer": "sgd",
        "platform": "machine.xml",
    }
    (folder / "job.json").write_text(json.dumps(workload, indent=2))
    commands = ["run job.json --trace predicted.json", "compare predicted.json profile"]
    answers = [
        subprocess.check_output([program, *command.split()], cwd=folder, text=True)
        for command in commands
    ]
    return answers[-1].split("\n\n", 1)[1].split("\nFor one step")[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument("--keep", type=Path, help="a folder for the profile and the platform")
    parser.add_argument("--update", action="store_true", help="put the table in docs/traces.md")
    parser.add_argument("--rank", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.rank is not None:
        run_rank(options.rank, options.keep)
        return
    machine = (
        f"{len(os.sched_getaffinity(0))} cores, with a load of {os.getloadavg()[0]:.1f} before"
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        run_job(folder)
        table = f"{predict(options.program.resolve(), folder)}\nOn {machine}.\n"
    print(table, end="")
    if options.update:
        fill(ROOT / "docs" / "traces.md", {"ddp_on_cpu": f"```text\n{table}```"})


if __name__ == "__main__":
    main()
