"""Checks the generated JSON Schema with the jsonschema package, and against the parser."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema

SOURCE = Path(os.environ["SHARDSIM_SOURCE"])
PROGRAM = os.environ["SHARDSIM"]

# These have other programs' keys, which the schema does not describe.
FOREIGN = {"ds_config-zero3-offload.json", "paddle-llama3-8b.json"}

BASE = {"model": "llama3-8b", "seq": 2048, "global_batch": 8}
GOOD: list[dict[str, Any]] = [
    {"$schema": "workload.schema.json", "about": "a comment"},
    {"precision": "BF16", "seq": "4096", "micro_batch": 1.0, "parallel": None},
    {"parallel.dp": 2, "overlap": {"dp": "True"}},
    {"recompute": {"keep": ["q", "k"]}},
    {"platform": {"name": "dgx-h100", "device": {"memory": "80 GiB"}}},
    {"model": {"model_type": "gpt2", "n_layer": 2, "n_embd": 64, "n_head": 2, "vocab_size": 99}},
    {"faults": [{"rank": 0, "slowdown": 1.5}]},
    {"faults": {"rank": 0, "slowdown": 1.5}},
]
BAD: list[dict[str, Any]] = [
    {"sequence": 1},
    {"seq": 0},
    {"seq": 1.5},
    {"seq": "long"},
    {"precision": "int4"},
    {"parallel": 8},
    {"parallel": {"zero": 4}},
    {"parallel": {"ddp": 2}},
    {"overlap": {"dp": "perhaps"}},
    {"recompute": {"keep": ["z"]}},
    {"model": {"name": "llama3-8b", "kind": "cnn"}},
    {"platform": {"device": {"memmory": "80GB"}}},
    {"faults": [{"rank": 0, "slowdown": 0.5}]},
]


def workloads() -> Iterator[tuple[str, Any]]:
    """Every example, catalogue model and measured run."""
    for folder in ("workloads", "workloads/models"):
        for path in sorted((SOURCE / folder).glob("*.json")):
            if path.name not in FOREIGN:
                yield str(path), json.loads(path.read_text(encoding="utf-8"))
    for path in sorted((SOURCE / "traces/runs").glob("*.jsonl")):
        for line in path.read_text(encoding="utf-8").splitlines():
            run = json.loads(line)
            yield run["id"], run["workload"]


def parser_accepts(workload: dict[str, Any]) -> bool:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(workload, file)
        file.flush()
        command = [PROGRAM, "memory", file.name]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0


def main() -> int:
    schema = json.loads(subprocess.check_output([PROGRAM, "generate", "schema"]))
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)

    failures = []
    named = list(workloads())
    for name, workload in named:
        error = jsonschema.exceptions.best_match(validator.iter_errors(workload))
        if error is not None:
            failures.append(f"{name}: {list(error.absolute_path)}: {error.message}")
    for change in GOOD + BAD:
        verdicts = validator.is_valid(BASE | change), parser_accepts(BASE | change)
        if verdicts != (change in GOOD, change in GOOD):
            failures.append(f"{change}: the schema and the parser say {verdicts}")

    print(*failures, f"{len(named)} workloads, {len(failures)} failures", sep="\n")
    return 1 if failures or not named else 0


if __name__ == "__main__":
    sys.exit(main())
