"""The deployed skills beside those that the host has already: their joint listing, and duplicates."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from tuiapp.core.analysis.context.cost import is_counted
from tuiapp.core.analysis.context.listing import build_listing, host_settings
from tuiapp.core.base.settings import Settings
from tuiapp.core.discovery.layout import discover
from tuiapp.core.discovery.locate import config_folder
from tuiapp.core.files.reader import reader_at
from tuiapp.core.host.paths import SKILL_FILE
from tuiapp.core.link.sketch import skim, skim_component
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Plugin, Site
from tuiapp.core.model.scope import Scope, join
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.features.deploy.model.plan import ListingCost, Note, Step
from tuiapp.features.deploy.source.library import Library


class Neighbours:
    """What `context` would count at the target after the run: its project, the user's folder, or the target alone."""

    def __init__(self, library: Library, target: Path, steps: Iterable[Step], settings: Settings) -> None:
        self._library = library
        self._target = target
        self._settings = settings
        self._steps = [step for step in steps if step.action in ("add", "update", "keep", "prune")]
        home = config_folder().resolve()
        self._installed = _skim(Scope(root=home, boundary=home, installed=True), settings)
        root = target.parent if target.name == "skills" and target.parent.name == ".claude" else target
        self._around = (
            self._installed if target == home / "skills" else _skim(Scope(root=root, boundary=root), settings)
        )

    def listing_cost(self) -> ListingCost:
        host, reader = host_settings(self._around), reader_at(self._library.root)
        folder = Plugin(id="target", name="", path=".", layout="user", host_settings=host)
        deployed = []
        for step in self._steps:
            if step.action != "prune":
                site = Site("skill", join(step.source_path, SKILL_FILE), folder.id, step.name.rpartition("/")[2])
                deployed.append(skim_component(site, folder, reader))
        own = build_listing(deployed, self._settings, host)
        # A skill hides the command of its name.
        names = {each.name for each in deployed}
        others = (each for each in self._staying(self._around) if each.host_name not in names)
        return ListingCost(
            deployed=own.characters,
            unlisted=len(deployed) - len(own.entries),
            others=build_listing(others, self._settings, host).characters,
            built_in=own.built_in,
            budget=own.budget,
        )

    def duplicate_notes(self) -> Iterator[Note]:
        """A skill duplicates another that has its name or its description."""
        known: dict[str, tuple[Component, Path]] = {}
        for snapshot in (self._installed, self._around):
            for each in self._staying(snapshot):
                if each.kind == "skill":
                    marks = (each.name, each.frontmatter.text("name"), each.frontmatter.text("description"))
                    known |= dict.fromkeys(filter(None, marks), (each, snapshot.scope.root / each.folder))
        for step in (step for step in self._steps if step.action != "prune" and known):
            frontmatter = self._library.profile(self._library.skills[step.source_path]).frontmatter
            marks = (step.name, frontmatter.text("name"), frontmatter.text("description"))
            if twin := next((known[mark] for mark in marks if mark in known), None):
                message = (
                    f"{step.name} duplicates the installed skill {twin[0].host_name}, in {os.path.normpath(twin[1])}"
                )
                yield Note("duplicate", message, step.source_path)

    def _staying(self, snapshot: Snapshot) -> Iterator[Component]:
        """What counts there, and is not replaced or removed by the run."""
        folder = Path(os.path.relpath(self._target, snapshot.scope.root)).as_posix()
        leaving = tuple(f"{join(folder, step.name)}/" for step in self._steps)
        counted = (each for each in snapshot.components.values() if is_counted(snapshot, each))
        return (each for each in counted if not each.path.startswith(leaving))


def _skim(scope: Scope, settings: Settings) -> Snapshot:
    return skim(scope, discover(scope)[1], settings)
