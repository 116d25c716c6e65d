"""`benchmark.json`, in the compact shape and in skill-creator's."""

import re

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.base.errors import Unreadable
from tuiapp.features.evals.identity import identify, merged
from tuiapp.features.evals.model import SKILL_NAMES, Recorded, Run, Side, Stored, side_name
from tuiapp.features.evals.records import Fields, fields, label, measured, number, read_run, sides

BENCHMARK = "benchmark.json"
_LISTS = ("runs", "eval_results", "per_eval", "evals", "results")
_PLACEHOLDER = re.compile(r"<.*>|\{.*\}|\[.*\]|unknown|n/a|todo", re.IGNORECASE)


class Benchmark(Struct, frozen=True, kw_only=True):
    skill_name: str = ""
    made_up: bool = False
    evals: list[Recorded] = []
    stored: dict[str, Stored] = {}
    """By configuration."""
    stated_evals: int = 0
    compact: bool = False
    """Its `with_skill` and `baseline` then name roles, whatever the folders call them."""
    skipped: int = 0
    """Entries that name no configuration."""
    warnings: tuple[str, ...] = ()
    in_sequence: bool = False
    """A finished run of the host's runner, which names its results by their time."""


def stated_skill(value: object) -> str:
    source = fields(value)
    name = label(fields(source.get("metadata")), "skill_name") or label(source, "skill_name", "skill")
    return "" if _PLACEHOLDER.fullmatch(name) else name


def read_benchmark(value: object, file: str) -> Benchmark:
    """Raises `Unreadable` if it holds neither runs nor means."""
    source = fields(value)
    metadata = fields(source.get("metadata"))
    lists = (_evals(found, file) for key in _LISTS if isinstance(found := source.get(key), list))
    evals, skipped = next((found for found in lists if found[0]), ([], 0))
    stored = _stored(source)
    if not evals and not stored:
        raise Unreadable("its shape is unknown (expected runs, eval_results, run_summary or summary)")
    evals_run = metadata.get("evals_run")
    return Benchmark(
        skill_name=stated_skill(source),
        made_up=metadata.get("made_up", source.get("made_up")) is True,
        evals=evals,
        stored=stored,
        stated_evals=len(evals_run) if isinstance(evals_run, list) else 0,
        compact="eval_results" in source,
        skipped=skipped,
    )


def _evals(entries: list[object], file: str) -> tuple[list[Recorded], int]:
    evals: dict[str, Recorded] = {}
    skipped = 0
    for position, entry in enumerate(map(fields, entries)):
        configuration = side_name(label(entry, "configuration", "config", "variant"))
        runs = {configuration: entry} if configuration else sides(entry)
        eval_id = label(entry, "eval_id") if configuration else label(entry, "eval_id", "id")
        name = label(entry, "eval_name", "eval", "name")
        if not runs or (configuration and not eval_id and not name):
            skipped += 1
            continue
        identity = identify(eval_id, name or ("" if eval_id else f"entry {position + 1}"))
        recorded = evals.setdefault(identity.id or min(identity.aliases), Recorded(identity))
        recorded.identity = merged(recorded.identity, identity)
        for side, run in runs.items():
            _add(recorded.runs.setdefault(side, {}), read_run(run, file), number(run.get("run_number")))
    return list(evals.values()), skipped


def _add(runs: dict[int, Run], run: Run, stated: float | None) -> None:
    """A run takes the next free number if it has none, or one that a different run has."""
    position = len(runs) + 1 if stated is None else int(stated)
    if stated is not None and runs.get(position) == replace(run, number=position):
        return
    if position in runs:
        position = max(runs) + 1
    runs[position] = replace(run, number=position)


def _stored(source: Fields) -> dict[str, Stored]:
    summary, by_side = fields(source.get("summary")), source.get("run_summary")
    if isinstance(by_side, list):
        by_side = {label(fields(each), "configuration"): each for each in by_side}
    summaries = sides(fields(by_side)) or sides(summary) or {SKILL_NAMES[0]: summary}
    stored = {name: _summary(each) for name, each in summaries.items()}
    return {name: each for name, each in stored.items() if each.means.pass_rate is not None}


def _summary(source: Fields) -> Stored:
    def mean(key: str) -> object:
        value = source.get(key, source.get(f"mean_{key}"))
        return value.get("mean") if isinstance(value, dict) else value

    seconds = measured(mean("time_seconds")) or measured(mean("duration_seconds"))
    means = Side(pass_rate=_share(mean("pass_rate")), tokens=measured(mean("tokens")), seconds=seconds)
    return Stored(means, _share(fields(source.get("pass_rate")).get("stddev")))


def _share(value: object) -> float | None:
    found = number(value)
    return found if found is not None and 0 <= found <= 1 else None
