"""One use of a name as a set of features. Each reads `place: what`, and is a row of the table of weights."""

import re
from collections.abc import Iterator

from tuiapp.core.facts.calls.cues import CLASSES, NAME, VERBS, words_of
from tuiapp.core.facts.calls.passages import Setting
from tuiapp.core.facts.calls.samples import PROSE_LANGUAGES
from tuiapp.core.link.wording.sentence import FIRM, OPEN_CALL, Sentence, Use, classes_in
from tuiapp.core.link.wording.surroundings import (
    SPEECH,
    is_announced,
    is_on_a_picked_roster,
    setting_features,
    with_inner_lead,
)

_LINKING = frozenset({"to", "for", "with", "in", "on", "of", "as", "per"})
_FOR_EXAMPLE = frozenset({"example", "e.g", "instance", "例如", "比如"})
CANCELLING = frozenset(
    {"clause: not", "clause: advice", "clause: past", "next: part", "passage: quoted", "passage: not live"}
    | {"passage: given as an example", "lead-in: another's work", "lead-in: advice", "passage: offered"}
    | {"heading: when not to use", "heading: related", "passage: sums up a flow", "clause: another's duty"}
)
"""Cues that take the force out of an order."""
_POINTING = frozenset({"lead-in: related", "clause: related"})
_CLAUSE_ENDS = frozenset({",", ";", ":", "(", "—", "→", "->", "but", "then", "so"})
_NUMBERED = re.compile(r"[\s>]*\d")
_LOOKS_PRINTED = re.compile(r"[#*=═━─╔┌✅✓⚠>]|[\U0001f300-\U0001faff]")
_PROMPT = re.compile(r'prompt"?\s?[:=]\s?"[^"]*+$')
_TO_THE_USER = re.compile(r"\byou (?:can|could|may|might)\b|\b(?:error|message|warning|warn|say|print):", re.IGNORECASE)
_REACH = 400


def features_of(use: Use, target_kind: str) -> set[str]:
    reference = use.reference
    setting = with_inner_lead(use)
    cues = {*_sentence_features(use.sentence), *_passage_features(use), *setting_features(setting)}
    if setting.header:
        cues.update(f"column: {each}" for each in classes_in(words_of(use.column_title)))
        if "instead" in use.column_title.lower():
            cues.add("heading: when not to use")
    role = _role(use, setting, cues)
    form: str = (
        reference.form if reference.is_compound or reference.form not in ("bare", "bold", "code") else "one word"
    )
    is_slashed_skill = form == "slash" and reference.wanted == "skill"
    if is_slashed_skill or (reference.labelled and form in ("bare", "bold", "code", "words", "one word")):
        form = "labelled"
    found = cues | {"always", f"name: {role}", f"name: {form}", f"block: {_block(use)}"}
    if role == "cancelled":
        return found
    found |= {f"name: {form}, {role}", f"block: {_block(use)}, {role}", f"target: {target_kind}, {role}"}
    if verb := use.sentence.verb:
        if role == "object":
            found |= {
                f"verb: {verb.kind}",
                f"verb: {verb.mood}",
                f"verb: {verb.kind}, {verb.reach}",
                f"verb: {verb.kind}, on {form}",
            }
            if form == "slash" and _is_plain_order(use, cues):
                found.add("name: slash, in a plain order")
        else:
            found.add(f"loose verb: {verb.kind}")
    return found


def _is_plain_order(use: Use, cues: set[str]) -> bool:
    """Live prose with no sign that it speaks to the user, as a remedy ("if it is missing, run /x") often does."""
    is_prose = use.passage.kind in ("paragraph", "item") and "if" not in use.sentence.before
    classes = {cue.partition(": ")[2] for cue in cues}
    return is_prose and classes.isdisjoint((*SPEECH, "aside", "next steps", "related", "peer", "block quote"))


def _role(use: Use, setting: Setting, cues: set[str]) -> str:
    """The `object` of an order, or of a `cancelled` one; the `entry` of a list or table, or one that is `announced`
    as a list of calls, or is `on a roster` that the file picks from; what a `case` leads to; or part of other
    `text`."""
    before = [word for word in use.sentence.before if CLASSES.get(word) not in ("small", "and") and word != NAME]
    is_cancelled = not CANCELLING.isdisjoint(cues) or (
        "lead-in: not" in cues and _CLAUSE_ENDS.isdisjoint(use.sentence.before)
    )
    if use.reference.form == "slash" and "heading: next steps" in cues:
        is_cancelled |= not (use.sentence.verb and use.sentence.verb.kind in FIRM)
    if use.passage.kind == "item" and use.reference.form != "syntax":
        is_cancelled |= "lead-in: another's brief" in cues
    if use.is_governed:
        return "cancelled" if is_cancelled else "object"
    if before and before[-1] not in (":", "—", "(") and CLASSES.get(before[-1]) != "arrow":
        return "text"
    if not is_cancelled and is_on_a_picked_roster(use):
        return "on a roster"
    if not is_cancelled and _POINTING.isdisjoint(cues) and is_announced(use, setting):
        return "announced"
    return "case" if before else "entry"


