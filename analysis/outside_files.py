#!/usr/bin/env python3
"""Run the program on other people's files, and check what it makes of them.

Each of these parts of the folder is checked if it is there:

  hf-configs/   config.json files as NAME.json; param_counts.csv has a file's name in its first
                column, all its parameters in the second and those of its text model in the third
  deepspeed/, megatron/, paddlenlp/
                settings as those programs take them
  nccl-tests/   logs named DEVICE-NODESxGPUS-OPERATION[-FORM].log, or with the ranks for NODESxGPUS;
                "five" is the operation of a log with five tests
  simgrid/      SimGrid's example platforms, cluster_*.xml
  kineto/       traces of PyTorch's profiler: a file, or a folder with a file for each rank
  chakra/       a folder for each job; those named OPERATION-Nnpus-1MB are ASTRA-sim's examples
"""

import argparse
import csv
import gzip
import json
import math
import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import PROGRAM, ROOT, ask

LINK_BYTES_PER_S = 50e9
STAR = (
    "<platform version='4.1'><cluster id='star' prefix='g' suffix='' radical='0-63' speed='100Tf' "
    f"bw='{LINK_BYTES_PER_S}Bps' lat='0s' sharing_policy='SPLITDUPLEX'/></platform>"
)

# What one link carries, in units of a member's input, by the number of members.
LINK_LOADS: dict[str, Callable[[int], float]] = {
    "all_reduce": lambda n: 2 * (n - 1) / n,
    "all_gather": lambda n: n - 1,
    "reduce_scatter": lambda n: (n - 1) / n,
    "all_to_all": lambda n: (n - 1) / n,
}
DEVICE_CATEGORIES = {"kernel", "gpu_memcpy", "gpu_memset", "memcpy", "memset"}


class MismatchError(Exception):
    """The program answered, but wrongly."""


def expect(what: str, actual: float, expected: float, tolerance: float = 0) -> None:
    if not math.isclose(actual, expected, rel_tol=tolerance):
        raise MismatchError(f"{what} is {actual}, and should be {expected}")


def settings(*assignments: str) -> list[str]:
    return [f"--set={assignment}" for assignment in assignments]


def device_span_s(paths: list[Path]) -> float:
    """From the first start to the last end of the kernels, copies and memsets."""
    times_us = []
    for path in paths:
        packed = path.read_bytes()
        trace = json.loads(gzip.decompress(packed) if path.suffix == ".gz" else packed)
        for event in trace["traceEvents"]:
            if event.get("cat", "").lower() in DEVICE_CATEGORIES and event["ph"] == "X":
                times_us += [event["ts"], event["ts"] + event["dur"]]
    return 1e-6 * float(max(times_us) - min(times_us))


@dataclass(frozen=True)
class Checker:
    program: Path
    scratch: Path

    def ask(self, *words: str | Path) -> Any:
        return ask(self.program, *words)

    def config(self, path: Path) -> None:
        parameters = self.ask("memory", path)["parameters"]
        with (path.parent / "param_counts.csv").open(newline="") as file:
            for row in csv.reader(file):
                if row[0] == path.name and row[2].isdigit():
                    column = 1 if "vision_config" in path.read_text() else 2
                    expect("the count of parameters", parameters, int(row[column]))

    def launch_file(self, path: Path, *words: str) -> None:
        mfu = self.ask("run", path, *words)["mfu"]
        if not 0 < mfu < 1:
            raise MismatchError(f"the MFU is {mfu}")

    def deepspeed_file(self, path: Path) -> None:
        batch = ("seq=4096", "global_batch=512", "micro_batch=1")
        self.launch_file(path, *settings("model=llama3-8b", "parallel.dp=64", *batch))

    def nccl_log(self, path: Path) -> None:
        """The log is copied to a name that says nothing of it."""
        _, size, operation, *_ = re.split(r"[-.]", path.name)
        n_ranks = math.prod(int(factor) for factor in size.split("x"))
        copy = shutil.copyfile(path, self.scratch / "copy.log")
        platform = "gb200-nvl72" if n_ranks == 72 else "dgx-h100"
        words = ["--collective=all_gather", f"--platform={platform}"]
        tables = self.ask("calibrate", copy, "-o", self.scratch / "fit.xml", *words)["tables"]
        expect("the number of tests", len(tables), 5 if operation == "five" else 1)
        expect("the number of ranks", tables[0]["ranks"], n_ranks)
        if operation not in ("five", tables[0]["op"]):
            raise MismatchError(f"the test is taken for {tables[0]['op']}")

    def platform(self, path: Path) -> None:
        layout = settings("parallel.pp=2", "parallel.dp=2", "platform.device.preset=dgx-h100")
        words = ["run", str(ROOT / "workloads/small-pipeline.json"), f"--platform={path}", *layout]
        whole_s = self.ask(*words, "--no-fold")["step_s"]
        expect("the folded step", self.ask(*words)["step_s"], whole_s, 1e-6)

    def profile(self, path: Path) -> None:
        step_s = self.ask("run", path)["step_s"]
        span_s = device_span_s(sorted(path.iterdir()) if path.is_dir() else [path])
        expect("the step", step_s, span_s, 1e-3)
        with tempfile.TemporaryDirectory() as folder:
            self.ask("schedule", path, "--chakra", f"{folder}/job")
            expect("the step of its Chakra export", self.ask("run", folder)["step_s"], step_s, 1e-3)

    def chakra_job(self, path: Path) -> None:
        star = self.scratch / "star.xml"
        star.write_text(STAR)
        step_s = self.ask("run", path, "--platform", star)["step_s"]
        if found := re.fullmatch(r"(\w+)-(\d+)npus-1MB", path.name):
            link_bytes = LINK_LOADS[found[1]](int(found[2])) * 2**20
            expect("the step", step_s, link_bytes / LINK_BYTES_PER_S, 1e-4)


CHECKS: dict[str, Callable[[Checker, Path], None]] = {
    "hf-configs/*.json": Checker.config,
    "deepspeed/*": Checker.deepspeed_file,
    "megatron/*": Checker.launch_file,
    "paddlenlp/*": Checker.launch_file,
    "nccl-tests/*.log": Checker.nccl_log,
    "simgrid/cluster_*.xml": Checker.platform,
    "kineto/*": Checker.profile,
    "chakra/*": Checker.chakra_job,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--files", type=Path, required=True, help="the folder")
    parser.add_argument("--program", type=Path, default=PROGRAM)
    args = parser.parse_args()
    cases = [
        (check, path) for names, check in CHECKS.items() for path in sorted(args.files.glob(names))
    ]
    if not cases:
        parser.error(f"{args.files} has none of the parts that --help lists")

    n_failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for check, path in cases:
            try:
                check(Checker(args.program, Path(scratch)), path)
            except (MismatchError, SystemExit) as cause:
                n_failed += 1
                print(f"{path}: {'refused' if isinstance(cause, SystemExit) else cause}")
    print(f"{len(cases) - n_failed} of {len(cases)} passed")
    raise SystemExit(n_failed > 0)


if __name__ == "__main__":
    main()
