"""What the scripts share: the source tree, the program, and the parts of pages that they write."""

import json
import re
import subprocess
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
