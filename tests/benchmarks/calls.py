"""CPU time of finding and linking calls: `python -m tests.benchmarks.calls [CORPUS]`.

Linking must grow with the text, not with names × text: the time per megabyte should stay level down each table.
"""

import gc
import itertools
import sys
import tempfile
import time
from pathlib import Path

from tests.builders import page, plugin
from tuiapp.core.discovery.locate import locate
from tuiapp.core.facts.calls.passages import read_passages
from tuiapp.core.facts.calls.references import find_references
from tuiapp.core.files.content import read_text, split_lines
from tuiapp.core.link.calls import CallResolver
from tuiapp.core.link.names.index import NameIndex
from tuiapp.core.syntax.frontmatter import read_frontmatter
from tuiapp.core.syntax.markdown import read_outline
from tuiapp.core.workspace import Workspace

STEP = "## Step {0}\n\nSpawn the `worker-{0}` agent, then `Skill(kit:recipe-{1})`. See `recipe-{0}` on item {2}.\n\n"
ITEMS = itertools.count()
"""No line repeats, so each is judged afresh."""
HOSTILE = {
    "calls in one paragraph": "Spawn `a-b`, ",
    "verbs": "use the ",
    "hyphens": "a-",
    "open syntax": "Skill( ",
    "open slots": "a-${",
    "path segments": "a.md/",
    "cells": "| a-b ",
    "spaces": "Use" + " " * 80 + "`a-b` ",
}


def best_of_three(work):
    times = []
    for _ in range(3):
        gc.collect()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def parsed(text, role):
    frontmatter = read_frontmatter(text)
    outline = read_outline([line.rstrip() for line in split_lines(text)], frontmatter.body_line)
    return outline, read_passages(outline), frontmatter, role


def measure(label, root):
    workspace = Workspace(locate(root))
    snapshot = workspace.load()
    components = [each for each in snapshot.components.values() if each.is_markdown and not each.read_problems]
    roles = {file.path: "support" for each in components for file in each.support}
    roles |= {each.path: each.kind for each in components}
    texts = {path: read_text(snapshot.scope.root / path) for path in roles}
    files = [parsed(texts[path], role) for path, role in roles.items()]
    megabytes = sum(map(len, texts.values())) / 1e6

    def link():
        resolver = CallResolver(
            workspace.tree, snapshot.components, NameIndex(snapshot.components.values(), snapshot.plugins)
        )
        return [resolver.calls_of(each) for each in components]

    finding, linking = best_of_three(lambda: [find_references(*each) for each in files]), best_of_three(link)
    print(
        f"{label:24} {len(components):5} names {megabytes:5.2f} MB"
        f"   find {finding:6.3f} s ({finding / megabytes:5.2f} s/MB)"
        f"   link {linking:6.3f} s ({linking / megabytes:5.3f} s/MB)"
    )


def generate(root, names):
    def body(number):
        steps = (((number + step) % names, (number * 7 + step) % names) for step in range(1, 6))
        return "".join(STEP.format(*step, next(ITEMS)) for step in steps)

    files = {f"agents/worker-{n}.md": page(f"worker-{n}", body(n)) for n in range(names)}
    plugin(root, files | {f"skills/recipe-{n}/SKILL.md": page(f"recipe-{n}", body(n)) for n in range(names)})


def main(corpus):
    with tempfile.TemporaryDirectory() as scratch:
        for names in (15, 60, 240):
            generate(Path(scratch, f"one-{names}"), names)
            measure("one plugin", Path(scratch, f"one-{names}"))
        for copies in (6, 24, 96):
            for copy in range(copies):
                generate(Path(scratch, f"many-{copies}", f"copy-{copy}"), 10)
            measure("plugins that share names", Path(scratch, f"many-{copies}"))
        for label, piece in HOSTILE.items():
            for lines in (3, 12):
                body = (piece * (10_000 // len(piece)) + "\n") * lines
                files = {"commands/go.md": body, "agents/a-b.md": page("a-b")}
                measure(label, plugin(Path(scratch, f"{label}-{lines}"), files))
    if corpus:
        measure(corpus.name, corpus)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
