"""Previewing and applying the fixes that findings carry."""

import difflib
import os
import re
import stat
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec import Struct

from tuiapp.core.base.errors import SkillscapeError, cause
from tuiapp.core.base.text import printable
from tuiapp.core.files.atomic import write_atomically
from tuiapp.core.files.content import read_bytes
from tuiapp.core.model.finding import Edit, Finding, Fix
from tuiapp.core.model.snapshot import grouped


class FileFix(Struct, frozen=True, kw_only=True):
    """All the fixes for one file, worked out against its present bytes."""

    path: str
    titles: tuple[str, ...]
    diff: str = ""
    """A unified diff, safe to print."""
    before: bytes = b""
    after: bytes = b""
    mode: int | None = None
    """The new mode, if it changes."""
    refusal: str = ""
    """Why it cannot be applied, such as an edit since the analysis. There is then no diff."""


def preview(root: Path, findings: Iterable[Finding], shown: Callable[[str], str] = str) -> list[FileFix]:
    """One item for each file that the findings can mend. `shown` words the paths in the diffs. Nothing is written."""
    fixes = dict.fromkeys(finding.fix for finding in findings if finding.fix)
    by_path = grouped(fixes, lambda fix: fix.path)
    return [_preview_file(root, path, shown(path), by_path[path]) for path in sorted(by_path)]


def apply(root: Path, file_fix: FileFix) -> None:
    """Raises `SkillscapeError`, with the file untouched, if it is no longer what the preview saw."""
    target = Path(os.path.realpath(root / file_fix.path))  # a symlink stays a symlink
    try:
        if file_fix.refusal:
            raise SkillscapeError(file_fix.refusal)
        if read_bytes(target) != file_fix.before:
            raise SkillscapeError("it has changed since the preview")
        if file_fix.after != file_fix.before:
            if not os.access(target, os.W_OK):
                raise SkillscapeError("it is read-only")
            write_atomically(target, file_fix.after)
        if file_fix.mode is not None:
            target.chmod(file_fix.mode)
    except (SkillscapeError, OSError) as error:
        raise SkillscapeError(f"{file_fix.path} was not fixed: {_cause(error)}") from error


def _preview_file(root: Path, path: str, shown: str, fixes: list[Fix]) -> FileFix:
    titles = tuple(dict.fromkeys(fix.title for fix in fixes))
    try:
        before = read_bytes(root / path)
        mode = stat.S_IMODE((root / path).stat().st_mode)
        after = _edited(before, dict.fromkeys(edit for fix in fixes for edit in fix.edits))
    except (SkillscapeError, OSError) as error:
        return FileFix(path=path, titles=titles, refusal=_cause(error))
    if any(fix.drop_carriage_returns for fix in fixes):
        after = after.replace(b"\r\n", b"\n")
    # Whoever may read the script may run it.
    new_mode = mode | (mode & 0o444) >> 2 if any(fix.make_executable for fix in fixes) else mode
    header = f"diff --git a/{shown} b/{shown}\n"
    if new_mode != mode:
        header += f"old mode 100{mode:03o}\nnew mode 100{new_mode:03o}\n"
    return FileFix(
        path=path,
        titles=titles,
        diff=printable(header + _diff(shown, before, after)),
        before=before,
        after=after,
        mode=None if new_mode == mode else new_mode,
    )


def _edited(content: bytes, edits: Iterable[Edit]) -> bytes:
    lines = content.splitlines(keepends=True)
    for edit in edits:
        line = lines[edit.line - 1].decode(errors="surrogateescape") if edit.line <= len(lines) else ""
        spans = [match.span(1) for match in re.finditer(edit.pattern, line)]
        if not spans:
            raise SkillscapeError(f"line {edit.line} does not hold the text to mend; it may have changed meanwhile")
        for start, end in reversed(spans):
            line = line[:start] + edit.text + line[end:]
        lines[edit.line - 1] = line.encode(errors="surrogateescape")
    return b"".join(lines)


def _diff(path: str, before: bytes, after: bytes) -> str:
    # Carriage returns show only where they are what changes.
    ends = b"\r\n" if before.count(b"\r") == after.count(b"\r") else b"\n"
    old, new = (
        [line.rstrip(ends).decode(errors="replace") for line in content.splitlines(keepends=True)]
        for content in (before, after)
    )
    return "".join(f"{line}\n" for line in difflib.unified_diff(old, new, f"a/{path}", f"b/{path}", lineterm=""))


def _cause(error: Exception) -> str:
    return cause(error) if isinstance(error, OSError) else str(error)
