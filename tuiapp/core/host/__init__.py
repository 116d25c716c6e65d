"""What Claude Code does, as tables: a module a subject."""

from tuiapp.core.host.context import COMPACTION_TOKENS

__all__ = ["COMPACTION_TOKENS"]
