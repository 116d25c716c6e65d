"""What a skill says about itself, in its frontmatter and its `metadata.json`."""

from contextlib import suppress

from msgspec import Struct

from tuiapp.core.errors import Unreadable
from tuiapp.core.model.data import Frontmatter, Node
from tuiapp.core.read.files import read_text
from tuiapp.core.read.frontmatter import read_frontmatter
from tuiapp.core.read.json_nodes import parse_json

METADATA_FILE = "metadata.json"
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


def frontmatter_nodes(frontmatter: Frontmatter, key: str) -> tuple[Node, Node]:
    """The Agent Skills spec puts keys of one's own under `metadata`; most authors put them at the top."""
    return frontmatter.get(key), frontmatter.get("metadata").get(key)


def listed(node: Node) -> list[tuple[int, str]]:
    """The line and text of each item of a list, or of a text with commas."""
    if isinstance(node.value, str):
        return [(node.line, text) for part in node.value.split(",") if (text := part.strip())]
    return [(item.line, item.text) for item in node.items if item.text]


def read_profile(skill_file: str | None, metadata_file: str | None = None) -> Profile:
    frontmatter, opening, metadata, problem = Frontmatter(), "", Node(1, None), ""
    with suppress(Unreadable):
        text = read_text(skill_file) if skill_file else ""
        frontmatter = read_frontmatter(text)
        if not frontmatter.text("description"):
            body = text.split("\n", frontmatter.body_line - 1)[-1]
            opening = body.strip().partition("\n")[0].lstrip("# ")[:_OPENING_CHARACTERS]
    if metadata_file:
        try:
            metadata = parse_json(read_text(metadata_file))
            problem = "" if isinstance(metadata.value, dict) else "it is not a JSON object"
        except Unreadable as error:
            problem = str(error)
    return Profile(frontmatter, opening, metadata, problem)
