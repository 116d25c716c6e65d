"""Selects the skills of a run by name, tag, category or bundle (a `skills.list` file)."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from tuiapp.core.base.errors import SkillscapeError, Unreadable, cause
from tuiapp.core.base.text import nearest
from tuiapp.core.files.content import read_text
from tuiapp.core.host.paths import SKILL_FILE
from tuiapp.core.model.snapshot import grouped
from tuiapp.features.deploy.model.plan import Note
from tuiapp.features.deploy.model.request import Selection
from tuiapp.features.deploy.source.library import Library, Skill
from tuiapp.features.deploy.source.placement import Placement


class Selected(Struct, frozen=True):
    skills: list[Skill]
    needed_by: dict[Skill, Skill]
    """For each dependency, the skill that brought it in."""
    notes: list[Note]


class Group(Struct, frozen=True):
    kind: str
    name: str
    paths: frozenset[str]


def choose(placement: Placement, selection: Selection) -> Selected:
    library = placement.library
    skills = set(library.skills.values())
    notes: list[Note] = []
    if selection.only:
        skills &= {_named(library, name) for name in selection.only}
    if selection.bundles:
        bundles = [read_bundle(library, given) for given in selection.bundles]
        skills &= {skill for listed, _notes in bundles for skill in listed}
        notes += (note for _listed, remarks in bundles for note in remarks)
    if not selection.only and not selection.bundles:
        skills = {skill for skill in skills if skill.path not in library.set_aside}
        notes += _set_aside_notes(library)
    if selection.tags:
        skills = {skill for skill in skills if _share(selection.tags, library.profile(skill).values("tags"))}
    if selection.categories:
        skills = {skill for skill in skills if _share(selection.categories, _categories(library, skill))}
    if not skills:
        raise SkillscapeError(f"none of the skills in {library.root} matches {_described(selection)}")
    needed_by: dict[Skill, Skill] = {}
    if selection.with_dependencies:
        from tuiapp.features.deploy.planning.dependencies import dependencies_of

        needed_by, remarks = dependencies_of(placement, skills)
        notes += remarks
    return Selected(placement.carriers({*skills, *needed_by}), needed_by, notes)


def _set_aside_notes(library: Library) -> Iterator[Note]:
    for why, paths in grouped(library.set_aside, library.set_aside.__getitem__).items():
        more = f" (and {len(paths) - 1:,} more like it)" if paths[1:] else ""
        yield Note("set-aside", f"not chosen, since {why}{more}; --only deploys it", min(paths))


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


_LIST_FILE = "skills.list"
_BUNDLES_FOLDER = ".bundles"
_COMMENT = re.compile(r"(?:^|\s)#.*")


def bundle_names(library: Library) -> list[str]:
    return sorted(file.parent.name for file in (library.root / _BUNDLES_FOLDER).glob(f"*/{_LIST_FILE}"))


def read_bundle(library: Library, given: str) -> tuple[list[Skill], list[Note]]:
    file = _list_file(library, given)
    try:
        lines = read_text(file).split("\n")
    except Unreadable as error:
        raise SkillscapeError(f"{file}: {error}") from error
    skills, notes = [], []
    for number, line in enumerate(lines, 1):
        path, _, version = (part.strip() for part in _COMMENT.sub("", line).partition(":"))
        if not path:
            continue
        skill = library.skills.get(posixpath.normpath(path.replace("\\", "/").removesuffix(f"/{SKILL_FILE}")))
        if not skill:
            raise SkillscapeError(f"{file}:{number}: {path} is not a skill{suggestion(library, path)}")
        skills.append(skill)
        actual = library.profile(skill).metadata.get("version").value if version else None
        if actual is not None and str(actual).removeprefix("v") != version.removeprefix("v"):
            notes.append(Note("version", f"{given} asks for version {version}, and this is {actual}", skill.path))
    return skills, notes


def suggestion(library: Library, written: str) -> str:
    """The end of a message about a name that means no skill."""
    last = posixpath.basename(written.rstrip("/"))
    folders = nearest(last, (skill.folder_name for skill in library.skills.values()))
    alike = [path for folder in folders for path, skill in library.skills.items() if skill.folder_name == folder]
    near = list(dict.fromkeys([*alike[:2], *nearest(written, library.skills)]))[:3]
    return f"; nearest: {', '.join(near)}" if near else ""


def write_bundle(file: Path, skills: Iterable[Skill]) -> None:
    """An existing file is never replaced."""
    content = os.fsencode("".join(f"{'./' * skill.path.startswith('#')}{skill.path}\n" for skill in skills))
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as written:
            written.write(content)
    except OSError as error:
        raise SkillscapeError(f"{file} cannot be written: {cause(error)}") from error


def _list_file(library: Library, given: str) -> Path:
    path = Path(os.path.expanduser(given))
    for file in (path, path / _LIST_FILE, library.root / _BUNDLES_FOLDER / given / _LIST_FILE):
        if os.path.isfile(file):
            return file
    names = bundle_names(library)
    known = f"; try {', '.join(nearest(given, names) or names)}" if names else ""
    raise SkillscapeError(f"'{given}' is not a {_LIST_FILE}, its folder, or a name in {_BUNDLES_FOLDER}/{known}")
