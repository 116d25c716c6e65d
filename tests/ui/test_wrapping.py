"""Wrapped text fills its width, in any script."""

import pytest

from tuiapp.ui.widgets.row_layout import breaks


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("在庫を確認してから発送します", ["在庫を確認", "してから発", "送します"]),
        ("🙂 pack the boxes now", ["🙂 pack", "the boxes", "now"]),
        ("pack the boxes now", ["pack the", "boxes now"]),
    ],
)
def test_lines_fill_ten_cells(text, lines):
    assert [text[start:end] for start, end in breaks(text, 10)] == lines
