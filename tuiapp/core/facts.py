"""From a file's bytes to its facts. Nothing here looks at another file."""

import hashlib
from typing import Literal

from msgspec import Struct

from tuiapp.core.errors import PastLimit, Unreadable
from tuiapp.core.model.data import Frontmatter
from tuiapp.core.model.facts import Facts, Role
from tuiapp.core.model.workflow import Workflow
from tuiapp.core.read.files import decode, split_lines

FileRole = Role | Literal["workflow"]


class Parsed(Struct, frozen=True, array_like=True, gc=False):
    frontmatter: Frontmatter = Frontmatter()
    facts: Facts = Facts()
    workflow: Workflow | None = None
    problem: str = ""
    problem_line: int = 1
    past_limit: bool = False


def content_key(content: bytes, role: FileRole) -> bytes:
    return hashlib.sha256(content).digest()[:20] + role.encode()


def unreadable(error: Unreadable) -> Parsed:
    return Parsed(problem=str(error), problem_line=error.line, past_limit=isinstance(error, PastLimit))


def parse_head(content: bytes) -> Parsed:
    """The frontmatter alone, which is enough to draw the tree."""
    from tuiapp.core.read.frontmatter import read_frontmatter

    end = content.find(b"\n---", 3)
    try:
        return Parsed(read_frontmatter(decode(content[: end + 4] if end > 0 else b"")))
    except Unreadable as error:
        return unreadable(error)


def parse(content: bytes, role: FileRole, tokenizer: str) -> Parsed:
    try:
        text = decode(content)
        if role == "workflow":
            from tuiapp.core.skills.workflows import read_workflow

            return Parsed(workflow=read_workflow(text))
        return _parse_markdown(text, role, tokenizer)
    except Unreadable as error:
        return unreadable(error)


def _parse_markdown(text: str, role: Role, tokenizer: str) -> Parsed:
    # Imported here, so that a run that finds every file in the cache never loads the parsers.
    from tuiapp.core.graph.references import find_references
    from tuiapp.core.model.facts import Heading
    from tuiapp.core.read.frontmatter import read_frontmatter
    from tuiapp.core.read.links import find_links
    from tuiapp.core.read.markdown import read_outline
    from tuiapp.core.skills.phases import find_phases
    from tuiapp.core.tokens import estimate_tokens

    lines = split_lines(text)
    frontmatter = read_frontmatter(text)
    outline = read_outline(lines, frontmatter.body_line)
    body = [line for line in map(str.rstrip, lines[frontmatter.body_line - 1 :]) if line]
    headings = (block for block in outline.blocks if block.kind == "heading") if role == "skill" else ()
    facts = Facts(
        lines=len(lines),
        body_lines=len(body),
        tokens=estimate_tokens("\n".join(lines[frontmatter.body_line - 1 :]), tokenizer),
        opening=body[0].lstrip("# \t")[:250] if body else "",
        headings=tuple(Heading(block.depth, block.line, block.text[:200]) for block in headings),
        links=find_links(outline),
        phases=find_phases(outline, tokenizer) if role != "support" else (),
        references=find_references(outline, frontmatter, role),
    )
    return Parsed(frontmatter if role != "support" else Frontmatter(), facts)
