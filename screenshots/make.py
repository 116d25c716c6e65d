"""Regenerate every picture in this folder from the real app: python -m screenshots.make"""

import asyncio
import os
import shutil
import tempfile
from pathlib import Path

from screenshots.picture import take
from tuiapp.demo import SAMPLE, TRANSCRIPTS
from tuiapp.ui.usage import Usage

WIDE, SMALL = (132, 40), (80, 24)
SHIP = ["ctrl+p", "type:ship", "enter"]
# HOME is a scratch folder. The target is typed, since the one on offer may come from CLAUDE_CONFIG_DIR.
TARGET = ["9", "wait:Deploy to", "type:~/.claude/skills", "enter", "wait:Plan: add"]
DEPLOY_ONE = [*TARGET, "a", "space", "d", "wait:Deploy?", "y", "wait:u undo "]
PICTURES = {
    "run-through": (WIDE, "dark", SHIP),
    "overview": (WIDE, "dark", []),
    "graph": (WIDE, "dark", ["2"]),
    "workflow": (WIDE, "dark", [*SHIP, "w"]),
    "problems": (WIDE, "dark", ["3", "tab"]),
    "context": (WIDE, "dark", ["4"]),
    "source-light": (WIDE, "light", [*SHIP, "5", "n", "n"]),
    "small": (SMALL, "dark", SHIP),
    "route": (WIDE, "dark", ["7", "type:Write the release notes for a Rust CLI", "wait:lang-rust"]),
    "rename": (
        WIDE,
        "dark",
        ["ctrl+p", "type:tester", "enter", "R", "ctrl+u", "type:test-runner", "enter", "wait:tokens"],
    ),
    "usage": (WIDE, "dark", ["0", "wait:invented"]),
    "evals": (WIDE, "dark", ["8", "wait:Figures"]),
    "deploy": (SMALL, "dark", [*DEPLOY_ONE, "j", "space", "space", "wait:Plan: add 2"]),
}


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = scratch
        root = shutil.copytree(SAMPLE, Path(scratch, SAMPLE.name))
        for name, (size, theme, steps) in PICTURES.items():
            usage = Usage(TRANSCRIPTS, invented=True)
            asyncio.run(take(root, Path(__file__).with_name(f"{name}.png"), size, theme, steps, usage))


if __name__ == "__main__":
    main()
