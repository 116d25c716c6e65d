"""Compares the source, the manifest and the target folder, to decide what happens to each skill."""

import os
from collections import defaultdict

from msgspec.structs import replace

from tuiapp.core.base.errors import cause
from tuiapp.features.deploy.install.target import Target
from tuiapp.features.deploy.model.contents import ITSELF, Contents, differing, read_contents
from tuiapp.features.deploy.model.names import folded, folders_above
from tuiapp.features.deploy.model.plan import Step
from tuiapp.features.deploy.model.request import Options
from tuiapp.features.deploy.model.stored import Entry


def inspect_target(target: Target, step: Step) -> tuple[Step, Contents | None]:
    """The step with what is found at its name. It is final, as a skip or a failure, if that cannot be known."""
    path = target.root / step.name
    if obstacle := target.obstacle(path):
        reason = f"not ours: {obstacle} is a link or a file, and nothing is written through it"
        return replace(step, state="conflict", action="skip", reason=reason), None
    try:
        found = read_contents(path)
    except OSError as error:
        return replace(step, state="broken", action="fail", reason=f"{path} cannot be read: {cause(error)}"), None
    return replace(step, found=found.hash if found else None), found


def edited_files(found: Contents, recorded: Entry | None, wanted: Contents | None = None) -> tuple[str, ...]:
    if ITSELF in found.files or not recorded:
        return ()
    edited = differing({path: file.digest for path, file in found.files.items()}, recorded.file_hashes)
    # The manifest has no run bit for each file, so a changed one shows only beside the wanted copy.
    others = wanted.files if wanted else {}
    flipped = (path for path, file in found.files.items() if others.get(path, file).executable != file.executable)
    return tuple(sorted({*edited, *flipped}))


class Comparer:
    def __init__(self, target: Target, entries: dict[str, Entry], options: Options) -> None:
        self._target = target
        self._options = options
        self._at = {folded(name): name for name in entries}
        self._below: dict[str, list[str]] = defaultdict(list)
        for name in entries:
            for folder in folders_above(name):
                self._below[folded(folder)].append(name)

    def wanted(self, step: Step) -> Step:
        """Decide for a skill of the source. The step comes as an `add`."""
        assert step.copy and step.entry
        if other := self._overlapping(step.name):
            reason = f"its place overlaps {other}, from an earlier deploy; remove that with --prune, then run again"
            return replace(step, state="conflict", action="skip", reason=reason)
        contents, entry, recorded = step.copy.contents, step.entry, step.recorded
        step, found = inspect_target(self._target, step)
        if not found:
            return step
        if not recorded or recorded.source_repository != entry.source_repository:
            origin = f"deployed from {recorded.source_repository}" if recorded else "not in the manifest"
            reason = f"not ours: {'a link or a file' if ITSELF in found.files else origin}"
            return self._unless_forced(replace(step, state="conflict", action="update", reason=reason))
        if found.hash == contents.hash:
            return replace(
                step, state="unchanged", action="keep", entry=replace(entry, deployed_at=recorded.deployed_at)
            )
        if found.hash == recorded.hash:
            return replace(step, state="changed", action="update", differing=differing(found.files, contents.files))
        reason = "edited: it is now a link or a file" if ITSELF in found.files else "edited"
        edited = edited_files(found, recorded, contents)
        return self._unless_forced(replace(step, state="edited", action="update", reason=reason, differing=edited))

    def gone(self, recorded: Entry) -> Step:
        """Decide for a deployed skill that has left the source."""
        step = Step(name=recorded.name, source_path=recorded.source_path, state="gone", action="prune")
        step, found = inspect_target(self._target, replace(step, recorded=recorded, reason="gone from the source"))
        if found and found.hash != recorded.hash:
            edited = edited_files(found, recorded)
            step = self._unless_forced(replace(step, reason="gone from the source, and edited", differing=edited))
        return replace(step, state="gone", action=step.action if self._options.prune else "leave")

    def _unless_forced(self, step: Step) -> Step:
        return step if self._options.force else replace(step, action="skip")

    def _overlapping(self, name: str) -> str:
        """A deployed skill above or below this name, or at it under another spelling."""
        key, root = folded(name), self._target.root
        others = [*(self._at.get(folder) for folder in folders_above(key)), *self._below.get(key, ())]
        if self._at.get(key, name) != name and os.path.lexists(root / name):
            others.append(self._at[key])
        return next((other for other in others if other and os.path.lexists(root / other)), "")
