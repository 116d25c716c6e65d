"""Rules about files that do not load."""
