"""Results as text and data. Reports compute nothing of their own."""
