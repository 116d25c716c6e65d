"""Reading the marker and the title of a step, such as `🔍 **Phase 2b:** Survey`."""

import re
from functools import reduce

from msgspec import Struct

_LONGEST_READ = 300
_LONGEST_TITLE = 80

_STAGE_WORDS = "phase|stage|fase|etapa|etappe|фаза|этап|етап|阶段|階段|フェーズ|段階|페이즈|giai đoạn|aşama"
_STEP_WORDS = (
    "step|schritt|[ée]tape|paso|passo|stap|steg|krok|adım|langkah|bước|шаг|крок|步骤|步驟|ステップ|手順|단계|스텝"
)
_LOOSE_WORDS = "part|pass|round|task|check|wave|teil|partie|parte|часть"
"""These number the chapters of a reference as often as they number stages."""
_SPELLED = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_ORDINALS = ("zeroth", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_HAN = "零一二三四五六七八九十"
_VALUES = {word: value for words in (_SPELLED, _ORDINALS, _ROMAN, _HAN) for value, word in enumerate(words)}

_DIGITS = r"\d{1,3}(?:\.\d{1,2}){0,2}(?:\.?[a-z]\d?(?![a-z]))?"
_NUMBER = rf"(?:-1|{_DIGITS})(?!\d)|(?:{'|'.join(_SPELLED)}|[ivx]{{1,4}}|[a-h]|[a-z]\d(?:\.\d)?)(?![\w'’])|[{_HAN}]"
_KEYWORD = rf"(?P<stage>{_STAGE_WORDS})|(?P<step>{_STEP_WORDS})|(?P<loose>{_LOOSE_WORDS})"
_RANGE = r"(?:(?P<range>(?:[-–&+]| ?(?:&|and|to) )\d{1,2}[a-z]?\b)|(?:/| of )\d{1,2}\b)?"
_AFTER_DIGITS = r"[.):](?=[ *]|$|[^\x00-\x7f])|[、．）\ufe0f\u20e3]+| [-–—·|] |(?<=\.\d) |(?<=\d[a-z]) "
_FORMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:(?-i:[A-Z]{{1,4}})-)?(?:{_KEYWORD})s?[ _#-]{{0,2}}?(?P<number>{_NUMBER}){_RANGE}",
        rf"第? ?(?P<number>\d{{1,2}}|[{_HAN}]) ?(?:(?P<stage>阶段|階段|段階)|(?P<step>步骤?|步驟|단계))",
        rf"(?P<number>{'|'.join(_ORDINALS)}) (?:{_KEYWORD})\b",
        rf"(?P<number>{_DIGITS})(?P<range>[-–]\d{{1,2}})?(?:{_AFTER_DIGITS})",
        r"(?P<number>(?-i:[A-Z])\d)(?=[.:] | [-–—] )",
        rf"(?P<number>(?-i:[IVX]{{1,4}}|[A-H])(?=[.)] )|[{_HAN}](?=[、．.]))",
    )
]
_MAY_BE_MARKED = re.compile(
    rf"[a-z]?\d|[a-z]{{1,4}}[.)-]|{'|'.join((_STAGE_WORDS, _STEP_WORDS, _LOOSE_WORDS, *_ORDINALS))}", re.IGNORECASE
)
"""A quick first test, as most headings have no marker."""
_CIRCLED = {ord("①") + index: f"{index + 1}. " for index in range(20)}
_COLOUR_CODE = re.compile(r"␛\[[\d;]*m")
"""As pasted from a terminal. Reading a file turns the escape character into its picture."""
_DECORATION = re.compile(r"(?:\[[ xX]\]|:[a-z_]+:|[^\w`<$/\"'“])*")
_INLINE_MARK = re.compile(r"[*_`\]{]")
_INLINE_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_EMPHASIS = re.compile(r"(`[^`]*`)|\*\*+|(?<!\w)__|__(?!\w)|(?<![\w*])[*_]([^\s*_][^*_]*)[*_](?![\w*])|\{#[\w-]+\}")
_BOLD_LEAD = re.compile(r"[^\w*`]{0,6}(?:\*\*|__)(.+?)(?:\*\*|__)(.*)")
_SEPARATORS = " \t:：.、．)]）】-–—·|>→,"
_CLAUSE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.:;](?: |$)| [-–—→] |[。：]")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)\. |。")
_NO_WORDS = re.compile(r"\s*(?:```|~~~|<!--|</?\w[^<>]*>$)")
_ITEM_NUMBER = re.compile(r"^\d+[.)] ")


