from hypothesis import given
from hypothesis import strategies as st

from tuiapp.core.syntax.markdown import read_outline


def blocks(text):
    return [(each.kind, each.line, each.text, each.depth) for each in read_outline(text.split("\n")).blocks]


def test_headings_items_and_paragraphs_have_true_lines():
    text = "# Title\n\nWords\nand more\n\n1. One\n   - inner\n\n   held\n2. Two\n\nUnder\n====="
    assert blocks(text) == [
        ("heading", 1, "Title", 1),
        ("paragraph", 3, "Words", 0),
        ("item", 6, "One", 1),
        ("item", 7, "inner", 2),
        ("paragraph", 9, "held", 1),
        ("item", 10, "Two", 1),
        ("heading", 12, "Under", 1),
    ]


def test_a_tag_does_not_swallow_its_body_even_if_that_is_indented():
    assert blocks("<WORKFLOW>\n    1. Load\n    ## Check\n</WORKFLOW>") == [
        ("tag", 1, "WORKFLOW", 0),
        ("item", 2, "Load", 1),
        ("heading", 3, "Check", 2),
        ("end_tag", 4, "WORKFLOW", 0),
    ]


def test_fences_and_comments_hide_their_headings():
    assert [kind for kind, *_ in blocks("```sh\n# no\n```\n<!--\n# no\n-->\n# yes")] == ["fence", "comment", "heading"]


def test_a_fence_nested_in_a_markdown_sample_does_not_end_it():
    text = "```markdown\n# Sample\n```bash\nls\n```\n# Still the sample\n```\n## Real"
    assert blocks(text) == [("fence", 1, "markdown", 0), ("heading", 8, "Real", 2)]


def test_text_that_looks_like_a_link_definition_stays():
    assert blocks("[Step 2]: [Description]") == [("paragraph", 1, "[Step 2]: [Description]", 0)]


def test_item_numbers_are_as_written():
    assert [each.number for each in read_outline(["Lead:", "0. a", "4) b", "- c"]).blocks] == [None, 0, 4, None]


PIECES = [
    "",
    "# h",
    "- a",
    "  - b",
    "1. c",
    "> q",
    "> - r",
    "```",
    "```py",
    "<T>",
    "</T>",
    "    x",
    "---",
    "| a |",
    "\t- t",
]


@given(
    st.lists(
        st.sampled_from([*PIECES, "<!--", "-->", "===", "-", "1.", "#", "text"]) | st.text(max_size=6), max_size=40
    )
)
def test_blocks_are_in_order_and_inside_the_file(lines):
    lines = [line.replace("\n", "").replace("\r", "") for line in lines] or [""]
    found = read_outline(lines).blocks
    assert all(1 <= each.line <= each.end_line <= len(lines) for each in found)
    assert [each.line for each in found] == sorted(each.line for each in found)
