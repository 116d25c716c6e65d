"""How long the whole `skillscape deploy` command takes, for a library and for ten times that library.

python -m tests.benchmarks.deploy [CORPUS]

CORPUS holds a checkout of bobmatnyc/claude-mpm-skills. Without it, a made-up library of the same size is used.
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.builders import page, write

ROUNDS = 3


def made_up_library(root):
    body = "Follow [the guide](references/guide.md), and check each step before the next.\n" * 180
    for number in range(172):
        metadata = {"tags": ["sample"], "related_skills": [f"skill{(number + 1) % 172}"]}
        files = {
            "SKILL.md": page(f"skill{number}", body),
            "metadata.json": metadata,
            "references/guide.md": "x" * 14_000,
        }
        write(root / f"group{number % 12}/skill{number}", files)
    return root


def timed(home, *arguments):
    """Wall and CPU seconds of one command."""
    environment = {**os.environ, "HOME": str(home)}
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, "-m", "tuiapp", "deploy", *arguments]
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(scratch, source, flags):
    times = {"first deploy": [], "nothing to do": [], "rollback": []}
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory(dir=scratch) as target:
            for run, samples in times.items():
                arguments = ["--rollback"] if run == "rollback" else [source, *flags]
                samples.append(timed(scratch, *arguments, "--target", target))
    return {run: [statistics.median(column) for column in zip(*rows, strict=True)] for run, rows in times.items()}


def main(corpus=None):
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        one = next(Path(corpus).glob("*claude-mpm-skills")) if corpus else made_up_library(scratch / "one")
        for number in range(10):
            shutil.copytree(one, scratch / f"ten/c{number}")
        os.sync()
        print(
            f"{'median of ' + str(ROUNDS) + ', seconds':34}{'wall':>7}{'CPU':>7}{'×10 wall':>10}{'CPU':>7}{'ratio':>7}"
        )
        for flags in ([], ["--fix-references"]):
            small, large = (measure(scratch, source, flags) for source in (one, scratch / "ten"))
            for run, (wall, cpu) in small.items():
                wall_ten, cpu_ten = large[run]
                title = " ".join([run, *flags])
                print(f"{title:34}{wall:7.2f}{cpu:7.2f}{wall_ten:10.2f}{cpu_ten:7.2f}{cpu_ten / cpu:7.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
