"""Whether the words of a step tell of something to do."""

import re

from tuiapp.core.facts.phases.language import word_set

_VERBS = word_set("""
    accept acknowledge act adapt add address adjust aggregate align amend analyse announce answer append apply approve
    archive ask assemble assess assign attach attempt audit author await back begin benchmark bootstrap brainstorm
    break browse build bump calculate call capture cd change challenge check checkout choose cite clean cleanup clear
    click clone close collect combine commit communicate compare compile complete compose compute conclude conduct
    configure confirm connect consider consolidate construct consult continue convert coordinate copy count craft
    create critique cross cut debug decide declare decompose deduplicate define delegate delete deliver demonstrate
    deploy derive describe design detect determine develop diagnose diff discover discuss dispatch display distill do
    document download draft draw drop edit emit enable enforce enrich ensure enter enumerate escalate establish
    estimate evaluate examine execute exit expand explain explore export extend extract fetch figure fill filter find
    finish fix flag follow form format formulate frame gather generate get give glob go grade grep group guide hand
    handle highlight identify implement import improve include incorporate infer inform ingest init initialise
    initiate inject insert inspect install integrate interpret interview introduce inventory investigate invoke
    isolate iterate label launch learn let link lint list listen load locate log look loop make map mark match measure
    merge migrate monitor move name narrow navigate note observe obtain offer open orient outline output package parse
    pass paste pause perform persist pick pin place plan polish poll populate post prepare present preview print probe
    proceed process produce profile prompt propose prove provide provision prune publish pull push put query rank rate
    re reach read rebase rebuild receive recommend reconcile record redact reduce refactor refine reflect refresh
    register reject release reload remind remove rename render repair repeat replace reply report reproduce request
    require rerun research reset resolve respond restart restate restore resume retrieve retry return review revise
    rewrite roll route run save scaffold scan schedule scope score search seed select send set setup share ship show
    sign simulate sketch skim sort spawn split stage start state stop store strip structure study submit suggest
    summarise surface survey switch sync tag take tear tell test think tidy trace track transform transition translate
    triage trigger try tune turn understand update upgrade upload use validate visit wait walk warn watch wire work
    wrap write
""")
_FILLERS = word_set("first then next finally now also optionally automatically and auto")
_NOT_VERBS_BEFORE = word_set("is are was has have can will must should of")
_DETERMINERS = word_set("the a an all any each every your its their it them this these those up out")
_NO_VERBS = word_set("""
    about and are as at by does from has how in into is not of or to what where which who why with
""")
_CONDITIONS = word_set("if when once after before for on based using")
_NAMES_A_DEED = ("tion", "sion", "ment", "ysis", "ing", "very")

_WORD = re.compile(r"[^\W\d_]+(?:['’][a-z]+)?")
_RULE = re.compile(r"(?:never|always|do not|don['’]t|avoid|prefer|no|must|only(?! then)|be|keep)\b", re.IGNORECASE)
_BRANCH = re.compile(r"(?:if|else|otherwise)\b", re.IGNORECASE)

UNREAD = 0.5
"""The score of words that are not English, and so speak neither for nor against."""


def action_score(title: str) -> float:
    """How much a title reads as something to do: 1 for an order, less for a stage's name, below 0 for a rule."""
    if is_rule(title):
        return -0.5
    words = _leading_words(title)
    if not words:
        return 0
    first, second = words[0], words[1] if words[1:] else ""
    if _is_verb(first):
        return 0 if second in _NOT_VERBS_BEFORE else 1
    if not (first + second).isascii():
        return UNREAD
    if first in _CONDITIONS:
        return 0.7
    if title.endswith("?"):
        return 0.3  # a question to settle
    if second and _tells_of_doing(first):
        return 0.15  # most often what a script does
    if second in _DETERMINERS and first not in _NO_VERBS and f"{first} {second} " in title.lower():
        return 0.4 if first.endswith("ing") else 0.8  # an unlisted verb, known by its object
    name = _leading_words(title.partition(":")[0].partition(" - ")[0])
    names_a_deed = 0 < len(name) < 5 and (name[0].endswith(_NAMES_A_DEED) or name[-1].endswith(_NAMES_A_DEED))
    if len(name) == 1:
        return 0.5 * names_a_deed
    return 0.4 * (names_a_deed or (0 < len(name) < 5 and name[-1] in _VERBS))


def is_rule(title: str) -> bool:
    return bool(_RULE.match(title))


def are_alternatives(titles: list[str]) -> bool:
    """Whether the titles are the branches of one decision. The last may be a default that says no "else"."""
    return all(map(_BRANCH.match, titles[: max(2, len(titles) - 1)]))


def are_operations(titles: list[str]) -> bool:
    """Whether the titles manage a collection: one lists its things and another removes them."""
    verbs = {title.partition(" ")[0].lower() for title in titles}
    return "list" in verbs and not verbs.isdisjoint(("remove", "delete"))


def _is_verb(word: str) -> bool:
    return word in _VERBS or (word.endswith(("ize", "ify")) and len(word) > 5)


def _tells_of_doing(word: str) -> bool:
    """As "loads", "fetches" and "verifies" do."""
    return word.endswith("s") and any(map(_is_verb, (word[:-1], word.removesuffix("es"), f"{word[:-3]}y")))


def _leading_words(title: str) -> list[str]:
    words = _WORD.findall(title[:60].lower())
    return words[1:] if words and words[0] in _FILLERS else words
