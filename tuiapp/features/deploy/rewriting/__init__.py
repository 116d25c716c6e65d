"""Stage 2: finding the references that a copy would break, and rewriting them."""
