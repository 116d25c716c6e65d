"""Which skills cover a task, and which are missing."""
