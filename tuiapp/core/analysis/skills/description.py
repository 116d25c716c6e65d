"""What a description offers, and what it turns away."""

import re

_USE = r"(?:use|trigger|invoke|activate|load|call|run|apply|choose|pick|select|fire)"
_ITSELF = r"(?= (?:it|this|for|when|on|if|to|in|as|unless|with|just)\b|\W*[.:;,]|$)"
_USED = r"(?:used|triggered|invoked|activated|intended|meant|designed|suitable|suited|appropriate|needed)"
_SUBJECT = r"(?:(?:it|this(?: skill| agent| command)?) )?"
_OPENS_A_CLAUSE = r"(?:^|(?<=[.!?;:,(—–]) ?|(?<= -) |(?<= --) |(?<= but) )[*_]{0,2}"
_OPENS_A_SENTENCE = r"(?:^|(?<=[.!?;]) )[*_]{0,2}"
_REFUSAL = re.compile(
    rf"{_OPENS_A_CLAUSE}{_SUBJECT}(?:(?:is|should|must) )?"
    rf"(?:(?:not|never) (?:for|when|(?:to )?be {_USED}|{_USED})|(?:do not|don['’]t|never) {_USE}{_ITSELF}"
    r"|when not to use|(?:skip|avoid)(?: it| this(?: skill)?)? (?:for|when|if)|out of scope:?(?<=:))(?!\w)"
    rf"|{_OPENS_A_SENTENCE}{_SUBJECT}(?:(?:does not|doesn['’]t|(?:is )?not an?|excludes|skip:)(?!\w)"
    r"|for (?:[^.;]|\.\S){1,200}?"
    r"(?:, (?:see|prefer) \S|\buse (?!this\b|it\b)(?:the )?(?:\S+ ){1,2}instead|, use \S+[-:]\S))"
    r"|(?-i:\b(?:NOT (?:for|FOR)|(?:Do|DO) NOT (?:use|USE|trigger|TRIGGER)))\b"
    r"|不[适適](?:用|合)|不用[于於]|(?:不要|[请請]勿)(?:用[于於]|使用|[触觸][发發])"
    r"|\b(?:nicht (?:für|verwenden)|no (?:usar|utilizar)|não (?:use|usar)|ne pas utiliser|не (?:для|использ))",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?](?= |$)(?! [a-z])|[。！？]|[()]"
    r"|[;,—] ?(?=(?:[Uu]se|but) (?:it |this |only )?(?:for|when)\b)| (?=Use (?:when|for)\b)"
)


def exclusions(description: str) -> list[tuple[int, int]]:
    """The start and end of each clause such as "Not for…" or "For X, see Y"."""
    spans: list[tuple[int, int]] = []
    end = 0
    while found := _REFUSAL.search(description, end):
        end = _clause_end(description, found.start(), found.end())
        spans.append((found.start(), end))
    return spans


def split_description(description: str) -> tuple[str, str]:
    """What it offers, and what it excludes."""
    offered, excluded, done = [], [], 0
    for start, end in exclusions(description):
        offered.append(description[done:start])
        excluded.append(description[start:end])
        done = end
    return ". ".join([*offered, description[done:]]), " ".join(excluded)


def _clause_end(description: str, start: int, after: int) -> int:
    """The end of the sentence, or of the brackets that the clause stands in."""
    depth = max(0, description.count("(", start, after) - description.count(")", start, after))
    for mark in _CLAUSE_END.finditer(description, after):
        if mark[0] == "(":
            depth += 1
        elif not depth:
            return mark.end()
        elif mark[0] == ")":
            depth -= 1
    return len(description)
