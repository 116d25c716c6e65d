"""What will break, and how to mend it."""

from typing import Literal

from msgspec import Struct

from tuiapp.core.model.edit import Edit
from tuiapp.core.model.span import Span

Severity = Literal["error", "warning", "advice"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "advice")


class Finding(Struct, frozen=True, kw_only=True, gc=False):
    rule: str
    severity: Severity
    path: str
    line: int
    span: Span | None = None
    """What it points at on that line, unless it is about a whole line or file."""
    message: str
    subject: str = ""
    """What it is about. With the rule and the path, this tells findings apart."""
    component: str | None = None
    plugin: str | None = None
    fix: Edit | None = None
    """A certain remedy. Its file may be another than the finding's, such as a hook's script."""

    @property
    def identity(self) -> tuple[str, str, str]:
        """It leaves out the line, so that a finding that only moved is the same finding."""
        return self.rule, self.path, self.subject
