"""What Claude Code does, as tables: a module a subject."""
