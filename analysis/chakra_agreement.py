#!/usr/bin/env python3
"""Check our Chakra files against MLCommons' own tools, and theirs against `shardsim run`.

Needs `pip install mlc-chakra`. Exits with 1 if anything disagrees.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from importlib import import_module
from pathlib import Path
from typing import Any

from common import PROGRAM, ROOT, ask

CASES = (
    "small-pipeline.json",
    "small-pipeline.json --set parallel.cp=2 --platform tpu-v5p",
    "zero-bubble.json",
    "llama3-8b-fsdp.json --set model.layers=4",
    "llama2-13b-zero-offload.json --set model.layers=4",
    "tiny-dlrm-cpu.json",
)
GENERATED = ("ALL_REDUCE", "ALL_GATHER", "REDUCE_SCATTER", "ALL_TO_ALL", "BROADCAST")


def run_tool(module: str, *words: str | Path, folder: Path) -> None:
    command: list[str | Path] = [sys.executable, "-m", f"chakra.src.{module}.{module}", *words]
    subprocess.run(command, check=True, cwd=folder)


def read_nodes(path: Path) -> list[Any]:
    """Decodes a file with Chakra's own schema and reader."""
    schema = import_module("chakra.schema.protobuf.et_def_pb2")
    records = import_module("chakra.src.third_party.utils.protolib")
    with records.openFileRd(str(path)) as file:
        records.decodeMessage(file, schema.GlobalMetadata())
        nodes = []
        while records.decodeMessage(file, node := schema.Node()):
            nodes.append(node)
    return nodes


def sum_traffic(nodes: list[Any]) -> Counter[str]:
    """Bytes by kind of message, as nccl-tests counts them."""
    schema = import_module("chakra.schema.protobuf.et_def_pb2")
    groups = json.loads(nodes[0].inputs.values[2:-2])
    sizes = {group["pg_name"]: len(group["ranks"]) for group in groups}
    traffic: Counter[str] = Counter()
    for node in nodes:
        values = {item.name: getattr(item, item.WhichOneof("value")) for item in node.attr}
        if node.type == schema.COMM_COLL_NODE:
            op = schema.CollectiveCommType.Name(values["comm_type"]).lower()
            shares = sizes[values["pg_name"]] if op == "all_gather" else 1
            traffic[op] += values["comm_size"] * shares
        elif node.type == schema.COMM_SEND_NODE:
            traffic["sendrecv" if "is_shift" in values else "send"] += values["comm_size"]
        elif node.type == schema.COMM_RECV_NODE and "is_shift" not in values:
            traffic["recv"] += values["comm_size"]
    return traffic


def find_faults(files: list[Path], n_nodes: int, result: Any) -> list[str]:
    """What Chakra's reader sees in the files that is not in our own account of the job."""
    ranks = [read_nodes(path) for path in files]
    faults = [] if sum(map(len, ranks)) == n_nodes else ["node count"]
    if any(dep >= node.id for nodes in ranks for node in nodes for dep in node.data_deps):
        faults.append("dependencies")
    expected: Counter[str] = Counter()
    for row in result["collectives"]:
        expected[row["op"]] += row["bytes"]
    # An uneven all-to-all is written at the size of its most loaded member.
    traffic = sum_traffic(ranks[0])
    if traffic["all_to_all"] >= expected["all_to_all"]:
        traffic["all_to_all"] = expected["all_to_all"]
    return faults if traffic == expected else [*faults, "traffic"]


def check_export(program: Path, case: str, folder: Path) -> bool:
    name, *options = case.split()
    workload = ROOT / "workloads" / name
    result = ask(program, "run", workload, *options)
    export = ask(program, "schedule", workload, *options, "--chakra", folder / "step")
    files = [Path(path) for path in export["files"]]
    for tool, output in (("jsonizer", "step.json"), ("visualizer", "step.graphml")):
        run_tool(tool, "--input_filename", files[-1], "--output_filename", output, folder=folder)
    faults = find_faults(files, export["nodes"], result)
    error = ask(program, "run", folder / "step")["step_s"] / result["step_s"] - 1
    verdict = ", ".join(faults) or "agrees"
    print(f"| `{case}` | {len(files)} | {export['nodes']:,} | {verdict} | {error:.4%} |")
    return not faults and abs(error) < 1e-3


def check_generator(program: Path, folder: Path) -> bool:
    """Each generated collective must take as long as `shardsim collective` says."""
    n_ranks, size_bytes = 16, 1 << 24
    options = [f"--num_npus={n_ranks}", f"--default_comm_size={size_bytes}"]
    run_tool("generator", *options, folder=folder)
    worst = 0.0
    for name in GENERATED:
        whole_bytes = size_bytes * (n_ranks if name == "ALL_GATHER" else 1)
        words = [name.lower(), "--devices", str(n_ranks), "--bytes", str(whole_bytes)]
        time_s = ask(program, "collective", *words)["time_s"]
        worst = max(worst, abs(ask(program, "run", folder / name)["step_s"] / time_s - 1))
    print(f"\nchakra_generator's collectives differ from `shardsim collective` by {worst:.4%}.")
    return worst < 1e-3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    program = parser.parse_args().program.resolve()

    print("| Workload | Ranks | Nodes | Chakra's reader | Step read back |\n|---|---|---|---|---|")
    verdicts = []
    for case in CASES:
        with tempfile.TemporaryDirectory() as folder:
            verdicts.append(check_export(program, case, Path(folder)))
    with tempfile.TemporaryDirectory() as folder:
        verdicts.append(check_generator(program, Path(folder)))
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
