"""One iteration: its folders and its benchmark, joined."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import count

from msgspec.structs import replace

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.text import plural, printable
from tuiapp.features.evals.benchmark import BENCHMARK, Benchmark, read_benchmark
from tuiapp.features.evals.disk import Disk
from tuiapp.features.evals.folders import GRADING, TIMING, FolderReader, is_numbered
from tuiapp.features.evals.host_runner import AGGREGATE, read_aggregate
from tuiapp.features.evals.identity import by_fingerprint, by_id, by_likely_id, by_name, listing_order, merged, pair_up
from tuiapp.features.evals.model import (
    BASELINE_NAMES,
    SKILL_NAMES,
    Eval,
    Identity,
    Iteration,
    Recorded,
    Run,
    Side,
    Stored,
    mean,
)
from tuiapp.features.evals.notation import decimal, denoised
from tuiapp.features.evals.records import completed

_NUMBERED = re.compile(r"iter(?:ation)?[-_ ]?([0-9]{1,9})", re.IGNORECASE)


def iteration_number(name: str) -> int | None:
    match = _NUMBERED.fullmatch(name)
    return int(match[1]) if match else None


def read_iteration(disk: Disk, folder: str) -> Iteration:
    """`folder` may also be the file that `claude plugin eval --json` wrote."""
    home, name = os.path.split(folder)
    reader, is_file = FolderReader(disk, home), os.path.isfile(folder)
    if is_file or AGGREGATE in disk.listing(folder).files:
        benchmark = _aggregate(disk, reader, home, name if is_file else f"{name}/{AGGREGATE}")
        recorded = benchmark.evals
    else:
        benchmark = _benchmark(reader, name)
        recorded = _joined(reader.evals(name), benchmark)
    graded = {side for each in recorded for side, runs in each.runs.items() if any(map(_is_graded, runs.values()))}
    # Stored means stand in only when no run of either side was recorded.
    present = graded if _first(graded, (*SKILL_NAMES, *BASELINE_NAMES)) else benchmark.stored
    skill, baseline = _first(present, SKILL_NAMES), _first(present, BASELINE_NAMES)
    ignored = sorted(printable(each) for each in (graded | reader.ignored) - {skill, baseline})
    warnings = reader.warnings
    evals = _evals(recorded, skill or SKILL_NAMES[0], baseline or BASELINE_NAMES[0], reader)
    if not skill and (ignored or baseline or not warnings):
        others = f", only of {', '.join(filter(None, (baseline, *ignored)))}" if ignored or baseline else ""
        warnings.append(f"{name} has no graded run of {' or '.join(SKILL_NAMES)}{others}")
    return Iteration(
        name=printable(name),
        number=iteration_number(name),
        in_sequence=benchmark.in_sequence,
        skill_name=benchmark.skill_name,
        made_up=benchmark.made_up,
        skill_side=skill,
        baseline_side=baseline,
        ignored=tuple(ignored),
        evals=evals,
        stored_skill=benchmark.stored.get(SKILL_NAMES[0] if benchmark.compact else skill, Stored()),
        stored_baseline=benchmark.stored.get(baseline, Stored()),
        stored_evals=benchmark.stated_evals,
        broken=tuple(reader.skipped.values()),
        warnings=tuple(dict.fromkeys(map(printable, warnings))),
    )


def numbered_in_sequence(iterations: list[Iteration]) -> list[Iteration]:
    """With numbers for the host runner's finished results, so that they are compared, unless others have numbers."""
    if any(each.number is not None for each in iterations):
        return iterations
    numbers = count(1)
    return [replace(each, number=next(numbers)) if each.in_sequence else each for each in iterations]


def _aggregate(disk: Disk, reader: FolderReader, home: str, file: str) -> Benchmark:
    try:
        benchmark = read_aggregate(disk.json(os.path.join(home, file)), printable(file))
    except Unreadable as error:
        reader.skip(file, str(error))
        return Benchmark()
    reader.warnings += benchmark.warnings
    return benchmark


def _benchmark(reader: FolderReader, iteration: str) -> Benchmark:
    value, file = reader.json(iteration, BENCHMARK), f"{iteration}/{BENCHMARK}"
    try:
        benchmark = Benchmark() if value is None else read_benchmark(value, printable(file))
    except Unreadable as error:
        reader.skip(file, str(error))
        return Benchmark()
    if benchmark.skipped:
        entries = plural(benchmark.skipped, "entry", "entries")
        reader.warnings.append(f"{file} has {entries} with no eval or no configuration, left out")
    return benchmark


