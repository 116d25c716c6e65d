"""What a written name means among the components of a root."""
