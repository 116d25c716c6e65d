"""Renaming a skill, agent, command or supporting file, with every place that names it."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from functools import reduce
from urllib.parse import quote, unquote

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import printable
from tuiapp.core.files.edits import replaced
from tuiapp.core.files.reader import Reader
from tuiapp.core.link.names.index import fold
from tuiapp.core.link.paths import project_root
from tuiapp.core.model.component import Component
from tuiapp.core.model.edit import Edit, FileEdit, Replacement
from tuiapp.core.model.occurrence import Occurrence, location
from tuiapp.core.model.scope import is_within, join, moved_path, parent
from tuiapp.core.model.snapshot import Snapshot, grouped
from tuiapp.core.model.span import Span
from tuiapp.ide import corrections, links
from tuiapp.ide.names import require_free, require_valid

Move = tuple[str, str]
_AFTER_NAME = r"(?:[-_.]triggers?(?:[-_]evals?)?)?\.json|(?:[-_.](?:evals?[-_])?(?:workspace|evals?))?"
"""What follows a component's name in the name of a file or folder of its tests and their results."""


class Change(Struct, frozen=True):
    """One occurrence, and what a rename would make of it."""

    occurrence: Occurrence
    replacement: Replacement
    possible: bool = True
    """False outside the root, where nothing is written."""

    @property
    def sure(self) -> bool:
        return self.occurrence.sure and self.possible


class Rename(Struct, frozen=True):
    """A rename to look over. `edit` makes it, with the sure changes or with those that the author ticked."""

    snapshot: Snapshot
    title: str
    changes: tuple[Change, ...]
    moves: tuple[Move, ...] = ()
    rebased: tuple[FileEdit, ...] = ()
    """The relative links of a file that moves to another folder."""
    notes: tuple[str, ...] = ()
    """What the author must still see to."""

    @property
    def sure(self) -> list[Change]:
        return [each for each in self.changes if each.sure]

    @property
    def everywhere(self) -> list[Change]:
        """The doubtful ones too. A changelog tells of the past, so it keeps the old name."""
        return [each for each in self.changes if each.possible and each.occurrence.doubt not in ("history", "encoding")]

    def left(self, ticked: Collection[Change] | None = None) -> list[Occurrence]:
        made = set(self.sure if ticked is None else ticked)
        return [each.occurrence for each in self.changes if each not in made]

    def left_afterwards(self, ticked: Collection[Change]) -> Iterator[Occurrence]:
        """The same places, where they are once the edit is made."""
        files = grouped(self.edit(ticked).files, lambda file: file.path)
        for each in self.left(ticked):
            made = {one for file in files.get(each.path, ()) for one in file.replacements}
            before = (one for one in made if one.span.line == each.span.line and one.span.column < each.span.column)
            growth = sum(len(one.new) - len(one.old) for one in before)
            span, name_span = (
                replace(one, column=one.column + growth, end_column=one.end_column + growth)
                for one in (each.span, each.name_span)
            )
            path = reduce(lambda path, move: moved_path(path, *move), self.moves, each.path)
            yield replace(each, path=path, span=span, name_span=name_span)

    def edit(self, ticked: Collection[Change] | None = None) -> Edit:
        made = grouped(self.sure if ticked is None else ticked, lambda each: each.occurrence.path)
        texts = [FileEdit(path, tuple(each.replacement for each in changes)) for path, changes in made.items()]
        texts += [*_anchor_edits(self.snapshot, texts), *self.rebased]
        moves = (FileEdit(old, moved_to=new) for old, new in self.moves)
        return Edit(self.title, (*texts, *corrections.reworded(self.snapshot, texts), *moves))


