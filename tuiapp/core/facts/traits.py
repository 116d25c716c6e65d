"""What an agent's wording says about how it copes in a chain."""

import re

HANDLES_ERRORS = "handles-errors"
KEEPS_STATE = "keeps-state"

_WORDS = {
    HANDLES_ERRORS: re.compile(r"(?:errors?|exceptions?|failures?|retry|retries)(?![^\W_])"),
    KEEPS_STATE: re.compile(r"(?:state|checkpoint|workflow[\s_]+phase)(?![^\W_])"),
}


def find_traits(body: str) -> tuple[str, ...]:
    # The start of a word is tested here, since a look-behind would keep the search from skipping ahead.
    text = " " + body.lower()
    return tuple(
        trait
        for trait, words in _WORDS.items()
        if any(not text[match.start() - 1].isalnum() for match in words.finditer(text))
    )
