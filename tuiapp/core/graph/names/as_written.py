"""What the host would make of a name, if the model passed it on unchanged."""

from tuiapp.core.graph.names.index import Entry, fits, fold
from tuiapp.core.model.calls import AsWritten, Reference


def as_written(reference: Reference, target: Entry) -> AsWritten:
    if not fits(target, reference.wanted):
        return "wrong-kind"
    if " " in reference.name:
        return "unknown"  # a description in words, which no model would pass on as it is
    written, name, host_name = fold(reference.name), fold(target.name), fold(target.host_name)
    if written == host_name and "::" not in reference.name:
        return "resolves"
    if written == name:
        if target.kind != "agent":
            return "resolves"
        # Whether `agent:` finds a plugin's agent by its bare name is not documented.
        return "unknown" if reference.route == "fork" else "needs-prefix"
    return "wrong-prefix" if written.endswith(f":{name}") else "other-name"
