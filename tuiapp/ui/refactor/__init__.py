"""Renaming, extracting, creating and undoing in the explorer."""
