"""Which steps to unfold, where not all of them can be."""

from tuiapp.core.analysis.trace.steps import ActionStep, Key, Root, Step

MOST_STEPS = 2_000
MOST_DEPTH = 24


def unfold_all(root: Root, most: int = MOST_STEPS) -> set[Key]:
    """The nearest steps first, and each file only once, until there are about `most` steps."""
    unfolded: set[Key] = {root.key}
    files = set()
    waiting = list(root.children)
    for step in waiting:
        if len(waiting) >= most:
            break
        if isinstance(step, ActionStep):
            # The step that loads a file in a usual run is the one with the running totals.
            if not step.opens or (not step.so_far and (step.opens.path in files or step.is_loaded_elsewhere)):
                continue
            files.add(step.opens.path)
        if len(step.key) < MOST_DEPTH and step.children:
            unfolded.add(step.key)
            waiting += step.children
    return unfolded


def unfold_to_fit(root: Root, room: int) -> set[Key]:
    """As much as `room` rows hold: first what the component itself does, then what that surely leads to."""
    unfolded: set[Key] = set()
    waiting = sorted(root.children, key=_dullness)
    room -= len(waiting)
    for step in waiting:
        is_all = bool(step.phase and step.phase.is_whole_body)
        if is_all or (room > 0 and _is_telling(step) and 0 < len(step.children) <= room):
            unfolded.add(step.key)
            room -= len(step.children)
            waiting += step.children
    return unfolded


def _is_telling(step: Step) -> bool:
    if isinstance(step, ActionStep):
        return not (step.action.possible or step.condition or step.is_loaded_elsewhere or step.in_agent)
    if step.kind == "section":
        return step.so_far is not None
    return any(not each.possible for each in step.actions)


def _dullness(step: Step) -> int:
    """Phases that hand work on come first, then those that only ask or stop, then the rest."""
    return 2 if not step.phase else not any(each.name and not each.possible for each in step.actions)
