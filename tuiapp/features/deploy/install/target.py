"""The skills folder that is written to: its working files, its checks and its lock."""

import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tuiapp.core.base.errors import SkillscapeError, cause
from tuiapp.core.files.atomic import write_atomically
from tuiapp.core.host.paths import DEPLOY_MANIFEST
from tuiapp.features.deploy.install.system import flush
from tuiapp.features.deploy.model.names import folders_above
from tuiapp.features.deploy.model.request import real_path
from tuiapp.features.deploy.model.stored import BACKUPS, Backup, Journal, Manifest, encoded, read_stored

LOCK_SECONDS = 30.0


class Target:
    def __init__(self, given: Path) -> None:
        self.root = real_path(given)
        self.manifest_file = self.root / DEPLOY_MANIFEST
        self.work = self.root / ".skillscape"
        self.lock_file = self.work / "lock"
        self.journal_file = self.work / "journal.json"
        self.staging = self.work / "staging"
        """It never holds anything of the user's, so it can be deleted whenever there is no journal."""
        self.backups = self.root / BACKUPS

    def backup_file(self, run: str) -> Path:
        return self.backups / run / ".backup.json"

    def manifest(self) -> Manifest | None:
        remedy = "restore it, or move it away and deploy with --force, which backs up what it replaces"
        return read_stored(self.manifest_file, Manifest, remedy)

    def journal(self) -> Journal | None:
        remedy = f"delete it and run again; whatever the interrupted run replaced is in {self.backups}"
        return read_stored(self.journal_file, Journal, remedy)

    def backup(self, run: str) -> Backup | None:
        return read_stored(self.backup_file(run), Backup, "the folders beside it can be copied back by hand")

    def write(self, path: Path, value: Manifest | Journal | Backup) -> None:
        """Replace a stored file in one step. It is drafted in staging, so that a kill leaves no litter elsewhere."""
        self.staging.mkdir(exist_ok=True)
        draft = self.staging / ".draft"
        write_atomically(draft, encoded(value))
        draft.replace(path)
        flush([path.parent])

    def obstacle(self, path: Path) -> str:
        """The link or file that stands where a folder above `path` should be, if any. Nothing goes through it."""
        for folder in folders_above(path.relative_to(self.root).as_posix()):
            above = f"{self.root}/{folder}"
            if os.path.islink(above) or (os.path.exists(above) and not os.path.isdir(above)):
                return folder
        return ""

    def runs_every_file(self) -> bool:
        """Whether the file system shows each file as executable, as Windows drives do in WSL."""
        return self.lock_file.is_file() and bool(self.lock_file.stat().st_mode & stat.S_IXUSR)

    def free_bytes(self) -> int:
        return shutil.disk_usage(self._nearest_existing()).free

    def check(self) -> None:
        """Refuse a target that is not, and cannot become, a writable folder."""
        nearest = self._nearest_existing()
        if not os.path.isdir(nearest):
            raise SkillscapeError(f"the target cannot be {self.root}: {nearest} is not a folder")
        if not os.access(nearest, os.R_OK | os.W_OK | os.X_OK):
            raise SkillscapeError(f"the target cannot be {self.root}: {nearest} is not writable")
        for path in (self.work, self.staging, self.backups, self.lock_file):
            expected = stat.S_ISREG if path == self.lock_file else stat.S_ISDIR
            if os.path.lexists(path) and not expected(path.lstat().st_mode):
                raise SkillscapeError(f"{path} is a link, or not what skillscape put there; move it away")

    def _nearest_existing(self) -> Path:
        return next(each for each in (self.root, *self.root.parents) if os.path.lexists(each))

    @contextmanager
    def locked(self, on_wait: Callable[[], None]) -> Iterator[None]:
        """Hold the operating system's lock, which dies with its process."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.lock_file)
        try:
            self.work.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(timeout=0)
            except Timeout:
                on_wait()
                lock.acquire(timeout=LOCK_SECONDS)
        except Timeout as error:
            raise SkillscapeError(f"another run has held {self.lock_file} for {LOCK_SECONDS:g} seconds") from error
        except OSError as error:
            raise SkillscapeError(f"{self.lock_file} cannot be locked: {cause(error)}") from error
        try:
            yield
        finally:
            lock.release()
