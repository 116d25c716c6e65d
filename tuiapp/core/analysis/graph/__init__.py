"""The call graph, and the parts of it that a picture or an export holds."""
