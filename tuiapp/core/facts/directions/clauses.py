"""The words that make a condition, in one sentence or title."""

import re

from tuiapp.core.base.text import one_line
from tuiapp.core.model.outline import Block

AS_NEEDED = "as needed"
_LONGEST = 90
_MARKER = re.compile(r"^[\s>]*(?:(?:[-*+]|\d+[a-z]?[.)]|#+) +)?(?:\[[ x]\] )?")
_MARKUP = re.compile(r"\*\*|`|\[(?=[^\]]*\]\()|\]\([^)]*\)|(?<!\w)\*(?=\w)|(?<=\S)\*(?!\w)")
_CLAUSE_END = r"(?=[,:;](?:\s|$)|[.!?](?:\s|$)| [—–-]+ |—| ?(?:→|->|=>)| then\b|\)|$)"
_CLAUSE = re.compile(
    r"(?<!even )(?<!\bas )(?<!check )(?<!\bsee )(?<!\bask )(?<!user )(?<!determine )(?<!verify )(?<![-/])"
    r"\b(?:(?:only )?(?:if|when(?:ever)?(?! (?:not )?to\b)(?! (?:all |you are |you're )?(?:done|finished|complete)))"
    r"|unless|in case|depending on|only for|on (?=(?:an? |any )?(?:failure|error|conflict|timeout))\w+)"
    rf"(?![-/\w])(?:\([^()]*\)|.)*?{_CLAUSE_END}",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(r"(?:^\W*|[,;(] ?)(otherwise|else|optional(?:ly)?|alternatively)\b", re.IGNORECASE)
_CJK_CLAUSE = re.compile(r"(?:如果|若(?!干)|除非)[^，。：]{1,40}|否[则則]|[^、。，,.:：(（]{1,40}(?:場合|경우)")
_EACH_FOR = re.compile(r"[`*)] for \w")
"""Several in one sentence share the cases out: "`a` for small jobs, `b` for large ones"."""
_OWN_FOR = re.compile(r"\S+ (for (?!each\b|every\b)[^,;.]+)")
_FOR_CASE = re.compile(r"\W*(for (?!each\b|every\b|all\b|example\b|this\b|now\b)[^,:]{3,80})[,:]", re.IGNORECASE)
_CASE = re.compile(r"([^→]{2,120}?) ?(?:→|⇒|->|=>) ")
ASIDE_TITLE = re.compile(
    r"\W*(?:\w+ ){0,2}(?:resources|references?|see also|further reading|troubleshooting|integrations?)"
    r"(?: (?:files|docs|documents|documentation|index|materials?|guides?))?\W*$"
    r"|\W*(?:related|supporting|bundled|advanced)\b|참고 ?(?:자료|문서)|参考(?:資料|资料|文档)",
    re.IGNORECASE,
)
_FAILURE_TITLE = re.compile(
    r"\W*(?:\d\S* )?(?:error (?:handling|recovery)|errors|failure \w+|edge cases|fallback|escalation"
    r"|handl\w+ (?:errors|failures))\b|エラー(?:処理|ハンドリング)|错误处理|(?:에러|오류) 처리",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\*\*([^*]{2,120}?)(?::\*\*|\*\* ?[:—–])")
_CASE_LABEL = re.compile(r"(?<![\w-])--[a-z]|\bmode\W*(?:\(|$)|^user (?:says|chooses|picks|selects)\b", re.IGNORECASE)
UNTIL = re.compile(rf"\b(?:until|without)\b.*?{_CLAUSE_END}", re.IGNORECASE)
_CASE_TITLE = re.compile(r"\W*(?:option|mode|path|case|scenario|route|branch) (?:\d+|[A-Z])\b|.*\bmode\W*$", re.I)
_OPTIONAL_TITLE = re.compile(
    r"\((?:optional|conditional|(?!informational|read |report )(?:[\w/-]+ ){1,6}only)\b[^()]*\)|^optional\b",
    re.IGNORECASE,
)
USAGE_TITLE = re.compile(r"\W*when\b.*\b(?:use|invoked|activated|called)\b", re.IGNORECASE)
_CLOSED_ASIDE = re.compile(r"(?<=\w) \((?:if|when|unless) [^()]*\)(?=,| →)")
"""A condition in brackets, which bears only on the words before it."""


def plain(text: str) -> str:
    return one_line(_MARKUP.sub("", _MARKER.sub("", text)))


def of_topic(title: str) -> str:
    if _CASE_TITLE.match(title):
        return f"for: {title}"
    return "on failure" if _FAILURE_TITLE.match(title) else AS_NEEDED if ASIDE_TITLE.match(title) else ""


def of_opening(text: str) -> str:
    """A block may open with a clause, or with a bold label that names a flag or a mode."""
    if found := opening_clause(text):
        return "" if USAGE_TITLE.match(found) else found
    label = _LABEL.match(_MARKER.sub("", text))
    return f"for: {plain(label[1])}" if label and _CASE_LABEL.search(label[1]) else ""


def of_sentence(before: str, after: str, block: Block) -> str:
    before = _CLOSED_ASIDE.sub("", before)
    start = plain(before)
    if earlier := list(_CLAUSE.finditer(plain(before + after))):
        # What follows a semicolon or a dash is another statement, whose condition is its own.
        reach = len(plain(before + re.split(r";| [—–] |, (?:and|but|then) ", after, maxsplit=1)[0]))
        alternative = _ALTERNATIVE.search(start, earlier[0].end())
        opened = [each for each in earlier if each.start() < len(start)] or earlier[:1]
        if alternative or opened[-1].start() < reach:
            return alternative[1] if alternative else opened[-1][0]
    if found := _ALTERNATIVE.search(start) or _CJK_CLAUSE.search(plain(before + after)):
        return found[found.lastindex or 0]
    if block.kind == "item" and (case := _CASE.match(f"{start} ")) and (before + after).count("→") < 2:
        return f"for: {case[1]}"
    if len(_EACH_FOR.findall(before + after)) > 1 and (own := _OWN_FOR.match(after)):
        return plain(own[1])
    return for_case(start) or ("optional" if "(optional" in after.lower() else "")


def clause(text: str) -> str:
    found = _CLAUSE.search(text) or _CJK_CLAUSE.search(text)
    return found[0] if found else ""


def opening_clause(text: str) -> str:
    text = plain(text)
    if found := _CLAUSE.match(text):
        return found[0]
    return found[1] if (found := _ALTERNATIVE.match(text)) else ""


def for_case(text: str) -> str:
    return found[1] if (found := _FOR_CASE.match(text)) else ""


def optional(title: str) -> str:
    return found[0].strip("()") if (found := _OPTIONAL_TITLE.search(title)) else ""


def shortened(text: str) -> str:
    first, space, rest = text.strip().partition(" ")
    text = first.lower() + space + rest
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1].rstrip() + "…"
