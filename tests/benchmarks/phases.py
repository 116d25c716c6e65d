"""CPU time of finding and measuring phases: `python -m tests.benchmarks.phases CORPUS`."""

import sys
import time

from tests.builders import load
from tuiapp.core.analysis.skills.analysis import analyze_skill
from tuiapp.core.facts.phases.finder import find_phases
from tuiapp.core.facts.tokens import BodyTokens
from tuiapp.core.facts.workflows.reader import read_workflow
from tuiapp.core.files.content import read_text, split_lines
from tuiapp.core.syntax.markdown import read_outline


def timed(label, work):
    start = time.process_time()
    work()
    print(f"{time.process_time() - start:6.3f} s  {label}")


def ring(size):
    nodes = "".join(
        f"  n{n}: {{type: conditional, on_true: n{(n + 1) % size}, on_false: n{(n + 2) % size}}}\n" for n in range(size)
    )
    return f"start_node: n0\nnodes:\n{nodes}"


def main(corpus):
    snapshot = load(corpus)
    components = [each for each in snapshot.focused if each.is_markdown and not each.read_problems]
    outlines = []
    for each in components:
        lines = [line.rstrip() for line in split_lines(read_text(snapshot.scope.root / each.path))]
        outlines.append(read_outline(lines, each.frontmatter.body_line))
    timed(
        f"phases of {len(outlines)} files",
        lambda: [find_phases(each, BodyTokens(each, "claude-3")) for each in outlines],
    )
    timed(f"analyses of {len(components)} components", lambda: [analyze_skill(each) for each in components])
    for size in (2_000, 20_000):
        timed(f"a cyclic workflow of {size} nodes", lambda size=size: read_workflow(ring(size)))


if __name__ == "__main__":
    from pathlib import Path

    main(Path(sys.argv[1]))
