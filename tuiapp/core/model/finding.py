"""What will break, and how to mend it."""

from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning", "advice"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "advice")


class Edit(Struct, frozen=True, gc=False):
    """On one line, `text` takes the place of the first group of each match of `pattern`."""

    line: int
    pattern: str
    text: str


class Fix(Struct, frozen=True, gc=False):
    """A certain remedy. Its file may be another than the finding's, such as a hook's script."""

    title: str
    path: str
    edits: tuple[Edit, ...] = ()
    make_executable: bool = False
    drop_carriage_returns: bool = False


class Finding(Struct, frozen=True, kw_only=True, gc=False):
    rule: str
    severity: Severity
    path: str
    line: int
    message: str
    subject: str = ""
    """What it is about. With the rule and the path, this tells findings apart."""
    component: str | None = None
    plugin: str | None = None
    fix: Fix | None = None

    @property
    def identity(self) -> tuple[str, str, str]:
        """It leaves out the line, so that a finding that only moved is the same finding."""
        return self.rule, self.path, self.subject
