#!/usr/bin/env python3
"""Fit the constants of run_constants.py to measured runs, and score each source left out of it.

Gauss-Newton on the logarithms of the constants. The loss is the absolute log error, by source, and
a pull towards each constant's estimate.
"""

import argparse
import copy
import json
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from accuracy import table, validate
from common import PROGRAM, ROOT, fill
from numpy.typing import NDArray
from run_constants import CONSTANTS, KEYS, Json

Array = NDArray[np.float64]

STEP = 0.1  # of a logarithm, for slopes
LONGEST_MOVE = 0.5  # in one round, since slopes change where a host or a link becomes the limit
SMOOTHING = 0.02  # errors below this count as their squares
PULL = 0.004  # what straying by one doubt costs, in mean error of one source
FEW_RUNS = 10  # a source with fewer weighs less
SLOPE_MICROBATCHES = 16

ESTIMATES = np.log([constant.estimate for constant in CONSTANTS])
DOUBTS = np.array([constant.key.doubt for constant in CONSTANTS])
CEILINGS = np.log([constant.key.most for constant in CONSTANTS])

# Half of the doubt about a key is common to its constants, or to those of GPUs and of TPUs. So one
# that no run tells anything about strays from its estimate as its kin do.
FAMILIES = np.array([2 * KEYS.index(c.key) + ("TPU" in c.owner) for c in CONSTANTS])
CORRELATIONS = (np.equal.outer(FAMILIES, FAMILIES) + np.eye(len(CONSTANTS))) / 2
PULLS = 2 * PULL * np.linalg.inv(CORRELATIONS * np.outer(DOUBTS, DOUBTS))


