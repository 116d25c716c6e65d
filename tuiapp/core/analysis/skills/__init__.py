"""A skill as a whole: its coverage, recommendations and saved analysis."""
