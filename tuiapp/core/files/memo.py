"""Results that are kept until a path that they asked about changes."""

from __future__ import annotations

from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping, ValuesView
from typing import Any, TypeVar, TypeVarTuple, overload

from msgspec import Struct

from tuiapp.core.model.snapshot import unshared

V = TypeVar("V")
D = TypeVar("D")
Inputs = TypeVarTuple("Inputs")

EVERYTHING = "/"
"""Stands for all paths. A result that asked about it is dropped by any change."""


_RECENT_ASKERS = 8

_Key = tuple[str, str]
"""A function's name and a path."""


class _Result(Struct, frozen=True, gc=False):
    inputs: object
    value: Any


class Memo:
    def __init__(self, earlier: Memo | None = None) -> None:
        """It starts with the results of `earlier`, and leaves that as it is."""
        self.asked: set[str] = set()
        """The paths that the running computation has asked about."""
        self._results: dict[_Key, _Result] = dict(earlier._results) if earlier else {}
        self._askers: dict[str, list[_Key]] = earlier._askers if earlier else {}
        """Who has ever asked about each path. It only grows, so memos can share it."""

    def get(self, path: str, compute: Callable[[*Inputs], V], *inputs: *Inputs) -> V:
        """`compute(*inputs)` for what is at `path`. All else that it rests on must be noted in `asked`."""
        key = compute.__name__, path
        result = self._results.get(key)
        if result is None or result.inputs != inputs:
            self.asked.clear()
            self.asked.add(path)
            value = compute(*inputs)
            result = self._results[key] = _Result(inputs, value)
            for each in self.asked:
                askers = self._askers.setdefault(each, [])
                if key not in askers[-_RECENT_ASKERS:]:  # a file is saved again and again
                    askers.append(key)
        kept: V = result.value
        return kept

    def forget(self, changed: Iterable[str]) -> None:
        """Drop the results that asked about one of these paths."""
        for path in (EVERYTHING, *changed):
            for key in self._askers.get(path, ()):
                self._results.pop(key, None)

    def clear(self) -> None:
        self._results.clear()


class Noted(Mapping[str, V]):
    """A view of a dictionary by path, which notes in a memo what it is asked."""

    def __init__(self, values: dict[str, V], memo: Memo) -> None:
        self._values = values
        self._note = memo.asked.add

    def __getitem__(self, path: str) -> V:
        self._note(path)
        return self._values[path]

    def __contains__(self, path: Any) -> bool:
        self._note(path)
        return path in self._values

    @overload
    def get(self, path: str, /) -> V | None: ...
    @overload
    def get(self, path: str, /, default: V | D) -> V | D: ...
    def get(self, path: str, /, default: object = None) -> object:
        self._note(path)
        return self._values.get(path, default)

    def __iter__(self) -> Iterator[str]:
        return iter(self._whole())

    def __len__(self) -> int:
        return len(self._whole())

    def items(self) -> ItemsView[str, V]:
        return self._whole().items()

    def values(self) -> ValuesView[V]:
        return self._whole().values()

    def _whole(self) -> dict[str, V]:
        self._note(EVERYTHING)
        return self._values


def differing(old: dict[str, V], new: dict[str, V]) -> set[str]:
    """The keys that came, went or have another value."""
    changed = {key for key in unshared(new, old) if old.get(key) != new[key]}
    return changed | (old.keys() - new.keys())
