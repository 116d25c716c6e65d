import pytest

from tests.builders import page, plugin
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.discovery.locate import locate
from tuiapp.core.files.settings_edits import edit_settings


def edited(root, before, **change):
    file = plugin(root, {"agents/x.md": page("x")}) / ".skillscape.toml"
    file.write_bytes(before)
    edit_settings(locate(root), "Ignore", "ignore_rules", **change).commit()
    return file.read_bytes()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"# Ours\nwindow  = 9 # small\n", b'# Ours\nwindow  = 9 # small\nignore_rules = [\n    "b",\n]\n'),
        (
            b"\xef\xbb\xbf# Ours\r\nwindow = 9",
            b'\xef\xbb\xbf# Ours\r\nwindow = 9\r\nignore_rules = [\r\n    "b",\r\n]\r\n',
        ),
        (b"ignore-rules = ['a'] # few\n", b"ignore-rules = ['a', \"b\"] # few\n"),
        (b'ignore_rules = ["b"]', b'ignore_rules = ["b"]'),
    ],
)
def test_adding_keeps_the_rest_of_the_file(tmp_path, before, after):
    assert edited(tmp_path, before, add=["b"]) == after


def test_dropping_keeps_comments(tmp_path):
    before = b'ignore_rules = [\n  # Why\n  "a",\n  "b", # Ours\n]\n'
    assert edited(tmp_path, before, drop=lambda entry: entry == "a") == before.replace(b'  "a",\n', b"")


@pytest.mark.parametrize("before", [b"window = ", b"ignore_rules = 3", b"\xff"])
def test_a_broken_file_is_named_and_left(tmp_path, before):
    with pytest.raises(SkillscapeError, match=r"\.skillscape\.toml"):
        edited(tmp_path, before, add=["b"])
    assert (tmp_path / ".skillscape.toml").read_bytes() == before


def test_a_new_file_is_made_at_the_top_of_the_repository(tmp_path):
    (tmp_path / ".git").mkdir()
    root = plugin(tmp_path / "plugins/kit", {"agents/x.md": page("x")})
    edit_settings(locate(root), "Ignore", "ignore_rules", ["b"]).commit()
    assert '"b"' in (tmp_path / ".skillscape.toml").read_text()
