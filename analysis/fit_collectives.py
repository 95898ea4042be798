#!/usr/bin/env python3
"""Fits the catalogue's link and collective constants to measured collectives.

Every prediction comes from `shardsim collective`. A seeded quarter of the rows is left out of the
fit, and so are all rows from networks other than the catalogue's InfiniBand or RoCE.
"""

import argparse
import csv
import json
import random
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from common import PROGRAM, ROOT
from numpy.typing import NDArray
from scipy.optimize import least_squares

CATALOGUE = ROOT / "platforms" / "catalogue"
MIB = 1 << 20
LARGE_BYTES = 16 * MIB
OTHER_NETWORKS = ("nvswitch+efa", "nvswitch+tcpxo")
PLATFORMS = {
    "A100-SXM": "dgx-a100-40gb",
    "A100-SXM-40GB": "dgx-a100-40gb",
    "A100-SXM-80GB": "dgx-a100-80gb",
    "H100-SXM": "dgx-h100",
    "H200-SXM": "dgx-h200",
    "B200": "dgx-b200",
    "GB200": "gb200-nvl72",
}

Values = dict[str, float]
Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Constant:
    """A key of a catalogue entry, with where its fit starts and its limits."""

    start: float
    low: float
    high: float
    unit: str = ""


# Starting points are NCCL's own figures where it has one. A weak pull towards them settles the
# constants that the data say little about.
CONSTANTS = {
    "switch.efficiency": Constant(0.8, 0.5, 1),
    "switch.latency": Constant(0.3, 0.05, 2, "us"),
    "node.efficiency": Constant(0.95, 0.7, 1),
    "node.latency": Constant(1.5, 1, 3, "us"),
    "device.collective_latency": Constant(7, 2, 20, "us"),
    "device.nccl.tree_efficiency": Constant(0.72, 0.6, 0.92),
    "device.nccl.nvls_efficiency": Constant(0.8, 0.3, 1),
    "device.nccl.nvls_latency": Constant(25, 5, 80, "us"),
    "device.nccl.ll_efficiency": Constant(0.4, 0.1, 0.5),
    "device.nccl.ll128_efficiency": Constant(0.85, 0.7, 120 / 128),
    "device.nccl.step_latency": Constant(1.0, 0.1, 5, "us"),
    "device.nccl.simple_trips": Constant(4, 1.5, 10),
    "device.nccl.chunk_latency": Constant(12, 0.1, 50, "us"),
    "device.nccl.copy_bandwidth": Constant(1200, 200, 8000, "GB/s"),
    "device.nccl.peer_latency": Constant(4, 0.5, 20, "us"),
    "device.nccl.peer_bandwidth": Constant(25, 5, 100, "GB/s"),
}
NETWORK = ("node.", "device.nccl.tree_", "device.nccl.peer_", "device.nccl.simple_")


@dataclass(frozen=True)
class Family:
    """Platforms with the same NVLink generation, which share their constants."""

    name: str
    platforms: tuple[str, ...]
    lacks: tuple[str, ...] = ()  # prefixes of keys that stay absent
    parent: str = ""  # gives the constants that this family has no data for:
    inherits: tuple[str, ...] = ()  # their prefixes
    own: tuple[str, ...] = ()  # and the exceptions


PEER_RATE = "device.nccl.peer_bandwidth"
FAMILIES = (
    Family("Ampere", ("dgx-a100-80gb", "dgx-a100-40gb"), ("device.nccl.nvls_", PEER_RATE)),
    Family("Hopper", ("dgx-h100", "dgx-h200")),
    Family("B200", ("dgx-b200",), (), "Hopper", NETWORK),
    Family("GB200", ("gb200-nvl72",), (PEER_RATE,), "B200", ("",), ("device.nccl.nvls_eff",)),
)


@dataclass(frozen=True)
class Row:
    platform: str
    nodes: tuple[int, float] | None  # devices in a node and Gb/s of a NIC, if there are several
    devices: int
    op: str
    size_bytes: int
    time_s: float
    series: str
    is_other_network: bool


def read_rows(path: Path) -> list[Row]:
    rows = []
    with path.open() as file:
        for line in csv.DictReader(file):
            is_switched = line["fabric"].startswith(("nvswitch", "nvl72"))
            if line["quality"] != "ok" or line["accelerator"] not in PLATFORMS or not is_switched:
                continue
            platform = PLATFORMS[line["accelerator"]]
            node_gbps = line["nic_gbps_per_node"]
            rows.append(
                Row(
                    platform,
                    (int(line["devices_per_node"]), float(node_gbps) / 8) if node_gbps else None,
                    int(line["devices"]),
                    line["op"],
                    int(line["bytes"]),
                    float(line["time_us"]) * 1e-6,
                    " ".join(line[key] for key in ("source", "system", "devices", "op")),
                    line["fabric"] in OTHER_NETWORKS,
                )
            )
    return rows


def with_values(platform: str, values: Values, digits: int) -> dict[str, Any]:
    """The catalogue's entry with @values in place."""
    entry: dict[str, Any] = json.loads((CATALOGUE / f"{platform}.json").read_text())
    for key, value in values.items():
        *sections, name = key.split(".")
        target = entry
        for section in sections:
            target = target.setdefault(section, {})
        rounded, unit = float(f"{value:.{digits}g}"), CONSTANTS[key].unit
        target[name] = f"{rounded:.{digits + 3}g}{unit}" if unit else rounded
    return entry


