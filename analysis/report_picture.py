#!/usr/bin/env python3
"""Make docs/report.png, the README's picture of a report. Needs chromium and pngquant."""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from common import PROGRAM, ROOT

MOST_BYTES = 200_000
# Few enough passes for each to show its name.
SETTINGS = (
    "parallel.dp=4",
    "parallel.pp=8",
    "parallel.chunks=1",
    "parallel.schedule=1f1b",
    "global_batch=64",
)
BROWSER = (
    "chromium",
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--hide-scrollbars",
    "--virtual-time-budget=20000",
    "--force-device-scale-factor=1.25",
)


def run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{command[0]} failed: {done.stderr}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument("--output", type=Path, default=ROOT / "docs/report.png")
    parser.add_argument("--height", type=int, default=1240, help="of the page to keep, in pixels")
    args = parser.parse_args()
    if not (shutil.which("chromium") and shutil.which("pngquant")):
        raise SystemExit("install chromium and pngquant, and for the same look fonts-inter")

    with tempfile.TemporaryDirectory() as folder:
        page, shot = Path(folder, "report.html"), Path(folder, "shot.png")
        workload = ROOT / "workloads/llama3-70b-h100.json"
        run(args.program, "run", workload, "--report", page, *(f"--set={s}" for s in SETTINGS))
        run(*BROWSER, f"--window-size=1240,{args.height}", f"--screenshot={shot}", page.as_uri())
        run("pngquant", "--force", "--nofs", "--strip", "--output", args.output, "256", shot)

    size_bytes = args.output.stat().st_size
    print(f"Wrote {args.output}: {size_bytes:,} bytes")
    if size_bytes > MOST_BYTES:
        raise SystemExit(f"that is over {MOST_BYTES:,}; lower --height")


if __name__ == "__main__":
    main()
