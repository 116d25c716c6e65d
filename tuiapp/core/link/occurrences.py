"""Every place that names a component or file: in prose, code, frontmatter, manifests, hooks and READMEs.

A marketplace has hundreds of thousands of words that could be names, and most saves need none of them. So the text
is searched when a question is asked, for the names that exist.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from urllib.parse import unquote

from msgspec.structs import replace

from tuiapp.core.base import limits
from tuiapp.core.base.errors import Unreadable
from tuiapp.core.files.content import decode
from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.link.names.index import Entry, NameIndex, fold
from tuiapp.core.link.names.meaning import by_prefix
from tuiapp.core.link.paths import PathResolver, page_finder
from tuiapp.core.model.calls import Call, Wanted
from tuiapp.core.model.component import Component
from tuiapp.core.model.facts import Link
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.occurrence import Form, Occurrence, Occurrences
from tuiapp.core.model.scope import is_within
from tuiapp.core.model.snapshot import grouped
from tuiapp.core.model.span import on_line

_DOCUMENTS = (".md", ".mdx", ".markdown", ".json", ".jsonl", ".yaml", ".yml", ".toml", ".txt", ".list")
_CODE = (".sh", ".bash", ".zsh", ".ps1", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".tmpl", ".template", ".csv")
_PATH = re.compile(
    r"(?<![\w/.$}%-])(?:\$?\{\w+\}/|\$\w+/)?+(?:(?:[\w.%-]++/)++[\w.%-]*+|[\w%-]++(?:\.[A-Za-z]\w*+)++)", re.ASCII
)
# Chinese, Japanese and Korean words touch a Latin name without a space, so the two never share a name.
_EAST_ASIAN = "\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_NAME = re.compile(
    rf"(?:@(?:agent|skill)-)?+([^\W{_EAST_ASIAN}]++(?:(?:-|::?)[^\W{_EAST_ASIAN}]++)*+|[{_EAST_ASIAN}]++)"
)
_WIDE_PATH = re.compile(_PATH.pattern)
_KIND_AFTER = re.compile(r"""[`*"']*+ (?:sub-?)?(agent|skill|command)\b""", re.IGNORECASE)
_KIND_BEFORE = re.compile(r"""(agent|task|skill|command)(?:s|_type|_name)?["'`*]*[-:=(]? ?[\["'`*^]*$""", re.IGNORECASE)
_KINDS: dict[str, Wanted] = {"agent": "agent", "task": "agent", "skill": "skill", "command": "command"}
_MARKS = ("``", "**", '""', "''", "[]", "^$")


class OccurrenceIndex(Occurrences):
    def __init__(
        self, tree: FileTree, names: NameIndex, components: dict[str, Component], calls: dict[str, tuple[Call, ...]]
    ) -> None:
        self._tree = tree
        self._names = names
        self._components = components
        self._calls = calls

    def to(self, target: str) -> tuple[Occurrence, ...]:
        return tuple(self._search(target))

    def at(self, path: str, line: int, column: int) -> Occurrence | None:
        lines = self._text(path).split("\n", line)
        found = self._file(path).occurrences(line, lines[line - 1]) if 0 < line <= len(lines) else ()
        return next((each for each in found if each.span.holds(line, column)), None)

    def links(self, component: str, source: str) -> list[tuple[Link, str]]:
        owner = self._components[component]
        facts = (
            owner.facts if source == owner.path else next(each.facts for each in owner.support if each.path == source)
        )
        file = _File(source, owner, self._names.plugins[owner.plugin], self._tree, self._names, [])
        return [(link, target) for link in facts.links if (target := file.resolve(link.target))]

    def _search(self, target: str) -> Iterator[Occurrence]:
        component = self._components.get(target)
        place = component.folder if component and target.endswith("/SKILL.md") else target
        own = place.rpartition("/")[2]
        spellings = {fold(own), *(self._names.aliases(target) if target in self._names.by_path else ())}
        # One word of each spelling finds the lines to look at, however its words are joined.
        needles = {max(re.split("[-:]", each), key=len) for each in spellings}
        for path in self._paths:
            text = self._text(path)
            if not any(each in text.lower() for each in needles):
                continue
            file = self._file(path)
            for number, line in enumerate(text.split("\n"), 1):
                if any(each in line.lower() for each in needles) and any(each in _folded(line) for each in spellings):
                    for each in file.occurrences(number, line):
                        if each.form != "path" and each.target == target:
                            yield each
                        elif each.form == "path" and (through := _through(each, target, place, own)):
                            yield through

    @cached_property
    def _paths(self) -> list[str]:
        listings = self._tree.listings.items()
        paths = (child(folder, name) for folder, each in listings for name in each.files)
        return sorted(path for path in paths if path.endswith(_DOCUMENTS + _CODE) or path in self._owners)

    @cached_property
    def _owners(self) -> dict[str, Component]:
        markdown = [each for each in self._components.values() if each.is_markdown]
        return {path: each for each in markdown for path in each.files} | {each.path: each for each in markdown}

    @cached_property
    def _calls_by_source(self) -> dict[str, list[Call]]:
        return grouped((call for calls in self._calls.values() for call in calls), lambda call: call.source)

    def _text(self, path: str) -> str:
        try:
            return decode(self._tree.read(path))
        except Unreadable:
            return ""

    def _file(self, path: str) -> "_File":
        owner, plugins = self._owners.get(path), self._names.plugins
        around = (each for each in plugins.values() if is_within(path, each.path))
        plugin = plugins[owner.plugin] if owner else max(around, key=lambda each: len(each.path), default=_NO_PLUGIN)
        return _File(path, owner, plugin, self._tree, self._names, self._calls_by_source.get(path, []))


_NO_PLUGIN = Plugin(id="", name="", path=".", layout="library")


def _folded(line: str) -> str:
    return fold.__wrapped__(unquote(line))


def _through(path: Occurrence, target: str, place: str, name: str) -> Occurrence | None:
    """The path as an occurrence of `target`, if it leads to or into `place` and spells out its name."""
    if not is_within(path.target, place):
        return None
    parts = path.text.rstrip("/").split("/")
    index = len(parts) - 1 - path.target.removeprefix(place).count("/")
    if index < 0 or unquote(parts[index]) != name:
        return None
    start = path.span.column - 1 + sum(len(part) + 1 for part in parts[:index])
    end = start + len(parts[index].removesuffix(".md"))
    return replace(path, target=target, name_span=on_line(path.span.line, start, end))


class _File:
    """Reads the lines of one file."""

    def __init__(
        self, path: str, owner: Component | None, plugin: Plugin, tree: FileTree, names: NameIndex, calls: list[Call]
    ) -> None:
        self._path = path
        self._owner = owner
        self._plugin = plugin
        self._names = names
        self._paths = PathResolver(tree, plugin, path, owner.folder if owner else None)
        self._calls = grouped(
            (each for each in calls if each.target and each.relation == "invokes"), lambda each: each.line
        )

    def resolve(self, written: str) -> str | None:
        """In a skill, the end of a path is enough to name one of its files."""
        found = self._paths.resolve(written)
        if found or not self._owner or not self._owner.files or written.endswith("/"):
            return found
        files = self._own_files(written)
        return files[0] if len(files) == 1 else None

    @cached_property
    def _own_files(self) -> Callable[[str], list[str]]:
        assert self._owner
        return page_finder(self._owner.folder, list(self._owner.files))

    def occurrences(self, number: int, line: str) -> list[Occurrence]:
        if len(line) > limits.LINE_CHARACTERS:
            return []
        found = list(self._paths_on(number, line))
        for call in self._calls.get(number, ()):
            if call.target in self._names.by_path and "/" not in call.name:
                entry, start = self._names.by_path[call.target], call.span.column - 1
                found.append(self._named(entry, number, line, start, start + len(call.name), "call", sure=True))
        taken = [each.span for each in found]
        for match in _NAME.finditer(line):
            if not any(each.column <= match.end() and match.start(1) < each.end_column - 1 for each in taken):
                found += self._name_at(number, line, *match.span(1))
        return sorted(found, key=lambda each: each.span)

    def _paths_on(self, number: int, line: str) -> Iterator[Occurrence]:
        matches = {each.span(): each for pattern in (_PATH, _WIDE_PATH) for each in pattern.finditer(line)}
        end = 0
        for (start, _), match in sorted(matches.items()):
            text = match[0].rstrip(".")
            if start >= end and (target := self.resolve(unquote(text))) and text.strip("./"):
                end = start + len(text)
                name = text.rstrip("/").rpartition("/")[2]
                last = start + len(text.rstrip("/"))
                yield Occurrence(
                    target=target,
                    path=self._path,
                    span=on_line(number, start, end),
                    text=text,
                    name_span=on_line(number, last - len(name), last),
                    form="path",
                )

    def _name_at(self, number: int, line: str, start: int, end: int) -> Iterator[Occurrence]:
        written, owner = line[start:end], self._owner
        name = fold(written)
        if name not in self._names.by_name and ":" not in name:
            return
        if owner and owner.path == self._path and (own := owner.frontmatter.get("name")).text and own.line == number:
            if written == own.text.strip():
                yield self._named(self._names.by_path[owner.id], number, line, start, end, "definition", sure=True)
            return
        before, after = line[max(0, start - 24) : start], line[end : end + 24]
        is_slash = before.endswith("/") and not before[-2:-1].isalnum() and not after.startswith("/")
        kind = _KIND_AFTER.match(after) or _KIND_BEFORE.search(before)
        wanted: Wanted = "command" if is_slash else _KINDS[kind[1].lower()] if kind else ""
        if entry := self._meant(name, wanted):
            is_marked = bool(wanted) or before[-1:] + after[:1] in _MARKS
            in_other_path = not is_slash and (before.endswith("/") or re.match(r"/|\.\w", after))
            sure = (
                (is_marked or "-" in written or ":" in written)
                and written.rpartition(":")[2] in self._names.spellings(entry.id)
                and not in_other_path
                and self._path.endswith(_DOCUMENTS)
                and (entry.plugin == self._plugin.id or ":" in name or len(self._names.by_name[name]) == 1)
            )
            yield self._named(entry, number, line, start, end, "name", sure)

    def _meant(self, name: str, wanted: Wanted) -> Entry | None:
        names, home = self._names, self._plugin.id
        if ":" in name:
            return by_prefix(name, wanted, home, "", names)
        own = names.by_path[self._owner.id] if self._owner else None
        if own and own in names.by_name[name] and wanted in ("", own.kind):
            return own
        # One word is seldom another plugin's component, unless it is marked as one or the file is in no plugin.
        is_far = "-" in name or wanted or not self._owner
        return (names.around if is_far else names.within)(home, name, wanted, "")

    def _named(self, entry: Entry, number: int, line: str, start: int, end: int, form: Form, sure: bool) -> Occurrence:
        text = line[start:end]
        return Occurrence(
            target=entry.id,
            path=self._path,
            span=on_line(number, start, end),
            text=text,
            name_span=on_line(number, start + text.rfind(":") + 1, end),
            form=form,
            sure=sure,
        )
