"""A body's phases, and the measures of each."""
