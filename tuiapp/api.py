"""The public Python API. Each function returns the plain data that the command line prints as JSON.

Keyword arguments are settings, as in `.skillscape.toml`. Nothing here writes a file. `docs/api.md` is the contract.
"""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from tuiapp.core.analysis.chains.given import InvalidChains, given_chains
from tuiapp.core.analysis.chains.search import Chain, focused_chains
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.discovery.locate import locate
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.workspace import Workspace
from tuiapp.report.chain_report import context_data, dependency_data, depth_data, detect_data
from tuiapp.report.finding_data import check_data
from tuiapp.report.snapshot_data import snapshot_data

__all__ = [
    "SkillscapeError",
    "analyze",
    "analyze_chain_depth",
    "check",
    "detect_agent_chains",
    "estimate_chain_context",
    "map_chain_dependencies",
]

Result = dict[str, Any]
Location = str | os.PathLike[str]

_RESOLUTIONS = {
    "invalid_project": "Give the folder of a plugin, a marketplace or a project.",
    "invalid_chain_data": "Pass the chains that detect_agent_chains returns for this project, unchanged.",
    "script_failed": "Mend the cause that the message names, then try again.",
}


def analyze(path: Location, **settings: object) -> Result:
    """The result of `skillscape analyze`. Raises `SkillscapeError` for unusable input."""
    snapshot = Workspace(locate(Path(path)), settings).load()
    return _as_printed(snapshot_data(snapshot, snapshot.focused))


def check(path: Location, **settings: object) -> Result:
    """The result of `skillscape check`. Raises `SkillscapeError` for unusable input."""
    snapshot = Workspace(locate(Path(path)), settings).load()
    return _as_printed(check_data(snapshot, snapshot.focused_findings))


def detect_agent_chains(path: Location, **settings: object) -> Result:
    """Every agent chain in a folder. The other three operations take this result, or some of its `chains`."""
    return _operation("detect-agent-chains", path, settings, focused_chains, detect_data)


def analyze_chain_depth(path: Location, chains: object, **settings: object) -> Result:
    """The depth of each chain, and how hard it would be to refactor."""
    return _operation("analyze-chain-depth", path, settings, lambda found: given_chains(found, chains), depth_data)


def map_chain_dependencies(path: Location, chains: object, **settings: object) -> Result:
    """The chains as one graph, with the data passed and what could run in parallel."""
    name = "map-chain-dependencies"
    return _operation(name, path, settings, lambda found: given_chains(found, chains), dependency_data)


def estimate_chain_context(path: Location, chains: object, **settings: object) -> Result:
    """What each chain costs in context, now and under one manager."""
    return _operation("estimate-chain-context", path, settings, lambda found: given_chains(found, chains), context_data)


def _as_printed(data: Result) -> Result:
    """With lists for tuples, and sharing nothing with the snapshot."""
    plain: Result = json.loads(json.dumps(data))
    return plain


def _operation(
    name: str,
    path: Location,
    settings: dict[str, object],
    choose: Callable[[Snapshot], Sequence[Chain]],
    report: Callable[[Snapshot, Sequence[Chain]], Result],
) -> Result:
    """A chain operation gives its errors as results."""
    if not isinstance(path, str | os.PathLike) or not os.path.isdir(os.path.expanduser(path)):
        return _error("invalid_project", f"{path} is missing or is not a folder.")
    try:
        snapshot = Workspace(locate(Path(path)), settings).complete()
        return report(snapshot, choose(snapshot))
    except InvalidChains as error:
        return _error("invalid_chain_data", str(error))
    except (SkillscapeError, OSError) as error:
        return _error("script_failed", str(error)) | {"script": name}


def _error(kind: str, message: str) -> Result:
    return {"status": "error", "error": kind, "message": message, "resolution": _RESOLUTIONS[kind]}
