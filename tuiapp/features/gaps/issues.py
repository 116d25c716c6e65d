"""Choosing the gaps that get an issue draft."""

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.features.gaps.answer import Answer, Gap


def gaps_to_draft(answer: Answer, every: bool, domains: tuple[str, ...]) -> list[Gap]:
    """With `every`, the complete and derivative gaps; and those of any kind in `domains`."""
    named = [_gap_named(answer, domain) for domain in domains]
    return [gap for gap in answer.gaps if gap in named or (every and gap.kind in ("complete", "derivative"))]


def _gap_named(answer: Answer, domain: str) -> Gap:
    wanted = domain.strip().casefold()
    for gap in answer.gaps:
        if wanted in (gap.domain, "+".join(term.written for term in gap.terms).casefold()):
            return gap
    known = f"its gaps are {', '.join(gap.domain for gap in answer.gaps)}" if answer.gaps else "it has none"
    raise SkillscapeError(f"'{domain}' is not a gap of this task; {known}")
