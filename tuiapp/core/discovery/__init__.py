"""Which files are which components."""
