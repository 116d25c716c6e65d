"""Random keys and resizes in a storm of edits, on a real terminal: python -m tests.benchmarks.storm PATH [ROUNDS]

Each round starts the explorer anew on a scratch copy of PATH, since first visits and the first seconds hold most races.
"""

import random
import re
import shutil
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.speed import SKILLSCAPE, environment
from tests.benchmarks.terminal import Terminal

ARROWS = ["\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"]
KEYS = [
    *"0123456789jjjjkhlgzsamufct/?+- opwnxDRXUM",
    *ARROWS,
    "\r",
    "\r",
    "\r",
    "\t",
    "\t",
    "\x1b[Z",
    "\x1b[F",
    "\x10",
    "\x06",
    "\x0e",
    "\x14",
]
# `y` agrees to write. The `n` before it declines a deploy, whose target could lie outside the copy.
KEYS += ["ny", "nXy", "nUy", "nMy", "nRa\ry", "n\x0ea\ry", "n3Fy"]
ESCAPE = "\x1b"
STEPS = 150
MAIN_SCREEN = b"\x1b[?1049l"


def edit(chance, pages):
    page = chance.choice(pages)
    if chance.random() < 0.2:
        page.unlink(missing_ok=True)
    else:
        lines = other.read_bytes().splitlines(keepends=True) if (other := chance.choice(pages)).exists() else []
        page.parent.mkdir(parents=True, exist_ok=True)  # a rename may have moved it
        page.write_bytes(b"".join(lines[: chance.randint(0, len(lines))]))


def storm(source, scratch, seed):
    """The end of what a crash printed, or nothing."""
    chance = random.Random(seed)
    root = shutil.copytree(source, scratch / "copy", symlinks=True, ignore=shutil.ignore_patterns(".git"))
    pages = sorted(each for each in root.rglob("*.md") if not each.is_symlink())
    with Terminal([SKILLSCAPE, str(root)], environment(scratch)) as terminal:
        terminal.wait_for("quit")
        for _ in range(STEPS):
            if chance.random() < 0.2:
                edit(chance, pages)
            if chance.random() < 0.05:
                terminal.resize(chance.randint(10, 200), chance.randint(4, 60))
            keys = ESCAPE if chance.random() < 0.15 else "".join(chance.choices(KEYS, k=chance.randint(1, 3)))
            terminal.type(keys, listen=0.12 if keys == ESCAPE else chance.choice([0, 0.01, 0.05]))
        output = terminal.end()
    if terminal.process.returncode == 0 and MAIN_SCREEN in output:
        return ""
    return re.sub(r"\x1b\[[\d;?]*\w", "", output.rpartition(MAIN_SCREEN)[2].decode(errors="replace"))[-6000:] or "?"


def main(source, rounds="10"):
    crashes = 0
    for seed in range(int(rounds)):
        with tempfile.TemporaryDirectory() as scratch:
            if crash := storm(source, Path(scratch), f"{Path(source).name} {seed}"):
                crashes += 1
                print(f"round {seed}:\n{crash}")
    print(f"{crashes} crashes in {rounds} rounds of {STEPS} steps")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
