"""Which skills a run is about."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec import Struct

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.features.deploy.bundles import bundle_names, read_bundle, suggestion
from tuiapp.features.deploy.layout import Layout
from tuiapp.features.deploy.library import Library, Skill
from tuiapp.features.deploy.plan import Note
from tuiapp.features.deploy.request import Selection


class Chosen(Struct, frozen=True):
    skills: list[Skill]
    needed_by: dict[Skill, Skill]
    """For each dependency, the skill that brought it in."""
    notes: list[Note]


class Group(Struct, frozen=True):
    kind: str
    name: str
    paths: frozenset[str]


def choose(layout: Layout, selection: Selection) -> Chosen:
    library = layout.library
    skills = set(library.skills.values())
    notes: list[Note] = []
    if selection.only:
        skills &= {_named(library, name) for name in selection.only}
    if selection.bundles:
        bundles = [read_bundle(library, given) for given in selection.bundles]
        skills &= {skill for listed, _notes in bundles for skill in listed}
        notes += (note for _listed, remarks in bundles for note in remarks)
    if selection.tags:
        skills = {skill for skill in skills if _share(selection.tags, library.profile(skill).values("tags"))}
    if selection.categories:
        skills = {skill for skill in skills if _share(selection.categories, _categories(library, skill))}
    if not skills:
        raise SkillscapeError(f"none of the skills in {library.root} matches {_described(selection)}")
    needed_by: dict[Skill, Skill] = {}
    if selection.with_dependencies:
        from tuiapp.features.deploy.dependencies import dependencies_of

        needed_by, remarks = dependencies_of(layout, skills)
        notes += remarks
    return Chosen(layout.carriers({*skills, *needed_by}), needed_by, notes)


def groups(library: Library) -> Iterator[Group]:
    """Every bundle, category and tag that chooses some skill."""
    for name in bundle_names(library):
        with suppress(SkillscapeError):
            yield Group("bundle", name, frozenset(skill.path for skill in read_bundle(library, name)[0]))
    members: dict[tuple[str, str], set[str]] = defaultdict(set)
    for skill in library.skills.values():
        for kind, names in (("category", _categories(library, skill)), ("tag", library.profile(skill).values("tags"))):
            for name in filter(None, names):
                members[kind, name.strip().casefold()].add(skill.path)
    yield from (Group(*key, frozenset(members[key])) for key in sorted(members))


def _named(library: Library, name: str) -> Skill:
    if name in library.skills:
        return library.skills[name]
    match = library.match(name.removeprefix(f"{library.plugin}:"))
    if match.status == "ambiguous":
        paths = ", ".join(skill.path for skill in match.candidates[:8])
        raise SkillscapeError(f"'{name}' names {len(match.candidates)} skills; give one of these paths: {paths}")
    # A wrong path is not rescued by its last part here: it would deploy a skill that nobody asked for.
    if not match.skill or (match.status == "matched-by-name" and not match.skill.path.endswith(f"/{name.rstrip('/')}")):
        raise SkillscapeError(f"no skill is named '{name}'{suggestion(library, name)}")
    return match.skill


def _categories(library: Library, skill: Skill) -> list[str]:
    metadata = library.profile(skill).metadata
    stated = [item.text for key in ("category", "toolchain") for item in metadata.get(key).items]
    return [*stated, *skill.path.split("/")[:-1]]


def _share(wanted: Iterable[str], present: Iterable[str]) -> bool:
    return not {each.strip().casefold() for each in wanted}.isdisjoint(each.strip().casefold() for each in present)


def _described(selection: Selection) -> str:
    flags = {"only": selection.only, "bundle": selection.bundles, "tag": selection.tags}
    flags["category"] = selection.categories
    return " and ".join(f"--{flag} {' or '.join(values)}" for flag, values in flags.items() if values)
