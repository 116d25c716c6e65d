"""A rule: one kind of fault, with what it means."""

from msgspec import Struct

from tuiapp.core.model.finding import Finding, Fix, Severity


class Rule(Struct, frozen=True):
    id: str
    severity: Severity
    title: str
    explanation: str
    """What the host does, and how to mend it. One paragraph, with code in backticks."""

    def at(self, path: str, line: int, message: str, subject: str = "", fix: Fix | None = None) -> Finding:
        return Finding(
            rule=self.id, severity=self.severity, path=path, line=line, message=message, subject=subject, fix=fix
        )
