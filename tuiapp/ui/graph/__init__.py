"""The Graph view and the workflow screen, which share one drawn diagram."""
