#!/usr/bin/env python3
"""Score a build on the measured runs, and rewrite all that states its accuracy.

That is the table built into `run` (so build again afterwards), the limits that the tests hold,
the figures and the plot in docs/accuracy.md, and the README's headline.
"""

import argparse
import json
import textwrap
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

from accuracy_plot import plot
from common import PROGRAM, ROOT, ask, fill

Json = dict[str, Any]


# How much worse than now the tests let each figure become.
ERROR_SLACK = {"step_error": 0.002, "memory_error": 0.003, "peak_error": 0.003, "regret": 0.01}
SHARE_SLACK = {"fits_right": 0.005, "oom_right": 0.01, "pairs_ordered": 0.01}
SOURCE_SLACK = 0.01
TABLE_SLACK = {"mean_abs_error": 0.01, "least_error": 0.03, "most_error": 0.03}

FIGURES = {
    "step_error": "Step error, mean over sources",
    "memory_error": "Memory error, peak and reserved, mean over sources",
    "peak_error": "Peak memory error",
    "fits_right": "Runs that fitted, and are predicted to",
    "oom_right": "Runs that ran out of memory, and are predicted to",
    "pairs_ordered": "Pairs of layouts in the right order",
    "regret": "Time lost by taking the layout predicted fastest",
}


def validate(program: Path, *arguments: Path | str) -> Json:
    report: Json = ask(program, "validate", *arguments)
    return report


def other_sources(paths: list[Path], report: Json) -> list[str]:
    lines = [line for path in paths for line in path.read_text().splitlines()]
    return sorted({json.loads(line)["source"] for line in lines if line} - set(report["by_source"]))


def combine(first: Json, second: Json) -> Json:
    """Two reports with no source in common, as one."""
    both = {key: first[key] + second[key] for key in ("runs", "refused", "results")}
    both["by_source"] = dict(sorted((first["by_source"] | second["by_source"]).items()))
    for key in FIGURES:
        parts = [(part[key], part["counts"][key]) for part in (first, second)]
        count = sum(n for _, n in parts)
        both[key] = sum(value * n for value, n in parts if n) / count if count else None
    return both


def timed_runs(report: Json) -> list[Json]:
    return [run for run in report["results"] if run["predicted"] and run["error"] is not None]


def sum_up(errors: list[float]) -> Json:
    return {
        "mean_abs_error": round(mean(map(abs, errors)), 3),
        "least_error": round(min(errors), 3),
        "most_error": round(max(errors), 3),
    }


def span(runs: list[Json]) -> Json:
    """How far the runs reach on each of the program's scales."""
    scales = [run["predicted"]["accuracy"]["scales"] for run in runs]
    return {
        name: {key: round(choose(scale[key] for scale in scales), 3) for key in scales[0]}
        for name, choose in (("least", min), ("most", max))
    }


def similar_groups(report: Json, left_out: Json) -> list[Json]:
    """The program says which group each run is in. A run that is in no fit is always left out."""
    groups: dict[tuple[str, str, tuple[str, ...]], list[Json]] = defaultdict(list)
    for run in timed_runs(report):
        job = run["predicted"]["accuracy"]
        if job["machine"] is not None:
            groups[job["machine"], job["framework"], tuple(job["features"])].append(run)
    return [
        {"machine": machine, "framework": framework, "features": features, "runs": len(runs)}
        | sum_up([run["error"] for run in runs])
        | {"left_out": sum_up([left_out["by_run"].get(run["id"], run["error"]) for run in runs])}
        | span(runs)
        | {"sources": sorted({run["source"] for run in runs})}
        for (machine, framework, features), runs in sorted(groups.items())
    ]


def limits(report: Json) -> Json:
    """Under dotted paths into what validate prints."""

    def bounds(slacks: dict[str, float], sign: int) -> Json:
        known = [key for key in slacks if report[key] is not None]
        return {key: max(round(report[key] + sign * slacks[key], 4), 0) for key in known}

    sources = {
        f"by_source.{name}.mean": round(source["mean"] + SOURCE_SLACK, 4)
        for name, source in report["by_source"].items()
        if source["timed"]
    }
    return {
        "at_most": {"refused": report["refused"]} | bounds(ERROR_SLACK, 1) | sources,
        "at_least": {"runs": report["runs"]} | bounds(SHARE_SLACK, -1),
        "table_within": TABLE_SLACK,
    }


def percent(share: float | None, sign: str = "") -> str:
    return "" if share is None else f"{share:{sign}.1%}"


