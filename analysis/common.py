"""What the scripts share: the source tree, the program, and the parts of pages that they write."""

import json
import re
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build/shardsim"


def ask(program: Path, *words: str | Path) -> Any:
    """The program's answer in JSON. If it fails, so does the script, with its message."""
    done = subprocess.run([program, *words, "--json"], stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        raise SystemExit(done.returncode)
    return json.loads(done.stdout)


@cache
def read_entry(platform: str) -> dict[str, Any]:
    entry: dict[str, Any] = json.loads((ROOT / f"platforms/catalogue/{platform}.json").read_text())
    return entry


def lineage(platform: str) -> list[str]:
    """A machine of the catalogue, and then those that it inherits from, the nearest first."""
    relative = read_entry(platform).get("inherits")
    return [platform, *lineage(relative)] if relative else [platform]


def holder(platform: str, key: str) -> str:
    """The machine whose file gives @platform that key of its device."""
    names = lineage(platform)
    return next((name for name in names if key in read_entry(name)["device"]), names[-1])


def fill(page: Path, blocks: dict[str, str]) -> None:
    """Replaces what stands between <!-- NAME --> and <!-- /NAME -->."""
    text = page.read_text()
    for name, block in blocks.items():
        start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
        found = re.search(f"{start}.*?{end}", text, re.DOTALL)
        if found is None:
            raise SystemExit(f"{page}: put back the lines {start} and {end}")
        text = text.replace(found[0], f"{start}\n\n{block}\n\n{end}")
    page.write_text(text)
