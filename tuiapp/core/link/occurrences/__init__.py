"""Every place that names a component or file: in prose, code, frontmatter, manifests, hooks and READMEs."""

from tuiapp.core.link.occurrences.index import OccurrenceIndex

__all__ = ["OccurrenceIndex"]