def shortened(run: Json) -> Json:
    """With fewer micro-batches a run has much the same slopes, and is quicker to simulate."""
    work = run["workload"]
    pp = work["parallel"].get("pp", 1)
    group = 2 * pp if "dualpipe" in work["parallel"].get("schedule", "") else pp
    count = -(-SLOPE_MICROBATCHES // group) * group
    most = count * work["micro_batch"] * work["parallel"].get("dp", 1)
    return run | {"workload": work | {"global_batch": min(work["global_batch"], most)}}


def log_errors(program: Path, runs: Sequence[Json], logs: Array) -> Array:
    """A row for each run: of its step, and of its reserved memory or else 0."""
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        for run in copy.deepcopy(runs):
            for constant, log in zip(CONSTANTS, logs, strict=True):
                if constant.applies_to(run["workload"]):
                    constant.set_in(run["workload"], float(np.exp(log)))
            print(json.dumps(run), file=file)
        file.flush()
        results = validate(program, file.name)["results"]
    ratios = []
    for run, result in zip(runs, results, strict=True):
        if result["predicted"] is None:
            raise SystemExit(f"{run['id']}: {result['refusal']}")
        memory, measured = result["predicted"]["memory"], run["measured"]
        reserved = memory["reserved_bytes"]
        if "device_bytes" in measured:
            measured = {"reserved_bytes": measured["device_bytes"] - memory["runtime_bytes"]}
        ratios.append((1 + result["error"], reserved / measured.get("reserved_bytes", reserved)))
    return np.array(np.log(ratios))


def find_slopes(program: Path, runs: Sequence[Json], logs: Array) -> Array:
    """By run, figure and constant. A key's constants touch different runs, so they move at once."""
    short = [shortened(run) for run in runs]
    base = log_errors(program, short, logs)
    slopes = np.zeros((*base.shape, len(CONSTANTS)))
    for key in KEYS:
        moves = np.array([STEP * (constant.key is key) for constant in CONSTANTS])
        moves[logs + moves > CEILINGS] *= -1
        touched = [
            (row, column)
            for row, run in enumerate(runs)
            for column, constant in enumerate(CONSTANTS)
            if constant.key is key
            and constant.applies_to(run["workload"])
            and key.matters_to(run["workload"])
        ]
        moved = log_errors(program, [short[row] for row, _ in touched], logs + moves)
        for (row, column), errors in zip(touched, moved, strict=True):
            slopes[row, :, column] = (errors - base[row]) / moves[column]
    return slopes


def weigh(runs: Sequence[Json]) -> Array:
    counts = Counter(run["source"] for run in runs)
    sized = Counter(
        run["source"] for run in runs if {"reserved_bytes", "device_bytes"} & run["measured"].keys()
    )
    return np.array(
        [[1 / max(n[run["source"]], FEW_RUNS) for n in (counts, sized)] for run in runs]
    )


def solve(logs: Array, errors: Array, slopes: Array, weights: Array) -> Array:
    """The best constants if errors were linear in them, by reweighted least squares."""
    matrix = slopes.reshape(-1, len(logs))
    best = logs
    for _ in range(200):
        sizes = np.hypot(errors.ravel() + matrix @ (best - logs), SMOOTHING)
        weighted = matrix.T * (weights.ravel() / sizes)
        held = 1e6 * (best >= CEILINGS)
        gradient = (
            weighted @ errors.ravel() + PULLS @ (logs - ESTIMATES) + held * (logs - CEILINGS - 1e-5)
        )
        best = logs - np.linalg.solve(weighted @ matrix + PULLS + np.diag(held), gradient)
    return np.minimum(best, CEILINGS)


def errors_by_source(runs: Sequence[Json], errors: Array) -> dict[str, float]:
    sources = np.array([run["source"] for run in runs])
    sizes = np.abs(np.expm1(errors[:, 0]))
    return {
        str(name): round(float(sizes[sources == name].mean()), 4) for name in np.unique(sources)
    }


def find_left_out_errors(
    program: Path, runs: Sequence[Json], logs: Array, errors: Array, slopes: Array
) -> Array:
    """Fits again without each source, and simulates its runs with those constants."""
    left_out = np.zeros_like(errors)
    for source in sorted({run["source"] for run in runs}):
        is_own = np.array([run["source"] == source for run in runs])
        others = solve(logs, errors, slopes, weigh(runs) * ~is_own[:, None])
        own = [run for run in runs if run["source"] == source]
        left_out[is_own] = log_errors(program, own, others)
    return left_out


def constants_table() -> str:
    rows = []
    for key in KEYS:
        own = [constant for constant in CONSTANTS if constant.key is key]
        values = "; ".join(f"{c.owner} {c.spell(c.read())}" for c in own)
        rows.append({"Key": f"`{key.name}`", "Meaning": key.meaning, "Fitted": values})
    return table(rows)


def report(title: str, scores: dict[str, float]) -> float:
    overall = round(float(np.mean(list(scores.values()))), 4)
    parts = ", ".join(f"{name} {error:.1%}" for name, error in scores.items())
    print(f"{title}: {overall:.1%} ({parts})", flush=True)
    return overall


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, nargs="+", required=True, help="runs besides those of traces/runs"
    )
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument(
        "--rounds", type=int, default=3, help="each takes about 6 CPU minutes; 0 only scores"
    )
    parser.add_argument(
        "--only", nargs="+", metavar="KEY[:OWNER]", help="leaves the other constants as they are"
    )
    args = parser.parse_args(arguments)
    names = [{c.key.name, f"{c.key.name}:{c.owner}"} for c in CONSTANTS]
    is_free = np.array([not args.only or bool(own & set(args.only)) for own in names])
    if unknown := set(args.only or ()).difference(*names):
        parser.error(f"--only: run_constants.py has no {', '.join(sorted(unknown))}")
    if not all(path.is_file() for path in args.data) or args.rounds < 0:
        parser.error("name the measured runs with --data, and take 0 rounds or more")

    paths = [*sorted(ROOT.glob("traces/runs/*.jsonl")), *args.data]
    lines = [line for path in paths for line in path.read_text().splitlines()]
    by_id = {run["id"]: run for run in map(json.loads, lines)}
    runs = [run for run in by_id.values() if "step_s" in run["measured"]]
    logs = np.log([constant.read() for constant in CONSTANTS])
    errors = log_errors(args.program, runs, logs)
    report("Before", errors_by_source(runs, errors))
    slopes = find_slopes(args.program, runs, logs)
    for index in range(args.rounds):
        if index > 0:
            slopes = find_slopes(args.program, runs, logs)
        move = (solve(logs, errors, slopes * is_free, weigh(runs)) - logs) * is_free
        logs = logs + np.clip(move, -LONGEST_MOVE, LONGEST_MOVE)
        errors = log_errors(args.program, runs, logs)
        report(f"Round {index + 1}", errors_by_source(runs, errors))
        for constant, log in zip(CONSTANTS, logs, strict=True):
            constant.write(float(np.exp(log)))
    fill(ROOT / "docs/accuracy.md", {"constants": constants_table()})

    errors = find_left_out_errors(args.program, runs, logs, errors, slopes)
    scores = errors_by_source(runs, errors)
    by_run = {
        run["id"]: round(float(np.expm1(row[0])), 3) for run, row in zip(runs, errors, strict=True)
    }
    left_out = {"step_error": report("Left out", scores), "by_source": scores, "by_run": by_run}
    (ROOT / "analysis/left_out.json").write_text(json.dumps(left_out, indent=2) + "\n")


if __name__ == "__main__":
    main()
