"""Which lines start phases: gather every sequence of steps in a body, then choose the one that is its procedure."""
