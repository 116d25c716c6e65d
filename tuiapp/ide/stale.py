"""What still names a component that the author renamed or deleted by hand. It compares snapshots, and is in neither."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.model.component import Component
from tuiapp.core.model.occurrence import Occurrence, location
from tuiapp.core.model.snapshot import Snapshot, unshared
from tuiapp.ide.names import require_valid
from tuiapp.ide.rename import Rename, finish_rename, short_name, stem

_MOST_FOLLOWED = 20


class Departure(Struct, frozen=True):
    """A component that no longer has its name or its place."""

    before: Snapshot
    """The last snapshot in which it had both."""
    was: Component
    now: Component | None
    """None if it was deleted."""


class Stale(Struct, frozen=True):
    departure: Departure
    occurrences: list[Occurrence]
    mend: Rename | None = None
    """For a rename, unless `refusal` says why there is none."""
    refusal: str = ""


def departures(known: Sequence[Departure], before: Snapshot, after: Snapshot) -> list[Departure]:
    """The known ones brought up to date, and the new ones. A rename may take several saves, and ends if taken back."""
    found = [replace(each, now=_successor(each.now or each.was, before, after)) for each in known]
    followed = {each.now.id for each in known if each.now}
    for key in unshared(before.components, after.components):
        if (was := before.components[key]).is_markdown and key not in followed:
            found.append(Departure(before, was, _successor(was, before, after)))
    return [each for each in found if _has_left(each, after)][-_MOST_FOLLOWED:]


def find_stale(departure: Departure, snapshot: Snapshot) -> Stale:
    """The places that name it as it was, but for changelogs."""
    was, now = departure.was, departure.now
    moved = (location(was), location(now)) if now else None
    found = departure.before.occurrences.remaining(was.id, snapshot.occurrences, moved)
    if not now:
        return Stale(departure, _current(found))
    try:
        # Moving a file that bore the component's name is the first half of a rename.
        is_half = short_name(now) == short_name(was) == stem(was)
        name = stem(now) if is_half else short_name(now)
        if name != short_name(was):
            require_valid(name)
        mend = finish_rename(snapshot, was, now, found, name)
    except SkillscapeError as error:
        return Stale(departure, _current(found), refusal=str(error))
    return Stale(departure, _current(each.occurrence for each in mend.changes), mend)


def _current(occurrences: Iterable[Occurrence]) -> list[Occurrence]:
    return [each for each in occurrences if each.doubt != "history"]


def _successor(component: Component, before: Snapshot, after: Snapshot) -> Component | None:
    """Itself, or else the one of its kind that is a copy of it or has just come with much of its text."""
    if component.id in after.components:
        return after.components[component.id]

    def likeness(other: Component) -> int:
        mine, theirs = component.facts, other.facts
        shared = (component.name == other.name, component.description == other.description, mine == theirs)
        return sum(shared) + (mine.body_lines == theirs.body_lines and mine.opening == theirs.opening)

    peers = (each for each in after.components_by_plugin.get(component.plugin, ()) if each.kind == component.kind)
    alike = (each for each in peers if likeness(each) >= (4 if each.id in before.components else 1))
    return max(alike, key=likeness, default=None)


def _has_left(departure: Departure, snapshot: Snapshot) -> bool:
    was, now = departure.was, departure.now
    if now and now.id == was.id:
        # Half-typed frontmatter loses its name for a moment.
        return now.name != was.name and now.frontmatter.state == "ok" and was.frontmatter.state == "ok"
    peers = snapshot.components_by_plugin.get(was.plugin, ())
    return not any(each is not now and (each.kind, each.name) == (was.kind, was.name) for each in peers)
