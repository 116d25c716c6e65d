"""Skillscape: see what a Claude Code plugin will do."""

__version__ = "0.1.0"
