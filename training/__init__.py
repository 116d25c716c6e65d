"""Training of the weights that tell a call from a mention. It is no part of the package."""
