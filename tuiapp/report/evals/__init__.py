"""Eval analyses, as text, Markdown and JSON."""
