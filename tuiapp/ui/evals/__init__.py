"""The Evals screen."""
