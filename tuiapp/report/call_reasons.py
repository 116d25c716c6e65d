"""Why a use of a name was taken for a call, a possible call or a mention, in words."""

from tuiapp.core.model.calls import Call

_RULES = {
    "correction": "you said so",
    "frontmatter": "the frontmatter declares it",
    "call-syntax": "it is written as a call",
    "prompt-file": "the file is handed over as a prompt",
    "example": "it stands in an example",
}
_NAME = {
    "object": "an order names it",
    "cancelled": "the order is negated, quoted or only advice",
    "announced": "its list is announced as calls",
    "case": "a condition or label leads to it",
    "outcome of a case": "a condition or label leads to it",
    "entry": "it opens a list entry",
    "text": "it is in running text",
    "in a prompt": "it is inside a prompt",
    "labelled": "it is called an agent or skill",
    "at": "it has an @",
    "bare": "it is unmarked",
    "bold": "it is in bold",
    "code": "it is in backticks",
    "one word": "it is one plain word",
    "path": "it is a path",
    "prefixed": "it has a plugin's prefix",
    "slash": "it has a slash",
    "syntax": "it is written as a call",
    "words": "it is spelt as words",
}
_CUES = {
    "kind": "“agent” or “skill”",
    "tool": "a tool's name",
    "not": "a negation",
    "say": "a word like “tell”",
    "told": "a description",
    "past": "a past tense",
    "peer": "a word like “works with”",
    "source": "a word like “from”",
    "timing": "a word like “after”",
    "contrast": "a comparison",
    "aside": "a side note",
    "advice": "advice",
    "firm verb": "a verb like “start”",
    "means": "“via”",
    "name": "another name",
    "nothing": "nothing",
    "arrow": "an arrow",
    "verb": "a verb",
    "other word": "another word",
    "small": "a small word",
    "part": "a word like “output”",
}
_PLACES = {"column": "column's title", "section": "headings above", "earlier": "sentence"}
_MOODS = {"order": _NAME["object"], "purpose": "the verb states a purpose"}


def call_reasons(call: Call) -> str:
    """Such as `A call: a word like “start” leads to it; it is in backticks.`"""
    verdict = "A call" if call.relation == "invokes" else "A possible call" if call.possible else "Not a call"
    clauses = dict.fromkeys(clause for feature in call.reasons for clause in _clauses(feature))
    said = "; ".join(clauses) or _RULES.get(call.rule)
    return (
        f"{verdict}: {said}."
        if said
        else f"{verdict}: nothing in the wording {'rules it out' if call.possible else 'starts it'}."
    )


def _clauses(feature: str) -> list[str]:
    """A feature is `place: what`, or `place: what, more` for a pair that has a weight of its own."""
    place, _, rest = feature.partition(": ")
    what, _, more = rest.partition(", ")
    also = [_NAME[key]] if (key := more.removeprefix("on ")) in _NAME else []
    match place:
        case "name":
            return [_NAME.get(what, what), *also]
        case "target":
            return also
        case "block" if what == "paragraph" and also:
            return also
        case "block":
            return [f"it is in {'' if what == 'fenced text' else 'a '}{'list item' if what == 'item' else what}", *also]
        case "verb":
            return [_MOODS.get(what) or f"a word like {_cue(what)} leads to it", *also]
        case "loose verb":
            return [f"a verb like {_cue(what)} is near"]
        case "next":
            return [f"{_cue(rest)} follows it"]
        case "passage":
            return [f"the passage is {'a sample' if what == 'not live' else what}"]
    return [f"{_cue(what)} in the {_PLACES.get(place, place)}"]


def _cue(name: str) -> str:
    return _CUES.get(name) or (f"a verb like “{name.removesuffix(' verb')}”" if name.endswith(" verb") else f"“{name}”")
