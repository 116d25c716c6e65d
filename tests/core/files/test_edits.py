import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import on_disk, write
from tuiapp.core.files.edits import Refused, apply, diff, inverse, preview, replaced
from tuiapp.core.model.edit import Edit, FileEdit, Replacement
from tuiapp.core.model.span import Span, on_line

ONE_TO_TWO = (Replacement(on_line(1, 0, 3), "one", "two"),)
FILES = {"a/x.md": "one\n", "b.md": "one\n", "c.sh": "true\n"}
EVERYTHING = Edit(
    "Everything",
    (
        FileEdit("a", moved_to="far/away"),
        FileEdit("a/x.md", ONE_TO_TWO),
        FileEdit("new/deep/y.md", content=b"new\n"),
        FileEdit("c.sh", executable=True),
        FileEdit("b.md", deleted=True),
    ),
)


def test_a_bom_line_ends_and_foreign_bytes_stay():
    change = Replacement(Span(1, 3, 2, 2), "b\nc", "x\ny\nz")
    assert replaced(b"\xef\xbb\xbf\xc3\xa9\xffb\r\ncd\re", [change]) == b"\xef\xbb\xbf\xc3\xa9\xffx\r\ny\r\nzd\re"


def test_an_edit_over_many_files_and_its_inverse(tmp_path):
    write(tmp_path, FILES)
    before, steps = on_disk(tmp_path), preview(tmp_path, EVERYTHING)
    assert on_disk(tmp_path) == before
    for part in ("-one\n+two\n", "--- /dev/null\n+++ b/new/deep/y.md", "rename to far/away", "deleted file"):
        assert part in diff(steps)
    apply(tmp_path, steps)
    assert (tmp_path / "far/away/x.md").read_text() == "two\n"
    assert (tmp_path / "new/deep/y.md").read_text() == "new\n"
    assert os.access(tmp_path / "c.sh", os.X_OK)
    assert not (tmp_path / "b.md").exists()
    apply(tmp_path, inverse(steps))
    assert on_disk(tmp_path) == before


def test_one_changed_file_stops_the_whole_edit(tmp_path):
    write(tmp_path, FILES)
    steps = preview(tmp_path, EVERYTHING)
    write(tmp_path, {"b.md": "saved\n"})
    before = on_disk(tmp_path)
    with pytest.raises(Refused, match="changed since"):
        apply(tmp_path, steps)
    assert on_disk(tmp_path) == before


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (FileEdit("../new.md", content=b""), "outside"),
        (FileEdit("out.md", ONE_TO_TWO), "outside"),
        (FileEdit("c.sh", moved_to="../c.sh"), "outside"),
        (FileEdit("c.sh", moved_to="b.md"), "exists already"),
        (FileEdit("c.sh", content=b""), "exists already"),
        (FileEdit("c.sh", read=b"false\n", deleted=True), "changed since"),
        (FileEdit("b.md", ONE_TO_TWO), "hard links"),
        (FileEdit("a/x.md", (*ONE_TO_TWO, Replacement(on_line(1, 1, 2), "n", ""))), "overlap"),
    ],
)
def test_an_edit_that_would_lose_something_is_refused(tmp_path, change, reason):
    root = tmp_path / "root"
    write(tmp_path, {"other.md": "one\n", **{f"root/{name}": text for name, text in FILES.items()}})
    (root / "out.md").symlink_to("../other.md")
    (root / "twin.md").hardlink_to(root / "b.md")
    with pytest.raises(Refused, match=reason):
        preview(root, Edit("", (change,)))


def test_a_file_of_another_owner_is_refused(tmp_path, monkeypatch):
    write(tmp_path, FILES)
    monkeypatch.setattr(os, "geteuid", lambda: tmp_path.stat().st_uid + 1)
    with pytest.raises(Refused, match="owner"):
        preview(tmp_path, Edit("", (FileEdit("b.md", ONE_TO_TWO),)))


PIECES = [b"a", b" ", b"\t", b"\n", b"\r\n", b"\r", b"\x0c", b"\xff", *(each.encode() for each in "é🚢\u2028\x85")]


@given(st.booleans(), st.lists(st.sampled_from(PIECES), max_size=30).map(b"".join), st.text("b é🚢"), st.data())
def test_a_replacement_touches_only_its_own_bytes(has_mark, content, new, data):
    mark, text = b"\xef\xbb\xbf" * has_mark, content.decode(errors="surrogateescape")
    gaps = [at for at in range(len(text) + 1) if text[at - 1 : at + 1] != "\r\n"]
    start, end = sorted(data.draw(st.sampled_from(gaps)) for _ in range(2))

    def position(at):
        lines = re.split("\r\n|\r|\n", text[:at])
        return len(lines), len(lines[-1]) + 1

    change = Replacement(Span(*position(start), *position(end)), re.sub("\r\n?", "\n", text[start:end]), new)
    assert replaced(mark + content, [change]) == mark + (text[:start] + new + text[end:]).encode(
        errors="surrogateescape"
    )
