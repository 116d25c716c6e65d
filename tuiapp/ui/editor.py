"""The command that opens the user's editor at a line."""

import os
import shlex
from pathlib import Path

from tuiapp.core.base.errors import SkillscapeError

_GOTO_FLAG = {"code", "code-insiders", "codium", "cursor", "windsurf"}
_PATH_AND_LINE = {"subl", "zed", "hx", "helix"}
_LINE_FLAG = {"idea", "pycharm", "webstorm", "kate", "mate"}


def editor_command(path: Path, line: int) -> list[str]:
    """No shell sees it, and the path is absolute, so no file name can become an option or a command."""
    setting = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    try:
        words = shlex.split(setting)
    except ValueError as error:
        raise SkillscapeError(f"the editor setting {setting} cannot be read: {error}") from error
    if not words:
        raise SkillscapeError("set $VISUAL or $EDITOR to edit from here")
    name = Path(words[0]).stem
    if name in _GOTO_FLAG:
        return [*words, "--goto", f"{path}:{line}"]
    if name in _PATH_AND_LINE:
        return [*words, f"{path}:{line}"]
    return [*words, *(["--line", str(line)] if name in _LINE_FLAG else [f"+{line}"]), str(path)]
