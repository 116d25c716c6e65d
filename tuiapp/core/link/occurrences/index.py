"""Searching a root's files for a component or file.

A marketplace has hundreds of thousands of words that could be names, and most saves need none of them. So the text
is searched when a question is asked. Nothing is kept, since a README can change without a new snapshot.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, AnyStr
from urllib.parse import quote

from msgspec.structs import replace

from tuiapp.core.base import limits
from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.text import numbered_matches, printable
from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.host.others import OTHER_HOST_FOLDERS
from tuiapp.core.link.names.index import NameIndex
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component, Support
from tuiapp.core.model.facts import Facts, Link
from tuiapp.core.model.occurrence import Occurrence, Occurrences, location
from tuiapp.core.model.scope import moved_path
from tuiapp.core.model.snapshot import grouped

if TYPE_CHECKING:  # most runs ask nothing, and these are slow to load
    from tuiapp.core.link.calls import CallResolver
    from tuiapp.core.link.occurrences.reader import FileReader, Known

_NOT_TEXT = (
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".ttf", ".otf", ".woff", ".woff2", ".mp3", ".mp4"),
    *(".zip", ".gz", ".pyc", ".map", ".min.js", ".lock", "-lock.json", "-lock.yaml", ".log", "/.git"),
)
_NOT_THE_AUTHORS = re.compile(
    r"\.(?:git|hg|svn|jj|tox|nox|next|idea|skillscape|.*cache)|node_modules|__pycache__|site-packages|worktrees"
)
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class OccurrenceIndex(Occurrences):
    def __init__(
        self, tree: FileTree, names: NameIndex, components: dict[str, Component], calls: dict[str, tuple[Call, ...]]
    ) -> None:
        self._tree = tree
        self._names = names
        self._components = components
        self._calls = calls

    def to(self, target: str) -> tuple[Occurrence, ...]:
        return self.remaining(target, self)

    def remaining(
        self, target: str, later: Occurrences, moved: tuple[str, str] | None = None
    ) -> tuple[Occurrence, ...]:
        assert isinstance(later, OccurrenceIndex)
        component = self._components.get(target)
        own = (location(component) if component else target).rpartition("/")[2]
        spellings = self._names.aliases(target) if component and component.is_markdown else {own}
        if component and component.is_markdown:
            spellings.add(own.removesuffix(".md"))
        words = [re.split(r"[-_: ]+", each.lower()) for each in (*spellings, *map(quote, spellings))]
        pattern = re.compile("|".join({"[-_: ]+".join(map(re.escape, each)) for each in words}))
        found: list[Occurrence] = []
        for path, text in later._holding(words):
            if numbers := sorted({number for number, _match in numbered_matches(pattern, text.lower())}):
                then = moved_path(path, moved[1], moved[0]) if moved else path
                reader = self._reader(then, text)
                here = [replace(each, path=path) for number in numbers for each in reader.to(target, number)]
                found += [replace(each, doubt="encoding") for each in here] if later._is_utf_16(path) else here
        return tuple(found)

    def at(self, path: str, line: int, column: int) -> Occurrence | None:
        found = self._reader(path, self._text(path)).on_line(line)
        return next((each for each in found if each.span.holds(line, column)), None)

    def containing(self, texts: Iterable[str]) -> Iterator[str]:
        return (path for path, _text in self._holding([[each.lower()] for each in texts]))

    def resolve(self, source: str, written: str) -> str | None:
        return self._reader(source, "").resolve(written)

    def links(self, component: str, source: str, written: tuple[Link, ...] = ()) -> list[tuple[Link, str]]:
        owner = self._components[component]
        files = ((owner.path, owner.facts), *((each.path, each.facts) for each in owner.support))
        written = written or next((facts.links for path, facts in files if path == source), ())
        reader = self._known.reader(source, "", owner, [])
        return [(link, target) for link in written if (target := reader.resolve(link.target))]

    def calls_in(self, component: str, source: str, facts: Facts) -> tuple[Call, ...]:
        reader = replace(self._components[component], facts=Facts(), support=(Support(source, facts, True),))
        return self._resolver.calls_of(reader)

    def symlinks(self) -> dict[str, str]:
        return self._tree.symlinks | self._hidden[1]

    def _holding(self, groups: list[list[str]]) -> Iterator[tuple[str, str]]:
        """The files that hold all the lower-case words of one of these groups in any case, each with its text."""
        sets = set(map(frozenset, groups))
        # A group that holds another adds nothing.
        needed = [sorted(each, key=len, reverse=True) for each in sets if not any(other < each for other in sets)]
        # Most files hold none, which their bytes show far sooner than their text.
        raw = [[word.encode() for word in each if word.isascii()] for each in needed]
        for path in self._paths:
            try:
                content = self._tree.read(path)
                if _holds_a_group(content.lower(), raw) or content.startswith(_UTF_16):
                    text = _decoded(content)
                    if _holds_a_group(text.lower(), needed):
                        yield path, text
            except Unreadable:
                continue

    def _is_utf_16(self, path: str) -> bool:
        """Such a file cannot be edited. It is searched all the same, so that a rename can say what it leaves."""
        try:
            return self._tree.read(path).startswith(_UTF_16)
        except Unreadable:
            return False

    @cached_property
    def _paths(self) -> list[str]:
        listed = (child(folder, name) for folder, each in self._tree.listings.items() for name in each.files)
        paths = {*listed, *self._hidden[0]}
        # Such as AGENTS.md, where it is a symlink to CLAUDE.md.
        twins = {link for link, to in self._tree.symlinks.items() if to.removeprefix(f"{self._tree.root}/") in paths}
        paths -= twins - self._known.owners.keys()
        return sorted(path for path in paths if not f"/{path}".lower().endswith(_NOT_TEXT))

    @cached_property
    def _hidden(self) -> tuple[list[str], dict[str, str]]:
        """The files and symlinks in folders such as `.github`, which hold no components but may name them."""
        tree = self._tree
        waiting = [
            child(folder, name)
            for folder, listing in (() if tree.scope.installed else tree.listings.items())
            for name in listing.folders
            if (name[0] == "." or folder.endswith((".claude", *OTHER_HOST_FOLDERS))) and name not in listing.links
        ]
        files: list[str] = []
        links: dict[str, str] = {}
        for folder in waiting:
            if len(files) > limits.TREE_ENTRIES:
                break
            if folder in tree.listings or _NOT_THE_AUTHORS.fullmatch(folder.rpartition("/")[2]):
                continue
            if "pyvenv.cfg" not in (listing := tree.scan(folder)).files:
                files += (child(folder, name) for name in listing.files if name not in listing.links)
                links |= {child(folder, name): tree.link_target(child(folder, name)) for name in listing.links}
                waiting += (child(folder, name) for name in listing.folders if name not in listing.links)
        return files, links

    @cached_property
    def _resolver(self) -> CallResolver:
        from tuiapp.core.link.calls import CallResolver

        return CallResolver(self._tree, self._components, self._names)

    @cached_property
    def _known(self) -> Known:
        from tuiapp.core.link.occurrences.reader import Known

        return Known(self._tree, self._names, self._components)

    @cached_property
    def _calls_by_source(self) -> dict[str, list[Call]]:
        return grouped((call for calls in self._calls.values() for call in calls), lambda call: call.source)

    def _text(self, path: str) -> str:
        try:
            return _decoded(self._tree.read(path))
        except Unreadable:
            return ""

    def _reader(self, path: str, text: str) -> FileReader:
        return self._known.reader(path, text, self._known.owners.get(path), self._calls_by_source.get(path, []))


def _holds_a_group(text: AnyStr, groups: list[list[AnyStr]]) -> bool:
    return any(all(word in text for word in each) for each in groups)


def _decoded(content: bytes) -> str:
    """A byte that is not UTF-8 takes one column, as in an edit, so that it hides no name beside it."""
    if content.startswith(_UTF_16):
        text = content.decode("utf-16", "replace")
    else:
        text = "" if b"\0" in content else content.decode("utf-8-sig", "surrogateescape")
    return printable(text.replace("\r\n", "\n").replace("\r", "\n"))
