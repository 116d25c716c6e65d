"""A list whose rows each have details."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from msgspec import Struct

from tuiapp.ui.tones import Cell
from tuiapp.ui.widgets.row_layout import Row
from tuiapp.ui.widgets.rows import RowList


class Details(Struct, frozen=True):
    title: Cell
    rows: Sequence[Row]


class Item(Struct, frozen=True):
    row: Row
    details: Callable[[], Details]


class ItemList(RowList):
    _details: dict[Hashable, Callable[[], Details]]

    def show_items(self, items: Iterable[Item | Row], *, keep: bool = True, empty: str = "") -> None:
        listed = list(items)
        self._details = {each.row.key: each.details for each in listed if isinstance(each, Item)}
        self.show([each.row if isinstance(each, Item) else each for each in listed], keep=keep, empty=empty)

    @property
    def details(self) -> Details | None:
        return self._details[self.current.key]() if self.current else None
