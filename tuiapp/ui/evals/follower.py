"""The thread that reads eval results, and reads them again as files land."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass

from msgspec import Struct
from textual.message import Message

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.features.evals.analysis import Analysis, NoResults, analyse_path, analyse_skill
from tuiapp.features.evals.disk import Disk
from tuiapp.features.evals.notation import PERCENTAGES
from tuiapp.features.evals.owners import Skill, results_by_skill
from tuiapp.ui.live import Crashed


class Request(Struct, frozen=True):
    skills: tuple[Skill, ...] = ()
    """All that could own results."""
    subject: Skill | str | tuple[Skill, ...] = ()
    """A skill, a path, or the first of several skills that has results."""
    iteration: str | None = None
    """None follows the newest."""

    def analyse(self, disk: Disk) -> Analysis:
        subject = self.subject
        if isinstance(subject, tuple):
            found = results_by_skill(disk, self.skills, subject)
            if not found:
                raise NoResults("or beside these skills" if subject else "this selection, which has no skill")
            subject = next(iter(found)) or found[None][0].folder
        if isinstance(subject, Skill):
            return analyse_skill(disk, subject, self.skills, self.iteration, PERCENTAGES)
        return analyse_path(disk, subject, self.iteration, PERCENTAGES)


@dataclass
class Analysed(Message):
    request: Request
    outcome: Analysis | SkillscapeError


class Follower(threading.Thread):
    def __init__(self, request: Request, post: Callable[[Message], object]) -> None:
        super().__init__(name="skillscape-evals", daemon=True)
        self.request = request
        self.stopping = threading.Event()
        self._post = post

    def run(self) -> None:
        try:
            while not self.stopping.is_set():
                disk = Disk()
                try:
                    self._post(Analysed(self.request, self.request.analyse(disk)))
                except SkillscapeError as error:
                    self._post(Analysed(self.request, error))
                disk.wait_for_change(self.stopping)
        except Exception as error:
            self._post(Crashed(error))
