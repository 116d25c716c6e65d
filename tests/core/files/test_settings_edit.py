import tomllib

import pytest

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.files import edits
from tuiapp.core.files.settings_edit import edit_entries
from tuiapp.core.model.edit import Edit
from tuiapp.core.model.scope import Scope


def change(root, **how):
    edit = Edit("Change", (edit_entries(Scope(root=root, boundary=root), "note", **how),))
    edits.apply(root, edits.preview(root, edit))
    return (root / ".skillscape.toml").read_bytes()


def test_a_missing_file_is_made_and_any_text_stays_text(tmp_path):
    entry = {"text": 'a "quote"\n[[note]]\\ é'}
    assert tomllib.loads(change(tmp_path, add=[entry]).decode()) == {"note": [entry]}
    assert change(tmp_path, remove=lambda each: True) == b""


@pytest.mark.parametrize("mark, end", [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_adding_and_removing_gives_the_same_bytes_back(tmp_path, mark, end):
    before = mark + b"# ours\nwindow   = 5  # small\n".replace(b"\n", end)
    (tmp_path / ".skillscape.toml").write_bytes(before)
    assert change(tmp_path, add=[{"a": 1}]) == before + b"\n[[note]]\na = 1\n".replace(b"\n", end)
    assert change(tmp_path, remove=lambda each: each["a"] == 1) == before


def test_a_comment_below_a_removed_entry_stays(tmp_path):
    (tmp_path / ".skillscape.toml").write_text("[[note]]\na = 1\n\n# the second\n[[note]]\na = 2")
    assert change(tmp_path, remove=lambda each: each["a"] == 1) == b"\n# the second\n[[note]]\na = 2"


def test_an_inline_list_stays_inline(tmp_path):
    (tmp_path / ".skillscape.toml").write_text("note = [{a = 1}]\n")
    assert change(tmp_path, add=[{"a": 2}], remove=lambda each: True) == b"note = [{a = 2}]\n"


@pytest.mark.parametrize("text", ["note = 3", "window = "])
def test_a_broken_file_is_refused(tmp_path, text):
    (tmp_path / ".skillscape.toml").write_text(text)
    with pytest.raises(SkillscapeError, match="cannot be changed"):
        change(tmp_path, add=[{"a": 1}])
