"""The author's word on whether a use of a name is a call, as the settings hold it."""

from typing import Annotated

from msgspec import Meta, Struct


class Correction(Struct, frozen=True, forbid_unknown_fields=True):
    """One `[[corrections]]` entry. Its path starts at the folder of the settings file."""

    path: Annotated[str, Meta(min_length=1)]
    name: Annotated[str, Meta(min_length=1)]
    call: bool
    text: str = ""


class StoredCorrection(Struct, frozen=True):
    """A correction, with where it stands in the settings."""

    file: str
    line: int
    entry: Correction
    path: str
    """The entry's path, from the root."""
