"""From the PATH that a user gave to the scope that is read."""

import os
from pathlib import Path

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.host.others import OTHER_HOST_FOLDERS
from tuiapp.core.host.paths import COMPONENT_FOLDERS
from tuiapp.core.model.scope import Scope

LOOKED_FOR = ".claude-plugin/, .claude/, SKILL.md files, agents/, commands/ and hooks/"
_IN_CLAUDE = COMPONENT_FOLDERS | {
    "hooks",
    "rules",
    "workflows",
    "output-styles",
    "settings.json",
    "settings.local.json",
}


def config_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude").expanduser()


def locate_installed() -> Scope:
    root = config_folder().resolve()
    if not root.is_dir():
        raise SkillscapeError(f"{root} does not exist, so nothing is installed (CLAUDE_CONFIG_DIR moves it)")
    return Scope(root=root, boundary=root, installed=True)


def locate(given: Path) -> Scope:
    """A file or a skill is read with the plugin or project around it, so that its calls resolve."""
    path = Path(os.path.abspath(os.path.expanduser(given)))
    if not os.path.exists(path):
        raise SkillscapeError(f"{given} does not exist; give a plugin, marketplace, project, library, skill or file")
    folder = path if path.is_dir() else path.parent
    chain = _up_to_repository(folder)
    repository = chain[-1] if os.path.exists(chain[-1] / ".git") else None
    root, tops = _enclosing(path, chain) or (folder, ["."] if path == folder else [])
    focus, base = path.relative_to(root).as_posix(), folder.relative_to(root).as_posix()
    if base != ".":
        tops.append(base)
    project = root.parent if root.name == ".claude" else root
    if repository and os.path.isdir(project / ".claude"):
        above = [each / ".claude" for each in chain if each in project.parents and os.path.isdir(each / ".claude")]
        tops += [Path(os.path.relpath(each, root.resolve())).as_posix() for each in above]
    boundary = (repository or project).resolve()
    return Scope(root=root.resolve(), boundary=boundary, focus=focus, base=base, tops=tuple(tops))


def _up_to_repository(folder: Path) -> list[Path]:
    chain = []
    for each in (folder, *folder.parents):
        chain.append(each)
        if os.path.exists(each / ".git"):
            break
    return chain


def _enclosing(path: Path, chain: list[Path]) -> tuple[Path, list[str]] | None:
    for each in chain:
        below = path.relative_to(each).parts
        if os.path.isdir(each / ".claude-plugin"):
            return each, ["."]
        if each.name in OTHER_HOST_FOLDERS and below[:1] == ("skills",):
            return each, ["."]
        if each.name == ".claude":
            return (each, ["."]) if not below or below[0] in _IN_CLAUDE else None
    if os.path.isdir(path / ".claude"):
        return None
    skill = next((each for each in chain if os.path.isfile(each / "SKILL.md")), None)
    holder = _component_folder(path, chain, skill)
    if holder and holder.parent in chain:
        # Without a manifest the folder above may be anything, even a home, so only its components are searched.
        return holder.parent, [*sorted(COMPONENT_FOLDERS), "hooks"]
    return (skill, ["."]) if skill else None


def _component_folder(path: Path, chain: list[Path], skill: Path | None) -> Path | None:
    if skill:
        return skill.parent if skill.parent.name == "skills" else None
    if path.is_dir():
        has_markdown = path.name in ("agents", "commands") and any(path.glob("*.md"))
        return path if has_markdown and COMPONENT_FOLDERS.isdisjoint(os.listdir(path)) else None
    return next((each for each in chain[:2] if each.name in ("agents", "commands", "hooks")), None)
