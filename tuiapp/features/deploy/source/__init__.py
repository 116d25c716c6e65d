"""Stage 1: finding the skills of the source, and their paths in the target."""
