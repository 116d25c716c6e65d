"""The run-through: what a component does when it runs, step by step, and the tokens that this loads."""
