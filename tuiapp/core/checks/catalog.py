"""Every rule, with what it means."""

from msgspec import Struct

from tuiapp.core.model.finding import Severity


class Rule(Struct, frozen=True):
    id: str
    severity: Severity
    title: str
    explanation: str
    """What the host does, and how to mend it. One paragraph of Markdown."""


RULES: dict[str, Rule] = {
    rule.id: rule
    for rule in (
        Rule("manifest", "error", "A manifest that the host refuses", "One fault in `plugin.json` stops the plugin."),
        Rule("unreadable", "error", "A file that cannot be read", "The host reads files as UTF-8 text."),
    )
}
