"""Markdown, frontmatter, YAML, JSON and shell, with the place of every node."""
