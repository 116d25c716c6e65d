"""Lists of skills in `skills.list` files."""

import os
import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from tuiapp.core.base.errors import SkillscapeError, Unreadable, cause
from tuiapp.core.base.text import nearest
from tuiapp.core.discovery.sites import SKILL_FILE
from tuiapp.core.files.content import read_text
from tuiapp.features.deploy.library import Library, Skill
from tuiapp.features.deploy.plan import Note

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
