"""Saying that a use of a name is a call, or is not."""

import os
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from tuiapp.core.base.correction import Correction, StoredCorrection
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.files.settings_edit import edit_entries, settings_path
from tuiapp.core.link.corrections import DECLARED, lines_of, places, wording
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.edit import Edit
from tuiapp.core.model.snapshot import Snapshot, grouped

_SIGIL = re.compile(r"^(?:/|@agent-|@skill-|@)(?=[^/]*$)")
_NAME_STARTS = re.compile(r"[\w:./-]+")


class Use(Struct, frozen=True):
    """A name as it is written on a line."""

    path: str
    line: int
    name: str


def uses_of(calls: Sequence[Call]) -> list[Use]:
    """Raises `SkillscapeError` if there is nothing to correct."""
    if uses := [Use(each.source, each.line, each.name) for each in calls if each.route not in DECLARED]:
        return uses
    raise SkillscapeError("The host makes this call from the frontmatter. Edit that to change it.")


def corrected_lines(snapshot: Snapshot, path: str) -> dict[Use, StoredCorrection]:
    """The corrections that hold in a file."""
    own = [each for each in snapshot.corrections if each.path == path]
    lines = lines_of(snapshot.scope, path) if own else []
    return {Use(path, span.line, each.entry.name): each for each in own for span in places(each.entry, lines)}


def uses_on_line(snapshot: Snapshot, component: Component, path: str, line: int) -> list[Use]:
    """The names on a line that could be calls of the component. Raises `SkillscapeError` if there are none."""
    if path not in dict(component.documents()):
        raise SkillscapeError(f"Calls are read only in {component.name}'s own file and the pages that it leads to.")
    calls = [each for each in snapshot.calls.get(component.id, ()) if (each.source, each.line) == (path, line)]
    found = uses_of(calls) if calls else []
    found += (each for each in corrected_lines(snapshot, path) if each.line == line)
    is_body = path != component.path or line >= component.frontmatter.body_line
    text = "".join(lines_of(snapshot.scope, path)[line - 1 : line]) if is_body else ""
    taken = {component.id, path, *(each.target for each in calls)}
    for word in _NAME_STARTS.finditer(text):
        named = snapshot.occurrences.at(path, line, word.start() + 2)
        if named and named.target not in taken and _can_be_called(snapshot, component, named.target):
            found.append(Use(path, line, _SIGIL.sub("", named.text)))
    if not found:
        raise SkillscapeError("This line names no skill, agent, command or prompt file.")
    return list({each.name.casefold(): each for each in found}.values())


def _can_be_called(snapshot: Snapshot, caller: Component, target: str) -> bool:
    return target in snapshot.calls or (target.endswith(".md") and target in caller.files)


def correct(snapshot: Snapshot, uses: Sequence[Use], is_call: bool) -> Edit:
    """The edit that records the author's word. Saying what is recorded already takes it back."""
    scope, name = snapshot.scope, uses[0].name
    known = {use: each for path in {use.path for use in uses} for use, each in corrected_lines(snapshot, path).items()}
    replaced = grouped((known[use] for use in uses if use in known), lambda each: each.file)
    takes_back = all(use in known and known[use].entry.call == is_call for use in uses)
    home = settings_path(scope)

    def entry(use: Use) -> Correction:
        text = wording("".join(lines_of(scope, use.path)[use.line - 1 : use.line]), use.name)
        if use.name.casefold() not in text.casefold():
            raise SkillscapeError(f"Line {use.line} has changed since it was read.")
        written = Path(os.path.relpath(scope.root / use.path, (scope.root / home).parent)).as_posix()
        return Correction(path=written, name=use.name, text=text, call=is_call)

    added = [] if takes_back else [asdict(each) for each in dict.fromkeys(map(entry, uses))]
    title = (
        f"Take back the correction of {name}" if takes_back else f"Say that {name} is {'' if is_call else 'not '}a call"
    )
    files = (
        edit_entries(scope, "corrections", added * (file == home), partial(_is_among, replaced.get(file, [])), file)
        for file in dict.fromkeys([*([home] if added else []), *replaced])
    )
    return Edit(title, tuple(files))


def _is_among(corrections: list[StoredCorrection], table: Mapping[str, Any]) -> bool:
    written = table.get("path"), table.get("name"), table.get("text", "")
    return any((each.entry.path, each.entry.name, each.entry.text) == written for each in corrections)