def table(rows: list[dict[str, Any]]) -> str:
    """Markdown, without the columns that are empty."""
    names = [name for name in rows[0] if any(row[name] != "" for row in rows)]
    lines = ["| " + " | ".join(str(row[name]) for name in names) + " |" for row in rows]
    return "\n".join(["| " + " | ".join(names) + " |", "|---" * len(names) + "|", *lines])


def figures_table(full: Json, own: Json, left_out: Json) -> str:
    def row(label: str, of_all: Any, of_own: Any) -> Json:
        return {"Figure": label, "All": of_all, "In traces/runs": "" if full is own else of_own}

    rows = [row(key.capitalize(), full[key], own[key]) for key in ("runs", "refused")]
    for key, label in FIGURES.items():
        rows.append(row(label, percent(full[key]), percent(own[key])))
        if key in left_out:
            rows.append(
                row("The same, each source left out of the fit", percent(left_out[key]), "")
            )
    return table(rows)


def sources_table(report: Json, left_out: Json) -> str:
    return table(
        [
            {
                "Source": name,
                "Timed runs": source["timed"],
                "Mean error": percent(source["mean"]),
                "Left out of the fit": percent(left_out.get("by_source", {}).get(name)),
                "Median": percent(source["median"]),
                "Bias": percent(source["bias"], "+"),
                "Worst": percent(source["max"]),
                "Memory error": percent(source["memory_error"]),
            }
            for name, source in report["by_source"].items()
        ]
    )


def groups_table(groups: list[Json]) -> str:
    return table(
        [
            {
                "Machine": group["machine"],
                "Framework": group["framework"],
                "Features": ", ".join(group["features"]),
                "Runs": group["runs"],
                "Mean error": percent(group["mean_abs_error"]),
                "Left out": percent(group["left_out"]["mean_abs_error"]),
                "From": percent(group["left_out"]["least_error"], "+"),
                "To": percent(group["left_out"]["most_error"], "+"),
            }
            for group in groups
        ]
    )


def headline(report: Json, left_out: Json) -> str:
    timed = [source["timed"] for source in report["by_source"].values() if source["timed"]]
    text = (
        f"**The mean step error is {percent(report['step_error'])}** over {len(timed)} sources "
        f"with {sum(timed)} published runs, which were also used in the fit"
        f", and **{percent(left_out['step_error'])}** on a source that is left out of it"
        f". The mean memory error is {percent(report['memory_error'])}. "
        "See [accuracy](docs/accuracy.md)."
    )
    return textwrap.fill(text, 100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument(
        "--all-runs",
        type=Path,
        nargs="+",
        default=[],
        help="files of runs whose other sources are scored beside those of traces/runs",
    )
    args = parser.parse_args()
    if not args.program.exists():
        parser.error(f"{args.program} is missing; run ./bootstrap")
    for path in args.all_runs:
        if not path.is_file():
            parser.error(f"{path} is missing; check --all-runs")

    own = full = validate(args.program, *sorted(ROOT.glob("traces/runs/*.jsonl")))
    if others := other_sources(args.all_runs, own):
        choices = [f"--source={name}" for name in others]
        full = combine(own, validate(args.program, *args.all_runs, *choices))
    else:
        print("--all-runs is absent or adds nothing: the figures cover traces/runs alone.")
    left_out = json.loads((ROOT / "analysis/left_out.json").read_text())
    groups = similar_groups(full, left_out)

    rows = ",\n".join(f"  {json.dumps(group)}" for group in groups)
    (ROOT / "traces/accuracy/similar.json").write_text(
        f'{{"left_out_error": {left_out["step_error"]}, "groups": [\n{rows}\n]}}\n'
    )
    (ROOT / "traces/accuracy/limits.json").write_text(json.dumps(limits(own), indent=2) + "\n")
    points = defaultdict(list)
    for run in timed_runs(full):
        points[run["source"]].append((run["measured"]["step_s"], run["predicted"]["step_s"]))
    (ROOT / "docs/accuracy.svg").write_text(plot(points))
    blocks = {
        "figures": figures_table(full, own, left_out),
        "sources": sources_table(full, left_out),
        "similar": groups_table(groups),
    }
    fill(ROOT / "docs/accuracy.md", blocks)
    fill(ROOT / "README.md", {"headline": headline(full, left_out)})
    print(blocks["figures"], blocks["sources"], "Build again to update `run`.", sep="\n\n")


if __name__ == "__main__":
    main()
