"""What in a body's wording makes a step hard to follow. One scan serves all its phases."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator

from tuiapp.core.facts.phases.evidence import OPENS
from tuiapp.core.facts.phases.prose import Prose, words
from tuiapp.core.model.phase import Factor, FactorName

_STEP = r"(?:[\w*`#\[]+ ){0,2}?\W{0,3}(?:phase|step|stage)\b"
_ENGLISH: dict[FactorName, tuple[frozenset[bytes], re.Pattern[str]]] = {
    "branches": (
        words("if elif unless otherwise else when depending whether failure fallback fall"),
        re.compile(
            r"\b(?<!even )(?<!\bas )(?:(?:else )?if|elif|unless|otherwise|depending on|whether|on failure|only when"
            rf"|fall ?back to)\b(?![-/])|{OPENS}(?:else|when(?! (?:not )?to\b))\b"
        ),
    ),
    "loops": (
        words("each every repeat retry iterate loop until rerun re"),
        re.compile(r"\b(?:for (?:each|every)|repeat|retry|iterate|loop (?:back|over|through)|until|re-?run)\b"),
    ),
    "jumps": (
        words("goto go return skip jump back"),
        re.compile(rf"\bgoto\b|\b(?:go|return|skip|jump|back)(?: \w+)? to {_STEP}|\bskip (?:this )?(?:phase|step)s?\b"),
    ),
    "questions": (
        words("ask askuserquestion prompt confirm wait"),
        re.compile(
            r"askuserquestion|\b(?:ask|prompt|confirm with|wait for)\W+(?:\w+\W+){0,2}(?:user|human)\b"
            r"|\bask(?:[:*]| (?:for|about|whether|which|what|if|them)\b)"
        ),
    ),
    "agents": (
        words("spawn dispatch launch delegate"),
        re.compile(r"\b(?:spawn|dispatch|launch|delegate)\b[^.]{0,50}?\b(?:sub-?)?agents?\b"),
    ),
}
"""Each pattern, behind the words that a line must hold for it to be worth trying."""
WORDS = frozenset[bytes]().union(*(needed for needed, _pattern in _ENGLISH.values()))

_CJK: dict[FactorName, re.Pattern[str]] = {
    "branches": re.compile(
        r"如果|若(?!干)|否则|否則|除非|[时時]，|場合|なら[、ば]|[けれ]ば|それ以外"
        r"|경우|[가-힣](?<![화측장표전반정])면(?=[ ,:*])|[일할] 때"
    ),
    "loops": re.compile(
        r"对于?每|對於?每|重复|重试|重試|直到|繰り返|ごとに|リトライ|再試行|再実行|반복|재시도|재실행|때까지"
    ),
    "jumps": re.compile(r"跳[到至转]|回到|に戻[るり]|へ戻[るり]|돌아[가간]"),
    "questions": re.compile(
        r"[询詢]问用户|[询詢]問使?用|用户确认|ユーザー?に(?:確認|質問|尋ね)|사용자에게 ?(?:묻|물어|질문|확인)"
    ),
}
_HAS_CJK = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
_NEGATED = re.compile(r"(?:\b(?:not|never|no need to|without)|n['’]t)\W+(?:(?:use|call|ever)\W+)?$")
_ARROW = re.compile("→|⇒|>(?<= [-=]>) ")
_TABLE_RULE = re.compile(r"\n *\|? ?:?-[-: ]*+\|[-:| ]*+(?=\n)")
_DECIDING_COLUMN = re.compile(
    r"\| *\**(?:if|when|then|conditions?|case|situation|scenario|signal|actions?|next \w+|route|decision|do)\** *\|"
    r"|\| *(?:条件|조건)",
    re.IGNORECASE,
)
_COMMAND = re.compile(
    r"`(?:(?<=[Rr]un `)|(?<=[Rr]un: `)|(?<=!`)|(?<=[\s(]`)(?=(?:git|gh|npm|npx|pnpm|yarn|bun|node|python3?|uv|pip"
    r"|pytest|bash|sh|make|cargo|go|docker|curl|jq|grep|ls|cat|mkdir|rm) |[\w./-]{1,200}\.(?:sh|py) -))([^`\n]{1,400})`"
)
_VARIABLES = (
    re.compile(r"\$([A-Za-z_]\w*)"),
    re.compile(r"\{ ?([A-Za-z_][\w.-]{0,80}) ?\}"),
    re.compile(r"\.(?:(?<=computed\.)|(?<=[\s`]state\.))(?!(?:json|ya?ml|md)\b)([A-Za-z_]\w*)"),
)
_QUESTION_REACH = 6
"""How many lines may part the announcement of a question from the question."""

Hit = tuple[int, FactorName, str]
"""A line, what it counts toward, and the name under which it counts only once a phase, if any."""


class Factors:
    def __init__(self, prose: Prose) -> None:
        self._prose = prose
        worded = [*self._english(), *self._cjk()]
        conditional = {number for number, name, _key in worded if name == "branches"}
        drawn: list[Hit] = [(number, "branches", "") for number in {*self._arrows(), *self._decisions()} - conditional]
        self._hits = sorted([*worded, *drawn, *self._commands(), *self._variables()])

    def between(self, line: int, end_line: int) -> list[Factor]:
        found: dict[FactorName, list[int]] = defaultdict(list)
        named = set()
        asked = 0
        for number, name, key in self._hits[
            bisect_left(self._hits, (line,)) : bisect_left(self._hits, (end_line + 1,))
        ]:
            if name == "questions":
                is_same, asked = asked and self._is_same_question(asked, number), number
                if is_same:
                    continue
            if not key or (name, key) not in named:
                named.add((name, key))
                found[name].append(number)
        return [Factor(name, len(lines), tuple(dict.fromkeys(lines))) for name, lines in found.items()]

    def _is_same_question(self, earlier: int, later: int) -> bool:
        """A heading or lead-in announces a question, and the lines after it often name the tool that asks it."""
        announces = self._prose.line(earlier).startswith("#") or self._prose.line(earlier).endswith((":", ":**"))
        tool_alone = ["AskUserQuestion" in self._prose.line(each) for each in (earlier, later)] == [False, True]
        return later == earlier or ((announces or tool_alone) and later - earlier <= _QUESTION_REACH)

    def _english(self) -> Iterator[Hit]:
        for name, (needed, pattern) in _ENGLISH.items():
            for number in self._prose.with_word(needed):
                line = self._prose.lowered(number)
                for match in pattern.finditer(line):
                    if name == "branches":
                        yield number, name, ""
                    elif not _NEGATED.search(line, max(0, match.start() - 30), match.start()):
                        # Wording cannot tell agents apart, so it counts as one until the calls are linked.
                        yield number, name, "any" if name == "agents" else ""
                        break

    def _cjk(self) -> Iterator[Hit]:
        if self._prose.text.isascii() or not _HAS_CJK.search(self._prose.text):
            return
        for number in self._prose.spanned:
            if not (line := self._prose.line(number)).isascii():
                for name, pattern in _CJK.items():
                    yield from [(number, name, "")] * len(pattern.findall(line)[: None if name == "branches" else 1])

    def _unfenced(self, pattern: re.Pattern[str]) -> Iterator[tuple[int, re.Match[str]]]:
        """A plain fence mostly holds a sample of output, whose arrows and blanks ask nothing of the reader."""
        fenced = self._prose.fenced
        return (each for each in self._prose.matches(pattern) if fenced.get(each[0], "pseudocode") == "pseudocode")

    def _arrows(self) -> Iterator[int]:
        """One arrow in an item or row leads from a case to its outcome. Several in a row only tell an order."""
        arrows = Counter(number for number, _match in self._unfenced(_ARROW))
        return (at for at, count in arrows.items() if count == 1 and self._prose.line(at).lstrip()[:1] in "-*|")

    def _decisions(self) -> Iterator[int]:
        """The rows of each table that has a column of conditions or of actions."""
        row = 0
        for header, _rule in self._unfenced(_TABLE_RULE):
            if header >= row and _DECIDING_COLUMN.search(self._prose.line(header)):
                row = header + 2
                while row in self._prose.spanned and "|" in self._prose.line(row):
                    yield row
                    row += 1

    def _commands(self) -> Iterator[Hit]:
        yield from ((number, "commands", "") for number in self._prose.shell_fences)
        yield from ((number, "commands", match[1]) for number, match in self._unfenced(_COMMAND))

    def _variables(self) -> Iterator[Hit]:
        for pattern in _VARIABLES:
            for number, match in self._unfenced(pattern):
                if not match[1].startswith("CLAUDE_"):  # the host fills these in
                    yield number, "variables", match[1]
