"""CPU time of the checks: `python -m tests.benchmarks.checks CORPUS`."""

import sys
import time
from collections import Counter
from unittest.mock import patch

from tests.builders import load
from tuiapp.core.checks import engine
from tuiapp.core.facts import markdown as markdown_facts

MEASURED = {
    markdown_facts: ("find_links", "find_hazards"),
    engine: ("_check_layout", "_check_component", "_check_whole", "reported"),
}
RUNS = 3


def timing(function, spent):
    def timed(*arguments):
        start = time.process_time()
        result = function(*arguments)
        spent[function.__name__] += time.process_time() - start
        return result

    return timed


def one_run(corpus):
    spent = Counter()
    for module, names in MEASURED.items():
        for name in names:
            patch.object(module, name, timing(getattr(module, name), spent)).start()
    patch("threading.active_count", lambda: 2).start()  # no forking, so that parsing stays on this clock
    load(corpus)
    patch.stopall()
    return spent


def main(corpus):
    runs = [one_run(corpus) for _ in range(RUNS)]
    print("   first     best")
    for name in runs[0]:
        print(f"{runs[0][name] * 1000:5.0f} ms {min(run[name] for run in runs) * 1000:5.0f} ms  {name}")


if __name__ == "__main__":
    main(sys.argv[1])
