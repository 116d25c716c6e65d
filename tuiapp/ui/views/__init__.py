"""The tabs beside the tree, one module each."""
