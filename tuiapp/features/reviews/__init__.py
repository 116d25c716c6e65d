"""Effectiveness reviews: the scores that a user gives a skill after a task."""
