"""Phrases that the reports and the Route screen share."""

from tuiapp.core.base.text import compact, plural
from tuiapp.features.gaps.answer import Answer, Cover, Match, UnusedWord
from tuiapp.features.gaps.disclosure import Plan
from tuiapp.features.gaps.library import Library
from tuiapp.features.gaps.task import Term

NO_DOMAIN = "no domain recognised"
UNUSED_WORDS = "Not keywords, so neither cover nor gaps. Body text is not searched."


def term_kind(term: Term) -> str:
    """Such as `language`, `service, guessed` or `tool, from "k8s"`."""
    keyword = term.keyword
    if term.source == "name":
        return "word in a skill's name"
    if term.source == "guessed":
        return f"{keyword.type}, guessed"
    return keyword.type if term.written.lower() == keyword.name else f'{keyword.type}, from "{term.written}"'


def cover_state(cover: Cover) -> str:
    if cover.covering:
        return f"covered by {plural(cover.covering, 'skill')}"
    return "only in headings" if cover.best else "no skill"


def match_evidence(match: Match) -> str:
    """The words and fields behind a score: `Helm in name, description`."""
    fields: dict[str, tuple[str, list[str]]] = {}
    for each in match.evidence:
        fields.setdefault(each.word.lower(), (each.word, []))[1].append(each.field)
    return "; ".join(f'"{word}" in {", ".join(names)}' for word, names in fields.values())


def unused_note(unused: UnusedWord, library: Library) -> str:
    if not unused.mentions and unused.resembles:
        is_plain_word = unused.resembles == unused.word
        hint = (
            f"if you mean {unused.word.capitalize()}, write it so"
            if is_plain_word
            else f"did you mean {unused.resembles}?"
        )
        return f"no skill mentions it; {hint}"
    if not unused.mentions:
        return "no skill mentions it"
    names = ", ".join(library.label(match.skill) for match in unused.best)
    return f"in {plural(unused.mentions, 'skill')}: {names}" + (", …" if unused.mentions > len(unused.best) else "")


def no_domain_message(answer: Answer, library: Library) -> str:
    notes = [f"'{each.word}' ({unused_note(each, library)})" for each in answer.unused[:8]]
    unused = f"; unused: {', '.join(notes)}" if notes else ""
    return f"{NO_DOMAIN}: name a language, platform, tool or service, or add it with --vocabulary{unused}"


def saving(plan: Plan) -> str:
    if not plan.moves:
        return f"{plan.lines:,} lines, and no section to move; divide it with ## headings"
    saved = f"{plan.lines_saved:,} lines and ~{compact(plan.tokens_saved)} tokens"
    return f"{plan.lines:,} → {plan.lines_left:,} lines, saving {saved}"
