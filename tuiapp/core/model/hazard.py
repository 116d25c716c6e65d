"""Text in a body that the host changes or runs before the model reads it."""

from msgspec import Struct


class Hazard(Struct, frozen=True, array_like=True, gc=False):
    kind: str
    line: int
    text: str
