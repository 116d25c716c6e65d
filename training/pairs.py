"""Labelled (source, target) pairs, each with the features of every place where the source names the target."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from training.examples import read_examples, write_plugin
from tuiapp.core.discovery.locate import locate
from tuiapp.core.link.calls import CallResolver
from tuiapp.core.link.names.index import NameIndex
from tuiapp.core.link.wording.features import features_of
from tuiapp.core.link.wording.score import exact_verdict
from tuiapp.core.workspace import Workspace

INVENTED = "invented"


@dataclass
class Place:
    line: int
    features: set[str]
    exact: bool | None
    """What an exact rule says of it, if one does."""


@dataclass
class Pair:
    repo: str
    source: str
    target: str
    is_call: bool
    is_arguable: bool
    is_measured: bool
    lines: set[int]
    """Where the labels say that the call is made."""
    places: list[Place]


def read_labels(path: Path, *, measured: bool) -> list[dict]:
    return [json.loads(line) | {"measured": measured} for line in path.read_text("utf-8").splitlines() if line]


def labelled_pairs(corpus: Path, rows: list[dict]) -> list[Pair]:
    pairs = []
    for repo in sorted({row["repo"] for row in rows}):
        reader = _Reader(corpus / repo)
        for row in (row for row in rows if row["repo"] == repo):
            places = reader.places(row["source"])
            calls = {each["target"]: {each["line"], *each.get("lines", ())} for each in row["invokes"]}
            for target in sorted(places.keys() | calls.keys()):
                is_arguable = target in row["either"] and target not in calls
                answer = target in calls, is_arguable, row["measured"], calls.get(target, set())
                pairs.append(Pair(repo, row["source"], target, *answer, places[target]))
    return pairs


def invented_pairs() -> Iterator[Pair]:
    with tempfile.TemporaryDirectory() as folder:
        reader = _Reader(write_plugin(Path(folder)))
        for each in read_examples():
            for target, places in reader.places(each.path).items():
                lines = {place.line for place in places}
                yield Pair(INVENTED, each.path, target, each.answer != "mention", False, False, lines, places)


class _Reader:
    def __init__(self, root: Path) -> None:
        workspace = Workspace(locate(root), cached=True, all_phases=False)
        self._snapshot = snapshot = workspace.load()
        index = NameIndex(snapshot.components.values(), snapshot.plugins)
        self._resolver = CallResolver(workspace.tree, snapshot.components, index)

    def places(self, source: str) -> dict[str, list[Place]]:
        found = defaultdict(list)
        component = self._snapshot.components.get(source)
        for naming in self._resolver.namings(component) if component else ():
            if naming.entry and naming.source == source:
                features = features_of(naming.use, naming.target_kind)
                exact = naming.fixed_verdict() or exact_verdict(naming.use, features)
                found[naming.entry.id].append(Place(naming.span.line, features, exact and exact.answer == "call"))
        return found
