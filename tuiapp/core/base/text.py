"""Small helpers for users' text."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CONTROL_PICTURES = 0x2400
_MOST_NAMES_COMPARED = 1_000
_NEIGHBOURS = 50
_JSON_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))")


def printable(text: str) -> str:
    """The text with each character that could steer a terminal replaced by one visible character."""
    return text if text.replace("\n", "").isprintable() else _UNPRINTABLE.sub(_picture, text)


def _picture(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(_CONTROL_PICTURES + code) if code < 0x20 else "\ufffd"


def without_lone_surrogates(json_text: str) -> str:
    """Each stands for a byte of a file name that is not UTF-8, and strict readers of JSON refuse it."""
    return _JSON_ESCAPE.sub(lambda found: r"\ufffd" if found[1] else found[0], json_text)


def holds_any(text: str, parts: Iterable[str]) -> bool:
    """On short texts this plain loop is twice as fast as `any` or a pattern."""
    for part in parts:  # noqa: SIM110
        if part in text:
            return True
    return False


def numbered_matches(pattern: re.Pattern[str], text: str, first_line: int = 1) -> Iterator[tuple[int, re.Match[str]]]:
    """Each match, after the number of its line."""
    number, counted_to = first_line, 0
    for match in pattern.finditer(text):
        number, counted_to = number + text.count("\n", counted_to, match.start()), match.start()
        yield number, match


def one_line(text: str) -> str:
    return " ".join(text.split())


def slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()))


def plural(count: int, noun: str, nouns: str = "") -> str:
    """Such as `1 skill` or `2 skills`."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def compact(number: int) -> str:
    """Such as `940`, `2.1k` or `1.3M`."""
    if abs(number) < 1000:
        return str(number)
    if abs(number) < 99_950:
        return f"{number / 1000:.1f}k"
    return f"{number / 1000:.0f}k" if abs(number) < 999_500 else f"{number / 1_000_000:.1f}M"


def nearest(name: str, names: Iterable[str], count: int = 3, cutoff: float = 0.6) -> list[str]:
    """The names most like `name`, best first."""
    from rapidfuzz import fuzz, process

    ranked = process.extract(
        name, sorted(set(names)), scorer=fuzz.ratio, processor=str.lower, limit=count, score_cutoff=cutoff * 100
    )
    return [match for match, _score, _index in ranked]


def nearest_among(names: Iterable[str]) -> Callable[[str, float], str]:
    """As `nearest` for one match, where many names are looked up among the same ones. It gives "" for none.

    Among very many it tries only those that start or end most like the name, so that a look-up takes bounded time.
    """
    from rapidfuzz import fuzz, process

    ordered = sorted(set(names))
    lower = [each.lower() for each in ordered]
    is_many = len(lower) > _MOST_NAMES_COMPARED
    ways = [(step, sorted((each[::step], at) for at, each in enumerate(lower))) for step in (1, -1) if is_many]

    def neighbours(name: str) -> Iterator[int]:
        for step, keys in ways:
            place = bisect_left(keys, (name[::step], 0))
            yield from (at for _key, at in keys[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS])

    def find(name: str, cutoff: float) -> str:
        choices = {at: lower[at] for at in sorted(neighbours(name.lower()))} if is_many else lower
        best = process.extractOne(name.lower(), choices, scorer=fuzz.ratio, score_cutoff=cutoff * 100)
        return ordered[best[2]] if best else ""

    return find


def half_up(value: float, digits: int = 0) -> float:
    scale = 10.0**digits
    # The inner rounding absorbs binary noise, so that 0.285 counts as a half.
    return math.floor(round(value * scale, 6) + 0.5) / scale


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
