"""What will break."""

from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning", "advice"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "advice")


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

    @property
    def identity(self) -> tuple[str, str, str]:
        """It leaves out the line, so that a finding that only moved is the same finding."""
        return self.rule, self.path, self.subject
