"""Immutable plain data, one module a subject."""
