"""Which part of the skill's file a failed assertion is about, judged by shared words."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.base.settings import Settings
from tuiapp.core.files.content import split_lines
from tuiapp.core.model.facts import Facts, Reading
from tuiapp.features.evals.weakness import Failure, Place, Weakness

# Scripts that are written without spaces are matched by pairs of characters.
_WORD = re.compile(r"(?=([\u3040-\u9fff\uac00-\ud7af]{2}))|([^\W_\u3040-\u9fff\uac00-\ud7af]{3,})")
_ENDING = re.compile(r"(?<=\w{3})(?:i[ce]ation|ation|ment|ing|ie[sd]|e[sd]|ly|(?<!s)s|[ey])$")
_DOUBLED = re.compile(r"([^\Wsl])\1$")
_FILLER = frozenset(
    """about after all also and any are been before being both but can contain contains correct correctly could did
    does each every for from had has have how include included includes into its least may mention mentioned
    mentions more must never not one only other output outputs present provide provided provides rather response
    same should skill some such than that the their them then there these they this two use used user uses using
    was were what when where which while will with without would you your""".split()  # noqa: SIM905
)
_TITLE_WEIGHT = 2.0
_ENOUGH_WORDS, _ENOUGH_SHARE = 2, 0.25
_FEW_WORDS = 3
_MOST_FAILURES = 20


class _Section(Struct, frozen=True):
    noun: str
    title: str
    line: int
    end_line: int
    title_stems: frozenset[str]
    stems: frozenset[str]


class SkillText:
    """A skill's file, cut at each phase and heading."""

    def __init__(self, path: str, text: str) -> None:
        """Raises `Unreadable` for text past a limit."""
        from tuiapp.core.facts.markdown import markdown_facts

        self.path = path
        frontmatter, facts = markdown_facts(text, "skill", Reading(Settings().tokenizer))
        self.lines = split_lines(text)
        self._stems = [frozenset(_words(line)) for line in self.lines]
        starts = {frontmatter.body_line: ("section", "the opening")} | _starts(facts)
        lines = sorted(starts)
        ends = [*(line - 1 for line in lines[1:]), len(self.lines)]
        self._sections = [self._section(*starts[line], line, end) for line, end in zip(lines, ends, strict=True)]
        self._spread = Counter(stem for each in self._sections for stem in each.stems)

    def placed(self, weakness: Weakness) -> Weakness:
        return replace(weakness, place=self._longest() if weakness.kind == "costly" else self._best(weakness.failures))

    def _section(self, noun: str, title: str, line: int, end_line: int) -> _Section:
        stems = frozenset[str]().union(*self._stems[line - 1 : end_line])
        return _Section(noun, title, line, end_line, frozenset(_words(title)) & stems, stems)

    def _longest(self) -> Place:
        section = max(self._sections, key=lambda each: sum(map(len, self.lines[each.line - 1 : each.end_line])))
        return Place(f"{section.noun} “{section.title}” is the longest", section.line, section.title)

    def _best(self, failures: tuple[Failure, ...]) -> Place:
        if not failures:
            return Place("the results list no failed assertion to look for")
        wordings = list(dict.fromkeys(f"{each.text} {each.name}" for each in failures))[:_MOST_FAILURES]
        wanted = [_words(each) for each in wordings]
        shared = [self._shared(section, wanted) for section in self._sections]
        section, words = max(zip(self._sections, shared, strict=True), key=lambda each: self._score(*each))
        if not words:
            return Place(f"no phase or section covers the failed assertion{'s' if len(wordings) > 1 else ''}")
        # A heading wins only if no line below it says as much.
        lines = [*range(section.line + 1, section.end_line + 1), section.line]
        line = max(lines, key=lambda each: sum(map(self._rarity, words.keys() & self._stems[each - 1])))
        text = f"{section.noun} “{section.title}” shares the word{'s' * (len(words) > 1)} {', '.join(words.values())}"
        return Place(text, line, section.title, tuple(words.values()))

    def _shared(self, section: _Section, wanted: Iterable[dict[str, str]]) -> dict[str, str]:
        """The words of those assertions that the section covers. One chance word does not."""
        shared: dict[str, str] = {}
        for words in wanted:
            found = {stem: word for stem, word in words.items() if stem in section.stems}
            is_titled = len(words) <= _FEW_WORDS and not section.title_stems.isdisjoint(found)
            if is_titled or len(found) >= max(min(_ENOUGH_WORDS, len(words)), _ENOUGH_SHARE * len(words)):
                shared = found | shared
        return shared

    def _score(self, section: _Section, stems: Iterable[str]) -> float:
        """Long sections share more words by chance, so they count for a little less."""
        weight = sum(self._rarity(stem) * (_TITLE_WEIGHT if stem in section.title_stems else 1) for stem in stems)
        return weight / math.log(20 + len(section.stems))

    def _rarity(self, stem: str) -> float:
        return math.log(1 + len(self._sections) / self._spread[stem])


def _starts(facts: Facts) -> dict[int, tuple[str, str]]:
    starts = {heading.line: ("section", heading.text) for heading in facts.headings}
    return starts | {phase.line: ("phase", phase.title) for phase in facts.phases if not phase.is_whole_body}


def _words(text: str) -> dict[str, str]:
    """The telling words, by their stems."""
    words = (pair or word for pair, word in _WORD.findall(text.lower()))
    return {_DOUBLED.sub(r"\1", _ENDING.sub("", word)): word for word in words if word not in _FILLER}
