#!/usr/bin/env python3
"""Compares the collectives of random mesh programs with those that JAX compiles for them.

Needs the jax package, and runs it on 8 virtual CPU devices. Each program falls in one class of
docs/meshes.md. Exits with 1 if shardsim refuses a program or gives its result another spec.
"""

import argparse
import json
import math
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from typing import Any

os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=8"
os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import jax.numpy as jnp
import numpy as np
from common import PROGRAM
from jax.sharding import Mesh, NamedSharding, PartitionSpec

Workload = dict[str, Any]
Spec = list[list[str]]
Traffic = Counter[tuple[str, int]]  # bytes, by collective and group size

MESHES = [{"x": 4, "y": 2}, {"x": 2, "y": 4}, {"x": 2, "y": 2, "z": 2}, {"x": 8}]
EXTENTS = [32, 64, 128, 256]
PRODUCTS = {2: ["bd,df->bf", "bd,fd->bf", "bd,dhf->bhf"], 3: ["bhd,df->bhf", "bhd,hdf->bf"]}
COLLECTIVE = re.compile(
    r"= (.*?) (all-reduce|all-gather|all-to-all|reduce-scatter|collective-permute)\((.*)"
)


def random_spec(rng: random.Random, rank: int, axes: list[str], density: float) -> Spec:
    spec: Spec = [[] for _ in range(rank)]
    for axis in rng.sample(axes, len(axes)):
        if rng.random() < density:
            rng.choice(spec).append(axis)
    return spec


def random_workload(seed: int) -> Workload:
    """One to three einsums with activations and residual sums between them."""
    rng = random.Random(seed)
    mesh = rng.choice(MESHES)
    axes = list(mesh)
    last, shape = "X", [rng.choice(EXTENTS) for _ in range(2)]
    model: Workload = {"kind": "einsums", "inputs": {"X": shape}, "parameters": {}, "ops": []}
    sharding = {"X": random_spec(rng, 2, axes, 0.6)}
    for layer in range(rng.randint(1, 3)):
        einsum = rng.choice(PRODUCTS[len(shape)])
        left, right, result = re.split(",|->", einsum)
        extents = {letter: rng.choice(EXTENTS) for letter in right}
        extents |= zip(left, shape, strict=True)
        weight, product = f"W{layer}", f"H{layer}"
        model["parameters"][weight] = [extents[letter] for letter in right]
        sharding[weight] = random_spec(rng, len(right), axes, 0.5)
        model["ops"].append({"name": product, "einsum": einsum, "of": [last, weight]})
        skip = last if shape == [extents[letter] for letter in result] else None
        last, shape = product, [extents[letter] for letter in result]
        if rng.random() < 0.25:
            sharding[last] = random_spec(rng, len(shape), axes, 0.6)
        model["ops"].append({"name": f"A{layer}", "op": "tanh", "of": [last]})
        last = f"A{layer}"
        if skip is not None:
            model["ops"].append({"name": f"R{layer}", "op": "add", "of": [last, skip]})
            last = f"R{layer}"
    model["backward"] = rng.random() < 0.5
    return {"model": model, "mesh": mesh, "sharding": sharding, "precision": "fp32"}


def compile_with_jax(workload: Workload) -> Any:
    model, specs, sizes = workload["model"], workload["sharding"], workload["mesh"]
    mesh = Mesh(np.array(jax.devices()).reshape(list(sizes.values())), tuple(sizes))

    def placed(name: str) -> Any:
        return NamedSharding(mesh, PartitionSpec(*(tuple(axes) or None for axes in specs[name])))

    def forward(parameters: dict[str, Any], inputs: dict[str, Any]) -> Any:
        values = parameters | inputs
        for op in model["ops"]:
            operands = [values[name] for name in op["of"]]
            if "einsum" in op:
                result = jnp.einsum(op["einsum"], *operands)
            else:
                result = getattr(jnp, op["op"])(*operands)
            if op["name"] in specs:
                result = jax.lax.with_sharding_constraint(result, placed(op["name"]))
            values[op["name"]] = result
        return result

    arguments = [
        {
            name: jax.ShapeDtypeStruct(shape, jnp.float32, sharding=placed(name))
            for name, shape in model[section].items()
        }
        for section in ("parameters", "inputs")
    ]
    if not model["backward"]:
        return jax.jit(forward).lower(*arguments).compile()
    gradients = jax.grad(lambda *values: jnp.sum(forward(*values) ** 2))
    outputs = {name: placed(name) for name in model["parameters"]}
    return jax.jit(gradients, out_shardings=outputs).lower(*arguments).compile()


