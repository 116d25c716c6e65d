"""Making the fixes that findings carry, and previewing them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.checks.wording import meant, squashed
from tuiapp.core.files import edits, journal
from tuiapp.core.model.data import Node
from tuiapp.core.model.edit import Edit, FileEdit, Replacement
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.snapshot import grouped
from tuiapp.core.model.span import Span, on_line

_OTHER_NAMES = {"allowedtools": "tools", "mcp": "mcpServers"}


class FileFix(Struct, frozen=True):
    """All the fixes for one file. A file that is refused does not hold up the others."""

    path: str
    titles: tuple[str, ...]
    steps: list[edits.Step] = []
    refusal: str = ""


def preview(root: Path, findings: Iterable[Finding]) -> list[FileFix]:
    by_path = grouped((each.fix for each in findings if each.fix), lambda fix: fix.files[0].path)
    found = []
    for path in sorted(by_path):
        titles = tuple(dict.fromkeys(fix.title for fix in by_path[path]))
        try:
            found.append(FileFix(path, titles, edits.preview(root, *by_path[path])))
        except edits.Refused as error:
            found.append(FileFix(path, titles, refusal=error.reason))
    return found


class Fixer:
    """Makes fixes, in one round or several, that a single undo reverses."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._record: journal.Record | None = None
        self._titles: dict[str, None] = {}

    def apply(self, fixes: Sequence[FileFix]) -> dict[str, str]:
        """Returns the reason for each file that is refused, and so untouched."""
        refused = {each.path: each.refusal for each in fixes if each.refusal}
        while ready := [each for each in fixes if each.path not in refused]:
            try:
                self._commit(ready)
                break
            except edits.Refused as error:
                blamed = [each for each in ready if any(step.path == error.path for step in each.steps)] or ready
                refused |= {each.path: error.reason for each in blamed}
        return refused

    def _commit(self, fixes: list[FileFix]) -> None:
        titles = self._titles | dict.fromkeys(title for each in fixes for title in each.titles)
        title = next(iter(titles)) if len(titles) == 1 else f"Make {len(titles)} fixes"
        steps = [step for each in fixes for step in each.steps]
        try:
            self._record = journal.commit(self._root, title, steps, self._record)
        except journal.NoJournal:  # as in CI without a home; each file's fix stands on its own
            edits.apply(self._root, steps)
        self._titles = titles


def rewrite(title: str, path: str, span: Span | None, old: str, new: str) -> Edit | None:
    """The fix for the text at a span, which may hold its quotes too. Text with escapes in it gets none."""
    if not span or span.line != span.end_line or (quotes := span.end_column - span.column - len(old)) not in (0, 2):
        return None
    start = span.column - 1 + quotes // 2
    return Edit(title, (FileEdit(path, (Replacement(on_line(span.line, start, start + len(old)), old, new),)),))


def rename_key(path: str, siblings: dict[str, Node], old: str, new: str, known: tuple[str, ...]) -> Edit | None:
    """The fix for a key in YAML or JSON, unless a sibling has the new name or may be given it."""
    if any(new in (meant(key, known), _OTHER_NAMES.get(squashed(key))) for key in siblings if key != old):
        return None
    return rewrite(f"Rename {old} to {new}", path, siblings[old].key_span, old, new)


def with_fix_of(kept: Finding, repeat: Finding) -> Finding:
    """A finding that stands for a repeat of itself mends that too."""
    if kept is repeat or not kept.fix or not repeat.fix:
        return kept
    return replace(kept, fix=Edit(kept.fix.title, kept.fix.files + repeat.fix.files))
