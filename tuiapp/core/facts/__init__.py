"""From a file's bytes to its facts. Nothing here looks at another file."""
