"""What a skill says about itself, in its frontmatter and its `metadata.json`."""

from contextlib import suppress

from msgspec import Struct

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.discovery.skill_metadata import frontmatter_nodes, listed
from tuiapp.core.files.content import decode, read_bytes, read_text
from tuiapp.core.model.data import Frontmatter, Node
from tuiapp.core.syntax.frontmatter import read_frontmatter
from tuiapp.core.syntax.json_nodes import parse_json

_OPENING_CHARACTERS = 2_000


class Profile(Struct, frozen=True):
    frontmatter: Frontmatter
    opening: str
    """The body's first text, kept only if the host would list it for want of a description."""
    metadata: Node
    metadata_problem: str

    def values(self, key: str) -> list[str]:
        """The texts under `key`, from the metadata and then the frontmatter."""
        nodes = (self.metadata.get(key), *frontmatter_nodes(self.frontmatter, key))
        return [text for node in nodes for _line, text in listed(node)]


def read_profile(skill_file: str | None, metadata_file: str | None = None) -> Profile:
    frontmatter, opening, metadata, problem = Frontmatter(), "", Node(1, None), ""
    with suppress(Unreadable):
        content = read_bytes(skill_file) if skill_file else b""
        # The body is most of the file, and is seldom needed.
        head, rule, _rest = content.partition(b"\n---\n")
        frontmatter = read_frontmatter(decode(head + rule))
        if not frontmatter.text("description"):
            body = decode(content).split("\n", frontmatter.body_line - 1)[-1]
            opening = body.strip().partition("\n")[0].lstrip("# ")[:_OPENING_CHARACTERS]
    if metadata_file:
        try:
            metadata = parse_json(read_text(metadata_file))
            problem = "" if isinstance(metadata.value, dict) else "it is not a JSON object"
        except Unreadable as error:
            problem = str(error)
    return Profile(frontmatter, opening, metadata, problem)