def group_size(attributes: str) -> int:
    """XLA writes groups as a list, as an iota, or as axes of a mesh."""
    if listed := re.search(r"replica_groups=\{\{([\d,]+)\}", attributes):
        return listed[1].count(",") + 1
    if iota := re.search(r"replica_groups=\[\d+,(\d+)\]", attributes):
        return int(iota[1])
    named = re.search(r"replica_groups=mesh\[(.*?)\].*?\{(.*?)\}", attributes)
    assert named, attributes
    sizes = dict(re.findall(r"'(\w+)'=(\d+)", named[1]))
    parts = re.findall(r"'(\w+)'(?::\(\d+\)(\d+))?", named[2])
    return math.prod(int(part or sizes[name]) for name, part in parts)


def traffic_of_jax(compiled: Any) -> Traffic:
    traffic: Traffic = Counter()
    for shapes, op, attributes in COLLECTIVE.findall(compiled.as_text()):
        extents = re.findall(r"f32\[([\d,]*)\]", shapes)
        size = sum(4 * math.prod(int(n) for n in shape.split(",") if n) for shape in extents)
        if op == "collective-permute":
            traffic["sendrecv", 0] += size
        else:
            traffic[op.replace("-", "_"), group_size(attributes)] += size
    return traffic


def run_shardsim(program: str, workload: Workload) -> Any:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(workload, file)
        file.flush()
        return json.loads(subprocess.check_output([program, "run", file.name, "--json"]))


def traffic_of_shardsim(result: Any) -> Traffic:
    traffic: Traffic = Counter()
    for row in result["collectives"]:
        traffic[row["op"], 0 if row["op"] == "sendrecv" else row["group_size"]] += row["bytes"]
    return traffic


def sent_bytes(traffic: Traffic) -> float:
    """What a device sends, as nccl-tests' bus bandwidth counts it."""
    factors = {"all_reduce": 2.0}
    return sum(
        size * factors.get(op, 1.0) * ((n - 1) / n if n else 1) for (op, n), size in traffic.items()
    )


def unfused(traffic: Traffic) -> Traffic:
    """The CPU compiler leaves a reduce-scatter as an all-reduce and a slice."""
    result: Traffic = Counter()
    for (op, n), size in traffic.items():
        result["all_reduce" if op == "reduce_scatter" else op, n] += size
    return result


def sums(traffic: Traffic) -> Traffic:
    return Counter({key: size for key, size in traffic.items() if key[0] == "all_reduce"})


def classify(ours: Traffic, theirs: Traffic) -> str:
    if ours == theirs:
        return "the same"
    if unfused(ours) == theirs:
        return "the same but for reduce-scatter"
    return "other resharding steps" if sums(unfused(ours)) == sums(theirs) else "another split"


def result_specs_agree(compiled: Any, result: Any) -> bool:
    ours = result["mesh"]["tensors"][-1]
    theirs = compiled.output_shardings.shard_shape(tuple(ours["shape"]))
    return bool(list(theirs) == ours["local_shape"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(PROGRAM))
    parser.add_argument("--count", type=int, default=150)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="print each program that differs")
    options = parser.parse_args()

    ratios: dict[str, list[float]] = {}
    n_other_specs = 0
    for seed in range(options.first_seed, options.first_seed + options.count):
        workload = random_workload(seed)
        compiled, result = compile_with_jax(workload), run_shardsim(options.program, workload)
        ours, theirs = traffic_of_shardsim(result), traffic_of_jax(compiled)
        kind = classify(ours, theirs)
        if not workload["model"]["backward"] and not result_specs_agree(compiled, result):
            kind = "another spec for the result"
            n_other_specs += 1
        ratio = (sent_bytes(unfused(ours)) + 1) / (sent_bytes(theirs) + 1)
        ratios.setdefault(kind, []).append(ratio)
        if options.verbose and not kind.startswith("the same"):
            print(f"{seed}: {kind}\n  {json.dumps(workload)}")
            print(f"  ours {sorted(ours.items())}\n  JAX  {sorted(theirs.items())}")

    print(f"JAX {jax.__version__}")
    print("| Collectives | Programs | Our bytes over JAX's: least | median | most |")
    print("|---|---|---|---|---|")
    for kind, values in sorted(ratios.items(), key=lambda row: -len(row[1])):
        low, middle, high = min(values), statistics.median(values), max(values)
        print(f"| {kind} | {len(values)} | {low:.2f} | {middle:.2f} | {high:.2f} |")
    n_near = sum(1 / 1.5 <= ratio <= 1.5 for values in ratios.values() for ratio in values)
    print(f"{n_near} of {options.count} send within a factor of 1.5 of JAX's bytes")
    return 1 if n_other_specs else 0


if __name__ == "__main__":
    sys.exit(main())
