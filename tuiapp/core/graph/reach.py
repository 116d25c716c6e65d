"""What a component can set in motion."""

from tuiapp.core.model.snapshot import Snapshot


def reachable(snapshot: Snapshot, component_id: str) -> list[str]:
    """The ids of the components, and the paths of the prompt files, that its calls lead to, nearest first.

    The component itself is left out, even if a loop leads back to it.
    """
    found = [component_id]
    seen = {component_id}
    for key in found:
        for call in snapshot.calls.get(key, ()):
            if call.relation == "invokes" and call.target and call.target not in seen:
                seen.add(call.target)
                found.append(call.target)
    return found[1:]
