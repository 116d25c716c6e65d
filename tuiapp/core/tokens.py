"""An offline estimate of Claude's token counts. `docs/context.md` gives the method and its error."""

from string import ascii_letters, digits, punctuation

FAMILIES = {"claude-3": 1.01, "claude-4.7": 1.46}
"""Tokens per piece, by the first model of each tokenizer family."""

ERROR_PERCENT = 10


def _marking(members: bytes) -> bytes:
    return bytes(ord("x" if byte in members else " ") for byte in range(256))


_LETTERS, _DIGITS = ascii_letters.encode(), digits.encode()
_PUNCTUATION = punctuation.replace("_", "").encode()
_RUNS = ((_marking(_LETTERS), b"x" * 8), (_marking(_DIGITS), b"x" * 3), (_marking(_PUNCTUATION), b"x" * 2))
_NO_PIECE_ALONE = _LETTERS + _DIGITS + _PUNCTUATION + b" \t" + bytes(range(0x80, 0xC0))


def count_pieces(text: str) -> int:
    """A piece is up to 8 letters, 3 digits or 2 punctuation marks, or any other character but a space or tab."""
    # Byte operations do this several times faster than a pattern: mark a class, cut its runs, count their ends.
    data = text.encode(errors="replace") + b" "
    in_runs = sum(data.translate(marks).replace(full, b"x ").count(b"x ") for marks, full in _RUNS)
    return in_runs + len(data.translate(None, _NO_PIECE_ALONE))


def estimate_tokens(text: str, family: str) -> int:
    return round(count_pieces(text) * FAMILIES[family])
