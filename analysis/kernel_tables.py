"""Published kernel timings, as the launches that `shardsim kernel` should time."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

Row = dict[str, str]

PLATFORMS = {
    "A100-SXM-80GB": "dgx-a100-80gb",
    "A100-SXM": "dgx-a100-80gb",
    "H100-SXM": "dgx-h100",
    "H200-SXM": "dgx-h200",
    "B200": "dgx-b200",
    "GB200": "gb200-nvl72",
    "B300": "dgx-b300",
    "GB300": "gb300-nvl72",
    "MI300X": "mi300x",
    "MI325X": "mi325x",
    "MI355X": "mi355x",
    "TPUv6e": "tpu-v6e",
    "TPU7x-chiplet": "tpu-v7x",
}
DIRECTIONS = {"fwd": ["forward"], "bwd": ["backward"], "fwd+bwd": ["forward", "backward"]}

# Implementation: (group, method). Prefill kernels read a paged cache, which training has not.
ATTENTION = {
    "flash-attention-1": ("flash1", "flash1"),
    "flash-attention-2": ("flash2", "flash2"),
    "flash_attention": ("flash2", "flash2"),
    "pyt_flash_attention": ("flash2", "flash2"),
    "sglang-flash_attention": ("flash2 prefill", "flash2"),
    "cudnn": ("vendor", "vendor"),
    "pyt_cudnn": ("vendor", "vendor"),
    "sglang-fa3": ("vendor prefill", "vendor"),
    "sglang-trtllm_mha": ("vendor prefill", "vendor"),
}

# (Operation, implementation): (group, kernel, directions). These make one pass over their operands;
# the others' further passes belong to a framework.
ELEMENTWISE = {
    ("add", "sarathi"): ("add, copy", "add", {"fwd"}),
    ("copy", "xla"): ("add, copy", "copy", {"fwd"}),
    ("rms_norm", "cudnn"): ("norm", "rms_norm", {"fwd", "bwd"}),
    ("rms_norm", "torch_compile"): ("norm", "rms_norm", {"fwd"}),
    ("rms_norm", "liger"): ("norm", "rms_norm", {"fwd"}),
    ("layer_norm", "liger"): ("norm", "layer_norm", {"fwd"}),
    ("cross_entropy", "liger"): ("loss", "loss", {"fwd"}),
    ("embedding", "liger"): ("embedding", "embedding", {"fwd"}),
    ("embedding", "torch_compile"): ("embedding", "embedding", {"fwd"}),
    ("swiglu", "sarathi"): ("swiglu", "glu", {"fwd"}),
}


@dataclass(frozen=True)
class Measurement:
    platform: str
    group: str
    launches: list[Row]  # their times add up
    time_s: float


def matmul_launches(row: Row) -> tuple[str, list[Row]]:
    shape = "x".join(row[name] for name in ("batch", "m", "n", "k"))
    launches = [{"kernel": "matmul", "shape": shape, "dtype": row["dtype"]}]
    if row["quality"] == "includes_quantise":
        # Quantising is like a norm: it reads a row for its maximum, and again to write it in fp8.
        size = str(5 * int(row["m"]) * int(row["k"]))
        cast = {"kernel": "rms_norm", "shape": f"{row['m']}x{row['k']}", "bytes": size}
        return "matmul fp8, inference", [cast, *launches]
    if row["quality"] == "best_shape":
        return f"best {row['dtype']} matmul", launches
    if int(row["n"]) % 8 != 0 and row["dtype"] != "fp32":
        return "matmul unaligned", launches
    if row["quality"] == "ok" or row["accelerator"].startswith("TPU"):
        return "matmul", launches
    return "matmul, other sources", launches


def attention_launches(row: Row) -> tuple[str, list[Row]] | None:
    if row["implementation"] not in ATTENTION:
        return None
    group, method = ATTENTION[row["implementation"]]
    kernel = {
        "kernel": "attention",
        "shape": "x".join(row[name] for name in ("batch", "heads", "seq", "head_dim")),
        "method": method,
        "kv_heads": row["kv_heads"],
        "value_dim": row["head_dim_v"],
        "keys": "" if row["causal"] == "1" else row["seq"],
    }
    launches = [kernel | {"direction": name} for name in DIRECTIONS[row["direction"]]]
    if row["quality"] == "prefill_with_kv_write":
        n_rows = 2 * int(row["batch"]) * int(row["seq"]) * int(row["kv_heads"])
        launches.append({"kernel": "copy", "shape": f"{n_rows}x{row['head_dim']}"})
    return group, launches


def is_cached(row: Row) -> bool:
    """Whether the cache sets the time: neither the memory does, nor the latency."""
    if row["op"] == "embedding":
        return int(row["table_rows"]) < 2 * int(row["rows"])
    return row["op"] == "add" and 1e6 < 6 * int(row["rows"]) * int(row["cols"]) < 100e6


def elementwise_launches(row: Row) -> tuple[str, list[Row]] | None:
    group, kernel, directions = ELEMENTWISE.get((row["op"], row["implementation"]), ("", "", set()))
    if row["direction"] not in directions or is_cached(row):
        return None
    launch = {
        "kernel": kernel,
        "shape": f"{row['rows']}x{row['cols']}",
        "dtype": "fp8" if row["dtype"] == "byte" else row["dtype"],
        "direction": DIRECTIONS[row["direction"]][0],
    }
    return group, [launch]


def load(folder: Path) -> Iterator[Measurement]:
    """The rows on catalogue hardware."""
    for name, convert in (
        ("gemm.csv", matmul_launches),
        ("attention.csv", attention_launches),
        ("elementwise.csv", elementwise_launches),
    ):
        with (folder / name).open(newline="") as file:
            for row in csv.DictReader(file):
                if row["accelerator"] in PLATFORMS and (converted := convert(row)):
                    group, launches = converted
                    time_s = float(row["time_us"]) * 1e-6
                    yield Measurement(PLATFORMS[row["accelerator"]], group, launches, time_s)
