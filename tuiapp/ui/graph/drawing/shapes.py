"""What a diagram is asked to draw."""

from typing import Literal

from msgspec import Struct

WireTone = Literal["solid", "cycle", "dashed", "dotted", "broken"]
Head = Literal["plain", "seen", "unseen", "unknown"]
"""How a wire ends, which says whether its call was seen to happen."""


class Box(Struct, frozen=True, kw_only=True):
    key: str
    rank: int
    name: str
    glyph: str = ""
    tone: str = ""
    """Of the glyph."""
    frame_tone: str = "frame"
    mark: str = ""
    """Shown after the name, always."""
    mark_tone: str = "muted"
    note: str = ""
    """Shown after the mark, if there is room. It is cut only at a ` · `, a comma or a colon."""
    frame: Literal["always", "roomy", "rarely"] = "roomy"
    """Any box gets a frame if several wires meet it on one side."""
    last: bool = False
    """Whether it stays at the end of its rank."""
    lit: bool = False


class Wire(Struct, frozen=True):
    source: str
    target: str
    tone: WireTone = "solid"
    label: str = ""
    """Shown only in a diagram that runs downwards."""
    lit: bool = False
    head: Head = "plain"

    @property
    def pattern(self) -> str:
        return self.tone if self.tone in ("dashed", "dotted") else ""


class Section(Struct, frozen=True):
    """One picture. A diagram is a stack of them."""

    key: str
    title: str
    boxes: tuple[Box, ...]
    wires: tuple[Wire, ...] = ()
    is_tree: bool = False


class Room(Struct, frozen=True):
    width: int
    rows: int
    """A rank that would be taller than this is drawn without frames."""
    downwards: bool = False
