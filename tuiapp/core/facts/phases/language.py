"""Which language a text is in, as far as reading its steps goes."""

import re
from typing import Literal

from tuiapp.core.model.outline import Outline

Language = Literal["english", "cjk", "other"]


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NOT_WORDING = re.compile(r"`[^`\n]*`|[/_][\w./-]*")
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_WORD = re.compile(r"[^\W\d_]{2,}")
_ENGLISH = word_set("""
    the and of to for with from if is are be it this that you your not or on by when each all use then as at any into
    what how which has have must should will can only before after
""")
_FOREIGN = word_set("""
    der die das und wenn nicht den mit ist sie für oder eine zu el la los las de del que si con para por una en le les
    des du et est pour une dans il di che se della non não os um uma da het een van niet och att är som jeśli nie się
    na ve bir için yang dan untuk jika và của các ja
""")
"""Common words of the larger languages that share English's alphabet."""
_SAMPLE = 1_500
_SAMPLED_BLOCKS = 12
_LETTERS_A_CJK_WORD = 2
_ENOUGH_WORDS = 60


def language_of_body(outline: Outline) -> Language:
    """By a sample of its paragraphs and items, from start to end."""
    texts = [block.text[:120] for block in outline.blocks if block.kind in ("paragraph", "item")]
    return language_of("\n".join(texts[:: len(texts) // _SAMPLED_BLOCKS + 1]))


def language_of(text: str) -> Language:
    """A text with too few words to tell is taken for English."""
    wording = _NOT_WORDING.sub(" ", text[:_SAMPLE]).lower()
    cjk = 0 if wording.isascii() else sum(map(len, _CJK.findall(wording))) / _LETTERS_A_CJK_WORD
    found = _WORD.findall(_CJK.sub(" ", wording) if cjk else wording)
    if cjk > len(found) / 2:
        return "cjk"
    english = sum(map(_ENGLISH.__contains__, found))
    foreign = len(_FOREIGN.intersection(found)) + len(found) - sum(map(str.isascii, found))
    is_foreign = foreign > max(3 * english, 1) or (foreign and not english and len(found) >= _ENOUGH_WORDS)
    return "other" if is_foreign else "english"
