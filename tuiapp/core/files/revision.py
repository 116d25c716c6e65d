"""A commit, as an overlay that holds only what differs from the work tree. Neither that nor the index is touched."""

import os
import posixpath
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from tuiapp.core.base import limits
from tuiapp.core.base.errors import SkillscapeError, Unreadable
from tuiapp.core.base.settings import SETTINGS_FILE
from tuiapp.core.files.overlay import Entry, Overlay
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.scope import Scope, is_within, join, parent

_FOLDER, _SYMLINK, _RUNNABLE, _SUBMODULE = "040000", "120000", "100755", "160000"


class Revision(Struct, frozen=True):
    overlay: Overlay
    changed: frozenset[str]
    """The files that were added, removed or edited since, from the root. Those that git ignores are left out."""


def read_revision(scope: Scope, reference: str) -> Revision:
    """Raises `SkillscapeError` if there is no repository or no such commit."""
    git = _Git(scope.root)
    commit = git.commit(reference)
    objects = git.objects(commit)
    # This is the command that leaves the index alone, so it also names files that were only touched.
    suspects = git.names("diff-index", "--name-only", "--no-renames", "--ignore-submodules=dirty", commit, "--")
    untracked = git.names("ls-files", "--others", "--exclude-standard")
    ignored = git.names("ls-files", "--others", "--ignored", "--exclude-standard", "--directory")
    inside = scope.root.relative_to(git.top).as_posix()
    entries = {_new_top(path, objects): Entry() for path in (*suspects, *untracked, *ignored) if path not in objects}
    files = [path for path in suspects if path in objects and objects[path][0] not in (_FOLDER, _SUBMODULE)]
    contents = git.blobs({objects[path][1] for path in files})
    entries |= {path: Entry() for path in suspects if objects.get(path, "-")[0] == _FOLDER}
    for path in files:
        mode, blob = objects[path]
        entries[path] = Entry(content=contents[blob], mode=0o755 if mode == _RUNNABLE else 0o644)
    disk = Reader(Scope(root=git.top, boundary=git.top))
    same = {path for path in files if _is_same(disk, path, entries[path], objects[path][0] == _SYMLINK)}
    # Both sides are judged by the settings of today.
    entries = {path: each for path, each in entries.items() if path not in same and not path.endswith(SETTINGS_FILE)}
    changed = {path for path in (*suspects, *untracked) if path not in same}
    for link in (path for path, (mode, _blob) in objects.items() if mode == _SYMLINK):
        changed |= _lay_link(link, entries, changed, git.top)
    return Revision(
        _overlay(entries, objects, inside, git.top), frozenset(posixpath.relpath(path, inside) for path in changed)
    )


def _new_top(path: str, objects: dict[str, tuple[str, str]]) -> str:
    """The highest folder around a new path that is new as well, or else the path."""
    while parent(path) != "." and parent(path) not in objects:
        path = parent(path)
    return path


def _is_same(disk: Reader, path: str, entry: Entry, is_link: bool) -> bool:
    if is_link or os.path.islink(disk.root / path):
        is_still = is_link and os.path.islink(disk.root / path)
        return is_still and os.fsencode(os.readlink(disk.root / path)) == entry.content
    try:
        now = disk.content(path)
    except Unreadable:
        return False
    return now == entry.content and (disk.mode(path) or 0) & 0o100 == (entry.mode or 0) & 0o100


def _lay_link(link: str, entries: dict[str, Entry], changed: set[str], top: Path) -> set[str]:
    """Make what changed behind a symlink show through it. Returns those changes by their paths through the link."""
    if was := entries.get(link):  # an overlay holds no links, so one that is gone stands as a copy of its target
        target = join(parent(link), os.fsdecode(was.content or b".."))
        is_safe = is_within(target, ".") and (top / target).resolve().is_relative_to(top)
        entries[link] = Entry(target) if is_safe and not is_within(link, target) else Entry()
    else:
        target = Path(os.path.relpath(os.path.realpath(top / link), top)).as_posix()
    if is_within(link, target):
        return set()
    entries |= {link + path.removeprefix(target): each for path, each in entries.items() if is_within(path, target)}
    return {link + path.removeprefix(target) for path in changed if is_within(path, target)}