def find_target(snapshot: Snapshot, name: str) -> str:
    """The id of the component, or the path of the supporting file, that a user means."""
    files = [path for each in snapshot.components.values() for path in each.files if path not in snapshot.components]
    if (path := join(snapshot.scope.base, name)) in files:
        return path
    found = sorted({path for path in files if path.endswith(f"/{name.removeprefix('./')}")})
    found = [path for path in found if snapshot.scope.covers(path)] or found
    try:
        return snapshot.find(name).id
    except SkillscapeError:
        if not found and os.path.isfile(snapshot.scope.root / path):
            raise SkillscapeError(f"{name} is not a skill, agent or command, or a supporting file of one") from None
        if not found:
            raise
    if len(found) > 1:
        paths = ", ".join(map(snapshot.scope.shown, found[:8]))
        raise SkillscapeError(f"'{name}' names {len(found)} files; give one of these paths: {paths}")
    return found[0]


def plan_rename(snapshot: Snapshot, target: str, new_name: str) -> Rename:
    """`target` is a component's id or a file's path, as in `Occurrence.target`. Raises `SkillscapeError` to refuse."""
    component = snapshot.components.get(target)
    if not component:
        return _rename_file(snapshot, target, new_name.strip())
    if not component.is_markdown:
        raise SkillscapeError("only a skill, agent, command or supporting file can be renamed")
    group = component.name.removesuffix(short_name(component))
    name = new_name.strip().removeprefix(snapshot.plugins[component.plugin].prefix).removeprefix(group)
    require_valid(name.lower() if name.lower() == short_name(component).lower() else name)
    require_free(snapshot, component.plugin, component.kind, group + name, component.id)
    if location(component) == "." and not component.frontmatter.get("name").text:
        raise SkillscapeError("the skill takes its name from the root folder; give the folder above it as PATH")
    plan = finish_rename(snapshot, component, component, snapshot.occurrences.to(target), name)
    if name == short_name(component) and not plan.moves:
        raise SkillscapeError(f"the {component.kind} is named '{name}' already")
    return plan


def finish_rename(
    snapshot: Snapshot, was: Component, now: Component, occurrences: Iterable[Occurrence], name: str
) -> Rename:
    """Give a component, its file and the places that name it as it `was` the new name, where they lack it."""
    front, old, old_stem = f"{snapshot.plugins[now.plugin].name}-", short_name(was), stem(was)
    # Some authors start each name with the plugin's, and leave that out of the file's name.
    new_stem = name.removeprefix(front) if old == front + old_stem else name
    new_stem = stem(now) if stem(now) != old_stem else new_stem
    spellings = {old.removeprefix(front): name.removeprefix(front), old_stem: new_stem, old: name}
    place = join(parent(location(now)), new_stem + location(now).rpartition("/")[2].removeprefix(stem(now)))
    moves = [(location(now), place)] if location(now) not in (place, ".") else []
    companions = list(_companions(snapshot, now, spellings))
    changes = {_start(each): each for move in companions for each in _path_changes(snapshot, *move)}
    for each in occurrences:
        written = _at(each, each.name_span)
        new = {"path": new_stem, "definition": name}.get(each.form) or _respelled(written, spellings, name)
        change = Change(each, Replacement(each.name_span, written, new))
        if each.form == "path" and parent(location(was)) != parent(place):
            change = _to_other_folder(each, location(was), place)
        if change.replacement.old != change.replacement.new:
            changes.setdefault(_start(change), change)
    notes = [f"The root folder keeps its name; rename it to {name} by hand."] if location(now) == "." else []
    return _checked(snapshot, f"Rename {was.kind} {was.name} to {name}", changes.values(), moves + companions, notes)


def short_name(component: Component) -> str:
    """Its name without the subfolders that the host puts in front."""
    return component.name.rpartition(":")[2].strip()


def stem(component: Component) -> str:
    """The name of its folder, or of its file without the ending."""
    last = location(component).rpartition("/")[2]
    return last.rpartition(".")[0] if location(component) == component.path else last


def _to_other_folder(each: Occurrence, old: str, new: str) -> Change:
    """The change to a path that leads to or into `old`."""
    start = each.name_span.column - each.span.column
    written = each.text[:start] + each.text[start:].partition("/")[0]
    span = Span(each.span.line, each.span.column, each.span.line, each.span.column + len(written))
    return Change(each, Replacement(span, written, links.repointed(written, each.path, old, new)))


