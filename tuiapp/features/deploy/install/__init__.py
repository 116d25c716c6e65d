"""Stage 4: changing the target folder, so that a run can be killed at any moment."""
