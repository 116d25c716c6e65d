"""Warnings about a deploy that will work, but not as its user may hope."""

from collections.abc import Iterator, Sequence

from tuiapp.core.base.text import plural
from tuiapp.core.discovery.manifests import MANIFEST
from tuiapp.features.deploy.library import Library
from tuiapp.features.deploy.names import folders_above
from tuiapp.features.deploy.plan import Note, Step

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
