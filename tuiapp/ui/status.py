"""The text of the title bar and the status line."""

from tuiapp.core.model.layout import MARKDOWN_KINDS
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.wording import kind_counts
from tuiapp.ui.tones import Span, badges, bar, joined, plain


def title_left(snapshot: Snapshot, room: int) -> list[Span]:
    version = next(iter(snapshot.plugins.values())).version if len(snapshot.plugins) == 1 else ""
    counts = " · ".join(kind_counts(snapshot.focused, MARKDOWN_KINDS))
    name = [(f" {snapshot.title}", "bold"), (f" {version}".rstrip(), "muted")]
    left = [(" skillscape ", "bold accent"), *name]
    return [*left, (f"   {counts}", "muted")] if len(plain(left)) + len(counts) + 4 < room else left


def title_right(snapshot: Snapshot, progress: float | None, refusal: str) -> list[Span]:
    if progress is not None:
        return [("analysing ", "muted"), *bar(progress, 10), (f" {progress:4.0%} ", "muted")]
    problems = badges(snapshot.focused_findings) or [("✓", "success")]
    watch = [("◌ polling ", "warning")] if refusal else [("● ", "success"), ("watching ", "muted")]
    return joined([problems, watch], "  ")
