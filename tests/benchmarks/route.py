"""A request over 2,000 skills, and how often the right skill comes first.

python -m tests.benchmarks.route [CORPUS [PLUGIN...]]

The skills under CORPUS are repeated until there are 2,000. Without it they are generated. Each PLUGIN has trigger
tests; those that open with a slash command are left out, since they need no description.
"""

import gc
import statistics
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.gaps import TASKS, generated, milliseconds, repeated
from tests.builders import load
from tuiapp.features.routing.cases import read_suite
from tuiapp.features.routing.ranker import Ranker
from tuiapp.features.routing.results import run_cases, tally
from tuiapp.features.routing.rivals import find_rivals

TARGET_MS = 30
REQUESTS = (*TASKS, ". ".join(TASKS))


def speed(root):
    snapshot = repeated(load(root))
    indexing, ranker = milliseconds(lambda: Ranker([snapshot]))
    print(f"{len(ranker.choices):,} skills, CPU time\nindex: {indexing:.0f} ms")
    gc.collect()
    times = [milliseconds(lambda text=text: ranker.rank(text).best(10))[0] for text in REQUESTS]
    print(f"a request: median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms (target {TARGET_MS})")
    print(f"index again after a save: {milliseconds(lambda: Ranker([snapshot]))[0]:.0f} ms")
    print(f"competing descriptions: {milliseconds(lambda: find_rivals(ranker))[0]:.0f} ms")


def accuracy(root):
    snapshot = load(root)
    cases = [each for each in read_suite(snapshot).cases if not each.query.startswith("/")]
    counts = tally(run_cases(cases, Ranker([snapshot])))
    print(
        f"{root.name}: {counts.requests} requests, first {counts.first / counts.requests:.3f}, "
        f"first three {counts.first_three / counts.requests:.3f}; "
        f"{counts.wrongly_first} of {counts.near_misses} that should not trigger come first"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        speed(Path(sys.argv[1]) if len(sys.argv) > 1 else generated(Path(scratch)))
    for plugin in sys.argv[2:]:
        accuracy(Path(plugin))
