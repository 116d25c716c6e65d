"""Keeping links and anchors true when files, headings and sections move."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote, unquote

from msgspec import Struct

from tuiapp.core.base.errors import SkillscapeError, Unreadable
from tuiapp.core.facts.links import link_targets
from tuiapp.core.files.content import split_lines
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.edit import Replacement
from tuiapp.core.model.outline import Outline
from tuiapp.core.model.scope import join, parent
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.model.span import on_line
from tuiapp.core.syntax.frontmatter import read_frontmatter
from tuiapp.core.syntax.markdown import read_outline

_HTML_TARGET = re.compile(r"""<(?:a|img)\s[^<>]*?\b(?:href|src)=["']([^"']+)""")
_HTML_ANCHOR = re.compile(r"""<\w+\s[^<>]*?\b(?:id|name)=["']([^"']+)""")
_ANCHOR_DEFINITION = re.compile(r"\s{0,3}\[[^\]]+\]:\s+(#\S+)")
_PATH_WITH_ANCHOR = re.compile(r"(?<![\w/.:%${}-])[\w/.%${}-]+\.md#[\w%-]+")
_NOT_RELATIVE = re.compile(r"[A-Za-z][\w+.-]*:|[/~${]")


class Target(Struct, frozen=True):
    """What a link points to, as it is written."""

    line: int
    start: int
    text: str

    @property
    def path(self) -> str:
        return self.text.partition("#")[0]

    @property
    def anchor(self) -> str:
        return unquote(self.text.partition("#")[2]).lower()

    @property
    def is_relative(self) -> bool:
        return bool(self.path) and not _NOT_RELATIVE.match(self.text)

    def replaced(self, new: str) -> Replacement:
        return Replacement(on_line(self.line, self.start, self.start + len(self.text)), self.text, new)


def lines_of(snapshot: Snapshot, path: str) -> list[str]:
    """A file's lines, character for character, as an edit must quote them."""
    reader = Reader(snapshot.scope)
    try:
        reader.lines(path)
        return re.split(r"\r\n?|\n", reader.content(path).decode("utf-8-sig"))
    except Unreadable as error:
        raise SkillscapeError(f"{snapshot.scope.shown(path)} cannot be read: {error}") from error


def outline_of(lines: list[str]) -> Outline:
    text = "\n".join(lines)
    return read_outline([line.rstrip() for line in split_lines(text)], read_frontmatter(text).body_line)


def targets_in(outline: Outline) -> Iterator[Target]:
    """The targets of links and images outside code, and paths with an anchor."""
    for block in outline.blocks:
        if block.kind not in ("fence", "indented"):
            for number, line in enumerate(outline.lines_of(block), block.line):
                spans = [*link_targets(line), *(each.span(1) for each in _HTML_TARGET.finditer(line))]
                spans += [found.span(1)] if (found := _ANCHOR_DEFINITION.match(line)) else []
                bare = (each.span() for each in _PATH_WITH_ANCHOR.finditer(line))
                spans += [span for span in bare if not any(start < span[1] and span[0] < end for start, end in spans)]
                yield from (Target(number, start, line[start:end]) for start, end in sorted(set(spans)))


def anchors_of(outline: Outline) -> dict[str, int]:
    """The line of each anchor, named as GitHub names them."""
    found: dict[str, int] = {}
    seen: Counter[str] = Counter()
    for block in outline.blocks:
        if block.kind == "heading":
            name = re.sub(r"[^\w -]", "", re.sub(r"\]\([^)]*\)", "", block.text).lower()).replace(" ", "-")
            found[f"{name}-{seen[name]}" if seen[name] else name] = block.line
            seen[name] += 1
    for number, line in enumerate(outline.lines, 1):
        found |= {name.lower(): number for name in _HTML_ANCHOR.findall(line)}
    return found


def links_to_anchors(snapshot: Snapshot, anchors: Mapping[str, Iterable[str]]) -> Iterator[tuple[str, Target, str]]:
    """The links to some anchors of some files: each as its file, its target and the file that it leads to."""
    needles = {f"#{spell(name)}" for names in anchors.values() for name in names for spell in (str, quote)}
    for source in snapshot.occurrences.containing(needles) if needles else ():
        try:
            targets = list(targets_in(outline_of(lines_of(snapshot, source)))) if source.endswith(".md") else []
        except SkillscapeError:
            continue
        for each in (each for each in targets if each.anchor and source[:3] != "../"):
            file = snapshot.occurrences.resolve(source, unquote(each.path)) if each.path else source
            if file and each.anchor in anchors.get(file, ()):
                yield source, each, file


def repointed(written: str, source: str, old: str, new: str) -> str:
    """A path in the file `source` that led to `old`, written in the same manner for `new`."""
    head, base = written.split("/"), old.split("/")
    while head and base and unquote(head[-1]) == base[-1]:
        head.pop()
        base.pop()
    if head[:1] == [".."] and join(parent(source), unquote(written)) == old:
        head, base = [], [parent(source)]
    rest = _relative(new, "/".join(base) or ".")
    rest = quote(rest) if "%" in written else rest
    return "/".join([*head, rest])


def rebased(written: str, old_source: str, new_source: str) -> str:
    """A relative link's target, for when the text that holds it moves to another file."""
    path, mark, anchor = written.partition("#")
    if parent(old_source) == parent(new_source):
        return written
    moved = _relative(join(parent(old_source), path), parent(new_source))
    return f"{moved}{'/' if path.endswith('/') else ''}{mark}{anchor}"


def _relative(path: str, folder: str) -> str:
    # A deep stand-in for the root keeps any `..` that leads above it.
    root = "/-" * (1 + path.count("../") + folder.count("../"))
    return posixpath.relpath(f"{root}/{path}", f"{root}/{folder}")
