"""Gaps and issue drafts, as text, Markdown and JSON."""
