"""The skills that are searched, indexed by word."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from tuiapp.core.model.snapshot import Snapshot
from tuiapp.features.gaps.skill import Skill
from tuiapp.features.gaps.vocabulary import Keyword, Vocabulary
from tuiapp.features.gaps.words import Phrase

_REMEMBERED_KEYWORDS = 2_000


class Library:
    def __init__(
        self, snapshots: Sequence[Snapshot], vocabulary: Vocabulary, previous: "Library | None" = None
    ) -> None:
        """Skills that did not change since `previous` are not prepared again."""
        self.snapshots = snapshots
        self.vocabulary = vocabulary
        self.tokenizer = snapshots[0].settings.tokenizer
        self.skills: list[Skill] = list(_skills(snapshots, previous.skills if previous else []))
        self._by_word: dict[str, list[Skill]] = defaultdict(list)
        self._by_name_word: dict[str, set[str]] = defaultdict(set)
        self._by_topic: dict[Phrase, list[Skill]] = defaultdict(list)
        self._scores: dict[Keyword, dict[Skill, int]] = {}
        for skill in self.skills:
            for word in skill.words():
                self._by_word[word].append(skill)
            for word in skill.words("name"):
                self._by_name_word[word].add(skill.name)
            for topic in skill.topics:
                self._by_topic[topic].append(skill)
        self._namesakes = Counter(skill.name for skill in self.skills)

    @property
    def warnings(self) -> list[str]:
        unread = (
            f"{skill.shown()}: {problem.message}; only its name is searched"
            for skill in self.skills
            for problem in skill.component.read_problems
            if problem.path == skill.component.path
        )
        return [*unread, *(skill.tags_problem for skill in self.skills if skill.tags_problem)]

    def label(self, skill: Skill) -> str:
        """Its name, or more where another skill has the same."""
        if self._namesakes[skill.name] == 1:
            return skill.name
        if skill.scope.installed:
            return f"{skill.component.host_name} (installed)"
        return skill.component.host_name

    def scores(self, keyword: Keyword) -> dict[Skill, int]:
        """Each skill that scores for the keyword."""
        if (known := self._scores.get(keyword)) is not None:
            return known
        candidates: dict[Skill, list[Phrase]] = defaultdict(list)
        for form in keyword.forms:
            for skill in min((self._by_word.get(word, []) for word in form), key=len):
                candidates[skill].append(form)
        scored = ((skill, skill.score(forms, self.vocabulary)) for skill, forms in candidates.items())
        if len(self._scores) > _REMEMBERED_KEYWORDS:
            self._scores.clear()
        scores = self._scores[keyword] = {skill: score for skill, score in scored if score}
        return scores

    def names_with(self, words: Sequence[str]) -> set[str]:
        """The skill names that hold one of the words."""
        return {name for word in words for name in self._by_name_word.get(word, ())}

    def mentions(self, words: Sequence[str]) -> bool:
        return any(word in self._by_word for word in words)

    def general_skills(self, pattern: Keyword) -> list[Skill]:
        """The skills whose name is just this pattern."""
        return [skill for form in pattern.forms for skill in self._by_topic.get(form, ())]


def _skills(snapshots: Sequence[Snapshot], earlier: list[Skill]) -> Iterator[Skill]:
    known = {(skill.scope.root, skill.component.id): skill for skill in earlier}
    seen: set[str] = set()
    for snapshot in snapshots:
        root = snapshot.scope.root
        for component in snapshot.focused:
            if component.kind != "skill":
                continue
            # An installed skill is often a link to the one being written.
            if len(snapshots) > 1:
                if (real := os.path.realpath(root / component.path)) in seen:
                    continue
                seen.add(real)
            skill = known.get((root, component.id))
            yield skill if skill and skill.is_current(component) else Skill(component, snapshot.scope)
