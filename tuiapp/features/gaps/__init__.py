"""Which skills cover a task, which are missing, and how well a skill worked."""
