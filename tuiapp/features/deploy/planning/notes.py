"""The warnings that go with a plan."""

from collections.abc import Iterable, Iterator, Sequence, Set

from tuiapp.core.base.text import plural
from tuiapp.core.host.paths import MANIFEST
from tuiapp.core.model.scope import join
from tuiapp.features.deploy.model.names import folders_above
from tuiapp.features.deploy.model.plan import Note, SkillReference, Step
from tuiapp.features.deploy.source.library import Library

_MOST_NAMED = 3


def advice_notes(library: Library, steps: Sequence[Step]) -> Iterator[Note]:
    deployed = [step for step in steps if step.action in ("add", "update", "keep")]
    yield from _not_invocable(library, deployed)
    yield from _in_plugins(library, deployed)


def _not_invocable(library: Library, steps: list[Step]) -> Iterator[Note]:
    names = [step.name for step in steps if library.profile(library.skills[step.source_path]).frontmatter.bars_everyone]
    if names:
        more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
        yield Note(
            "not-invocable",
            f"nobody can invoke {plural(len(names), 'skill')} ({', '.join(names[:_MOST_NAMED])}{more}): "
            "disable-model-invocation bars the model, user-invocable: false the user; remove one",
        )


def _in_plugins(library: Library, steps: list[Step]) -> Iterator[Note]:
    """The example is a skill near the top, since deep ones are often samples."""
    for step in sorted(steps, key=lambda step: step.source_path.count("/")):
        if plugin := next((each for each in folders_above(step.source_path) if _is_plugin(library, each)), None):
            short = step.source_path.removeprefix(f"{plugin}/").removeprefix("skills/")
            short = short if "/" in step.name else short.replace("/", "-")
            yield Note(
                "holds-plugins",
                f"the source holds plugins, so names are long, such as {step.name}; "
                f"with its folder {plugin} as the source, that is {short}",
            )
            return


def _is_plugin(library: Library, folder: str) -> bool:
    """By its manifest, or by a `skills` folder if a marketplace may stand in for the manifest."""
    names, manifests = library.names_in.get(folder, set()), MANIFEST.partition("/")[0]
    if manifests in names:
        return (library.root / folder / MANIFEST).is_file()
    in_marketplace = manifests in library.names_in["."] and not library.plugin
    return in_marketplace and "skills" in names and folder not in library.skills


_PROBLEMS = {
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
            for kind, message in _reference_warnings(reference, present, mends):
                subject = f"{reference.kind} '{reference.written}'"
                yield Note(kind, f"{subject} {message}", join(step.source_path, reference.file), reference.line)


def _reference_warnings(reference: SkillReference, present: Set[str], mends: bool) -> Iterator[tuple[str, str]]:
    """Without mending, the summary's count says enough about what only the flag would change."""
    if reference.status in _PROBLEMS and (mends or reference.status in ("outside", "left-out")):
        yield reference.status, _PROBLEMS[reference.status]
    if mends and reference.status == "matched-by-name":
        yield reference.status, f"was matched by name to {reference.replacement}"
    if (
        reference.kind != "path"
        and reference.skill
        and reference.skill not in present
        and (mends or reference.kind != "related_skills")
    ):
        yield "not-deployed", f"leads to {reference.skill}, which is not deployed"
