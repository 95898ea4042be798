#!/usr/bin/env python3
"""Check what the program makes of other people's recipes.

The folder has the recipes and an expected.json. Under "files", that has for each recipe what it
says (null where it is silent), and under "implied" what follows from it. Where the program asks for
something, it gets the implied value, or else the one that its message offers. Each job must then
resolve to the expected values, and run.
"""

import argparse
import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import PROGRAM

LINEAR = ["q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"]
TARGETS = {"all-linear": LINEAR, "mlp": LINEAR[4:], "output_proj": ["o_proj"]}
QUANTIZATIONS = {
    "bnb 4-bit": "nf4",
    "nf4 with double quantization": "nf4",
    "bnb 8-bit": "int8",
}
SHAPE = ["layers", "hidden", "heads", "kv_heads", "ffn", "vocab"]


class RefusedError(Exception):
    """The program gave no answer."""


def run(program: Path, *words: str | Path) -> Any:
    done = subprocess.run([program, "run", *words], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RefusedError(done.stderr.strip())
    return json.loads(done.stdout)


def find_missing(program: Path, path: Path, implied: dict[str, Any]) -> list[str]:
    """The options that answer the program's one question."""
    try:
        run(program, path, "--resolved")
    except RefusedError as refusal:
        offered = dict(re.findall(r"--set (\S+)=(\S+)", str(refusal)))
    else:
        offered = {}
    if "devices" in implied and "devices" not in offered:
        offered["devices"] = implied["devices"]
    return [f"--set={key}={implied.get(key, value)}" for key, value in offered.items()]


def expand(targets: str | list[str]) -> list[str]:
    names = [targets] if isinstance(targets, str) else targets
    return sorted(name for target in names for name in TARGETS.get(target, [target]))


def name_recompute(recompute: str | dict[str, Any]) -> str:
    if isinstance(recompute, dict):
        return "full" if recompute == {"offload": ["input"]} else "selective"
    return "selective" if recompute == "per-op" else recompute


def describe(job: dict[str, Any], answer: dict[str, Any]) -> dict[str, Any]:
    """The resolved workload in the terms of expected.json."""
    parallel, lora = job.get("parallel", {}), job.get("lora", {})
    degrees = {axis: parallel.get(axis, 1) for axis in ("dp", "tp", "pp", "cp", "ep")}
    shard = parallel.get("shard", degrees["dp"] * degrees["cp"]) // degrees["cp"]
    micro_batch = job.get("micro_batch", 1)
    return {
        **degrees,
        **{key: job["model"].get(key) for key in SHAPE},
        **{key: job[key] for key in ("seq", "global_batch")},
        "devices": degrees["dp"] * degrees["tp"] * degrees["pp"] * degrees["cp"],
        "micro_batch": micro_batch,
        "accumulation": job["global_batch"] // (micro_batch * degrees["dp"]),
        "dp_shard": shard,
        "dp_replicate": degrees["dp"] // shard,
        "zero": parallel.get("zero", 0),
        "precision": job.get("precision", "bf16"),
        "lora_rank": lora.get("rank"),
        "lora_targets": expand(lora.get("targets", [])),
        "quantization": job.get("quantization", "none"),
        "recompute": name_recompute(job.get("recompute", "none")),
        "offload": job.get("offload_param", {}).get("device") == "cpu",
        "fused_loss": job.get("kernels", {}).get("fused_linear_loss", False),
        "sequence_parallel": parallel.get("sequence_parallel", False),
        "stage": job.get("objective"),
        "parameters": answer["parameters"],
        "trained_parameters": answer["trainable_parameters"],
    }


def list_expected(entry: dict[str, Any]) -> dict[str, Any]:
    wanted = {**entry["extra"], **entry["implied"]}
    wanted |= {key: value for key, value in entry.items() if value not in (None, -1)}
    if "lora_targets" in wanted:
        wanted["lora_targets"] = expand(wanted["lora_targets"])
    if "quantization" in wanted:
        wanted["quantization"] = QUANTIZATIONS.get(wanted["quantization"], wanted["quantization"])
    if "lora_parameters" in wanted:
        others = wanted.get("other_trained_parameters", 0)
        wanted["trained_parameters"] = wanted["lora_parameters"] + others
    return wanted


def check(program: Path, path: Path, entry: dict[str, Any]) -> Iterator[str]:
    options = find_missing(program, path, entry["implied"])
    if entry["model"] is not None and any(option.startswith("--set=model=") for option in options):
        yield f"{entry['model']} is not found"
    actual = describe(
        run(program, path, *options, "--resolved"), run(program, path, *options, "--json")
    )
    for key, value in list_expected(entry).items():
        if actual.get(key, value) != value:
            yield f"{key} is {actual[key]}, and should be {value}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--files", type=Path, required=True, help="the folder")
    parser.add_argument("--program", type=Path, default=PROGRAM)
    args = parser.parse_args()
    entries = json.loads((args.files / "expected.json").read_text())["files"]

    n_failed = 0
    for name, entry in entries.items():
        try:
            faults = list(check(args.program, args.files / name, entry))
        except RefusedError as refusal:
            faults = [str(refusal)]
        n_failed += bool(faults)
        for fault in faults:
            print(f"{name}: {fault}")
    print(f"{len(entries) - n_failed} of {len(entries)} passed")
    raise SystemExit(n_failed > 0)


if __name__ == "__main__":
    main()
