"""The steps of a run, as a list that folds."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from rich.cells import cell_len
from textual import events
from textual.binding import Binding, BindingType

from tuiapp.core.analysis.trace.steps import Key, Root, Step
from tuiapp.core.analysis.trace.unfolding import unfold_all
from tuiapp.core.base.text import compact, plural
from tuiapp.report.trace import wording
from tuiapp.ui.selection import Go, Place
from tuiapp.ui.tones import GLYPHS, Cell, Span, elide, joined, plain
from tuiapp.ui.views.cells import level_cell
from tuiapp.ui.widgets.row_layout import Column, Row, column_widths
from tuiapp.ui.widgets.rows import RowList

if TYPE_CHECKING:
    from tuiapp.features.usage.overlay import Overlay

_MARKS = {"read": ("≡ ", "muted"), "script": ("$ ", "success"), "ask": ("? ", "warning"), "stop": ("■ ", "error")}
_FIGURES = (Column("Tokens", 6, right=True, needs=70), Column("So far", 7, right=True))
_SEEN = Column("Seen", 9, right=True)
_MOST_UNFOLDED_AT_ONCE = 400
_MOST_NAMED = 3
_LEVEL_WIDTH = 4
_ENOUGH_FOR_DOES = 70
_LEAST_FOR_DOES = 16
_LEAST_FOR_COLUMNS = 54


class StepList(RowList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "go to the line"),
        Binding("space", "flip", "fold"),
        Binding("right,l", "unfold", "unfold, or go in", show=False),
        Binding("left,h", "fold", "fold, or go up", show=False),
        Binding("a", "flip_all", "fold all", tooltip="Steps: fold or unfold all"),
        Binding("o", "follow", "open the target", tooltip="Steps: open the target of this step"),
    ]

    def __init__(self) -> None:
        super().__init__(id="steps")
        self.root: Root | None = None
        self.unfolded: set[Key] = set()
        self.by_tangle = False
        self.overlay: Overlay | None = None
        self._steps: dict[Key, Step] = {}
        self._label_widths: list[tuple[int, int]] = []
        """Of each row's label, whole and at its shortest."""
        self._does_at = 0

    @property
    def step(self) -> Step | None:
        return self._steps.get(self.current.key) if self.current and isinstance(self.current.key, tuple) else None

    def rebuild(self, *, keep: bool = True, empty: str = "") -> None:
        self._steps = {}
        rows = list(self._top_rows(self.root)) if self.root else []
        labels = ((self._label(step), step) for step in self._steps.values())
        self._label_widths = [(_width(label), _width(_shortened(label, step, 0))) for label, step in labels]
        self._fit_columns()
        self.show(rows, keep=keep, empty=empty)

    def on_resize(self) -> None:
        self._fit_columns()

    def action_flip(self) -> None:
        if (step := self.step) and step.has_children:
            self.unfolded ^= {step.key}
            self._refolded()

    def action_unfold(self) -> None:
        if not (step := self.step) or not step.has_children:
            self.screen.focus_next()
        elif step.key in self.unfolded:
            self.action_move(1)
        else:
            self.action_flip()

    def action_fold(self) -> None:
        if (step := self.step) and step.key in self.unfolded and step.has_children:
            self.action_flip()
        elif step and step.parent and step.parent.key:
            self.return_to(step.parent.key)
        else:
            self.screen.focus_previous()

    def action_flip_all(self) -> None:
        """Fold everything if anything is unfolded; else unfold everything."""
        if not (self.root and (step := self.step)):
            return
        if any(each.key in self.unfolded for each in self.root.children):
            self.return_to(step.key[:1])
            self.unfolded.clear()
        else:
            self.unfolded |= unfold_all(self.root, _MOST_UNFOLDED_AT_ONCE)
        self._refolded()

    def action_follow(self) -> None:
        if not (step := self.step) or not step.action or not step.action.target:
            self.notify("This step leads to no other file.")
        else:
            self.post_message(Go(Place(component=step.component.id) if step.component else Place(step.action.target)))

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        super().on_click(event)
        if event.chain == 1 and (step := self.step) and event.x - 2 * len(step.key) in (0, 1):
            self.action_flip()

    def _refolded(self) -> None:
        self.rebuild()
        if self.current:
            self.post_message(self.Moved(self, self.current))

    def _fit_columns(self) -> None:
        columns = (Column(), *_FIGURES, *([_SEEN] if self.overlay else []))
        room = column_widths(columns, self._room)[0]
        # Paths lose their folders before they take room from what a step does, and then titles are cut.
        ample = room - _ENOUGH_FOR_DOES
        widest = max((whole if whole < ample else short for whole, short in self._label_widths), default=0)
        self._does_at = min(widest + 2, max(room * 11 // 20, ample)) if room >= _LEAST_FOR_COLUMNS else 0
        titles = ("Step".ljust(self._does_at) + "Does" * bool(self._does_at)).ljust(room - len("Level")) + "Level"
        self.set_columns((Column(titles), *columns[1:]))

    def _top_rows(self, root: Root) -> Iterator[Row]:
        steps, lost = root.children, None if self.by_tangle else root.opens.owner.facts.lost_from
        marker = Row([(f"┄┄ compaction drops line {lost} and on ┄┄", "warning")])
        if self.by_tangle:
            steps = sorted(steps, key=lambda each: -each.phase.tangle if each.phase else 1)
        for step in self._flattened(steps):
            if lost and step.page is root.opens and step.line >= lost:
                yield marker
                lost = None
            self._steps[step.key] = step
            yield Row(partial(self._cells, step), step.key, Place(step.page.path, step.line))
        if lost:
            yield marker

    def _flattened(self, steps: list[Step]) -> Iterator[Step]:
        for step in steps:
            yield step
            if step.key in self.unfolded:
                yield from self._flattened(step.children)

    def _label(self, step: Step) -> list[Span]:
        guides = [
            ("┃ ", "agent") if each.action and each.action.own_context else ("  ", "")
            for each in reversed(list(step.ancestors())[:-1])
        ]
        return [*guides, ("  ", ""), *step_name(step)]

    def _cells(self, step: Step) -> list[Cell]:
        is_open = step.key in self.unfolded
        label, room = self._label(step), column_widths(self.columns, self._width)[0]
        if step.has_children:
            label[len(step.key) - 1] = ("▾ " if is_open else "▸ ", "muted")
        # Only a phase has a level, so other steps may use its place.
        level = [(" ", ""), *level_cell(step.phase.level)] if step.phase else []
        room -= _LEVEL_WIDTH * bool(level)
        text = self._text(step, label, room, is_open)
        tokens = "" if step.tokens is None else compact(step.tokens)
        cells: list[Cell] = [
            [*text, (" " * (room - _width(text)), ""), *level],
            (tokens, "muted" if step.phase else ""),
            _so_far(step, is_open),
        ]
        return [*cells, seen_cell(self.overlay, step)] if self.overlay else cells

    def _text(self, step: Step, label: list[Span], room: int, is_open: bool) -> list[Span]:
        """The label, and what the step does: in a column, or straight after it where the list is narrow."""
        if not _does(step, is_open, step.title):
            return elide(_shortened(label, step, room), room)
        label = _shortened(label, step, self._does_at - 2 if self._does_at else room - _LEAST_FOR_DOES)
        label = elide(label, self._does_at - 2 if self._does_at else room)
        gap = max(2, self._does_at - _width(label))
        if _width(label) + gap + 6 > room:
            return label
        return elide([*label, (" " * gap, ""), *_does(step, is_open, plain(label))], room)


def _width(label: list[Span]) -> int:
    return cell_len(plain(label))


def step_name(step: Step) -> list[Span]:
    if step.phase:
        is_top = len(step.key) == 1
        number = [(f"{step.phase.number} ", "muted")] if step.phase.number else []
        return [*number, (step.title, "bold" if is_top else "")]
    if not step.action:
        return [("§ ", "muted"), (step.title, "muted")]
    mark, verb = _mark(step.kind), wording.verb(step)
    if step.action.possible:
        return [("◇ ", "muted"), (f"{verb} {step.title}".lstrip(), "italic muted")]
    return [mark, (f"{verb} " if verb else "", "muted"), (step.title, step.kind if step.kind in GLYPHS else "")]


def seen_cell(overlay: "Overlay", step: Step) -> Cell:
    """How often transcripts show the call, or a use of the file."""
    if not (action := step.action) or not action.name:
        return ""
    if action.call:
        times = overlay.times_seen(action.call)
    else:
        counts = overlay.file(action.target or "")
        times = None if action.by_host else counts.reads + counts.runs
    return "" if times is None else (f"{times:,}×", "success") if times else ("not seen", "muted")


def _mark(kind: str) -> Span:
    return _MARKS.get(kind) or (f"{GLYPHS[kind]} ", kind)


def _shortened(label: list[Span], step: Step, room: int) -> list[Span]:
    """A path that does not fit loses its folders first."""
    text, tone = label[-1]
    if not step.action or "/" not in step.title or _width(label) <= room:
        return label
    return [*label[:-1], (text.removesuffix(step.title) + _file_name(step.title), tone)]


def _file_name(path: str) -> str:
    """Every skill's file has the same name, so that one keeps its folder."""
    return "/".join(path.split("/")[-2 if path.endswith("/SKILL.md") else -1 :])


def _does(step: Step, is_open: bool, title: str) -> list[Span]:
    obstacle, condition, facts = wording.obstacle(step), wording.condition(step, title), wording.facts(step)
    inside = [] if is_open or step.action else _summary(step)
    parts: list[Cell] = [
        (obstacle, "warning" if step.is_loop else "error") if obstacle else "",
        (condition, "italic accent") if condition else "",
        inside,
        (facts, "muted") if facts else "",
    ]
    return joined(parts)


def _summary(step: Step) -> list[Span]:
    """What a folded phase holds: whom it starts, then what it runs and reads, and whether it asks or stops."""
    sure = {(each.kind, _file_name(each.name)) for each in step.actions if not each.possible}
    counts, parts = Counter(kind for kind, _name in sure), list[Cell]()
    for kind in ("agent", "skill", "command", "script", "read"):
        if counts[kind] > (1 if kind in _MARKS else _MOST_NAMED):
            parts.append([_mark(kind), (plural(counts[kind], "file" if kind == "read" else kind), "")])
        else:
            names = dict.fromkeys(_file_name(each.name) for each in step.actions if each.kind == kind)
            parts += ([_mark(kind), *elide([(name, "")], 28, True)] for name in names if (kind, name) in sure)
    for kind in ("ask", "stop"):
        if pauses := [each for each in step.actions if each.kind == kind]:
            is_sure = any(not each.possible and not step.page.condition(each) for each in pauses)
            parts.append([_mark(kind), (f"{kind}s" if is_sure else f"may {kind}", "")])
    named = {_file_name(each.name) for each in step.actions if each.possible and each.name}
    maybe = list(named - {name for _, name in sure})
    if maybe:
        parts.append(
            (f"◇ maybe {maybe[0] if len(maybe) == 1 else len(maybe)}{' more' * bool(maybe[1:] and parts)}", "muted")
        )
    return joined(parts, "  ")


def _so_far(step: Step, is_open: bool) -> Cell:
    if totals := step.so_far:
        text = compact(totals[not is_open])
        return (
            (f"[{text}]", "agent")
            if step.in_agent
            else (text, "" if totals[0] != totals[1] or step.action else "muted")
        )
    if step.condition or (step.action and step.action.possible):
        return "maybe", "italic accent" if step.condition else "italic muted"
    return ("apart", "agent") if step.action and step.action.own_context else ""
