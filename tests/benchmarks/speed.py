"""Speed and memory, beside agnix: python -m tests.benchmarks.speed CORPUS [check] [explorer]

CORPUS holds checkouts of wshobson/agents and obra/superpowers, in folders with those words in their names.
It needs Linux, and `agnix` on the PATH. `docs/performance.md` gives the method.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.terminal import Terminal
from tests.builders import page, write

SKILLSCAPE = str(Path(sys.executable).with_name("skillscape"))
RUNS = 5
SAVES = 1000
LONG_SKILL = "zz-long"


def environment(scratch):
    """A new, empty home, and so an empty cache."""
    kept = {name: os.environ[name] for name in ("PATH", "LANG") if name in os.environ}
    return {**kept, "HOME": tempfile.mkdtemp(dir=scratch)}


def copies(source, target, count):
    """Every Markdown file of each copy differs, so that a cache keyed by content gains nothing from the copying."""
    for number in range(count):
        copy = shutil.copytree(
            source,
            target / f"copy{number}" if count > 1 else target,
            symlinks=True,
            ignore=shutil.ignore_patterns(".git"),
        )
        for path in copy.rglob("*.md") if number else ():
            if not path.is_symlink():
                path.write_bytes(path.read_bytes() + f"\nCopy {number}.\n".encode())
    return target


def seconds(command, folder, env):
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    assert done.returncode in (0, 1), f"{command} exited {done.returncode}"
    return time.perf_counter() - start


def measure_check(roots, scratch):
    helps = [seconds([SKILLSCAPE, "--help"], scratch, environment(scratch)) for _ in range(RUNS)]
    print(f"--help: {statistics.median(helps) * 1000:.0f} ms")
    for name, root in roots.items():
        runs = []
        for _ in range(RUNS):
            env = environment(scratch)
            commands = (["agnix", "."], [SKILLSCAPE, "check"], [SKILLSCAPE, "check"])
            runs.append([seconds(command, root, env) for command in commands])
        agnix, cold, warm = map(statistics.median, zip(*runs, strict=True))
        print(
            f"check, {name}: agnix {agnix:.2f} s; "
            f"nothing cached {cold:.2f} s ({cold / agnix:.1f}x); unchanged {warm:.2f} s ({warm / agnix:.1f}x)"
        )


def spread(times):
    return f"median {statistics.median(times) * 1000:.0f} ms, p95 {statistics.quantiles(times, n=20)[-1] * 1000:.0f} ms"


def measure_start(name, root, scratch):
    trees, analyses = [], []
    for _ in range(RUNS):
        with Terminal([SKILLSCAPE, str(root)], environment(scratch)) as terminal:
            trees.append(terminal.wait_for("▸") - terminal.started)
            analyses.append(terminal.wait_for("watching") - terminal.started)
    print(
        f"{name}: tree {statistics.median(trees):.2f} s, analysis {statistics.median(analyses):.2f} s, nothing cached"
    )


def measure_keys(terminal, name):
    for subject in ("the root", "a 4,000-line skill"):
        if subject != "the root":
            terminal.go_to(LONG_SKILL)
        first = [terminal.press(key) for key in "234561"]
        switches = [terminal.press(key) for key in "234561" * 4]
        moves = []
        for tab in "123456":
            terminal.press(tab)
            terminal.press("\t" if subject == "the root" else "")
            moves += [terminal.press(key) for key in "jjkk"]
            terminal.press("\x1b[Z" if subject == "the root" else "")
        print(
            f"{name}, on {subject}: move {spread(moves)}; change tab {spread(switches)}; "
            f"first visit up to {max(first) * 1000:.0f} ms"
        )
    for key in ("\x1b", "\x1b"):
        terminal.press(key)
    moves = []
    for tab in "123456":
        terminal.press(tab)
        moves += [terminal.press(key) for key in "jjjkkk"]
    print(f"{name}, moving in the tree with each tab showing: {spread(moves)}")
    terminal.press("1")


def measure_saves(terminal, name, skill):
    terminal.go_to(skill.parent.name)
    text, times, sizes = skill.read_text(), [], []
    for number in range(SAVES):
        start = time.perf_counter()
        skill.write_text(text.replace("Marker", f"Mark{number}x"))
        times.append(terminal.wait_for(f"Mark{number}x") - start)
        terminal.settle(first=0.01) if number % 100 == 99 else None
        sizes.append(terminal.megabytes())
    print(f"{name}: save to screen {spread(times)}")
    print(
        f"{name}: memory {sizes[99]:.0f} MB after 100 saves, {sizes[-1]:.0f} MB after {SAVES}, "
        f"peak {terminal.peak_megabytes():.0f} MB"
    )


def measure_explorer(name, root, scratch):
    measure_start(name, root, scratch)
    skills = max(root.rglob("skills"), key=lambda folder: len(list(folder.glob("*/SKILL.md"))))
    step = (
        "## Step {}: Work\n"
        + "If the `check` fails, read the log and tell the user what it says about the cause.\n" * 39
    )
    files = {
        f"{LONG_SKILL}/SKILL.md": page(LONG_SKILL, "".join(step.format(number) for number in range(1, 101))),
        "zz-saved/SKILL.md": page("zz-saved", "## Step 1: Marker\n" + "".join(step.format(n) for n in range(2, 7))),
    }
    write(skills, files)
    with Terminal([SKILLSCAPE, str(root)], environment(scratch)) as terminal:
        terminal.wait_for("watching")
        time.sleep(3)
        terminal.settle()
        before = terminal.cpu_seconds()
        time.sleep(10)
        print(f"{name}: idle CPU {(terminal.cpu_seconds() - before) / 10:.1%}")
        measure_keys(terminal, name)
        measure_saves(terminal, name, skills / "zz-saved/SKILL.md")


def main(corpus, *parts):
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        large, small = (next(Path(corpus).glob(f"*{word}*")) for word in ("wshobson", "superpowers"))
        roots = {"one copy": copies(large, scratch / "one", 1), "ten copies": copies(large, scratch / "ten", 10)}
        if not parts or "check" in parts:
            measure_check({"one plugin": copies(small, scratch / "small", 1), **roots}, scratch)
        if not parts or "explorer" in parts:
            for name, root in roots.items():
                measure_explorer(name, root, scratch)


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
