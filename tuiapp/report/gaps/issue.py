"""The draft of an issue about a gap, and the command that would file it. Nothing here runs it."""

import shlex
from collections.abc import Iterator

from msgspec import Struct

from tuiapp.core.base.text import plural, printable
from tuiapp.features.gaps.answer import Answer, Gap
from tuiapp.features.gaps.library import Library
from tuiapp.report.document import Heading, Line, Part, Table, Verbatim, as_markdown, bullets
from tuiapp.report.gaps.wording import match_evidence

REMINDER = "Skip one-off and very niche needs. Skillscape never runs the command."


class Draft(Struct, frozen=True):
    domain: str
    title: str
    body: str
    command: str


def draft_issue(gap: Gap, answer: Answer, library: Library, repository: str | None = None) -> Draft:
    title = without_controls(f"feat(skills): {'extend' if gap.kind == 'depth' else 'add'} {gap.name} skill")
    body = without_controls(as_markdown(_body(gap, answer, library)))
    where = ["--repo", repository] if repository else []
    words = ["gh", "issue", "create", *where, "--title", title, "--body", body, "--label", "skill-gap"]
    return Draft(gap.domain, title, body, shlex.join(words))


def without_controls(text: str) -> str:
    """Newlines stay, and a tab becomes a space so that it still parts words."""
    return "".join(each for each in text.replace("\t", " ") if printable(each) == each)


def _body(gap: Gap, answer: Answer, library: Library) -> Iterator[Part]:
    yield Heading("Summary")
    words = " and ".join(f'"{term.written}"' for term in gap.terms)
    yield Line(f"A {gap.kind} gap in {gap.domain}, revealed by {words} in this task:")
    yield Verbatim(answer.task, "text")
    yield Heading("Proposed Skill")
    extends = [("Extends", gap.extends.name)] if gap.kind == "derivative" and gap.extends else []
    category = gap.terms[0].keyword.category
    yield Table(("Field", "Value"), [("Name", gap.name), *extends, ("Category", category), ("Focus", answer.focus)])
    yield Heading("Context")
    yield Line(
        f"Searched the names, tags, descriptions and headings of {plural(answer.searched, 'skill')}: {gap.reason}."
    )
    yield bullets(
        f"Closest for {cover.term.keyword.name}: "
        + (f"{library.label(cover.best[0].skill)} ({match_evidence(cover.best[0])})" if cover.best else "nothing")
        for cover in answer.covers
        if cover.term in gap.terms
    )
    yield Heading("Related Skills")
    yield bullets([library.label(skill) for skill in answer.related] or ["None"])
