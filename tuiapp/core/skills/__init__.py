"""Phases, complexity, workflow files and recommendations."""
