import pytest

from tests.builders import load, page, write
from tuiapp.features.gaps.library import Library
from tuiapp.features.gaps.vocabulary import load_vocabulary

FULL_BODY = "A line.\n" * 30


@pytest.fixture
def library(tmp_path):
    """Makes a library from skills' names, each with its fields and `body`, and from further files."""

    def make(skills, files=None):
        skills = skills if isinstance(skills, dict) else {name: {} for name in skills}
        pages = {
            f"skills/{name}/SKILL.md": page(**{"name": name, "body": FULL_BODY, "description": "Helps.", **fields})
            for name, fields in skills.items()
        }
        return Library([load(write(tmp_path, {**pages, **(files or {})}))], load_vocabulary())

    return make
