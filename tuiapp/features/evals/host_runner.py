"""The results of `claude plugin eval`. A case is an eval, its arms are the sides, and a grader is an assertion."""

from msgspec.structs import replace

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.text import printable
from tuiapp.features.evals.benchmark import Benchmark
from tuiapp.features.evals.identity import identify
from tuiapp.features.evals.model import Assertion, Recorded, Run
from tuiapp.features.evals.records import Fields, fields, label, measured, number

AGGREGATE = "aggregate-result.json"
_SIDES = {"with": "with_skill", "without": "without_skill"}


def read_aggregate(value: object, file: str) -> Benchmark:
    """Raises `Unreadable` if it is no such result."""
    source = fields(value)
    if not isinstance(source.get("cases"), list):
        raise Unreadable("its shape is unknown (expected the cases of claude plugin eval)")
    warnings = []
    if (version := label(source, "schemaVersion")) not in ("", "1"):
        warnings.append(f"{file} has schemaVersion {version}, and is read as version 1")
    if partial := source.get("partial") is True:
        warnings.append(f"{file} is unfinished ({label(source, 'partialReason') or 'no reason given'})")
    evals = []
    for position, case in enumerate(_objects(source, "cases"), 1):
        name = label(case, "name", "dir") or f"case {position}"
        arms = {side: _objects(fields(case.get("arms")), arm) for arm, side in _SIDES.items()}
        if any(run.get("skippedPaidGraders") is True for runs in arms.values() for run in runs):
            warnings.append(f"{name} is not compared with its baseline: a run skipped its paid graders")
            del arms["without_skill"]
        runs = {
            side: {at: replace(_run(run, name, file), number=at) for at, run in enumerate(listed, 1)}
            for side, listed in arms.items()
        }
        evals.append(Recorded(identify(name=name), runs))
    plugins = (label(each, "name") for each in _objects(fields(source.get("suite")), "plugins"))
    return Benchmark(
        skill_name=", ".join(filter(None, plugins)), evals=evals, warnings=tuple(warnings), in_sequence=not partial
    )


def _objects(source: Fields, key: str) -> list[Fields]:
    found = source.get(key)
    return list(map(fields, found)) if isinstance(found, list) else []


def _run(run: Fields, case: str, file: str) -> Run:
    """Its rate is `score`, which weighs the graders. The runner records no tokens."""
    error = label(run, "error") or label(fields(run.get("error")), "message")
    scored = (each for each in _objects(run, "graders") if each.get("scored") is not False)
    return Run(
        file=file,
        pass_rate=number(run.get("score")),
        seconds=measured(run.get("durationSeconds")),
        assertions=tuple(_assertion(each, case) for each in scored if isinstance(each.get("passed"), bool)),
        doubt=f"ended in an error and was graded anyway: {error[:200]}" if error else "",
    )


def _assertion(grader: Fields, case: str) -> Assertion:
    """Graders of different cases often share a name, such as `criteria`, and nothing else."""
    text = f"{case}: {label(grader, 'name')}"
    return Assertion("", text, grader["passed"] is True, printable(str(grader.get("explanation") or "")), False)
