"""A file's bytes, parsed for its role."""

import hashlib
from typing import Literal

from msgspec import Struct
from msgspec.msgpack import Decoder

from tuiapp.core.base.errors import PastLimit, Unreadable
from tuiapp.core.files.content import decode
from tuiapp.core.model.data import Frontmatter
from tuiapp.core.model.facts import Facts, Reading, Role
from tuiapp.core.model.workflow import Workflow

FileRole = Role | Literal["workflow"]


class Parsed(Struct, frozen=True, array_like=True, gc=False):
    frontmatter: Frontmatter = Frontmatter()
    facts: Facts = Facts()
    workflow: Workflow | None = None
    problem: str = ""
    problem_line: int = 1
    past_limit: bool = False


DECODER = Decoder(Parsed)


def content_key(content: bytes, role: FileRole) -> bytes:
    return hashlib.sha256(content).digest()[:20] + role.encode()


def unreadable(error: Unreadable) -> Parsed:
    return Parsed(problem=str(error), problem_line=error.line, past_limit=isinstance(error, PastLimit))


def parse(content: bytes, role: FileRole, reading: Reading) -> Parsed:
    # The parsers are imported on use, so that a run that finds every file in the cache never loads them.
    try:
        text = decode(content)
        if role == "workflow":
            from tuiapp.core.facts.workflows.reader import read_workflow

            return Parsed(workflow=read_workflow(text))
        from tuiapp.core.facts.markdown import markdown_facts

        return Parsed(*markdown_facts(text, role, reading))
    except Unreadable as error:
        return unreadable(error)