def _start(change: Change) -> tuple[str, int, int]:
    return change.occurrence.path, change.replacement.span.line, change.replacement.span.column


def _at(occurrence: Occurrence, span: Span) -> str:
    return occurrence.text[span.column - occurrence.span.column : span.end_column - occurrence.span.column]


def _respelled(written: str, spellings: dict[str, str], name: str) -> str:
    """The new name in the manner of the old: `log_reader` gives `trace_reader`, and `Log Reader` `Trace Reader`."""
    if written in spellings:
        return spellings[written]
    ends = [old for old in spellings if f"-{fold(written)}".endswith(f"-{fold(old)}")]
    old = max(ends, key=len, default=written)
    front, written = written[: -len(old)], written[-len(old) :]
    words = spellings.get(old, name).split("-")
    for whole, new in spellings.items() if not ends else ():
        # What the author left out of the old name, such as `-agent`, stays out of the new.
        head, found, tail = f"-{fold(whole)}-".partition(f"-{fold(written)}-")
        words = new.removeprefix(f"{head[1:]}-").removesuffix(f"-{tail[:-1]}").split("-") if found else words
    if written.isupper():
        words = [each.upper() for each in words]
    elif written[0].isupper():
        is_title = all(each[:1].isupper() for each in re.split("[-_ ]", written))
        words = [each.capitalize() if is_title or not index else each for index, each in enumerate(words)]
    return front + next((mark for mark in "_ " if mark in written), "-").join(words)


def _companions(snapshot: Snapshot, component: Component, spellings: dict[str, str]) -> Iterator[Move]:
    """The trigger tests and eval results that are found by the component's name."""
    neighbours = snapshot.components_by_plugin[component.plugin]
    if any(each is not component and each.kind == "skill" and each.name in spellings for each in neighbours):
        return  # they are that skill's
    reader, home = Reader(snapshot.scope), project_root(snapshot.plugins[component.plugin])
    places = {location(each) for each in neighbours}
    beside = [parent(location(component))] if component.kind == "skill" and location(component) != "." else []
    for folder in (join(home, "evals"), join(home, "evals/triggers"), *beside):
        listing = reader.scan(folder)
        for name in (*listing.folders, *(() if folder in beside else listing.files)):
            for old, new in spellings.items():
                is_named = re.fullmatch(f"{re.escape(old)}(?:{_AFTER_NAME})", name) and old != new
                if is_named and (path := join(folder, name)) not in places and is_within(path, "."):
                    yield path, join(folder, new + name.removeprefix(old))


def _rename_file(snapshot: Snapshot, path: str, name: str) -> Rename:
    owner = next((each for each in snapshot.components.values() if path in each.files), None)
    if not owner:
        raise SkillscapeError(f"{snapshot.scope.shown(path)} is no skill, agent, command or supporting file")
    if not re.fullmatch(r"(?:\.{1,2}/|\w[\w.-]*/)*\w[\w.-]*(?<!\.)", name) or len(name) > 255:
        raise SkillscapeError(f"'{printable(name)}' is not a valid file name: use letters, digits, dots and hyphens")
    name += "" if "." in name.rpartition("/")[2] else os.path.splitext(path)[1]
    new = join(snapshot.scope.base, name) if "/" in name else join(parent(path), name)
    if owner.folder != "." and not is_within(new, owner.folder) and not is_within(new, parent(owner.folder)):
        new = join(owner.folder, name)
    if not is_within(new, owner.folder) or new.lower().endswith("/skill.md"):
        raise SkillscapeError(f"'{name}' is not a valid place for a supporting file of {owner.name}")
    if new == path:
        raise SkillscapeError(f"the file is named '{name}' already")
    shown = snapshot.scope.shown
    plan = _checked(
        snapshot, f"Rename {shown(path)} to {shown(new)}", _path_changes(snapshot, path, new), [(path, new)]
    )
    if parent(new) == parent(path) or not path.endswith(".md"):
        return plan
    reader, own = Reader(snapshot.scope), []
    for each in links.targets_in(links.outline_of(links.lines_of(snapshot, path))):
        if each.is_relative and reader.mode(leads_to := join(parent(path), unquote(each.path))):
            text = f"{new.rpartition('/')[2]}{each.text.removeprefix(each.path)}"
            own.append(each.replaced(text if leads_to == path else links.rebased(each.text, path, new)))
    lines = {each.span.line for each in own}
    changes = (each for each in plan.changes if each.occurrence.path != path or each.occurrence.span.line not in lines)
    return replace(plan, changes=tuple(changes), rebased=(FileEdit(path, tuple(own)),))


