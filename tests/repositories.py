"""Scratch git repositories."""

import subprocess


def git(root, *arguments):
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@t", *map(str, arguments)]
    return subprocess.run(command, cwd=root, check=True, capture_output=True, text=True).stdout


def commit(root):
    """Commit everything, in a new repository if there is none."""
    git(root, "init")
    git(root, "add", "-A")
    git(root, "commit", "-m", "a step")
