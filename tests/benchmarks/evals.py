"""`skillscape evals` on 1,000 runs: python -m tests.benchmarks.evals"""

import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.builders import page, write
from tests.eval_builders import benchmark_run

EVALS, RUNS, ASSERTIONS, REPEATS = 100, 5, 8, 5
TOPICS = ["changelog", "version", "tag", "tests", "archive", "checksum", "notes", "branch", "migration", "license"]


def build(root):
    """Each run is in its folder and in the benchmark, as skill-creator leaves it, with the skill beside them."""
    chance = random.Random(1)
    body = "".join(
        f"## Step {n}: {topic}\n" + f"Check the {topic} of the release.\n" * 25 for n, topic in enumerate(TOPICS, 1)
    )
    files, runs = {"ship/SKILL.md": page("ship", body)}, []
    for index in range(EVALS):
        texts = [f"Release {index} has its {topic} checked" for topic in TOPICS[:ASSERTIONS]]
        for side, rate in (("with_skill", 0.85), ("without_skill", 0.6)):
            for number in range(1, RUNS + 1):
                listed = [{"text": each, "passed": chance.random() < rate, "evidence": "Seen. " * 30} for each in texts]
                passed, tokens = sum(each["passed"] for each in listed), chance.randrange(20_000, 40_000)
                folder = f"ship-workspace/iteration-1/eval-{index}/{side}/run-{number}"
                files[f"{folder}/grading.json"] = {
                    "expectations": listed,
                    "summary": {"passed": passed, "total": len(listed)},
                }
                files[f"{folder}/timing.json"] = {"total_tokens": tokens, "duration_ms": tokens * 2}
                runs.append(benchmark_run(index, side, passed, len(listed), number=number) | {"expectations": listed})
    return write(root, {**files, "ship-workspace/iteration-1/benchmark.json": {"runs": runs}}) / "ship-workspace"


def measure(command):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    cpu, wall = used(), time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return used() - cpu, time.perf_counter() - wall


def main():
    with tempfile.TemporaryDirectory() as scratch:
        results = build(Path(scratch))
        print(f"{EVALS * RUNS * 2:,} runs of {ASSERTIONS} assertions; the whole command, best of {REPEATS}; target 1 s")
        for output_format in ("text", "markdown", "json"):
            command = [sys.executable, "-m", "tuiapp", "evals", results, "--format", output_format]
            cpu, wall = map(min, zip(*(measure(command) for _ in range(REPEATS)), strict=True))
            print(f"{output_format:10}{cpu:.2f} s CPU  {wall:.2f} s wall")


if __name__ == "__main__":
    main()
