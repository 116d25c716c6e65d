"""What a plan says about references."""

from collections.abc import Iterable, Iterator, Set

from tuiapp.core.model.scope import join
from tuiapp.features.deploy.plan import Note, Reference, Step

_TROUBLES = {
    "unresolved": "names no skill",
    "ambiguous": "names several skills",
    "outside": "leads to a file outside any skill, which is not deployed",
    "dead": "is dead in the source too",
    "left-out": "leads to a file that is left out",
    "unmendable": "will break, and is not written in a way that can be mended",
}


def reference_notes(steps: Iterable[Step], present: Set[str], mends: bool) -> Iterator[Note]:
    """`present` has the source paths of the skills that the target will hold."""
    for step in steps:
        for reference in step.references:
            for kind, message in _remarks(reference, present, mends):
                subject = f"{reference.kind} '{reference.written}'"
                yield Note(kind, f"{subject} {message}", join(step.source_path, reference.file), reference.line)


def _remarks(reference: Reference, present: Set[str], mends: bool) -> Iterator[tuple[str, str]]:
    """Without mending, the summary's count says enough about what only the flag would change."""
    if reference.status in _TROUBLES and (mends or reference.status in ("outside", "left-out")):
        yield reference.status, _TROUBLES[reference.status]
    if mends and reference.status == "matched-by-name":
        yield reference.status, f"was matched by name to {reference.replacement}"
    if (
        reference.kind != "path"
        and reference.skill
        and reference.skill not in present
        and (mends or reference.kind != "related_skills")
    ):
        yield "not-deployed", f"leads to {reference.skill}, which is not deployed"
