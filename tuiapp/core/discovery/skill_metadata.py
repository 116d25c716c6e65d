"""Lists that the host ignores, such as `tags`, which a skill keeps in its frontmatter or its `metadata.json`."""

from tuiapp.core.model.data import Frontmatter, Node

METADATA_FILE = "metadata.json"


def frontmatter_nodes(frontmatter: Frontmatter, key: str) -> tuple[Node, Node]:
    """The Agent Skills spec puts keys of one's own under `metadata`; most authors put them at the top."""
    return frontmatter.get(key), frontmatter.get("metadata").get(key)


def listed(node: Node) -> list[tuple[int, str]]:
    """The line and text of each item of a list, or of a text with commas."""
    if isinstance(node.value, str):
        return [(node.line, text) for part in node.value.split(",") if (text := part.strip())]
    return [(item.line, item.text) for item in node.items if item.text]
