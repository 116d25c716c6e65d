"""Rules about a component's text and its supporting files."""
