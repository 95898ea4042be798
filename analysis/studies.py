#!/usr/bin/env python3
"""Runs the commands of docs/studies.md and the README's demo, and puts in what they print."""

import argparse
import re
import shlex
import subprocess
import sys
from pathlib import Path

from common import PROGRAM, ROOT, fill

PAGE = ROOT / "docs" / "studies.md"
STUDY = re.compile(r"(```sh\n(?P<command>[^`]*)```\n\n```text\n)[^`]*(```)")
DEMO = "build/shardsim run workloads/llama3-70b-h100.json"
LORA = (
    "shardsim run workloads/recipes/llamafactory-lora.yaml --platform pcie-rtx4090 --set devices=1"
)
FIRST_LEFT_OUT = re.compile(r"\n(The winner as a workload|Time, mean over ranks)")


def run(command: str, program: Path) -> str:
    words = shlex.split(command.replace("\\\n", " "))
    return subprocess.run(
        [str(program), *words[1:]], cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def run_study(command: str, program: Path) -> str:
    shown, *rest = FIRST_LEFT_OUT.split(run(command, program))
    return shown + ("...\n" if rest else "")


def run_demo(program: Path) -> str:
    """Down to the end of the breakdown of time."""
    return run(DEMO, program).partition("\nMemory at its peak")[0] + "...\n"


def run_lora(program: Path) -> str:
    return run(LORA, program).partition("\nTime, mean")[0].partition("\n")[2] + "...\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument("--check", action="store_true", help="only fail if the page is stale")
    arguments = parser.parse_args()
    program = arguments.program.resolve()

    old = PAGE.read_text()
    new = STUDY.sub(lambda study: study[1] + run_study(study["command"], program) + study[3], old)
    if not arguments.check:
        PAGE.write_text(new)
        blocks = {"demo": run_demo(program), "lora": run_lora(program)}
        fill(ROOT / "README.md", {name: f"```text\n{text}```" for name, text in blocks.items()})
    elif new != old:
        sys.exit(f"{PAGE.name} is stale; run analysis/studies.py")


if __name__ == "__main__":
    main()
