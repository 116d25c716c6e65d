"""A small sample plugin, with a few faults planted in it."""

import shutil
import tempfile
from pathlib import Path

SAMPLE = Path(__file__).with_name("release-kit")
TRANSCRIPTS = Path(__file__).with_name("transcripts")
"""Invented sessions with the sample."""


def copy_sample() -> Path:
    """A scratch copy that the user may edit, even where the installed files are read-only."""
    copy = Path(tempfile.mkdtemp(prefix="skillscape-")) / SAMPLE.name
    shutil.copytree(SAMPLE, copy, copy_function=shutil.copyfile)
    for folder in (copy, *(path for path in copy.rglob("*") if path.is_dir())):
        folder.chmod(0o755)
    return copy
