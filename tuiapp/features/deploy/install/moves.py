"""The moves of one skill's folder, and what each state after a kill means.

Every change is a rename, so a folder is always whole. With an atomic swap, the new folder goes to the backup's
place and is exchanged with the live one: the old folder is never anywhere but in the target or the backup.
"""

import errno
from contextlib import suppress
from os.path import lexists
from pathlib import Path

from msgspec import Struct

from tuiapp.features.deploy.install import system
from tuiapp.features.deploy.install.target import Target
from tuiapp.features.deploy.model.contents import hash_at
from tuiapp.features.deploy.model.names import folders_above
from tuiapp.features.deploy.model.stored import Move, Run

REJECTED = ".rejected"


def incoming_path(target: Target, run: Run, name: str) -> Path:
    """A deploy installs a staged copy; a rollback installs the very folder that the deploy displaced."""
    return (target.backups / run.undoes if run.undoes else target.staging / run.id) / name


class MovePaths(Struct, frozen=True):
    target: Target
    move: Move
    incoming: Path
    live: Path
    backup: Path
    rejected: Path

    @classmethod
    def of(cls, target: Target, run: Run, move: Move) -> "MovePaths":
        kept = target.backups / run.id
        incoming = incoming_path(target, run, move.name)
        return cls(target, move, incoming, target.root / move.name, kept / move.name, kept / REJECTED / move.name)

    def obstacle(self) -> str:
        paths = (self.live, self.incoming, self.backup, self.rejected)
        return next(filter(None, map(self.target.obstacle, paths)), "")

    def make(self) -> None:
        """Make the move. After an `OSError`, `restore` undoes any half of it."""
        if obstacle := self.obstacle():
            raise OSError(errno.ENOTDIR, f"{obstacle} is a link or a file")
        if self.move.before and self.move.after:
            system.move(self.incoming, self.backup)
            if system.exchange(self.backup, self.live):
                return
            system.move(self.backup, self.incoming)
        if self.move.before:
            system.move(self.live, self.backup)
        if self.move.after:
            system.move(self.incoming, self.live)

    def reject(self) -> None:
        """Take out a folder that failed its check. It is kept, since the user may have just written to it."""
        system.move(self.live, self.rejected)
        self.restore()

    def was_made(self) -> bool:
        """Whether the move is complete, judged so that edits made after a kill do not mislead. Writes nothing."""
        move = self.move
        if move.before == move.after:
            return True
        if self.obstacle() or (move.before and not lexists(self.backup)):
            return False
        if not move.after:
            return True
        return lexists(self.live) and not (lexists(self.incoming) or lexists(self.rejected) or self._awaits_swap())

    def restore(self) -> None:
        """Put back what a move that was not made has displaced."""
        if self.obstacle() or not lexists(self.backup):
            return
        if self._awaits_swap():
            system.move(self.backup, self.incoming)
        elif not lexists(self.live):
            system.move(self.backup, self.live)

    def tidy(self) -> None:
        """Remove the folders above a hierarchical skill that were left empty."""
        if not self.obstacle():
            with suppress(OSError):
                for folder in reversed(list(folders_above(self.move.name))):
                    (self.target.root / folder).rmdir()

    def _awaits_swap(self) -> bool:
        return lexists(self.backup) and not lexists(self.incoming) and hash_at(self.backup) == self.move.after
