"""A skill's workflow files: their nodes, metrics and faults."""