def time_collectives(
    program: Path, entry: dict[str, Any], rows: Sequence[Row]
) -> dict[tuple[str, int, int], float]:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(entry, file)
        file.flush()
        command = [str(program), "collective", ",".join({row.op for row in rows}), "--json"]
        command += ["--platform", file.name]
        command += ["--devices", ",".join({str(row.devices) for row in rows})]
        command += ["--bytes", ",".join({str(row.size_bytes) for row in rows})]
        answer = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return {
        (table["op"], table["devices"], result["bytes"]): result["time_s"]
        for table in answer.get("tables", [answer])
        for result in table.get("results", [table])
    }


def log_ratios(program: Path, family: Family, values: Values, rows: Sequence[Row]) -> Vector:
    """log(predicted / measured), with one command for each shape of node."""
    by_nodes = defaultdict(list)
    for row in rows:
        by_nodes[row.nodes].append(row)
    times_s = {}
    for nodes, group in by_nodes.items():
        entry = with_values(family.platforms[0], values, 9)
        if nodes is not None:
            entry["switch"]["devices"] = entry["node"]["devices"] = nodes[0]
            entry["node"]["bandwidth"] = f"{nodes[0] * nodes[1]}Gbps"
        times_s[nodes] = time_collectives(program, entry, group)
    ratios = [times_s[r.nodes][r.op, r.devices, r.size_bytes] / r.time_s for r in rows]
    return np.asarray(np.log(ratios), dtype=np.float64)


def fit(program: Path, family: Family, parent: Values, rows: Sequence[Row]) -> Values:
    keys = [key for key in CONSTANTS if not key.startswith(family.lacks)]
    free = [k for k in keys if not k.startswith(family.inherits) or k.startswith(family.own)]
    fixed = {key: parent[key] for key in keys if key not in free}
    start = np.log([CONSTANTS[key].start for key in free])
    weights = np.array([1 if row.size_bytes >= LARGE_BYTES else 0.4 for row in rows])

    # The unknowns are 1 + log(value / start), so that relative steps are the same for all.
    def values_at(x: Vector) -> Values:
        return fixed | dict(zip(free, np.exp(start + x - 1).tolist(), strict=True))

    def residuals(x: Vector) -> Vector:
        errors = weights * log_ratios(program, family, values_at(x), rows)
        return np.concatenate([errors, 0.1 * (x - 1)])

    bounds = [
        1 + np.log([CONSTANTS[key].low for key in free]) - start,
        1 + np.log([CONSTANTS[key].high for key in free]) - start,
    ]
    result = least_squares(
        residuals,
        np.ones(len(free)),
        bounds=bounds,
        loss="soft_l1",
        f_scale=0.04,
        diff_step=0.002,
        ftol=2e-3,
        max_nfev=16,
    )
    return {key: float(f"{value:.3g}") for key, value in values_at(result.x).items()}


def write_entry(platform: str, values: Values) -> None:
    """Keeps the catalogue's layout, in which each kind of link is one line."""
    text = json.dumps(with_values(platform, values, 3), indent=2)
    text = re.sub(
        r'("(?:switch|node|spine)": )(\{[^{}]*\})',
        lambda match: match[1] + json.dumps(json.loads(match[2])),
        text,
    )
    (CATALOGUE / f"{platform}.json").write_text(text + "\n")


def print_errors(groups: dict[str, list[tuple[Row, float]]]) -> None:
    bands = {
        "16 MiB or more": (LARGE_BYTES, 1 << 62),
        "1 to 16 MiB": (MIB, LARGE_BYTES),
        "Under 1 MiB": (0, MIB),
    }
    print("Median / 90th percentile of the error, and the number of rows\n")
    print("| Rows | " + " | ".join(bands) + " |\n" + "|---" * (len(bands) + 1) + "|")
    for name, scored in groups.items():
        cells = []
        for low, high in bands.values():
            errors = [abs(error) for row, error in scored if low <= row.size_bytes < high]
            median, tail = np.percentile(errors or [0.0], [50, 90])
            cells.append(f"{median:.1%} / {tail:.0%} ({len(errors)})" if errors else "")
        print(f"| {name} | " + " | ".join(cells) + " |")


def hold_out(rows: Sequence[Row], seed: int, by_series: bool) -> set[Row]:
    units = [row.series if by_series else f"{row.series} {row.size_bytes}" for row in rows]
    distinct = sorted(set(units))
    chosen = set(random.Random(seed).sample(distinct, len(distinct) // 4))
    return {row for row, unit in zip(rows, units, strict=True) if unit in chosen}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="a CSV file of measured collectives"
    )
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--by-series", action="store_true", help="leave out whole size sweeps")
    parser.add_argument("--dry-run", action="store_true", help="leave the catalogue as it is")
    options = parser.parse_args(argv)
    if not options.data.is_file():
        parser.error(f"{options.data} is missing; name the measurements with --data")

    rows = read_rows(options.data)
    left_out = hold_out(rows, options.seed, options.by_series)
    fitted: dict[str, Values] = {"": {}}
    groups: dict[str, list[tuple[Row, float]]] = {"Fitted": [], "Left out": []}
    for family in FAMILIES:
        own = [row for row in rows if row.platform in family.platforms]
        training = [row for row in own if row not in left_out and not row.is_other_network]
        values = fitted[family.name] = fit(options.program, family, fitted[family.parent], training)
        errors = np.expm1(log_ratios(options.program, family, values, own)).tolist()
        for row, error in zip(own, errors, strict=True):
            where = "one NVLink domain" if row.nodes is None else "several nodes"
            names = ["Fitted"]
            if row.is_other_network:
                names = ["EFA and TCPXO, never fitted"]
            elif row in left_out:
                names = ["Left out", f"Left out: {family.name}, {where}"]
            for name in names:
                groups.setdefault(name, []).append((row, error))
        for platform in () if options.dry_run else family.platforms:
            write_entry(platform, values)
    print_errors(dict(sorted(groups.items())))


if __name__ == "__main__":
    main()
