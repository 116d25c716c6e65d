"""A rule, and what it may look at."""

from msgspec import Struct

from tuiapp.core.base.settings import Settings
from tuiapp.core.files.tree import FileTree
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding, Fix, Severity
from tuiapp.core.model.layout import Plugin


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


class CheckContext(Struct, frozen=True):
    """Findings are kept across saves, so rules ask the disk only through `tree`.

    Of other components they use only what `CallResolver` may use: no facts, descriptions or line numbers.
    """

    tree: FileTree
    settings: Settings
    plugins: dict[str, Plugin]
    components: dict[str, Component]
