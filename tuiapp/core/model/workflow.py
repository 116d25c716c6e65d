"""A skill's workflow files."""

from msgspec import Struct


class Workflow(Struct, frozen=True, array_like=True, gc=False):
    problem: str = ""
    """Why the file cannot be read, if it cannot."""
    problem_line: int = 1
