"""Finding the names in one file, and judging which of them it calls."""
