"""Usage as text and as data."""
