"""What is worked out from a snapshot."""
