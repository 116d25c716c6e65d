"""Refactorings on a copy of a real repository: `python -m tests.benchmarks.refactoring speed|trial PATH`.

`speed` times previews of renames. `trial` renames every agent and skill, applies every split plan, and undoes each.
"""

import os
import shutil
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.builders import on_disk
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.discovery.locate import locate
from tuiapp.core.files import edits, journal
from tuiapp.core.workspace import Workspace
from tuiapp.ide.effects import effects, preview_effects
from tuiapp.ide.extract import extract, plan_split, sections_of
from tuiapp.ide.rename import plan_rename, short_name

PREVIEWS = 30


def new_name(component):
    """As hyphenated as the old one, since a hyphen alone makes a word more likely to be read as a call."""
    old = short_name(component).lower().replace(" ", "-").replace("_", "-").replace(".", "")
    return f"{old[:60]}zq"


def speed(workspace, snapshot, components):
    seconds = {"diff": [], "diff and effects": []}
    for each in components[:: max(1, len(components) // PREVIEWS)]:
        start = time.process_time()
        steps = edits.preview(snapshot.scope.root, plan_rename(snapshot, each.id, new_name(each)).edit())
        edits.diff(steps)
        seconds["diff"].append(time.process_time() - start)
        preview_effects(workspace, snapshot, steps)
        seconds["diff and effects"].append(time.process_time() - start)
    for name, values in seconds.items():
        print(f"{name}: median {statistics.median(values):.3f} s of CPU, longest {max(values):.3f} s")


def trial(workspace, snapshot, components):
    root, counts = snapshot.scope.root, Counter()
    original = on_disk(root)

    def attempt(what, component, edit):
        steps = edits.preview(root, edit)
        journal.commit(root, edit.title, steps)
        found = effects(snapshot, workspace.reload(), steps)
        journal.undo(journal.last(root))
        faults = {
            "with a new finding": [f"{each.path}:{each.line} {each.message}" for each in found.new_findings],
            "with another graph": [
                f"{sign}{each.source}:{each.line} {each.name}"
                for sign, calls in (("+", found.calls_added), ("-", found.calls_removed))
                for each in calls
            ],
            "not restored": [
                each.path for each in steps if not each.moved_to and not edits.holds(root, each.path, each.before)
            ],
        }
        counts[what] += 1
        for name, lines in faults.items():
            counts[f"{what} {name}"] += bool(lines)
            for line in lines[:3]:
                print(f"{what} {name}: {component.name}: {line}")

    for each in components:
        try:
            plan = plan_rename(snapshot, each.id, new_name(each))
            attempt("renames", each, plan.edit())
            counts.update({"places changed": len(plan.sure), "places left": len(plan.left())})
            if each.path.endswith("SKILL.md") and (sections := plan_split(each, sections_of(snapshot, each))):
                attempt("splits", each, extract(snapshot, each, sections))
        except SkillscapeError as error:
            counts["refused"] += 1
            print(f"refused: {each.name}: {error}")
    print(dict(counts), "every byte restored" if on_disk(root) == original else "NOT RESTORED")


def main(mode, path):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_STATE_HOME"] = f"{scratch}/state"
        copy = shutil.copytree(path, Path(scratch, "copy"), symlinks=True, ignore=shutil.ignore_patterns(".git"))
        workspace = Workspace(locate(copy))
        snapshot = workspace.load()
        components = [each for each in snapshot.components.values() if each.kind in ("agent", "skill")]
        {"speed": speed, "trial": trial}[mode](workspace, snapshot, components)


if __name__ == "__main__":
    main(*sys.argv[1:])
