"""Eval results: from files to runs, figures, findings and the comparison of iterations."""
