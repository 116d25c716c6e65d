"""Previewing and applying edits. `journal` keeps the record that lets them be undone."""

import codecs
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError, cause
from tuiapp.core.base.settings import SETTINGS_FILE
from tuiapp.core.base.text import printable
from tuiapp.core.files.atomic import remove_scratch, write_atomically
from tuiapp.core.files.content import read_bytes
from tuiapp.core.files.overlay import Overlay
from tuiapp.core.host.paths import REGISTRY
from tuiapp.core.model.edit import Edit, FileEdit, Replacement
from tuiapp.core.model.scope import moved_path
from tuiapp.core.model.snapshot import grouped


class Refused(SkillscapeError):
    """An edit cannot be made because of one file."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"{path} cannot be changed: {reason}")
        self.path = path
        self.reason = reason


class HalfDone(SkillscapeError):
    """An edit failed, and so did taking it back."""


class FileState(Struct, frozen=True):
    content: bytes
    mode: int


class Step(Struct, frozen=True):
    """One write or one move. A state of None means that there is no file."""

    path: str
    before: FileState | None = None
    after: FileState | None = None
    moved_to: str = ""
    new_folders: tuple[str, ...] = ()
    """The folders that the edit makes, innermost first. Its inverse removes them."""


def preview(root: Path, *edits: Edit) -> list[Step]:
    """The edits, worked out together against the disk: first the writes, then the moves. Raises `Refused`."""
    files = list(dict.fromkeys(file for edit in edits for file in edit.files))
    writes = (each for each in files if each != FileEdit(each.path, moved_to=each.moved_to))
    steps = []
    for group in grouped(writes, lambda each: os.path.realpath(root / each.path)).values():
        path = group[0].path
        with _refusing(path):
            before = _state(_inside(root, path))
            step = Step(path, before, _edited(before, group), new_folders=_absent_folders(root, path))
        steps += [step] if step.before != step.after else []
    for path, to in dict.fromkeys((each.path, each.moved_to) for each in files if each.moved_to):
        steps.append(Step(path, moved_to=to, new_folders=_absent_folders(root, to)))
    for step in steps:
        with _refusing(step.path):
            _verify(root, step)
    return steps


def apply(root: Path, steps: Sequence[Step]) -> None:
    """Take every step or none. Raises `Refused`, as for a file that is no longer what the preview saw."""
    for count, step in enumerate(steps):
        begun = count
        try:
            with _refusing(step.path):
                _verify(root, step)
            begun += 1
            _take(root, step)
        except BaseException as error:
            if left := roll_back(root, steps[:begun]):
                raise HalfDone(
                    f"{error}, and {', '.join(left)} could not be put back; the next run tries again"
                ) from error
            raise


def roll_back(root: Path, steps: Sequence[Step]) -> list[str]:
    """Reverse the steps as far as they were taken. Returns the files that hold something else, and so are left."""
    left: dict[str, bool] = {}
    for step in inverse(steps):
        try:
            with _refusing(step.path):
                if step.moved_to and _is_there(root / step.path) and not _is_there(root / step.moved_to):
                    _take(root, step)
                elif not step.moved_to:
                    file = _inside(root, step.path)
                    remove_scratch(file.parent)
                    now = _state(file)
                    # A file is written first and given its mode after, so the content alone tells.
                    left[step.path] = _content(now) not in (_content(step.before), _content(step.after))
                    if not left[step.path] and now != step.after:
                        _take(root, replace(step, before=now))
                _remove_new_folders(root, step)
        except Refused:
            left[step.path] = True
    return [path for path, is_left in left.items() if is_left]


def outcome(steps: Iterable[Step]) -> dict[str, FileState | None]:
    """What the steps write, by the path that each file has in the end."""
    states: dict[str, FileState | None] = {}
    for step in steps:
        if step.moved_to:
            states = {moved_path(path, step.path, step.moved_to): state for path, state in states.items()}
        else:
            states[step.path] = step.after
    return states


def holds(root: Path, path: str, state: FileState | None) -> bool:
    try:
        return _state(_inside(root, path)) == state
    except (SkillscapeError, OSError):
        return False


def changed_paths(steps: Sequence[Step]) -> list[str]:
    """The files that the steps write and the files and folders that they move, as they are named afterwards."""
    return sorted({*outcome(steps), *(step.moved_to for step in steps if step.moved_to)})


def overlaid(overlay: Overlay, steps: Iterable[Step]) -> Overlay:
    """The overlay with the steps taken, for `Workspace.preview`."""
    for step in steps:
        if step.moved_to:
            overlay = overlay.move(step.path, step.moved_to)
        elif step.after:
            overlay = overlay.write(step.path, step.after.content).chmod(step.path, step.after.mode)
        else:
            overlay = overlay.delete(step.path)
    return overlay


def inverse(steps: Sequence[Step]) -> list[Step]:
    """The steps that undo these."""
    return [
        Step(each.moved_to or each.path, each.after, each.before, each.moved_to and each.path, each.new_folders)
        for each in reversed(steps)
    ]


def diff(steps: Iterable[Step], shown: Callable[[str], str] = str) -> str:
    """A unified diff that is safe to print. `shown` words the paths."""
    return printable("".join(f"{line}\n" for step in steps for line in _diff_lines(step, shown)))


def replaced(content: bytes, replacements: Iterable[Replacement]) -> bytes:
    """The content with the replacements made. A BOM, line ends and bytes that are not UTF-8 stay as they are.

    Raises `SkillscapeError` if a span does not hold its old text, or if two overlap.
    """
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    lines = [*content[len(mark) :].splitlines(keepends=True), b""]
    starts = [*accumulate(map(len, lines), initial=len(mark))]
    line_end = lines[0][len(lines[0].rstrip(b"\r\n")) :] or b"\n"

    def offset(line: int, column: int) -> int:
        text = lines[line - 1].rstrip(b"\r\n").decode(errors="surrogateescape") if line <= len(lines) else None
        if text is None or column > len(text) + 1:
            raise SkillscapeError(f"line {line} has changed since it was read")
        return starts[line - 1] + len(text[: column - 1].encode(errors="surrogateescape"))

    pieces, done = [], 0
    for each in sorted(set(replacements)):
        start, end = offset(each.span.line, each.span.column), offset(each.span.end_line, each.span.end_column)
        if content[start:end].replace(b"\r\n", b"\n").replace(b"\r", b"\n") != each.old.encode(
            errors="surrogateescape"
        ):
            raise SkillscapeError(f"line {each.span.line} has changed since it was read")
        if start < done:
            raise SkillscapeError(f"two changes overlap on line {each.span.line}")
        pieces += [content[done:start], each.new.encode(errors="surrogateescape").replace(b"\n", line_end)]
        done = end
    return b"".join([*pieces, content[done:]])


def _edited(before: FileState | None, edits: list[FileEdit]) -> FileState | None:
    if any(each.read is not None and (not before or before.content != each.read) for each in edits):
        raise SkillscapeError("it has changed since it was read")
    if any(each.content is not None and each.read is None for each in edits) == bool(before):
        raise SkillscapeError("it exists already" if before else "it does not exist")
    contents = {each.content for each in edits if each.content is not None}
    if len(contents) > 1:
        raise SkillscapeError("two changes give it different contents")
    if any(each.deleted for each in edits):
        return None
    content, mode = (before.content, before.mode) if before else (b"", 0o644)
    for each in edits:
        if each.executable is not None:  # whoever may read a script may run it
            mode = mode | (mode & 0o444) >> 2 if each.executable else mode & ~0o111
    return FileState(replaced(next(iter(contents), content), (r for each in edits for r in each.replacements)), mode)


def _verify(root: Path, step: Step) -> Path:
    """The file that the step works on. Raises if the step would lose something."""
    if step.moved_to:
        source, target = (_inside(root, os.path.dirname(p)) / os.path.basename(p) for p in (step.path, step.moved_to))
        if not os.path.lexists(source) or source.name in ("", "..") or _inside(root, step.path) == root.resolve():
            raise SkillscapeError("it is not there to be moved")
        # On a disk that ignores case, a new name in other case seems to exist.
        if _is_there(target) or (os.path.lexists(target) and str(source).lower() != str(target).lower()):
            raise SkillscapeError(f"{step.moved_to} exists already")
        return source
    file = _inside(root, step.path)
    if _state(file) != step.before:
        raise SkillscapeError("it has changed since the preview")
    if not (step.before and step.after) and (root / step.path).is_symlink():
        raise SkillscapeError("it is a symlink")
    if step.before and (not step.after or step.after.content != step.before.content):
        status = file.stat()
        if not os.access(file, os.W_OK):
            raise SkillscapeError("it is read-only")
        if status.st_nlink > 1:
            raise SkillscapeError("it has other hard links, which would keep the old text")
        user = os.geteuid() if os.name == "posix" else 0
        if user and (status.st_uid != user or status.st_gid not in (os.getegid(), *os.getgroups())):
            raise SkillscapeError("it would lose its owner or group")
    return file


def _take(root: Path, step: Step) -> None:
    try:
        with _refusing(step.path):
            file = _verify(root, step)
            (root / step.moved_to if step.moved_to else file).parent.mkdir(parents=True, exist_ok=True)
            if step.moved_to:
                file.rename(root / step.moved_to)
            elif not step.after:
                file.unlink()
            else:
                if not step.before or step.before.content != step.after.content:
                    write_atomically(file, step.after.content)
                if stat.S_IMODE(file.stat().st_mode) != step.after.mode:
                    file.chmod(step.after.mode)
    finally:
        _remove_new_folders(root, step)


def _remove_new_folders(root: Path, step: Step) -> None:
    for folder in step.new_folders:
        with suppress(OSError):  # it is in use
            _inside(root, folder).rmdir()


def _is_there(path: Path) -> bool:
    """Letter case counts."""
    return os.path.lexists(path) and path.name in os.listdir(path.parent)


def _content(state: FileState | None) -> bytes | None:
    return state.content if state else None


def _inside(root: Path, path: str) -> Path:
    """The real path, so that a symlink to a file stays a symlink."""
    real = Path(os.path.realpath(root / path))
    # The settings may lie above the root, though not behind a link.
    is_settings = re.fullmatch(rf"(\.\./)+{re.escape(SETTINGS_FILE)}", path) and not (root / path).is_symlink()
    if not is_settings and not real.is_relative_to(root.resolve()):
        raise SkillscapeError(f"it leads outside {root}")
    for cache in (each for each in (real, *real.parents) if each.parts[-2:] == ("plugins", "cache")):
        config, moved = cache.parent.parent, os.getenv("CLAUDE_CONFIG_DIR")
        if config.name == ".claude" or (config / REGISTRY).exists() or (moved and config == Path(moved).resolve()):
            raise SkillscapeError("it is in the plugin cache, which the next update replaces; edit the plugin's source")
    return real


def _state(file: Path) -> FileState | None:
    return FileState(read_bytes(file), stat.S_IMODE(file.stat().st_mode)) if file.exists() else None


def _absent_folders(root: Path, path: str) -> tuple[str, ...]:
    return tuple(each.as_posix() for each in Path(path).parents if not os.path.lexists(root / each))


@contextmanager
def _refusing(path: str) -> Iterator[None]:
    try:
        yield
    except (SkillscapeError, OSError) as error:
        raise Refused(path, cause(error) if isinstance(error, OSError) else str(error)) from error


def _diff_lines(step: Step, shown: Callable[[str], str]) -> Iterator[str]:
    from difflib import unified_diff

    path, before, after = shown(step.path), step.before, step.after
    yield f"diff --git a/{path} b/{shown(step.moved_to or step.path)}"
    if step.moved_to:
        yield f"rename from {path}\nrename to {shown(step.moved_to)}"
    elif before and after and before.mode != after.mode:
        yield f"old mode 100{before.mode:03o}\nnew mode 100{after.mode:03o}"
    elif bool(before) != bool(after) and (only := before or after):
        yield f"{'deleted' if before else 'new'} file mode 100{only.mode:03o}"
    contents = [each.content if each else b"" for each in (before, after)]
    # Carriage returns show only where they are all that changes.
    ends = b"\n" if contents[0].splitlines() == contents[1].splitlines() else b"\r\n"
    old, new = ([line.rstrip(ends).decode(errors="replace") for line in each.splitlines(True)] for each in contents)
    names = (f"a/{path}" if before else "/dev/null", f"b/{path}" if after else "/dev/null")
    yield from unified_diff(old, new, *names, lineterm="")
