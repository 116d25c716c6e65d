"""The run-through where everything calls everything: `python -m tests.benchmarks.trace [COUNT]`."""

import sys
import tempfile
import time
from pathlib import Path

from tests.builders import load, page, plugin
from tuiapp.core.analysis.trace.pages import Pages
from tuiapp.core.analysis.trace.steps import Root
from tuiapp.core.analysis.trace.unfolding import unfold_to_fit
from tuiapp.report.trace.formats import trace_text

KINDS = {"skills/{}/SKILL.md": 'Skill(skill="kit:{}")\n\n', "agents/{}.md": 'Agent(subagent_type="kit:{}")\n\n'}


def main(count=200):
    names = [f"part-{index}" for index in range(int(count))]
    for path, call in KINDS.items():
        with tempfile.TemporaryDirectory() as folder:
            body = "".join(map(call.format, names))
            snapshot = load(plugin(Path(folder), {path.format(name): page(name, body) for name in names}))
            start = time.process_time()
            root = Root(Pages(snapshot), snapshot.find(names[0]))
            totals, _unfolded = root.totals, unfold_to_fit(root, 40)
            shown = time.process_time()
            lines = trace_text(root, snapshot.scope).count("\n")
            print(f"{count} {path.partition('/')[0]}, {len(snapshot.invocations):,} calls, complete: {totals.complete}")
            print(f"  first screen {shown - start:.2f} s CPU; {lines:,} lines {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
