"""Hostile files at the size of our limits, under a 2 GB cap: python -m tests.benchmarks.hostile"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.builders import page, plugin
from tests.core.test_limits import PATHOLOGICAL, REFUSED
from tuiapp.core.base import limits

CAP = 2 * 2**30
UNITS = {
    "headings": "## Step 1: Go\n",
    "items": "1. Invoke the `a` skill\n",
    "nested items": "- a\n  - b\n    - c\n      > d\n",
    "calls": "Start the `kit:a-b` agent, then use /x-y and Skill(z). " * 80 + "\n",
    "links": "[a](b.md) @c/d.md $1 !`e` " * 150 + "\n",
    "conditions": "If a then ask the user, or go back to step 1 with `Read` and ${x}. " * 60 + "\n",
    "backticks": "`a" * 2000 + "\n",
    "paths": "a/" * 2000 + ".md\n",
    "hyphens": "a-" * 2000 + "\n",
    "table": "| a-b | Use c-d |\n",
}


def filled(unit):
    return unit * min((limits.FILE_BYTES - 200) // len(unit.encode()), (limits.FILE_LINES - 9) // unit.count("\n"))


def cases():
    bodies = {name: page("bad", filled(text + "\n")) for name, text in PATHOLOGICAL.items()}
    bodies |= {name: page("bad", filled(unit)) for name, unit in UNITS.items()}
    for name, content in {**REFUSED, **bodies, "100 MB": b"x" * 10**8}.items():
        yield name, "skills/bad/SKILL.md", content
    nodes = "".join(f"  n{n}: {{type: action, on_success: n{n + 1}, on_failure: n0}}\n" for n in range(60_000))
    yield "workflow", "skills/good/workflow.yaml", f"start_node: n0\nnodes:\n{nodes}"
    yield "wide JSON", "hooks/hooks.json", json.dumps({"hooks": {"Stop": [{"hooks": [{}] * 900_000}]}})
    yield "deep JSON", "hooks/hooks.json", "[" * 10**6


def main():
    for name, path, content in cases():
        with tempfile.TemporaryDirectory() as folder:
            plugin(Path(folder), {"skills/good/SKILL.md": page("good"), path: content})
            start = time.perf_counter()
            done = subprocess.run(
                [sys.executable, "-m", "tuiapp", "check", folder, "--format", "json"],
                capture_output=True,
                env={**os.environ, "HOME": folder},
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
            )
            outcome = f"{len(json.loads(done.stdout)['findings'])} findings" if not done.stderr else done.stderr[-200:]
            print(f"{time.perf_counter() - start:5.1f} s  {name}: {outcome}")


if __name__ == "__main__":
    main()
