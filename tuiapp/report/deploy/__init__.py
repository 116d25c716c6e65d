"""Deploys and rollbacks, as text and JSON."""
