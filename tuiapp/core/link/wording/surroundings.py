"""What the headings, lead-ins and column title above a name say about it."""

import re
from functools import lru_cache

from msgspec.structs import replace

from tuiapp.core.facts.calls.cues import CLASSES, NAME, words_of
from tuiapp.core.facts.calls.passages import Setting, setting_of
from tuiapp.core.link.wording.sentence import FIRM, OWN_SUBJECTS, Use, classes_in, last_sentence, read_use, verb_before
from tuiapp.core.model.calls import Passage

SPEECH = frozenset({"say", "advice", "user", "example"})
_DOES = frozenset({"will", "does", "should", "handles", "performs"})
_ORDERS = frozenset({"firm verb", "run verb", "use verb", "load verb"})
_TELLING = SPEECH | {"not", "related", "peer", "aside", "contrast", "next steps", "kind", "must", "step", "routing"}
_TELLING |= {"firm verb", "run verb", "load verb", "timing", "source", "past", "told", "back"}
"""The classes that count at a distance, in a heading or lead-in."""
_NEXT_STEPS = re.compile(r"\bnext (?:steps?|actions?)\b|what'?s next|下一步|次の|다음", re.IGNORECASE)
_NOT_FOR = re.compile(r"\b(?:not|n't) (?:to )?(?:use|for)\b|out of scope|non-?goals", re.IGNORECASE)
_LEFT_OPEN = re.compile(r"(?:^|:)[<{$\[]|^(?:chosen|selected|matching|matched|assigned|corresponding)$")


@lru_cache(maxsize=1024)
def setting_features(setting: Setting) -> frozenset[str]:
    found: set[str] = set()
    for depth, heading in enumerate(setting.headings):
        classes = classes_in(words_of(heading)) & _TELLING
        if _NEXT_STEPS.search(heading):
            classes = {"next steps"}
        elif _NOT_FOR.search(heading):
            classes = {"when not to use"}
        found.update(f"section: {each}" for each in classes)
        found.update(f"heading: {each}" for each in classes if not depth)
    for depth, lead in enumerate(setting.leads):
        if lead.rstrip("*").endswith((":", "：")) or lead.endswith("**"):
            found.update(f"{'outer ' * bool(depth)}lead-in: {each}" for each in _lead_classes(lead))
    return frozenset(found)


def _lead_classes(lead: str) -> set[str]:
    words = last_sentence(lead)
    classes = {"next steps"} if _NEXT_STEPS.search(lead[-40:]) else classes_in(words) & _TELLING
    if "not" not in map(CLASSES.get, (*words[:1], *words[-3:])):
        classes.discard("not")
    if OWN_SUBJECTS.isdisjoint(words) and not _DOES.isdisjoint(words[1:][-3:]):
        classes.add("another's work")
    elif NAME in words and "firm verb" in classes:
        classes.add("another's brief")
    return classes


def with_inner_lead(use: Use) -> Setting:
    """In a code block or a paragraph of many lines, an earlier line may lead in."""
    setting = use.setting
    lines = use.sentence.earlier.split("\n")[:-1]
    label = next((line for line in reversed(lines) if line.endswith((":", ":**"))), "")
    return replace(setting, leads=(label.strip(), *setting.leads)) if label else setting


def picks_agent(passages: tuple[Passage, ...]) -> bool:
    """Whether a file orders an agent started and leaves open which: "spawn `<agent>`", "launch the chosen agent"."""
    for passage in passages:
        for each in passage.references:
            if each.wanted == "agent" and passage.text and _LEFT_OPEN.search(each.name):
                use = read_use(each, passage.kind, passage.text, setting_of(passages, passage.parent))
                is_started = use.is_governed and use.sentence.verb and use.sentence.verb.kind in FIRM
                if (each.form == "syntax" or is_started) and not use.sample:
                    return True
    return False


def is_on_a_picked_roster(use: Use) -> bool:
    """An entry in a list or column of agents, in a file that picks one to start."""
    setting = use.setting
    if not setting.picks_agent or any(word not in (NAME, ",") for word in use.sentence.before):
        return False
    title = use.column_title if setting.header else (*setting.leads, *setting.headings, "")[0]
    around = classes_in(words_of(" ".join((title, *setting.headings[:1]))))
    return "kind" in classes_in(words_of(title)) and around.isdisjoint(("related", "peer", "not", "example"))


def is_announced(use: Use, setting: Setting) -> bool:
    """Its label, column title, lead-in or heading gives an order that has the entries as its objects."""
    before = use.sentence.before
    if before[-1:] in ([":"], ["("]) and "kind" in map(CLASSES.get, before[-2:]) and use.reference.form != "path":
        classes = classes_in(before)
        is_label = before[-1] == ":" and not before[-2].endswith("s") and "related" not in classes
        return is_label or "firm verb" in classes
    if use.passage.kind == "heading" and use.reference.labelled and "step" in classes_in(use.sentence.before[:1]):
        return True
    if use.passage.kind in ("paragraph", "heading"):
        return False
    if setting.header and not _ORDERS.isdisjoint(classes_in(words_of(use.column_title))):
        return True
    return _announces(setting.leads[0] if setting.leads else "", setting.headings[0] if setting.headings else "")


def _announces(lead: str, heading: str) -> bool:
    words = last_sentence(lead) if lead else words_of(heading)
    classes = classes_in(words)
    if not classes.isdisjoint(("firm verb", "routing")):
        return True
    verb = verb_before(words)
    is_near = verb is not None and verb.reach != "far" and NAME not in words[verb.at :]
    return not _ORDERS.isdisjoint(classes) and (is_near or "kind" in classes or "order" in words)
