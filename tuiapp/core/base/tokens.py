"""An offline estimate of Claude's token counts. `docs/context.md` gives the method and its error."""

from string import ascii_letters, digits, punctuation

FAMILIES = {"claude-3": 1.01, "claude-4.7": 1.46}
"""Tokens per piece, by the first model of each tokenizer family."""

ERROR_PERCENT = 10


_LETTER, _DIGIT, _MARK, _OTHER = 1, 2, 4, 8
_FULL_PIECES = (bytes([_LETTER] * 8), bytes([_DIGIT] * 3), bytes([_MARK] * 2), bytes([_OTHER]))


def _class_of(byte: int) -> int:
    character = chr(byte)
    if character in " \t" or 0x80 <= byte < 0xC0:  # a byte that goes on with a character adds nothing
        return 0
    if character in ascii_letters + digits:
        return _DIGIT if character in digits else _LETTER
    return _MARK if character in punctuation and character != "_" else _OTHER


_CLASSES = bytes(map(_class_of, range(256)))


def count_pieces(text: str) -> int:
    """A piece is up to 8 letters, 3 digits or 2 punctuation marks, or any other character but a space or tab."""
    # Many times faster than a pattern: a run has one piece for its first byte, and one for each full piece after it.
    data = text.encode(errors="replace").translate(_CLASSES)
    classes = int.from_bytes(data)
    later = classes & (classes >> 8)
    return (classes ^ later).bit_count() + sum(map(later.to_bytes(len(data)).count, _FULL_PIECES))


def estimate_tokens(text: str, family: str) -> int:
    return round(count_pieces(text) * FAMILIES[family])
