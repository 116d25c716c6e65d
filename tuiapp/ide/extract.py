"""Moving sections and phases of a skill into `references/`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from textwrap import dedent
from urllib.parse import unquote

from msgspec import Struct

from tuiapp.core.analysis.skills.recommendations import is_always_needed
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import nearest, slug
from tuiapp.core.base.tokens import estimate_tokens
from tuiapp.core.files.edits import replaced
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.component import Component
from tuiapp.core.model.edit import Edit, FileEdit, Replacement
from tuiapp.core.model.occurrence import location
from tuiapp.core.model.outline import Outline
from tuiapp.core.model.scope import join
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.model.span import Span
from tuiapp.ide import corrections, links

_FOLDER = "references"
_GOAL_TOKENS = 2_000
_WORTH_MOVING = 150
_BODY_ONLY = re.compile(
    r"(?<!\\)\$ARGUMENTS\b|\$\{(?:CLAUDE_[A-Z_]+|user_config\.\w+)\}|(?<!\S)!`[^`]+`|^\s*`{3,}!\s*$"
)
_DEFINITION = re.compile(r"\s{0,3}(\[[^\]]+\]):\s")
_ITEM_MARKER = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
_ENDS_SECTION = re.compile(r"\s*(?:-{3,}|\*{3,}|_{3,})?\s*")


class Section(Struct, frozen=True):
    """A section or phase. Its heading stays, and the lines from `first` to `last` move."""

    title: str
    line: int
    first: int
    last: int
    is_phase: bool
    tokens_saved: int
    refusal: str = ""
    """Why it cannot move."""

    def overlaps(self, other: "Section") -> bool:
        return self.line <= other.last and other.line <= self.last


def sections_of(snapshot: Snapshot, skill: Component) -> list[Section]:
    """Every section and phase, in the order of the file. Raises `SkillscapeError` for anything but a skill."""
    if skill.kind != "skill" or location(skill) == skill.path:
        raise SkillscapeError(f"{skill.name} is not a skill with a folder, so it has no place for reference files")
    outline = links.outline_of(links.lines_of(snapshot, skill.path))
    lines, headings = outline.lines, [each for each in outline.blocks if each.kind == "heading"]
    phases = {each.line: each for top in skill.real_phases for each in (top, *top.children)}
    found = {each.line: (each.title, each.line + 1, min(each.end_line, len(lines))) for each in phases.values()}
    for index, each in enumerate(headings):
        ends = (later.line - 1 for later in headings[index + 1 :] if later.depth <= each.depth)
        is_underlined = not lines[each.line - 1].lstrip().startswith("#")
        found[each.line] = each.text, each.end_line + 1 + is_underlined, next(ends, len(lines))
    starts = {block.line: block for block in outline.blocks}
    sections = []
    for line, (title, first, last) in sorted(found.items()):
        if (block := starts.get(line)) and block.kind == "item":  # its first sentence may run on
            first = max(first, block.end_line + 1)
        last = _before_end_tag(outline, line, last)
        while last >= first and _ENDS_SECTION.fullmatch(lines[last - 1]):
            last -= 1
        section = Section(title, line, first, last, line in phases, 0)
        tokens = (
            estimate_tokens(text, snapshot.settings.tokenizer)
            for text in (outline.text_between(first, last), _pointer(section, f"{_FOLDER}/{_file_stem(title)}.md"))
        )
        refusal = _refusal(snapshot, skill, lines, first, last)
        sections.append(Section(title, line, first, last, line in phases, next(tokens) - next(tokens), refusal))
    return sections


def find_section(sections: Sequence[Section], title: str) -> Section:
    """The section that a user means by its title, by whole words of it, or by the number of its line."""
    wanted = slug(title)
    found = (
        [each for each in sections if each.title == title.strip().lstrip("# ")]
        or [each for each in sections if wanted and slug(each.title) == wanted]
        or [each for each in sections if str(each.line) == title.strip()]
        or [each for each in sections if wanted and f"-{wanted}-" in f"-{slug(each.title)}-"]
    )
    if len(found) > 1:
        lines = ", ".join(f"{each.line} ({each.title})" for each in found[:8])
        raise SkillscapeError(f"'{title}' names {len(found)} sections; give the line of one: {lines}")
    if not found:
        near = nearest(title, (each.title for each in sections), count=5, cutoff=0.3)
        raise SkillscapeError(f"no section is titled '{title}'" + (f"; nearest: {', '.join(near)}" if near else ""))
    return found[0]


def plan_split(skill: Component, sections: Sequence[Section]) -> list[Section]:
    """The sections to move so that the body becomes light: the heaviest first, and reference matter before phases."""
    kept = [each for each in sections if is_always_needed(each.title)]
    # Moving a section that holds phases would hide the order of the work.
    kept += [each for each in sections if each.is_phase]
    movable = [
        each
        for each in sections
        if not each.refusal
        and _WORTH_MOVING <= each.tokens_saved < 0.8 * skill.facts.tokens
        and not any(each.line <= other.line <= each.last and (other is not each or not each.is_phase) for other in kept)
    ]
    chosen: list[Section] = []
    for each in sorted(movable, key=lambda each: (each.is_phase, -each.tokens_saved)):
        if chosen and skill.facts.tokens - sum(one.tokens_saved for one in chosen) <= _GOAL_TOKENS:
            break
        if not any(map(each.overlaps, chosen)):
            chosen.append(each)
    return sorted(chosen, key=lambda each: each.line)


def extract(snapshot: Snapshot, skill: Component, sections: Iterable[Section]) -> Edit:
    """The edit that moves each section to a file of its own. One that lies inside another moves with that."""
    chosen = _outermost(sections)
    if refused := next((each for each in chosen if each.refusal), None):
        raise SkillscapeError(f"'{refused.title}' cannot be extracted: {refused.refusal}")
    what = f"'{chosen[0].title}'" if len(chosen) == 1 else f"{len(chosen)} sections"
    return Edit(f"Extract {what} from {skill.name}", tuple(_Extraction(snapshot, skill, chosen).files()))


def tokens_saved(sections: Iterable[Section]) -> int:
    return sum(each.tokens_saved for each in _outermost(sections))


def _outermost(sections: Iterable[Section]) -> list[Section]:
    found: list[Section] = []
    for each in sorted(sections, key=lambda each: each.line):
        found += [] if any(map(each.overlaps, found)) else [each]
    return found


class _Extraction:
    def __init__(self, snapshot: Snapshot, skill: Component, sections: list[Section]) -> None:
        self._snapshot = snapshot
        self._skill = skill
        self._lines = links.lines_of(snapshot, skill.path)
        self._outline = links.outline_of(self._lines)
        self._reader = Reader(snapshot.scope)
        listing = self._reader.scan(join(skill.folder, _FOLDER))
        taken = {name.lower() for name in (*listing.files, *listing.folders)}
        self._paths: dict[Section, str] = {}
        for each in sections:
            stem = _file_stem(each.title)
            names = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))
            taken.add(name := next(name for name in names if name not in taken))
            self._paths[each] = join(skill.folder, f"{_FOLDER}/{name}")
        self._anchors = self._moved_anchors()

    def files(self) -> Iterator[FileEdit]:
        path, content = self._skill.path, self._reader.content(self._skill.path)
        mended = [each for target in links.targets_in(self._outline) if (each := self._mended(target))]
        lines = replaced("\n".join(self._lines).encode(), mended).decode().split("\n")
        own = [each for each in mended if self._home(each.span.line) == path]
        for section, file in self._paths.items():
            old = self._lines[section.first - 1 : section.last]
            span = Span(section.first, 1, section.last, len(old[-1]) + 1)
            own.append(Replacement(span, "\n".join(old), self._left_behind(section, file)))
            text = self._page(section, lines, self._borrowed_definitions(file))
            yield FileEdit(file, content=text.replace("\n", "\r\n" if b"\r\n" in content else "\n").encode())
        yield FileEdit(path, tuple(own), read=content)
        yield from corrections.moved(self._snapshot, path, self._home)
        for source, target, _file in links.links_to_anchors(self._snapshot, {path: self._anchors}):
            if source != path:
                file, anchor = self._anchors[target.anchor]
                yield FileEdit(
                    source, (target.replaced(f"{links.repointed(target.path, source, path, file)}#{anchor}"),)
                )

    def _home(self, line: int) -> str:
        """The file that a line of the body will be in."""
        return next((path for each, path in self._paths.items() if each.first <= line <= each.last), self._skill.path)

    def _page(self, section: Section, lines: list[str], definitions: Sequence[str] = ()) -> str:
        body = lines[section.first - 1 : section.last]
        is_item = _ITEM_MARKER.match(self._lines[section.line - 1])
        text = (dedent if is_item else str)("\n".join(body)).lstrip("\n")
        # A heading keeps its level: as the title of a file, "Next steps" would no longer say how to read what follows.
        blocks = (each for each in self._outline.blocks if each.kind == "heading" and each.line == section.line)
        level = next((max(each.depth, 2) for each in blocks), 1)
        return "\n".join([f"{'#' * level} {section.title}", "", text, *([""] if definitions else []), *definitions, ""])

    def _moved_anchors(self) -> dict[str, tuple[str, str]]:
        """The new file and name of each anchor that changes. Equal headings are numbered, so others may change too."""
        old, path = links.anchors_of(self._outline), self._skill.path
        found = {}
        for file in (path, *self._paths.values()):
            lines = [line if self._home(number) == file else "" for number, line in enumerate(self._lines, 1)]
            titles = [f"# {each.title}" for each, own in self._paths.items() if own == file]
            new = links.anchors_of(links.outline_of([*titles, *lines[len(titles) :]]))
            by_line = {line: name for name, line in reversed(new.items())}
            for name, line in old.items():
                if self._home(line) == file:
                    found[name] = file, name if new.get(name) == line else by_line.get(line, name)
        return {name: place for name, place in found.items() if place != (path, name)}

    def _mended(self, target: links.Target, home: str = "") -> Replacement | None:
        path, home = self._skill.path, home or self._home(target.line)
        text = target.text
        if target.anchor and (not target.path or join(self._skill.folder, unquote(target.path)) == path):
            file, anchor = self._anchors.get(target.anchor, (path, text.partition("#")[2]))
            if file == home == path:
                text = f"{target.path}#{anchor}"
            else:
                from_skill = file.removeprefix(f"{self._skill.folder}/")
                text = f"{'' if file == home else links.rebased(from_skill, path, home)}#{anchor}"
        elif target.is_relative:
            # A link from the plugin's folder, or a sample such as `[title](url)`, stays as it is.
            is_there = self._reader.mode(join(self._skill.folder, unquote(target.path)))
            text = links.rebased(text, path, home) if is_there else text
        return target.replaced(text) if text != target.text else None

    def _definitions(self, defined_in: str, used_in: str) -> Iterator[int]:
        """The lines that will be in one file and define a `[label]` that another will use."""
        homes = [self._home(number) for number in range(1, len(self._lines) + 1)]
        text = "\n".join(line for line, home in zip(self._lines, homes, strict=True) if home == used_in).lower()
        for number, line in enumerate(self._lines, 1):
            if homes[number - 1] == defined_in and (found := _DEFINITION.match(line)) and found[1].lower() in text:
                yield number

    def _copied(self, numbers: Iterable[int], home: str) -> Iterator[str]:
        for number in numbers:
            line = self._lines[number - 1]
            for target in links.targets_in(self._outline):
                if target.line == number and (mended := self._mended(target, home)):
                    line = line[: target.start] + mended.new + line[target.start + len(target.text) :]
            yield line

    def _borrowed_definitions(self, file: str) -> list[str]:
        others = (each for each in (self._skill.path, *self._paths.values()) if each != file)
        return list(self._copied((number for each in others for number in self._definitions(each, file)), file))

    def _left_behind(self, section: Section, file: str) -> str:
        marker = _ITEM_MARKER.match(self._lines[section.line - 1])
        pointer = " " * len(marker[0] if marker else "") + _pointer(
            section, file.removeprefix(f"{self._skill.folder}/")
        )
        definitions = list(self._copied(self._definitions(file, self._skill.path), self._skill.path))
        blank = [] if self._lines[section.first - 1].strip() else [""]
        return "\n".join([*blank, pointer, *([""] if definitions else []), *definitions])


def _pointer(section: Section, path: str) -> str:
    if section.is_phase:
        return f"When you reach this step, read and follow [its instructions]({path})."
    return f"When you need the details of this section, read [its reference]({path})."


def _file_stem(title: str) -> str:
    return slug(re.sub(r"\]\([^)]*\)", "", title))[:60].strip("-") or "section"


def _before_end_tag(outline: Outline, line: int, last: int) -> int:
    """A section ends before any tag that was opened at or above its heading closes."""
    opened: list[str] = []
    for block in (each for each in outline.blocks if line < each.line <= last):
        if block.kind == "tag":
            opened.append(block.text)
        elif block.kind == "end_tag":
            if block.text not in opened:
                return block.line - 1
            opened.remove(block.text)
    return last


def _refusal(snapshot: Snapshot, skill: Component, lines: list[str], first: int, last: int) -> str:
    if last < first:
        return "it has no text of its own below its first line"
    if last - first < 2 and re.fullmatch(r"\s*When you .*, read .*\]\(.*", lines[last - 1]):
        return "it has been extracted already"
    found = [(each.line, each.text) for each in skill.facts.hazards if each.kind in ("argument", "unclear")]
    for link in skill.facts.links:
        if link.form == "attachment" and snapshot.occurrences.resolve(skill.path, link.target):
            found.append((link.line, f"@{link.target}"))
    named = [rf"|(?<!\\)\${re.escape(name)}\b" for name in skill.frontmatter.entries("arguments", spaces=True)]
    pattern = re.compile(_BODY_ONLY.pattern + "".join(named))
    found += ((at, match[0].strip()) for at in range(first, last + 1) if (match := pattern.search(lines[at - 1])))
    for number, text in sorted(each for each in found if first <= each[0] <= last):
        what = "inline shell" if "!" in text else "attachment" if text[0] == "@" else "placeholder"
        return f"line {number} has the {what} {text}, which works only in the body of SKILL.md"
    return ""
