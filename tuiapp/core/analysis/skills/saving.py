"""`analysis.yaml`, the one file that the skill analysis writes."""

import json
import os
from pathlib import Path

import yaml

from tuiapp.core.analysis.skills.fields import Fields, analysis_fields, phase_fields
from tuiapp.core.base.errors import SkillscapeError, Unreadable
from tuiapp.core.base.text import plural, without_lone_surrogates
from tuiapp.core.files import edits, journal
from tuiapp.core.files.atomic import write_atomically
from tuiapp.core.files.content import read_bytes, read_text
from tuiapp.core.model.component import Component
from tuiapp.core.model.edit import Edit, FileEdit
from tuiapp.core.model.scope import Scope, join
from tuiapp.core.syntax.yaml_nodes import YamlReader

FILE_NAME = "analysis.yaml"
FORMAT = "skillscape-analysis"
FORMAT_VERSION = 1

_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


class NotOurs(SkillscapeError):
    """Something else has the file's name. Saving again with `consent` replaces it."""

    def __init__(self, shown_path: str) -> None:
        super().__init__(f"{shown_path} was not written by skillscape")


def analysis_yaml(scope: Scope, component: Component) -> str:
    return _dump(_document(scope, component))


def analyses_yaml(scope: Scope, components: list[Component]) -> str:
    return _dump({"skills": [_document(scope, each) for each in components]})


def save_analysis(scope: Scope, *skills: Component, consent: bool = False) -> None:
    """Write the file beside each `SKILL.md`, as one edit that can be undone.

    Raises `NotOurs` for want of consent, else `SkillscapeError`.
    """
    steps = []
    for skill, path in [(each, check_target(scope, each, consent=consent)) for each in skills]:
        content = analysis_yaml(scope, skill).encode()
        if (planned := _steps(scope, skill, content)) is None:
            _write(scope, skill, path, content)
        steps += planned or []
    title = f"Save the analysis of {skills[0].name if len(skills) == 1 else plural(len(skills), 'skill')}"
    try:
        journal.commit(scope.root, title, list(dict.fromkeys(steps)))
    except journal.NoJournal:  # as in CI without a home
        edits.apply(scope.root, steps)


def _steps(scope: Scope, skill: Component, content: bytes) -> list[edits.Step] | None:
    """None where an edit may not go: a symlink is replaced and not followed, and a skill may lie outside the root."""
    path = join(skill.folder, FILE_NAME)
    if (file := scope.root / path).is_symlink():
        return None
    try:
        change = FileEdit(path, content=content, read=read_bytes(file) if file.exists() else None)
        return edits.preview(scope.root, Edit("", (change,)))
    except (edits.Refused, Unreadable):
        return None


def _write(scope: Scope, skill: Component, path: Path, content: bytes) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise SkillscapeError(f"cannot write {shown_target(scope, skill)}: {error.strerror}") from error


def has_folder(component: Component) -> bool:
    return component.kind == "skill" and Path(component.path).name.lower() == "skill.md"


def shown_target(scope: Scope, skill: Component) -> str:
    return scope.shown(f"{skill.folder}/{FILE_NAME}".removeprefix("./"))


def check_target(scope: Scope, skill: Component, *, consent: bool = False) -> Path:
    """Where `save_analysis` would write. It raises as that would, and changes nothing."""
    if not has_folder(skill):
        raise SkillscapeError(f"{skill.name} has no skill folder to save {FILE_NAME} in")
    if not skill.phases:
        raise SkillscapeError(f"{scope.shown(skill.path)} cannot be read, so there is no analysis to save")
    path = scope.root / skill.folder / FILE_NAME
    if path.is_dir() and not path.is_symlink():
        raise SkillscapeError(f"cannot write {shown_target(scope, skill)}: it is a folder")
    if os.path.lexists(path):
        version = _version_of(path)
        if version and version > FORMAT_VERSION:
            raise SkillscapeError(f"{shown_target(scope, skill)} is from a newer skillscape; upgrade, or delete it")
        if version is None and not consent:
            raise NotOurs(shown_target(scope, skill))
    return path


def _version_of(path: Path) -> int | None:
    """None unless the file is ours. We never write a symlink."""
    if path.is_symlink():
        return None
    try:
        root = YamlReader().read(read_text(path))
    except Unreadable:
        return None
    version = root.get("format_version").text
    return int(version[:9]) if root.get("format").text == FORMAT and version.isdecimal() else None


def _document(scope: Scope, component: Component) -> Fields:
    def from_boundary(path: str) -> str:
        """The same whichever PATH was given, so that a committed file does not churn."""
        return Path(os.path.relpath(scope.root / path, scope.boundary)).as_posix()

    return {
        "skill_name": component.name,
        "skill_path": from_boundary(component.path),
        "phases": [phase_fields(component, phase) for phase in component.phases],
        **analysis_fields(component, from_boundary),
    }


def _dump(fields: Fields) -> str:
    # Through JSON, equal values become separate ones, which YAML would otherwise write as aliases.
    plain = json.loads(
        without_lone_surrogates(json.dumps({"format": FORMAT, "format_version": FORMAT_VERSION, **fields}))
    )
    return yaml.dump(plain, Dumper=_DUMPER, sort_keys=False, allow_unicode=True, width=120)
