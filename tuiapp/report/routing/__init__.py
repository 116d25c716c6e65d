"""Rankings and trigger tests as text and data."""
