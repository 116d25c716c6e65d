"""The occurrences on the lines of one file, and why some are in doubt."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from urllib.parse import unquote

from msgspec.structs import replace

from tuiapp.core.base import limits
from tuiapp.core.base.settings import SETTINGS_FILE
from tuiapp.core.files.tree import FileTree
from tuiapp.core.host.built_ins import BUILT_IN_COMMANDS
from tuiapp.core.host.others import is_copy_for_other_host
from tuiapp.core.link.names.index import Entry, NameIndex, fits, fold
from tuiapp.core.link.names.meaning import by_prefix
from tuiapp.core.link.occurrences.marks import Marks, Page
from tuiapp.core.link.paths import PathResolver, page_finder
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.occurrence import Doubt, Form, Occurrence, location
from tuiapp.core.model.scope import is_within, join, parent
from tuiapp.core.model.span import on_line

_PATH = re.compile(
    r"(?<![\w/.$}%-])(?:\$?\{\w+\}\"?/|\$\w+\"?/|~?/)?+"
    r"(?:(?:[\w.%-]++/)++[\w.%-]*+|[\w%-]++(?:\.\w++)*?\.[A-Za-z]\w*+(?!\.\w))",
    re.ASCII,
)
_WIDE_PATH = re.compile(_PATH.pattern)
# Chinese, Japanese and Korean words touch a Latin name without a space, so the two never share a name.
_EAST_ASIAN = "\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = rf"[^\W_{_EAST_ASIAN}]++"
_NAME = re.compile(
    rf"(?:@(?:agent|skill)-|(?:[Aa]gent|[Ss]kill|_type):)?+({_WORD}(?:(?:-|_++|::?){_WORD})*+|[{_EAST_ASIAN}]++)"
)
_NAME_FIELD = re.compile(r"""name:\s*["']?([^"'#]*[^\s"'#])""")
_NOT_WORDS = re.compile(r"""(?<=[\w/(])#[\w%-]+(?=[)\s"'>]|$)|\\[bnt]""")
"""Anchors, which follow their headings, and escapes."""
_PLUGIN_KEYS = ("name", "displayName", "source", "dependencies", "keywords", "tags", "category", "rule", "ignore_rules")
_HISTORY = re.compile(
    r"(?:^|/)(?:(?:change[-_]?log|changes|history|release[-_]?notes)(?:[-_.][^/]*)?\.(?:md|txt|rst)$|\.changeset/)",
    re.I,
)
_NO_PLUGIN = Plugin(id="", name="", path=".", layout="library")


class Known:
    """What the readers of one snapshot share."""

    def __init__(self, tree: FileTree, names: NameIndex, components: dict[str, Component]) -> None:
        self.tree = tree
        self.names = names
        self.components = components
        markdown = [each for each in components.values() if each.is_markdown]
        self.owners = {path: each for each in markdown for path in each.files} | {each.path: each for each in markdown}
        self.plugin_names = {fold(each.name) for each in names.plugins.values() if each.layout == "plugin"}

    def reader(self, path: str, text: str, owner: Component | None, calls: list[Call]) -> "FileReader":
        return FileReader(path, text, owner, self, calls)

    @cached_property
    def odd_names(self) -> re.Pattern[str]:
        """The names of components, files and folders that hold a space or a sign, and so are no single word."""
        listed = (name for each in self.tree.listings.values() for name in (*each.files, *each.folders))
        spelled = (name for key in self.names.by_path for name in self.names.spellings(key))
        odd = {name for name in listed if re.search(r"[^\w.%-]", name)}
        odd |= {name for name in spelled if re.search(r"[^\w:-]", name)}
        return re.compile("|".join(map(re.escape, sorted(odd, key=len, reverse=True))) or "(?!)")


class FileReader:
    def __init__(self, path: str, text: str, owner: Component | None, known: Known, calls: list[Call]) -> None:
        self._path = path
        self._page = Page(path, text)
        self._owner = owner
        self._known = known
        self._names = known.names
        self._calls = [each for each in calls if each.target and each.relation == "invokes"]
        plugins = known.names.plugins
        around = (each for each in plugins.values() if is_within(path, each.path))
        self._plugin = plugins[owner.plugin] if owner else max(around, key=lambda p: len(p.path), default=_NO_PLUGIN)
        self._paths = PathResolver(known.tree, self._plugin, path, owner.folder if owner else None)

    def resolve(self, written: str) -> str | None:
        """In a skill, the end of a path is enough to name one of its files."""
        written = written.replace('"/', "/")
        if found := self._paths.resolve(written):
            return found
        installed = re.sub(r"^(?:.*/)?\.claude/|^/", "", written)
        if installed != written and "/" in installed.rstrip("/") and (found := self._paths.resolve(installed)):
            return found
        if not self._owner or not self._owner.files or written.endswith("/"):
            return None
        files = self._own_files(written)
        return files[0] if len(files) == 1 else None

    def to(self, target: str, number: int) -> Iterator[Occurrence]:
        """The places on a line that name a component, or a file or folder."""
        component = self._known.components.get(target)
        place = location(component) if component else target
        found = self.on_line(number)
        for each in found:
            if each.form != "path":
                yield from [each] if each.target == target else []
            elif is_within(each.target, place) and (through := self._through(each, target, place)):
                yield through
        if not component:
            yield from self._unresolved(target, number, found)

    def on_line(self, number: int) -> list[Occurrence]:
        """All of them, in order. A name that several components bear gives one for each, the likeliest first."""
        lines = self._page.lines
        if not 0 < number <= len(lines) or len(line := lines[number - 1]) > limits.LINE_CHARACTERS:
            return []
        if reader := self._for_entry(number):
            return [replace(each, path=self._path) for each in reader.on_line(number)]
        is_own = self._owner and self._owner.path == self._path and number < self._page.frontmatter_end
        if self._owner and is_own and (field := _NAME_FIELD.match(line)):
            return [self._named(self._owner.id, number, *field.span(1), "definition")]
        words = _NOT_WORDS.sub(lambda match: " " * len(match[0]), line)
        words = self._known.odd_names.sub(lambda match: re.sub(r"[^\w.]", "x", match[0]), words)
        paths = list(self._paths_on(number, words))
        found = [*paths]
        for each in self._calls_on(number):
            found += [] if _overlaps(each.span.column - 1, each.span.end_column - 1, found) else [each]
        words = self._known.odd_names.sub(lambda match: "x" * len(match[0]), words)
        named = [match.span(1) for match in _NAME.finditer(words) if not _overlaps(*match.span(1), found)]
        found += (each for start, end in named for each in self._names_at(number, start, end, paths))
        if doubt := self._file_doubt:
            found = [replace(each, doubt=doubt) if each.form != "call" else each for each in found]
        return sorted(found, key=lambda each: each.span)

    def _for_entry(self, number: int) -> "FileReader | None":
        """An entry of our settings quotes a file, so its names and paths mean what they mean there."""
        written = self._page.entry_path(number) if self._path.endswith(SETTINGS_FILE) else ""
        if not written or written.endswith(SETTINGS_FILE):
            return None
        about = join(parent(self._path), written)
        reader = FileReader(about, "", self._known.owners.get(about), self._known, [])
        reader._page = self._page
        return reader

    @cached_property
    def _file_doubt(self) -> Doubt:
        # A skill may well have a page on how to write release notes, and a command may be named changelog.
        if _HISTORY.search(self._path) and (not self._owner or self._path.endswith("/CHANGELOG.md")):
            return "history"
        if not self._page.is_prose and not self._page.is_data:
            return "code"
        is_own = self._owner and not self._owner.set_aside
        return "copy" if not is_own and is_copy_for_other_host(self._path) else ""

    @cached_property
    def _own_files(self) -> Callable[[str], list[str]]:
        assert self._owner
        return page_finder(self._owner.folder, list(self._owner.files))

    def _calls_on(self, number: int) -> Iterator[Occurrence]:
        line = self._page.lines[number - 1]
        for call in self._calls:
            if call.line == number and call.target in self._names.by_path and "/" not in call.name:
                start = call.span.column - 1
                # The file may have changed since the call was read.
                if line.startswith(call.name, start) and not call.name.endswith(".md"):
                    yield self._named(call.target, number, start, start + len(call.name), "call")

    def _paths_on(self, number: int, words: str) -> Iterator[Occurrence]:
        line = self._page.lines[number - 1]
        patterns = (_PATH,) if words.isascii() else (_PATH, _WIDE_PATH)
        end = 0
        for start, stop in sorted({each.span() for pattern in patterns for each in pattern.finditer(words)}):
            text = line[start:stop].rstrip(".")
            if start >= end and text.strip("./") and (target := self.resolve(unquote(text))):
                end, last = start + len(text), start + len(text.rstrip("/"))
                yield Occurrence(
                    target=target,
                    path=self._path,
                    span=on_line(number, start, end),
                    text=text,
                    name_span=on_line(number, last - len(text.rstrip("/").rpartition("/")[2]), last),
                    form="path",
                )

    def _through(self, path: Occurrence, target: str, place: str) -> Occurrence | None:
        """A path to or into `place` as an occurrence of `target`, if it spells out the last name of `place`."""
        parts = path.text.rstrip("/").split("/")
        index = len(parts) - 1 - path.target.removeprefix(place).count("/")
        if index < 0 or unquote(parts[index]) != place.rpartition("/")[2]:
            return None
        number, start = path.span.line, path.span.column - 1 + sum(len(part) + 1 for part in parts[:index])
        end = start + len(parts[index].removesuffix(".md"))
        doubt = path.doubt
        if target in self._names.by_path and len(parts) == 1 and parts[0].removesuffix(".md").isalpha():
            # `plan.md` or `research/` is as often something that a run writes.
            is_link = self._page.lines[number - 1][:start].endswith(("](", "]: "))
            is_called = any(each.line == number and each.target == target for each in self._calls)
            doubt = doubt or ("" if is_link or is_called else "word")
        return replace(path, target=target, name_span=on_line(number, start, end), doubt=doubt)

    def _unresolved(self, target: str, number: int, found: list[Occurrence]) -> Iterator[Occurrence]:
        """A file's name in its own plugin, where the path before it leads nowhere that we know."""
        name = target.rpartition("/")[2]
        if "." in name and is_within(target, self._plugin.path) and self._plugin.id:
            owner = self._known.owners.get(target)
            if self._owner is owner or not self._owner:
                for match in re.finditer(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", self._page.lines[number - 1]):
                    if not _overlaps(*match.span(), found):
                        yield self._named(target, number, *match.span(), "name", self._file_doubt or "path")

    def _names_at(self, number: int, start: int, end: int, paths: list[Occurrence]) -> Iterator[Occurrence]:
        written = self._page.lines[number - 1][start:end]
        name = fold(written)
        if name not in self._names.by_name and ":" not in name:
            return
        marks = self._page.marks(number, start, end)
        if self._page.is_data and self._is_other_field(number, start, name):
            return
        entries = self._meant(name, marks, paths, number)
        for entry in entries:
            is_linked = (
                any(each.target == entry.id for each in paths) and self._page.lines[number - 1][end:][:2] == "]("
            )
            is_shortened = name not in map(fold, self._names.spellings(entry.id))
            if is_shortened and name.isalnum() and not (marks.kind or marks.quoted):
                continue  # "metrics" alone says nothing of an agent named metrics-agent
            doubt = self._doubt(entry, written, replace(marks, quoted=marks.quoted or is_linked))
            doubt = doubt or ("namesake" if len(entries) > 1 else "")
            yield self._named(entry.id, number, start, end, "name", doubt)

    def _is_other_field(self, number: int, start: int, name: str) -> bool:
        """Whether it is the name of a plugin or a rule, in a manifest or in our settings."""
        is_manifest = self._path.endswith(("plugin.json", "marketplace.json"))
        if not (is_manifest or self._page.is_settings):
            return False
        key = self._page.key(number, start).replace("-", "_")
        return key in _PLUGIN_KEYS and (key != "name" or (is_manifest and name in self._known.plugin_names))

    def _meant(self, name: str, marks: Marks, paths: list[Occurrence], number: int) -> list[Entry]:
        """The one component that it means, or else all that it may mean."""
        names, home = self._names, self._plugin.id
        if ":" in name:
            entry = by_prefix(name, marks.kind, home, "", names)
            last = name.rpartition(":")[2]
            found = [each for each in names.by_name.get(last, ()) if entry and each.plugin == entry.plugin]
            found = [each for each in found if entry and each.name == entry.name] or ([entry] if entry else [])
        else:
            found = names.by_name[name]
        pointed = [each for each in found if any(path.target == each.id for path in paths)]
        near = [each for each in found if each.plugin == home]
        # One word is seldom another plugin's component, unless it is marked as one or the file is in no plugin.
        if not (pointed or near or marks.kind or "-" in name or ":" in name or not self._owner):
            return []
        fitting = [each for each in found if fits(each, marks.kind)]
        found = pointed or [each for each in near if each in fitting] or near or fitting or found
        if len(found) > 1:
            line = self._page.lines[number - 1]
            tests: tuple[Callable[[Entry], object], ...] = (
                lambda each: fits(each, marks.kind),
                lambda each: name.rpartition(":")[2] in map(fold, names.spellings(each.id)),
                lambda each: each.kind == marks.kind,
                lambda each: self._owner and each.id == self._owner.id,
                lambda each: re.search(rf"(?<![\w-]){re.escape(names.plugins[each.plugin].name)}(?![\w-])", line),
                lambda each: each.loads,
            )
            for test in tests:
                found = [each for each in found if test(each)] or found
        return found

    def _doubt(self, entry: Entry, written: str, marks: Marks) -> Doubt:
        prefix, _, last = written.rpartition(":")
        plugin, kind = self._names.plugins[entry.plugin], marks.kind if fits(entry, marks.kind) else ""
        is_word = not prefix and "-" not in written
        is_own_step = marks.kind == entry.kind or (not marks.kind and entry.kind != "skill")
        if marks.in_longer or (marks.in_folder and not (is_own_step and self._is_own_folder(entry, last))):
            return "path"
        if last not in self._names.spellings(entry.id):
            return "spelling"
        if prefix:
            meant = self._names.plugin_called(fold(prefix.partition(":")[0]), self._plugin.id)
            return "namesake" if meant not in (None, entry.plugin) else ""
        if marks.in_code:
            return "code"
        if is_word and not (kind or (marks.quoted and not marks.kind)):
            return "word"
        if not kind and fold(written) in self._known.plugin_names:
            return "plugin"
        is_far = entry.plugin != self._plugin.id and not is_within(plugin.path, parent(self._path))
        return "word" if is_far and is_word and (self._owner or not kind or written in BUILT_IN_COMMANDS) else ""

    def _is_own_folder(self, entry: Entry, written: str) -> bool:
        place = location(self._known.components[entry.id])
        return place.removesuffix(".md") == join(parent(place), written)

    def _named(self, target: str, number: int, start: int, end: int, form: Form, doubt: Doubt = "") -> Occurrence:
        text = self._page.lines[number - 1][start:end]
        last = text.rpartition(":")[2].lstrip()
        return Occurrence(
            target=target,
            path=self._path,
            span=on_line(number, start, end),
            text=text,
            name_span=on_line(number, end - len(last), end),
            form=form,
            doubt=doubt,
        )


def _overlaps(start: int, end: int, found: Iterable[Occurrence]) -> bool:
    return any(each.span.column <= end and start < each.span.end_column - 1 for each in found)
