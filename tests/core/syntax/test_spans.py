"""Keys and values know where they are written."""

import pytest

from tuiapp.core.syntax.frontmatter import read_frontmatter
from tuiapp.core.syntax.json_nodes import parse_json


def cut(text, span):
    lines = text.split("\n")[span.line - 1 : span.end_line]
    lines[-1] = lines[-1][: span.end_column - 1]
    return "\n".join(lines)[span.column - 1 :]


def test_json_keys_and_values():
    text = '{"é🙂": 1, "a" :\n  [true, {"b": "x\\"]"}\n ], "é🙂": null}'
    root = parse_json(text)
    inner = root.get("a").items[1].get("b")
    assert [cut(text, each) for each in (root.span, inner.key_span, inner.span)] == [text, '"b"', '"x\\"]"']
    assert cut(text, root.get("a").span) == '[true, {"b": "x\\"]"}\n ]'
    assert cut(text, root.get("é🙂").span) == "null"


@pytest.mark.parametrize("value", ["plain 🙂 text", '"quoted"', "[a, b]", 'Use when: "x" fails', "[a] [b]"])
def test_a_frontmatter_value_even_if_it_needed_rescue(value):
    text = f"---\nname: a\nhint:   {value}\n---\n"
    node = read_frontmatter(text).get("hint")
    assert (cut(text, node.key_span), cut(text, node.span)) == ("hint", value)


def test_frontmatter_that_is_indented_with_tabs():
    text = "---\nskills:\n\t- one\n\t- two\n---\n"
    assert [cut(text, each.span) for each in read_frontmatter(text).get("skills").items] == ["one", "two"]