def _first(present: Collection[str], names: Iterable[str]) -> str:
    return next((name for name in names if name in present), "")


def _is_graded(run: Run) -> bool:
    return run.pass_rate is not None and 0 <= run.pass_rate <= 1


def _joined(folders: list[Recorded], benchmark: Benchmark) -> list[Recorded]:
    """Folder values win; the benchmark supplies missing values, runs and evals."""
    on_disk = {side for each in folders for side in each.runs}
    roles = {"with_skill": _first(on_disk, SKILL_NAMES), "baseline": _first(on_disk, BASELINE_NAMES)}
    theirs, ours = list(map(_fingerprinted, benchmark.evals)), list(map(_fingerprinted, folders))
    pairs = pair_up(theirs, ours, (by_id, by_name, by_likely_id, by_fingerprint))
    evals = list(folders)
    for index, summarised in enumerate(benchmark.evals):
        if index in pairs:
            joined = folders[pairs[index]]
            joined.identity = merged(joined.identity, summarised.identity)
        else:
            evals.append(joined := Recorded(summarised.identity))
        for side, runs in summarised.runs.items():
            _supply(joined.runs.setdefault((benchmark.compact and roles.get(side)) or side, {}), runs)
    return evals


def _fingerprinted(recorded: Recorded) -> Identity:
    runs = recorded.runs.get(_first(recorded.runs, SKILL_NAMES))
    return replace(recorded.identity, fingerprint=runs[min(runs)].assertions if runs else ())


def _supply(runs: dict[int, Run], others: dict[int, Run]) -> None:
    if len(runs) == len(others) == 1 and _may_be_same(*runs.values(), *others.values()):
        # A rerun is often numbered on from the last iteration in the benchmark alone. Twice would be a false repeat.
        others = dict(zip(runs, others.values(), strict=True))
    for number, other in others.items():
        runs[number] = completed(runs[number], other) if number in runs else other


def _may_be_same(run: Run, other: Run) -> bool:
    pairs = ((run.pass_rate, other.pass_rate), (run.tokens, other.tokens))
    verdicts = [[each.passed for each in one.assertions] for one in (run, other)]
    same_verdicts = not all(verdicts) or verdicts[0] == verdicts[1]
    same_figures = all(a is None or b is None or denoised(a - b) == 0 for a, b in pairs)
    return same_verdicts and same_figures and not is_numbered(run)


def _evals(recorded: list[Recorded], skill: str, baseline: str, reader: FolderReader) -> tuple[Eval, ...]:
    evals = []
    names: Counter[str] = Counter()
    for each in sorted(recorded, key=lambda each: listing_order(each.identity)):
        names[name := each.identity.name] += 1
        identity = replace(each.identity, name=f"{name} ({names[name]})") if names[name] > 1 else each.identity
        ours, theirs = (_side(each, side, reader) for side in (skill, baseline))
        if ours.runs:
            evals.append(Eval(identity, ours, theirs))
        elif theirs.runs:
            reader.warnings.append(f"{name} is left out: it has a graded run of {baseline} but none of {skill}")
    return tuple(evals)


def _side(recorded: Recorded, side: str, reader: FolderReader) -> Side:
    runs = []
    for number, run in sorted(recorded.runs.get(side, {}).items()):
        where, is_shared = run.file, not run.file.endswith((GRADING, TIMING))
        if is_shared:
            where += f" ({recorded.identity.name}, {side}, run {number})"
        if _is_graded(run):
            runs.append(run)
            reader.warnings += [f"{where} {run.doubt}"] if run.doubt else []
        elif run.pass_rate is not None:
            reader.warnings.append(f"{where} is dropped: its pass rate of {decimal(run.pass_rate)} is outside 0 to 1")
        elif run.file not in reader.skipped:
            cause = "has no assertions and no pass rate" if is_shared else "is missing"
            reader.warnings.append(f"{where} {cause}, so the run is dropped")
    rate, tokens = mean(run.pass_rate for run in runs), mean(run.tokens for run in runs)
    return Side(tuple(runs), rate, tokens, mean(run.seconds for run in runs))
