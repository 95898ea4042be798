"""The constants that are fitted on whole runs, and the files in which they stand."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import ROOT, holder

Json = dict[str, Any]


# A machine that inherits a key counts as the one that it has it from.
OWNERS = {
    "A100": ("dgx-a100-40gb", "dgx-a100-80gb"),
    "H100, H200": ("dgx-h100", "dgx-h200"),
    "B200, GB200": ("dgx-b200", "gb200-nvl72"),
    "B200": ("dgx-b200",),
    "GB200": ("gb200-nvl72",),
    "GB300": ("gb300-nvl72",),
    "B300, GB300": ("dgx-b300", "gb300-nvl72"),
    "MI355X": ("mi355x",),
    "TPU v4": ("tpu-v4",),
    "TPU v5e": ("tpu-v5e",),
    "TPU v5p": ("tpu-v5p",),
    "TPU v6e": ("tpu-v6e",),
    "TPU v7x": ("tpu-v7x",),
    "TPU v4 to v5p": ("tpu-v4", "tpu-v5e", "tpu-v5p"),
    "megatron": ("megatron", "paddle"),
    "megatron-legacy": ("megatron-legacy",),
    "pytorch": ("pytorch",),
    "fsdp2": ("fsdp2",),
    "transformers": ("transformers", "torchtune", "litgpt"),
    "fsdp": ("fsdp1", "fsdp2"),
}
OWNERS["A100 to H200"] = OWNERS["A100"] + OWNERS["H100, H200"]
OWNERS["GPUs"] = OWNERS["A100 to H200"] + OWNERS["B200, GB200"]
OWNERS["TPUs"] = OWNERS["TPU v4 to v5p"] + OWNERS["TPU v6e"] + OWNERS["TPU v7x"]


@dataclass(frozen=True)
class Key:
    """`doubt` is how far a value may plausibly lie from its estimate, as a natural logarithm."""

    name: str
    meaning: str
    estimates: dict[str, float]  # by owner, from before any fit on whole runs
    doubt: float
    is_habit: bool = False
    unit: str = ""
    matters_to: Callable[[Json], bool] = lambda _: True

    @property
    def most(self) -> float:
        return 1e4 if self.unit else 1


def uses_flash1(workload: Json) -> bool:
    return bool(workload.get("kernels", {}).get("attention") == "flash1")


def has_experts(workload: Json) -> bool:
    return any("experts" in key for key in workload["model"])


def is_hybrid(workload: Json) -> bool:
    return any(key.startswith(("mamba", "linear_")) for key in workload["model"])


KEYS = (
    Key(
        "sustained_clock",
        "The share of a microbenchmark's arithmetic rate that one device keeps in a long job",
        {"A100": 0.95, "H100, H200": 0.9, "B200": 0.8, "GB200": 0.8, "GB300": 0.85}
        | {"MI355X": 0.9}
        | {f"TPU {name}": 0.9 for name in ("v4", "v5e", "v5p", "v6e", "v7x")},
        0.15,
    ),
    Key(
        "attention_relief",
        "The share of that loss which attention is spared, as it draws less power than matmuls",
        {"GPUs": 0.5},
        0.7,
        matters_to=lambda workload: workload["framework"] != "megatron-legacy",
    ),
    Key(
        "clock_spread",
        "The slowest of n devices takes 1 + this x ln n times as long over its arithmetic",
        {"GPUs": 0.005, "TPUs": 0.005},
        1,
    ),
    Key(
        "fp8_matmul_efficiency",
        "The share of the fp8 peak in full tiles",
        {"H100, H200": 0.687, "B200, GB200": 0.73},
        0.1,
        matters_to=lambda workload: workload.get("precision") == "fp8",
    ),
    Key(
        "mxfp8_matmul_efficiency",
        "The same in MXFP8",
        {"B200, GB200": 0.73},
        0.1,
        matters_to=lambda workload: workload.get("precision") == "mxfp8",
    ),
    Key(
        "nvfp4_matmul_efficiency",
        "The same in NVFP4",
        {"B200, GB200": 0.73, "B300, GB300": 0.6},
        0.2,
        matters_to=lambda workload: workload.get("precision") == "nvfp4",
    ),
    Key(
        "accumulation_share",
        "The share of the time to read and write a summed gradient that its matmul does not hide",
        {"GPUs": 0.5},
        0.7,
    ),
    Key(
        "vendor_attention_efficiency",
        "The share of the peak in Splash attention",
        {"TPU v4 to v5p": 0.4, "TPU v6e": 0.6, "TPU v7x": 0.6},
        0.3,
        matters_to=lambda workload: "tpu" in workload["platform"]["name"],
    ),
    Key(
        "flash1_efficiency",
        "The share of the peak in kernels of FlashAttention 1's generation, such as Triton's",
        {"A100": 0.284, "H100, H200": 0.166},
        0.3,
        matters_to=uses_flash1,
    ),
    Key(
        "flash1_reload_share",
        "The share of their time that goes as the square of the head size",
        {"GPUs": 0.401},
        1,
        matters_to=uses_flash1,
    ),
    Key(
        "scan_efficiency",
        "The share of a matmul's rate of memory traffic that a chunked recurrence reaches",
        {"A100 to H200": 0.4, "B200, GB200": 0.4},
        0.7,
        matters_to=is_hybrid,
    ),
    Key(
        "collective_share",
        "The share of the device that a running collective takes from kernels",
        {"GPUs": 0.13, "TPUs": 0.05},
        0.7,
    ),
    Key(
        "overlap_efficiency",
        "The share of its rate that a collective keeps beside kernels",
        {"GPUs": 0.9},
        0.2,
    ),
    Key(
        "launch_time",
        "Host time to issue one kernel",
        {"megatron": 40, "megatron-legacy": 40, "pytorch": 40, "transformers": 20},
        0.7,
        is_habit=True,
        unit="us",
    ),
    Key(
        "operator_time",
        "Host time for one of the small operators that route tokens and loop over experts",
        {"megatron": 20, "fsdp2": 20},
        0.7,
        is_habit=True,
        unit="us",
        matters_to=has_experts,
    ),
    Key(
        "message_launch_time",
        "Host time to issue one collective or transfer",
        {"megatron": 100, "megatron-legacy": 100, "pytorch": 100},
        0.7,
        is_habit=True,
        unit="us",
    ),
    Key(
        "allocator_slack",
        "What the allocator holds beyond the buffers that come and go, as a share of them",
        {"megatron": 0.15, "pytorch": 0.15, "fsdp": 0.15, "transformers": 0.15},
        0.7,
        is_habit=True,
    ),
)


@dataclass(frozen=True)
class Constant:
    key: Key
    owner: str

    @property
    def estimate(self) -> float:
        return self.key.estimates[self.owner]

    def paths(self) -> list[Path]:
        folder = "workloads/frameworks" if self.key.is_habit else "platforms/catalogue"
        return [ROOT / folder / f"{name}.json" for name in OWNERS[self.owner]]

    def applies_to(self, workload: Json) -> bool:
        if self.key.is_habit:
            return workload["framework"] in OWNERS[self.owner]
        return holder(workload["platform"]["name"], self.key.name) in OWNERS[self.owner]

    def spell(self, value: float, digits: int = 3) -> str | float:
        rounded = float(f"{value:.{digits}g}")
        return f"{rounded:g}{self.key.unit}" if self.key.unit else rounded

    def set_in(self, workload: Json, value: float) -> None:
        if self.key.is_habit:
            section = workload.setdefault("habits", {})
        else:
            section = workload["platform"].setdefault("device", {})
        section.setdefault(self.key.name, self.spell(value, 6))

    def read(self) -> float:
        section = json.loads(self.paths()[0].read_text())
        value = section["habits" if self.key.is_habit else "device"].get(self.key.name)
        return self.estimate if value is None else float(str(value).removesuffix(self.key.unit))

    def write(self, value: float) -> None:
        """Edits the text, so that a file keeps its layout."""
        entry = f'"{self.key.name}": {json.dumps(self.spell(value))}'
        for path in self.paths():
            text, n_found = re.subn(rf'"{self.key.name}": [^,\n}}]*', entry, path.read_text())
            if n_found == 0:
                text = text.replace('"compute_units"', f'{entry},\n    "compute_units"', 1)
            path.write_text(text)


CONSTANTS = tuple(Constant(key, owner) for key in KEYS for owner in key.estimates)
