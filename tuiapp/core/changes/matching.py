"""Identities that outlive edits."""

from collections.abc import Sequence

from tuiapp.core.model.phase import Phase


def match_phases(before: Sequence[Phase], after: Sequence[Phase]) -> list[tuple[Phase | None, Phase | None]]:
    """Pair phases by title, else by position. A phase without a partner is new or gone."""
    old_ids, new = {phase.id for phase in before}, {phase.id: phase for phase in after}
    partners = {phase.id: new.get(phase.id) for phase in before}
    for old, at_same_place in zip(before, after, strict=False):
        if partners[old.id] is None and at_same_place.id not in old_ids:
            partners[old.id] = at_same_place
    taken = {phase.id for phase in partners.values() if phase}
    return [*((old, partners[old.id]) for old in before), *((None, phase) for phase in after if phase.id not in taken)]


def same_phase(phase_id: str, before: Sequence[Phase], after: Sequence[Phase]) -> Phase | None:
    return next((new for old, new in match_phases(before, after) if old and old.id == phase_id), None)