def _block(use: Use) -> str:
    passage = use.passage
    if passage.kind == "code":
        return "fenced text" if use.setting.language in PROSE_LANGUAGES else "program"
    return "numbered item" if passage.kind == "item" and _NUMBERED.match(passage.text) else passage.kind


def _passage_features(use: Use) -> Iterator[str]:
    passage, sentence = use.passage, use.sentence
    if use.sample:
        yield "passage: not live"
    if _PROMPT.search(sentence.line_before) or any("prompt" in each[-60:].lower() for each in use.setting.leads[:1]):
        yield "name: in a prompt"
    if _is_quoted(use):
        yield "passage: quoted"
    if use.ends_a_flow:
        yield "passage: sums up a flow"
    if passage.text.lstrip().startswith(">"):
        yield "passage: block quote"
    if passage.kind == "code" and sentence.line_before.lstrip().startswith(("#", "//")):
        yield "passage: comment"
    if use.setting.language in PROSE_LANGUAGES and _LOOKS_PRINTED.match(use.setting.opening):
        yield "passage: text to print"
    if sentence.before[:1] == [NAME] and len(sentence.before) > 1 and CLASSES.get(sentence.before[1]) != "and":
        yield "passage: about another name"
    if not _FOR_EXAMPLE.isdisjoint(sentence.before[-8:]):
        yield "passage: given as an example"
    if use.reference.form == "slash" and _TO_THE_USER.search(sentence.line_before):
        yield "passage: offered"
    if sentence.earlier and passage.kind != "row":
        classes = classes_in(words_of(sentence.earlier[-100:]))
        yield from (f"sentence before: {each}" for each in classes & SPEECH)


def _is_quoted(use: Use) -> bool:
    """Inside quotation marks or a longer code span: words to say or to write, not to obey. A prompt is obeyed."""
    passage, opens = use.passage, use.reference.start - use.reference.sigil
    is_whole = passage.kind != "code" and opens < _REACH
    before = passage.text[:opens] if is_whole else use.sentence.line_before
    before = OPEN_CALL.sub("", before[-_REACH:]) if use.reference.form == "syntax" else before
    before = before.rstrip('"“`「')
    if _PROMPT.search(before):
        return False
    opened = before.count("“") + before.count("「") > before.count("”") + before.count("」")
    return opened or bool(before.count('"') % 2 or before.count("`") % 2)


def _sentence_features(sentence: Sentence) -> Iterator[str]:
    before, after, verb = sentence.before, sentence.after, sentence.verb
    opens = verb.at if verb and verb.reach != "far" else len(before)
    clause = next((at + 1 for at in range(opens - 1, -1, -1) if before[at] in _CLAUSE_ENDS), 0)
    words = before[clause:opens]
    classes = classes_in(words)
    # "If it is not there, run x" and "never plant without running x" are orders.
    is_condition = bool(words) and CLASSES.get(words[0]) == "if" and CLASSES.get(words[-1]) != "not"
    if is_condition or ("without" in words and CLASSES.get(words[0]) == "not" and words[0] != "without"):
        classes -= {"not", "past"}
    yield from (f"clause: {each}" for each in classes)
    if "must" in words[1:] and CLASSES.get(words[words.index("must", 1) - 1]) == "part":
        yield "clause: another's duty"  # "Each file must ... via x"
    if before[:2] == ["not", "for"]:
        yield "heading: when not to use"
    yield from (f"earlier: {each}" for each in classes_in(before[:clause]) & SPEECH)
    if verb and verb.at == len(before):  # the verb follows the name, and so does its negation
        yield from (f"clause: {each}" for each in classes_in(after) if each in ("not", "advice", "say"))
    if before and (CLASSES.get(before[-1]) == "arrow" or (before[-1] == ":" and CLASSES.get(before[0]) == "if")):
        yield "name: outcome of a case"
    following = [_sort_of(word) for word in after[:5] if CLASSES.get(word) not in ("kind", "tool") and word != ")"]
    is_part = following[1:2] == ["part"] and following[0] in ("other word", "say")
    yield f"next: {'part' if is_part else following[0] if following else 'nothing'}"


def _sort_of(word: str) -> str:
    """Its class. Punctuation and the commonest small words stand for themselves."""
    if word in VERBS:
        return "verb"
    return CLASSES.get(word) or (
        word if word in _LINKING or len(word) < 2 else "name" if word == NAME else "other word"
    )
