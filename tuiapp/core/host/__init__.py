"""What Claude Code does, as tables: a module a subject."""

from tuiapp.core.host.context import COMPACTION_TOKENS
from tuiapp.core.host.tools import WITHHELD_FROM_SUBAGENTS, tool_name

__all__ = ["COMPACTION_TOKENS", "WITHHELD_FROM_SUBAGENTS", "tool_name"]
