"""The wording of usage that the reports and the explorer share."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from tuiapp.core.base.text import compact, plural
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.features.usage.history import History
from tuiapp.features.usage.overlay import Counts, Failure, FileCounts, HookErrors, Overlay, Party

_LEVELS = "·▁▂▃▄▅▆▇"
_REASONS = {
    "unknown-name": "the host knows no such name",
    "not-invocable": "the model may not start it",
    "bad-input": "the call had bad input",
    "shell-command": "its inline shell command failed",
    "other": "it ended in an error",
}


def day(time: int) -> str:
    """The local date."""
    return datetime.fromtimestamp(time / 1000).date().isoformat() if time else "–"


def moment(time: int) -> str | None:
    return datetime.fromtimestamp(time // 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if time else None


def coverage(history: History) -> str:
    return plural(history.transcripts, "transcript") + (f" since {day(history.first)}" if history.first else "")


def no_use(history: History) -> str:
    return f"no use seen in {coverage(history)}"


def caveats(overlay: Overlay) -> Iterator[str]:
    history = overlay.history
    if history.broken_lines:
        yield f"Skipped {plural(history.broken_lines, 'broken line')}."
    if history.unreadable_files:
        yield f"Could not read {plural(history.unreadable_files, 'file')}."
    if overlay.by_name_alone:
        yield "No transcript was made in this project, so its names count wherever they ran."


def sparkline(values: list[int]) -> str:
    most = max(values, default=0) or 1
    return "".join(_LEVELS[-(-value * (len(_LEVELS) - 1) // most)] for value in values)


def duration(milliseconds: int | None) -> str:
    if milliseconds is None:
        return "–"
    seconds = round(milliseconds / 1000)
    return (
        f"{seconds} s" if seconds < 100 else f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
    )


def tokens_a_run(counts: Counts) -> str:
    if not counts.tokens:
        return "–"
    return "≥" * counts.tokens.at_least + compact(counts.tokens.total // counts.measured_runs)


def failure_cause(failure: Failure) -> str:
    meant, called = failure.meant, failure.called
    if not meant or failure.reason != "unknown-name":
        return _REASONS[failure.reason]
    if (meant.kind == "agent") != (called.kind == "agent"):
        return f"{meant.host_name} is {'an' if meant.kind == 'agent' else 'a'} {meant.kind}"
    lacks_prefix = meant.host_name.endswith(f":{called.name}")
    return f"{'the prefix is missing; ' if lacks_prefix else ''}its name is {meant.host_name}"


def failure_caller(failure: Failure) -> str:
    return f"from {failure.caller.name}" if failure.caller else "typed" if failure.typed else "from the model"


def hook_summary(errors: HookErrors) -> str:
    parts = [plural(errors.sure, "error")] if errors.sure else []
    parts += [f"{plural(errors.possible, 'error')} of this hook or another"] if errors.possible else []
    code = "" if errors.exit_code is None else f" with exit code {errors.exit_code}"
    return f"{' and '.join(parts)}, last on {day(errors.last)}{code}"


def file_summary(counts: FileCounts) -> str:
    parts = (f"{verb} {count:,}×" for verb, count in (("read", counts.reads), ("run", counts.runs)) if count)
    return ", ".join(parts) or "no read seen"


def edge_summary(seen: int | None) -> str:
    return "not recorded" if seen is None else f"seen {seen:,}×" if seen else "not seen"


def listing_summary(overlay: Overlay, components: Iterable[Component]) -> str:
    unused = overlay.unused_listing(components)
    tokens = plural(sum(tokens for _each, tokens in unused), "listing token")
    return f"About {tokens} in each session go to {plural(len(unused), 'component')} with {no_use(overlay.history)}."


def listed_elsewhere(overlay: Overlay) -> list[tuple[Party, Counts]]:
    """A wrong name for one of the components is shown beside that component, and not again."""
    wrong = {each.called for each in overlay.failures if each.meant}
    return [(party, counts) for party, counts in overlay.elsewhere if counts.uses or party not in wrong]


def called_name(overlay: Overlay, call: Call) -> str:
    target = overlay.snapshot.components.get(call.target or "")
    return target.host_name if target else call.name
