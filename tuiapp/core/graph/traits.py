"""What an agent's wording says about how it copes in a chain."""

import re

_ERRORS = re.compile(r"(?<![a-z0-9])(?:errors?|exceptions?|failures?|retry|retries)(?![a-z0-9])")
_STATE = re.compile(r"(?<![a-z0-9])(?:state|checkpoint|workflow[\s_]phase)(?![a-z0-9])")


def find_traits(body: str) -> tuple[str, ...]:
    lower = body.lower()
    return tuple(name for name, words in (("handles-errors", _ERRORS), ("keeps-state", _STATE)) if words.search(lower))
