"""What will break, and how to mend it."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Literal

from msgspec import Struct

from tuiapp.core.base.settings import Dismissed
from tuiapp.core.model.edit import Edit
from tuiapp.core.model.span import Span

Severity = Literal["error", "warning", "advice"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "advice")
STALE_DISMISSAL = "stale-dismissal"

_REPEAT = re.compile(r" #\d+$")
# For these rules the subject is a name, and one wrong name is one cause in whichever files it stands.
_ABOUT_A_NAME = frozenset({"missing-target", "missing-name", "missing-prefix", "wrong-name", "wrong-kind", "user-only"})


class Dismissal(Struct, frozen=True, gc=False):
    """An entry in the settings, with where it stands."""

    file: str
    line: int
    entry: Dismissed
    path: str
    """The entry's path, from the root."""

    @property
    def key(self) -> tuple[str, str, str]:
        return self.entry.rule, self.path, self.entry.subject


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
    cause: str = ""
    """What findings of one rule in several files have in common, such as the file that is missing."""
    dismissal: Dismissal | None = None
    """The entry that dismisses it or, if it reports a stale dismissal, that entry."""

    @property
    def identity(self) -> tuple[str, str, str]:
        """It leaves out the line, so that a finding that only moved is the same finding."""
        return self.rule, self.path, self.subject

    @property
    def key(self) -> tuple[str, str, str]:
        """The identity that its repeats in one file share. A dismissal holds this, so their order does not matter."""
        return self.rule, self.path, _REPEAT.sub("", self.subject) if " #" in self.subject else self.subject

    @property
    def cause_key(self) -> Hashable:
        """Equal for the places of one cause. Unless more is known, those are the same message in the same file."""
        if self.rule in _ABOUT_A_NAME and not self.cause:
            return self.rule, self.severity, self.plugin, self.key[2]
        return self.rule, self.severity, self.cause or (self.plugin, self.path, self.message)

    @property
    def is_dismissed(self) -> bool:
        return self.dismissal is not None and self.rule != STALE_DISMISSAL

    @property
    def is_prominent(self) -> bool:
        """Whether it is listed even where advice is not."""
        return self.severity != "advice" or self.rule == STALE_DISMISSAL


def by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The places of each cause, in the order of their first."""
    causes: dict[Hashable, list[Finding]] = {}
    for each in findings:
        causes.setdefault(each.cause_key, []).append(each)
    return list(causes.values())


def count_causes(findings: Iterable[Finding]) -> Counter[Severity]:
    """The counts that people are shown."""
    return Counter({each.cause_key: each.severity for each in findings}.values())
