"""Answering a task: the skills that cover it, and the gaps."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from tuiapp.features.gaps.answer import Answer, Cover, Gap, Match, Pair, UnusedWord
from tuiapp.features.gaps.library import Library
from tuiapp.features.gaps.skill import COVERS, THIN_BELOW_LINES, Skill
from tuiapp.features.gaps.task import Focus, Term, read_task, resembled, word_keyword
from tuiapp.features.gaps.vocabulary import SUBJECTS, Keyword
from tuiapp.features.gaps.words import number_forms

_LISTED = 3
_RELATED = 5
_HOSTED = ("plugin", "extension")
_PRIORITY_ORDER = ("High", "Medium", "Low")


def search(task: str, library: Library) -> Answer:
    reading = read_task(task, library)
    ranking = Ranking(library, [term.keyword for term in reading.terms])
    covers = tuple(
        Cover(term, ranking.matches(term.keyword), len(ranking.covering(term.keyword))) for term in reading.terms
    )
    pairs = tuple(replace(pair, skills=ranking.covering_all(pair.terms)) for pair in _pairs(reading.terms))
    found = [_keyword_gap(cover, ranking, reading.focus) for cover in covers]
    found += [_pair_gap(pair, ranking, reading.focus) for pair in pairs]
    return Answer(
        task=task,
        focus=reading.focus,
        searched=len(library.skills),
        covers=covers,
        pairs=pairs,
        gaps=tuple(sorted(filter(None, found), key=_gap_order)),
        unused=tuple(_unused(word, ranking) for word in reading.unused),
        related=ranking.best(ranking.totals, _RELATED),
    )


class Ranking:
    """Orders skills by a keyword's score, then the total over all keywords, then name."""

    def __init__(self, library: Library, keywords: Iterable[Keyword] = ()) -> None:
        self.library = library
        self.totals: Counter[Skill] = Counter()
        for keyword in keywords:
            self.totals.update(library.scores(keyword))

    def best(self, scores: dict[Skill, int], count: int = _LISTED) -> tuple[Skill, ...]:
        totals = self.totals
        return tuple(heapq.nsmallest(count, scores, key=lambda each: (-scores[each], -totals.get(each, 0), each.name)))

    def matches(self, keyword: Keyword, count: int = _LISTED) -> tuple[Match, ...]:
        scores, vocabulary = self.library.scores(keyword), self.library.vocabulary
        return tuple(Match(each, scores[each], each.evidence(keyword, vocabulary)) for each in self.best(scores, count))

    def covering(self, keyword: Keyword) -> list[Skill]:
        return [skill for skill, score in self.library.scores(keyword).items() if score >= COVERS]

    def covering_all(self, terms: tuple[Term, ...]) -> tuple[Skill, ...]:
        scores = [self.library.scores(term.keyword) for term in terms]
        skills = (skill for skill in min(scores, key=len) if all(each.get(skill, 0) >= COVERS for each in scores))
        return self.best({skill: sum(each[skill] for each in scores) for skill in skills})


def _pairs(terms: tuple[Term, ...]) -> Iterator[Pair]:
    language = next((term for term in terms if term.keyword.type == "language"), None)
    other = next((term for term in terms if term.keyword.type in SUBJECTS[1:]), None)
    for pattern in (term for term in terms if term.keyword.type == "pattern"):
        if other and pattern.keyword.name in _HOSTED:
            yield Pair(other, pattern, language)
        elif subject := language or other:
            yield Pair(subject, pattern)


def _keyword_gap(cover: Cover, ranking: Ranking, focus: Focus) -> Gap | None:
    keyword, terms = cover.term.keyword, (cover.term,)
    if keyword.type == "word":
        return None
    if not cover.best:
        reason = f"no skill has {keyword.name} in its name, tags, description or headings"
        return Gap(domain=keyword.name, kind="complete", terms=terms, reason=reason, name=f"{keyword.stem}-{focus}")
    if not cover.covering:
        reason = f"{keyword.name} is only in headings, which will not get a skill loaded"
    elif all(skill.is_thin for skill in ranking.covering(keyword)):
        reason = f"every skill for {keyword.name} has under {THIN_BELOW_LINES} lines and no other Markdown file"
    else:
        return None
    best = cover.best[0].skill
    return Gap(domain=keyword.name, kind="depth", terms=terms, reason=reason, name=best.name, extends=best)


def _pair_gap(pair: Pair, ranking: Ranking, focus: Focus) -> Gap | None:
    if pair.skills:
        return None
    subject, pattern = pair.subject.keyword, pair.pattern.keyword
    parts = [subject.slug, pattern.slug, pair.language.keyword.slug] if pair.language else [subject.stem, pattern.slug]
    name = "-".join([*parts, focus])
    reason = f"no one skill covers {' and '.join(term.keyword.name for term in pair.terms)}"
    scores = ranking.library.scores(pattern)
    if general := ranking.best({skill: scores.get(skill, 0) for skill in ranking.library.general_skills(pattern)}):
        reason += f"; {general[0].name} is the general skill"
        return Gap(
            domain=pair.domain, kind="derivative", terms=pair.terms, reason=reason, name=name, extends=general[0]
        )
    if all(ranking.covering(term.keyword) for term in pair.terms):
        reason += ", though each has its own"
        return Gap(domain=pair.domain, kind="compound", terms=pair.terms, reason=reason, name=name)
    return None


def _gap_order(gap: Gap) -> tuple[int, list[int]]:
    return _PRIORITY_ORDER.index(gap.priority), sorted(term.position for term in gap.terms)


def _unused(written: str, ranking: Ranking) -> UnusedWord:
    word = written.lower()
    keyword = word_keyword(word, number_forms(word))
    if mentions := len(ranking.library.scores(keyword)):
        return UnusedWord(written, mentions, ranking.matches(keyword))
    vocabulary = ranking.library.vocabulary
    meant = vocabulary.by_form.get((word,)) or resembled(word, vocabulary)
    return UnusedWord(written, 0, (), meant.name if meant else "")
