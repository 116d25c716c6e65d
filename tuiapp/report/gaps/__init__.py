"""Gaps, issue drafts and reviews, as text, Markdown and JSON."""