def _overlay(entries: dict[str, Entry], objects: dict[str, tuple[str, str]], inside: str, top: Path) -> Overlay:
    """The entries with their paths from the root, and with the folders that have since been removed."""
    if inside != "." and inside not in objects:
        entries = entries | {join(inside, name): Entry() for name in os.listdir(top / inside)}
    laid = {}
    for path, entry in entries.items():
        if is_within(inside, path):
            continue
        source = entry.source and posixpath.relpath(entry.source, inside)
        laid[path] = Entry(source, entry.content, entry.mode, objects.get(path, "-")[0] == _FOLDER)
        while entry != Entry() and (path := parent(path)) not in laid and not os.path.isdir(top / path):
            laid[path] = Entry(is_folder=True)
    return Overlay({posixpath.relpath(path, inside): entry for path, entry in laid.items()})


class _Git:
    """Plumbing commands and raw blobs only, since `git archive` and `git checkout` drop or rewrite files."""

    def __init__(self, folder: Path) -> None:
        self.top = folder
        top = self._run("rev-parse", "--show-toplevel", failure=f"{folder} is not in a git repository")
        self.top = Path(os.fsdecode(top.rstrip(b"\n"))).resolve()

    def commit(self, reference: str) -> str:
        try:
            return self._run("rev-parse", "--verify", "--end-of-options", f"{reference}^{{commit}}").decode().strip()
        except SkillscapeError as error:
            if self._run("rev-parse", "--is-shallow-repository").strip() == b"true":
                remedy = "this clone is shallow; run git fetch --unshallow, or in GitHub Actions set fetch-depth: 0"
            else:
                remedy = "give a branch, tag or commit that has been fetched, such as origin/main"
            raise SkillscapeError(f"git knows no commit '{reference}': {remedy}") from error

    def objects(self, commit: str) -> dict[str, tuple[str, str]]:
        """The mode and the object of every path in a commit."""
        rows = (each.partition("\t") for each in self.names("ls-tree", "-r", "-t", commit))
        return {path: (details[:6], details.rpartition(" ")[2]) for details, _, path in rows}

    def names(self, command: str, *arguments: str) -> list[str]:
        return [each.rstrip("/") for each in os.fsdecode(self._run(command, "-z", *arguments)).split("\0") if each]

    def blobs(self, wanted: Iterable[str]) -> dict[str, bytes]:
        """One that is past the limit is not read, and stands as filler that is past it too."""
        sizes = dict(self._sizes(wanted))
        small = [blob for blob, size in sizes.items() if size <= limits.FILE_BYTES]
        found = dict.fromkeys(sizes, bytes(limits.FILE_BYTES + 1)) if len(small) < len(sizes) else {}
        answers, end = self._run("cat-file", "--batch", given="\n".join(small)) if small else b"", 0
        for blob in small:
            start = answers.index(b"\n", end) + 1
            end = start + sizes[blob] + 1
            found[blob] = answers[start : end - 1]
        return found

    def _sizes(self, blobs: Iterable[str]) -> Iterator[tuple[str, int]]:
        given = "\n".join(blobs)
        for line in self._run("cat-file", "--batch-check", given=given).decode().splitlines() if given else ():
            blob, *_rest, size = line.split()
            if not size.isdigit():
                raise SkillscapeError(f"this clone lacks the object {blob}; fetch it in full")
            yield blob, int(size)

    def _run(self, *arguments: str, given: str = "", failure: str = "") -> bytes:
        command = ["git", "-c", "core.fsmonitor=false", "-C", str(self.top), *arguments]
        # A git hook may be given GIT_DIR alone, which would make any folder pass for the top of the work tree.
        env = {key: value for key, value in os.environ.items() if key != "GIT_DIR" or "GIT_WORK_TREE" in os.environ}
        try:
            return subprocess.run(command, input=given.encode(), env=env, capture_output=True, check=True).stdout
        except FileNotFoundError as error:
            raise SkillscapeError("--against needs git, which is not on the PATH") from error
        except subprocess.CalledProcessError as error:
            said = error.stderr.decode(errors="replace").strip().partition("\n")[0]
            is_explained = failure and "not a git repository" in said
            raise SkillscapeError(failure if is_explained else f"git {arguments[0]} failed: {said}") from error
