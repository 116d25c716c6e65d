import re

from hypothesis import given
from hypothesis import strategies as st

from tuiapp.core.base.tokens import count_pieces

PIECE = re.compile(r"[A-Za-z]{1,8}|[!-/:-@\[-^`{-~]{1,2}|[0-9]{1,3}|[^ \t]")


@given(
    st.lists(
        st.sampled_from(["word", "abcdefgh", "12", "-", "`", " ", "\t", "\n", "_", "é", "😀"]) | st.text(max_size=3)
    )
)
def test_the_count_is_that_of_the_plain_pattern(parts):
    text = "".join(parts)
    assert count_pieces(text) == len(PIECE.findall(text))
