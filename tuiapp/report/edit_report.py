"""Edits and what they leave, as text and as data."""

from collections.abc import Sequence

from tuiapp.core.base.text import plural
from tuiapp.core.model.occurrence import Doubt, Occurrence
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ide.effects import Effects
from tuiapp.ide.extract import Section
from tuiapp.report.data import Data
from tuiapp.report.snapshot_data import occurrence_data
from tuiapp.report.tables import text_table

DOUBTS: dict[Doubt, str] = {
    "": "outside the root",
    "word": "may be a word",
    "code": "in code",
    "path": "in another path",
    "spelling": "spelled otherwise",
    "namesake": "may be a namesake",
    "plugin": "may be the plugin",
    "copy": "in a copy",
    "history": "in a changelog",
    "encoding": "in a UTF-16 file; save it as UTF-8",
}
"""Why a rename leaves a place. It leaves a sure one only where it may not write."""


def left_data(snapshot: Snapshot, left: Sequence[Occurrence]) -> list[Data]:
    return [{**occurrence_data(snapshot, each), "reason": DOUBTS[each.doubt]} for each in left]


def left_lines(snapshot: Snapshot, left: Sequence[Occurrence]) -> list[str]:
    shown = snapshot.scope.shown
    rows = ([f"{shown(each.path)}:{each.span.line}:{each.span.column}", each.text, DOUBTS[each.doubt]] for each in left)
    return ["", f"Left in {plural(len(left), 'place')}", *text_table(rows, indent="  ")] if left else []


def effects_parts(effects: Effects) -> list[tuple[str, str]]:
    """What an edit changes, as phrases, each with whether it is good, bad or neither."""
    alarms = [each for each in effects.new_findings if each.severity != "advice"]
    advice = len(effects.new_findings) - len(alarms)
    added, removed = len(effects.calls_added), len(effects.calls_removed)
    parts = [(plural(len(alarms), "new problem"), "error") if alarms else ("No new problem", "success")]
    parts += [(plural(advice, "new piece of advice", "new pieces of advice"), "")] if advice else []
    parts += [(f"{plural(len(effects.fixed_findings), 'finding')} gone", "success")] if effects.fixed_findings else []
    parts += [(f"{plural(added, 'call')} gained", "")] if added else []
    parts += [(f"{plural(removed, 'call')} lost", "warning")] if removed else []
    parts += [] if added or removed else [("the same calls", "")]
    return [*parts, (f"{effects.tokens:+,} tokens on invocation" if effects.tokens else "the same tokens", "")]


def sections_data(sections: Sequence[Section], plan: Sequence[Section]) -> list[Data]:
    return [
        {
            "title": each.title,
            "line": each.line,
            "tokens_saved": each.tokens_saved,
            "planned": each in plan,
            "refusal": each.refusal or None,
        }
        for each in sections
    ]


def sections_text(sections: Sequence[Section], plan: Sequence[Section]) -> str:
    rows = (
        ["*" if each in plan else "", str(each.line), each.title, each.refusal or f"saves {each.tokens_saved:,} tokens"]
        for each in sections
        if each.tokens_saved > 0
    )
    saved = sum(each.tokens_saved for each in plan)
    advice = f"--plan moves those marked *, and saves about {saved:,} tokens." if plan else "None is worth moving."
    return "\n".join([*text_table(rows), advice])
