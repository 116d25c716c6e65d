"""Which findings are new, where lines have moved and files have been renamed."""

from collections.abc import Callable, Collection, Hashable, Iterable
from functools import cache

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.finding import SEVERITIES, Finding
from tuiapp.core.model.snapshot import Snapshot, grouped

_LEAST_LIKENESS = 0.5


class FileVersions:
    """The files of two snapshots, the earlier of which lies in an overlay."""

    def __init__(self, before: Snapshot, after: Snapshot) -> None:
        self._readers = Reader(before.scope), Reader(after.scope)
        self._lines = cache(self._read)

    def renames(self, old: Iterable[str], new: Iterable[str]) -> dict[str, str]:
        """For paths that are gone, the new paths with at least half of their lines, as git tells renames."""
        gone = [path for path in sorted({*old}) if self._readers[1].mode(path) is None]
        fresh = [path for path in sorted({*new}) if self._readers[0].mode(path) is None] if gone else []
        if not fresh:
            return {}
        from rapidfuzz.distance import Indel

        pairs = (
            (likeness, Indel.normalized_similarity(was, now), was, now)
            for was in gone
            for now in fresh
            if (likeness := Indel.normalized_similarity(self._lines(0, was), self._lines(1, now))) >= _LEAST_LIKENESS
        )
        found: dict[str, str] = {}
        taken = set()
        for *_likeness, was, now in sorted(pairs, reverse=True):
            if was not in found and now not in taken:
                found[was] = now
                taken.add(now)
        return found

    def line(self, side: int, finding: Finding) -> str:
        """The line that a finding is on, before (0) or after (1)."""
        return "".join(self._lines(side, finding.path)[finding.line - 1 : finding.line])

    def _read(self, side: int, path: str) -> list[str]:
        try:
            return self._readers[side].lines(path)
        except Unreadable:
            return []


def unmatched(
    old: Collection[Finding], new: Collection[Finding], versions: FileVersions | None = None
) -> tuple[list[Finding], list[Finding]]:
    """The findings that were fixed, and those that are new or have become worse."""
    # A save leaves most findings as the same objects, and a file that has only those needs no matching.
    differing = {*map(id, old)} ^ {*map(id, new)}
    paths = {each.path for side in (old, new) for each in side if id(each) in differing}
    old, new = ([each for each in side if each.path in paths] for side in (old, new))
    renames = versions.renames((each.path for each in old), (each.path for each in new)) if versions else {}
    renamed = {*renames, *renames.values()}
    keys: list[Callable[[int, Finding], Hashable]] = [lambda side, each: each.key[2]]
    if versions:
        # The line's text tells which of several repeats is the new one. A renamed file's subject may hold its name.
        keys.insert(0, lambda side, each: (each.key[2], versions.line(side, each)))
        keys.append(lambda side, each: versions.line(side, each) if each.path in renamed else side)
    before = grouped(old, lambda each: (each.rule, renames.get(each.path, each.path)))
    fresh: set[int] = set()
    for place, findings in grouped(new, lambda each: (each.rule, each.path)).items():
        earlier = before.pop(place, [])
        if earlier != findings:
            for key in keys:
                earlier, findings = _cancel(earlier, findings, key)
            before[place] = earlier
            fresh.update(map(id, findings))
    fixed = {id(each) for group in before.values() for each in group}
    return [each for each in old if id(each) in fixed], [each for each in new if id(each) in fresh]


def _cancel(
    old: list[Finding], new: list[Finding], key: Callable[[int, Finding], Hashable]
) -> tuple[list[Finding], list[Finding]]:
    """Both lists without the pairs that have one key."""
    if not old or not new:
        return old, new
    partners, left = grouped(old, lambda each: key(0, each)), []
    for each in new:
        same = partners.get(key(1, each))
        if same and SEVERITIES.index(same[0].severity) <= SEVERITIES.index(each.severity):
            same.pop(0)
        else:
            left.append(each)
    return [each for same in partners.values() for each in same], left
