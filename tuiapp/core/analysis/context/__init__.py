"""What a plugin costs in context."""
