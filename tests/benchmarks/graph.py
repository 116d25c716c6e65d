"""Chains and the diagram at scale: `python -m tests.benchmarks.graph [CORPUS]`.

CORPUS is a folder of repositories. Times are CPU time, so a busy machine disturbs them little.
"""

import asyncio
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from tests import driving
from tests.builders import load, page, write
from tests.call_builders import agents, starts
from tests.driving import explorer, screen_text
from tuiapp.core.graph.chains import find_chains
from tuiapp.ui.selection import Place

AGENTS = 500
MOVES = ["right", *["down"] * 6, "right", *["down"] * 6, "right", "right", *["left"] * 6, *["up"] * 4]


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


async def timed(pilot, key):
    """From the key to a painted screen, on the interface's thread. The pilot's own waiting counts too."""
    start = time.thread_time()
    await pilot.press(key)
    screen_text(pilot)
    return (time.thread_time() - start) * 1000


async def repaints(path):
    async with explorer(path, (200, 60)) as pilot:
        snapshot = pilot.app.snapshot
        busiest = max(snapshot.calls, key=lambda key: sum(call.relation == "invokes" for call in snapshot.calls[key]))
        print(f"  {'open the view':24}{await timed(pilot, 'g'):5.0f} ms")
        await moves(pilot, "whole")
        await pilot.app.explorer.go(Place(component=busiest, view="graph"))
        await moves(pilot, "busiest node")
        print(f"  {'deeper, twice':24}{max([await timed(pilot, 'plus') for _ in range(2)]):5.0f} ms at most")
        await moves(pilot, "depth 3")


async def moves(pilot, scene):
    times = [await timed(pilot, key) for key in MOVES]
    print(f"  {'move, ' + scene:24}{statistics.median(times):5.0f} ms median, {max(times):.0f} ms at most")


def main(corpus=None):
    driving.PATIENCE_SECONDS = 300
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = os.environ["XDG_CACHE_HOME"] = folder
        names = [f"agent-{index:03}" for index in range(AGENTS)]
        dense = agents(Path(folder, "dense"), {name: [each for each in names if each != name] for name in names})
        print(f"{AGENTS} agents that all call each other; the first command finds nothing cached")
        commands(dense)
        search(load(dense))
        asyncio.run(repaints(dense))
        wide = agents(Path(folder, "wide"), {f"boss-{index}": [f"hand-{index}"] for index in range(50)})
        write(wide, {f".claude/commands/c{index}.md": page("c", starts(f"boss-{index % 50}")) for index in range(4900)})
        print("5,000 components, nearly all with a call")
        search(load(wide))
        asyncio.run(repaints(wide))
        for repository in sorted(each for each in Path(corpus).iterdir() if each.is_dir()) if corpus else ():
            print(repository.name)
            asyncio.run(repaints(repository))


if __name__ == "__main__":
    main(*sys.argv[1:])
