"""The files as a commit has them. The work tree is not touched."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from tuiapp.core.base import limits
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.settings import SETTINGS_FILE
from tuiapp.core.model.scope import Scope

_SYMLINK = b"120000"
_RUNNABLE = b"100755"


@contextmanager
def scope_at(scope: Scope, reference: str) -> Iterator[Scope]:
    """The same scope in a scratch copy of a commit."""
    top = _git(scope.root, "rev-parse", "--show-toplevel", failure=f"{scope.root} is not in a git repository")
    repository = Path(os.fsdecode(top.rstrip(b"\n"))).resolve()
    commit = _git(
        repository,
        "rev-parse",
        "--verify",
        "--end-of-options",
        f"{reference}^{{commit}}",
        failure=f"git knows no commit '{reference}'",
    )
    inside = scope.root.relative_to(repository)
    with tempfile.TemporaryDirectory(prefix="skillscape-") as scratch:
        copy = Path(scratch).resolve() / repository.name
        (copy / inside).mkdir(parents=True)
        _export(repository, commit.decode().strip(), copy, inside)
        yield replace(scope, root=copy / inside, boundary=copy, overlay=None)


def _git(folder: Path, *arguments: str, failure: str) -> bytes:
    try:
        return subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=True).stdout
    except FileNotFoundError as error:
        raise SkillscapeError("diff needs git, which is not on the PATH") from error
    except subprocess.CalledProcessError as error:
        raise SkillscapeError(failure) from error


def _export(repository: Path, commit: str, copy: Path, inside: Path) -> None:
    """Raw blobs, since `git archive` and `git checkout` drop or rewrite files and may run filters."""
    links = []
    command = ["git", "-C", str(repository), "cat-file", "--batch"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as git:
        assert git.stdin and git.stdout
        for mode, blob, size, path in _blobs(repository, commit):
            if path.name == SETTINGS_FILE:
                continue  # both sides are judged by the settings of today
            target = copy / path
            target.parent.mkdir(parents=True, exist_ok=True)
            # Beyond the root, most files matter only by being there.
            needed = mode == _SYMLINK or path.is_relative_to(inside) or path.suffix in (".md", ".json", ".sh")
            content = _read_blob(git.stdin, git.stdout, blob) if needed and size <= limits.FILE_BYTES else b""
            if mode == _SYMLINK:
                links.append((target, os.fsdecode(content)))
                continue
            target.write_bytes(content)
            if size > limits.FILE_BYTES:
                os.truncate(target, size)
            target.chmod(0o755 if mode == _RUNNABLE else 0o644)
    # Links come last, so that nothing is written through one.
    for link, destination in links:
        if destination and not os.path.lexists(link):
            link.symlink_to(destination)


def _blobs(repository: Path, commit: str) -> Iterator[tuple[bytes, bytes, int, Path]]:
    listing = _git(repository, "ls-tree", "-r", "-l", "-z", commit, failure=f"git cannot list {commit}")
    for entry in filter(None, listing.split(b"\0")):
        details, _, name = entry.partition(b"\t")
        mode, sort, blob, size = details.split()
        path = Path(os.fsdecode(name))
        if sort == b"blob" and size.isdigit() and ".." not in path.parts and not path.is_absolute():
            yield mode, blob, int(size), path


def _read_blob(requests: IO[bytes], answers: IO[bytes], blob: bytes) -> bytes:
    requests.write(blob + b"\n")
    requests.flush()
    size = int(answers.readline().split()[2])
    return answers.read(size + 1)[:size]
