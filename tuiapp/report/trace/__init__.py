"""A run-through in words, as text and as data."""
