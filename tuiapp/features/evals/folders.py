"""The eval folders of an iteration: `[runs/]<eval>/<config>/[run-N/]`."""

import re

from msgspec.structs import replace

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.text import printable
from tuiapp.core.files.walk import Listing
from tuiapp.features.evals.disk import Disk
from tuiapp.features.evals.identity import identify, natural_order
from tuiapp.features.evals.model import SIDE_NAMES, Recorded, Run, side_name
from tuiapp.features.evals.records import completed, fields, label, read_cost, read_run, sides

GRADING, TIMING, METADATA = "grading.json", "timing.json", "eval_metadata.json"
_RUN = re.compile(r"run[-_ ]?([0-9]{1,9})", re.IGNORECASE)


def eval_folders(disk: Disk, iteration: str) -> list[str]:
    """The paths, from the iteration, that may each hold an eval."""
    names = [name for name in disk.listing(iteration).folders if not name.startswith(".")]
    if "runs" in names:
        names += [f"runs/{name}" for name in disk.listing(f"{iteration}/runs").folders]
    return names


def is_numbered(run: Run) -> bool:
    """Whether a run that was read from a folder has one of its own."""
    return bool(_RUN.fullmatch(run.file.split("/")[-2]))


def holds_sides(disk: Disk, folder: str) -> bool:
    """Whether it is an eval's folder. `baseline` alone may be anything, so it must hold a run."""
    names = {side_name(name): name for name in disk.listing(folder).folders}
    if not names.keys().isdisjoint(set(SIDE_NAMES) - {"baseline"}):
        return True
    return "baseline" in names and _holds_runs(disk.listing(f"{folder}/{names['baseline']}"))


def _holds_runs(listing: Listing) -> bool:
    return GRADING in listing.files or any(map(_RUN.fullmatch, listing.folders))


class FolderReader:
    """Its paths start at `home`, the folder that holds the iteration."""

    def __init__(self, disk: Disk, home: str) -> None:
        self._disk, self._home = disk, home
        self.warnings: list[str] = []
        self.skipped: dict[str, str] = {}
        """The warning for each path."""
        self.ignored: set[str] = set()

    def evals(self, iteration: str) -> list[Recorded]:
        self._listing(iteration)
        names = sorted(eval_folders(self._disk, f"{self._home}/{iteration}"), key=natural_order)
        return [each for name in names if (each := self._eval(f"{iteration}/{name}")).runs]

    def json(self, folder: str, name: str) -> object:
        """None if the file is not there, or is broken and has been warned about."""
        if name not in self._disk.listing(f"{self._home}/{folder}").files:
            return None
        try:
            return self._disk.json(f"{self._home}/{folder}/{name}") or {}
        except Unreadable as error:
            self.skip(f"{folder}/{name}", str(error))
            return None

    def skip(self, path: str, cause: str) -> None:
        path = printable(path)
        self.skipped[path] = f"{path} is skipped: {cause}"
        self.warnings.append(self.skipped[path])

    def _listing(self, folder: str) -> Listing:
        listing = self._disk.listing(f"{self._home}/{folder}")
        if listing.problem:
            self.skip(folder, listing.problem)
        return listing

    def _eval(self, folder: str) -> Recorded:
        runs: dict[str, dict[int, Run]] = {}
        metadata = self.json(folder, METADATA)
        for name in self._listing(folder).folders:
            path = f"{folder}/{name}"
            if side_name(name) in SIDE_NAMES:
                runs[side_name(name)] = self._runs(path)
                metadata = metadata or self.json(path, METADATA)
            elif name != "outputs" and _holds_runs(self._listing(path)):
                self.ignored.add(name)
        # Some graders write one file for both sides.
        for side, grading in sides(fields(self.json(folder, GRADING))).items():
            both = read_run(grading, printable(f"{folder}/{GRADING}"))
            own = runs.setdefault(side, {})
            own[1] = completed(own.get(1, both), both)
        stated = fields(metadata)
        return Recorded(identify(label(stated, "eval_id"), label(stated, "eval_name"), folder.rpartition("/")[2]), runs)

    def _runs(self, folder: str) -> dict[int, Run]:
        numbered = {int(match[1]): name for name in self._listing(folder).folders if (match := _RUN.fullmatch(name))}
        runs = {number: replace(self._run(f"{folder}/{name}"), number=number) for number, name in numbered.items()}
        if not runs:
            return {1: self._run(folder)}
        # Files left beside the run folders are those of the first run, from before it was moved into its own.
        first = min(runs)
        return runs | {first: completed(runs[first], self._run(folder))}

    def _run(self, folder: str) -> Run:
        grading, timing = self.json(folder, GRADING), self.json(folder, TIMING)
        run = read_run(grading, printable(f"{folder}/{GRADING}"))
        if timing is not None and not isinstance(timing, dict):
            self.skip(f"{folder}/{TIMING}", "its shape is unknown (expected total_tokens and a duration)")
        if grading is not None and run.pass_rate is None:
            self.skip(run.file, "it has no graded assertions and no pass rate")
        return completed(read_cost(timing, run.file), run)
