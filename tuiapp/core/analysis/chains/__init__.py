"""Chains of agents: finding them, and what they cost."""