def _path_changes(snapshot: Snapshot, old: str, new: str) -> Iterator[Change]:
    old_name, new_name = (each.rpartition("/")[2] for each in (old, new))
    for each in snapshot.occurrences.to(old):
        span = each.name_span
        if parent(old) != parent(new) and each.form == "path":
            yield _to_other_folder(each, old, new)
        elif old_name != new_name:
            # A name's span leaves out `.md`.
            start = span.column - each.span.column
            written = each.text[start:].partition("/")[0]
            span = Span(span.line, span.column, span.line, span.column + len(written))
            yield Change(each, Replacement(span, written, quote(new_name) if "%" in written else new_name))


def _checked(
    snapshot: Snapshot, title: str, changes: Iterable[Change], moves: list[Move], notes: Iterable[str] = ()
) -> Rename:
    """The plan, unless one of its moves cannot be made."""
    reader, shown, notes = Reader(snapshot.scope), snapshot.scope.shown, list(notes)
    symlinks = snapshot.occurrences.symlinks()
    for old, new in moves:
        listing = reader.scan(parent(new))
        for name in (*listing.files, *listing.folders):
            if name.lower() == new.rpartition("/")[2].lower() and (other := join(parent(new), name)) != old:
                raise SkillscapeError(f"the name is taken: {shown(other)} exists already")
        if old in symlinks:
            raise SkillscapeError(f"{shown(old)} is a symlink; rename what it leads to, {symlinks[old]}")
        real = reader.real(old)
        for link in (link for link, to in symlinks.items() if is_within(to, real) and not is_within(link, old)):
            if not is_within(reader.real(parent(link)), real):
                leads_to = moved_path(old + symlinks[link].removeprefix(real), old, new)
                notes.append(f"The symlink {shown(link)} will break; point it to {shown(leads_to)}.")
    quoting = corrections.quoting_lines(snapshot)
    ordered = sorted((each for each in changes if _start(each)[:2] not in quoting), key=_start)
    paths = {each.occurrence.path for each in ordered}
    outside = {path for path in paths if not is_within(reader.real(path), reader.real("."))}
    ordered = [replace(each, possible=each.occurrence.path not in outside) for each in ordered]
    return Rename(snapshot, title, tuple(ordered), tuple(moves), notes=tuple(notes))


def _anchor_edits(snapshot: Snapshot, texts: list[FileEdit]) -> Iterator[FileEdit]:
    """Links to the headings that the edits change."""
    renamed: dict[str, dict[str, str]] = {}
    for file in (each for each in texts if each.path.endswith(".md")):
        try:
            lines = links.lines_of(snapshot, file.path)
            if any(line.startswith("#") for each in file.replacements for line in lines[each.span.line - 1 :][:1]):
                after = replaced("\n".join(lines).encode(), file.replacements).decode().split("\n")
                old, new = (links.anchors_of(links.outline_of(each)) for each in (lines, after))
                renamed[file.path] = {a: b for a, b in zip(old, new, strict=False) if a != b}
        except SkillscapeError:
            continue  # it has changed since, and the edit will be refused for that
    for source, target, file_path in links.links_to_anchors(snapshot, renamed):
        start = target.start + len(target.path) + 1
        anchor = links.Target(target.line, start, target.text.partition("#")[2])
        yield FileEdit(source, (anchor.replaced(renamed[file_path][target.anchor]),))
