"""Chains and the diagram at scale: `python -m tests.benchmarks.graph [CORPUS]`.

CORPUS is a folder of repositories. On a busy machine, trust the CPU times.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from tests.benchmarks.terminal import Terminal
from tests.builders import load, page, write
from tests.call_builders import agents, starts
from tuiapp.core.analysis.chains.search import find_chains

AGENTS = 500
MOVES = "ljjjljjjkkhhhljlkkll"


def commands(project):
    for arguments in (["chains"], ["chains"], ["chains", "--format", "json"], ["graph", "--format", "dot"]):
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        command = [sys.executable, "-m", "tuiapp", *arguments, project]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        print(f"  {' '.join(arguments):24}{cpu:5.1f} s CPU, {time.perf_counter() - start:.1f} s wall")


def search(snapshot):
    times = []
    for _ in range(3):
        fresh, start = replace(snapshot, calls=dict(snapshot.calls)), time.process_time()
        chains = find_chains(fresh)
        times.append(time.process_time() - start)
    print(f"  {'find_chains':24}{min(times) * 1000:5.0f} ms for {len(chains)} chains")


def repaints(path, snapshot):
    """Each figure is from the key to the last byte that the real explorer writes."""
    calls = Counter(call.caller for call in snapshot.invocations)
    with Terminal([sys.executable, "-m", "tuiapp", path], os.environ) as terminal:
        terminal.wait_for("watching")
        terminal.settle(first=1)
        print(f"  {'open the view':24}{presses(terminal, 'g')}")
        print(f"  {'move, whole':24}{presses(terminal, MOVES)}")
        for busiest, _ in calls.most_common(1):
            terminal.go_to(snapshot.components[busiest].name)
            terminal.press("g")
            print(f"  {'move, busiest node':24}{presses(terminal, MOVES)}")
            print(f"  {'deeper':24}{presses(terminal, '++')}")
            print(f"  {'move, depth 3':24}{presses(terminal, MOVES)}")


def presses(terminal, keys):
    before = terminal.cpu_seconds()
    times = [terminal.press(key) * 1000 for key in keys]
    terminal.settle(first=0.5)
    while terminal.usage.cpu_percent(0.2):
        terminal.settle()
    cpu = (terminal.cpu_seconds() - before) * 1000 / len(keys)
    return f"{cpu:5.0f} ms CPU a key; wall {statistics.median(times):.0f} ms median, {max(times):.0f} ms at most"


def main(corpus=None):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = os.environ["XDG_CACHE_HOME"] = folder
        names = [f"agent-{index:03}" for index in range(AGENTS)]
        dense = agents(Path(folder, "dense"), {name: [each for each in names if each != name] for name in names})
        print(f"{AGENTS} agents that all call each other; the first command finds nothing cached")
        commands(dense)
        search(snapshot := load(dense))
        repaints(dense, snapshot)
        wide = agents(Path(folder, "wide"), {f"boss-{index}": [f"hand-{index}"] for index in range(50)})
        write(wide, {f".claude/commands/c{index}.md": page("c", starts(f"boss-{index % 50}")) for index in range(4900)})
        print("5,000 components, nearly all with a call")
        search(snapshot := load(wide))
        repaints(wide, snapshot)
        for repository in sorted(each for each in Path(corpus).iterdir() if each.is_dir()) if corpus else ():
            print(repository.name)
            repaints(repository, load(repository))


if __name__ == "__main__":
    main(*sys.argv[1:])
