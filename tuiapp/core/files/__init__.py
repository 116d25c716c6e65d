"""The only reader and writer of a plugin's files."""