class Marker(Struct, frozen=True, gc=False):
    family: str
    """`stage` for Phase or Stage, `step`, `loose` for words such as Part; else `digit` or `letter`."""
    number: tuple[int, ...]
    """`2b` is (2, 2), and so is `2.2`."""
    written: str
    """The number as the author wrote it, without the keyword."""
    rest: str
    separated: bool
    """Whether punctuation or the line's end follows, as it does not in "Step 2 reads the file"."""

    @property
    def explicit(self) -> bool:
        return self.family in ("stage", "step")


def _opening(text: str) -> str:
    return (_COLOUR_CODE.sub("", text) if "␛" in text else text)[:_LONGEST_READ]


def plain(text: str) -> str:
    """The text without emphasis, code marks, link targets and leading emoji."""
    text = _opening(text)
    if text[:1].isalnum() and not _INLINE_MARK.search(text):
        return text.strip()
    if "](" in text:
        text = _INLINE_LINK.sub(r"\1", text)
    text = _EMPHASIS.sub(lambda match: match[1] or match[2] or "", text)
    return _undecorated(text).replace("`", "").strip()


def _undecorated(text: str) -> str:
    if text[:1].isalnum():
        return text
    decoration = _DECORATION.match(text)
    assert decoration
    lead = decoration[0]
    return text[len(lead.rstrip("[(.") if lead.isascii() else lead) :]


def read_marker(text: str) -> Marker | None:
    """The marker that the text opens with, if any."""
    text = _opening(text)
    bare = _undecorated(text if text.isascii() else text.translate(_CIRCLED)).lstrip("[(_")
    if bare.isascii() and not _MAY_BE_MARKED.match(bare):
        return None
    match = next(filter(None, (form.match(bare) for form in _FORMS)), None)
    if not match:
        return None
    written = match["number"].lower()
    shown = match["number"] + (match.groupdict().get("range") or "")
    keyword = next((name for name in ("stage", "step", "loose") if match.groupdict().get(name)), "")
    after = bare[match.end() :]
    follower = after.lstrip(" *_")[:1]
    separated = not keyword or after.startswith("**") or not (follower.isascii() and follower.isalnum())
    rest = after.lstrip(_SEPARATORS)
    if after.count("**") % 2:  # the bold began before the marker
        inside, _, outside = rest.partition("**")
        rest = f"**{inside}**{outside}" if inside.strip(_SEPARATORS) else outside.lstrip(_SEPARATORS)
    inner = read_marker(rest) if not keyword and match["number"].isdigit() and not rest[:1].isdigit() else None
    if inner and inner.explicit and inner.separated:
        return inner  # in "5. Phase 1: Sort", the 5 only counts the document's sections
    return Marker(keyword or ("digit" if written[0].isdigit() else "letter"), _value(written), shown, rest, separated)


def _value(written: str) -> tuple[int, ...]:
    if written in _VALUES:
        return (_VALUES[written],)
    # The letter of `L0` names the series, and does not count.
    parts = re.findall(r"-?\d+|[a-z]", written[1:] if written[0].isalpha() and written[1:] else written)
    return tuple(ord(part) - ord("a") + 1 if part.isalpha() else int(part) for part in parts)


def bold_lead(text: str) -> tuple[str, str] | None:
    """The bold words that the text opens with, and what follows them."""
    match = _BOLD_LEAD.match(_opening(text))
    return (match[1], match[2].strip()) if match else None


def heading_title(text: str) -> str:
    return _shortened(plain(text).rstrip(":： "))


def sentence_title(text: str) -> str:
    """The title of a step that is written as a sentence: its bold lead, or its first clause."""
    lead = bold_lead(text)
    if lead and (" " in lead[0] or not lead[1][:1].isalnum() or lead[0].endswith((":", "."))):
        return _shortened(plain(lead[0]).rstrip(":：. "))
    whole = plain(text)
    code = [span for span in re.findall(r"`([^`]+)`", _opening(text)) if _CLAUSE_END.search(span)]
    masked = reduce(lambda line, span: line.replace(span, "x" * len(span)), code, whole)
    ends = (end.start() for end in _CLAUSE_END.finditer(masked))
    return _shortened(
        next((whole[:end] for end in ends if " " in whole[:end] or not whole.isascii()), whole).rstrip(":. ")
    )


def first_words(lines: list[str]) -> str:
    """The first sentence of these lines, or else their first line of code."""
    text = next((line for line in lines if any(map(str.isalpha, line)) and not _NO_WORDS.match(line)), "")
    return _shortened(_SENTENCE_END.split(plain(_ITEM_NUMBER.sub("", text.strip())), maxsplit=1)[0].rstrip(":：. "))


def _shortened(title: str) -> str:
    if len(title) <= _LONGEST_TITLE:
        return title
    cut = title[: _LONGEST_TITLE - 1]
    return (cut.rpartition(" ")[0] or cut).rstrip(",;:( ") + "…"
