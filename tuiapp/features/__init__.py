"""Features beside the snapshot. Each is independent of the others."""
