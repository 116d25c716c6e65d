"""From a JSON value to the record of one run. Generators name the same things differently; usual names come first."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from tuiapp.core.base.text import one_line, plural, printable
from tuiapp.features.evals.model import SIDE_NAMES, Assertion, Run, side_name
from tuiapp.features.evals.notation import decimal

Fields = Mapping[str, object]

_LISTS = ("expectations", "assertion_results", "assertions", "results", "checks", "grades")
_TEXTS = ("text", "description", "assertion", "expectation", "name")
_EVIDENCE = ("evidence", "reason", "reasoning", "details", "notes")
_VERDICTS = {"pass": True, "passed": True, "fail": False, "failed": False}
_PASSED = ("passed", "pass_count", "passed_count", "assertions_passed")
_TOTAL = ("total", "total_count", "assertions_total", "total_assertions")
_TOKENS = ("total_tokens", "tokens")
_PER_SECOND = {
    "total_duration_seconds": 1,
    "duration_seconds": 1,
    "duration_ms": 1000,
    "time_seconds": 1,
    "duration": 1,
    "elapsed_seconds": 1,
    "elapsed_s": 1,
    "elapsed_ms": 1000,
}
# Within these, no sum or ratio can overflow.
_SMALLEST, _LARGEST = 1e-6, 1e15
_ROUNDING = 0.01


def fields(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def number(value: object) -> float | None:
    """A finite number, also when it was written in quotes."""
    if isinstance(value, str):
        try:
            value = float(value)
        except ValueError:
            return None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return float(value) if abs(value) < _LARGEST else None


def measured(value: object) -> float | None:
    """Generators write 0 for what they do not know."""
    found = number(value)
    return found if found is not None and found >= _SMALLEST else None


def label(source: Fields, *keys: str) -> str:
    """The first of these fields that holds text or a number, on one line."""
    for key in keys:
        value = source.get(key)
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) in (str, int, float) and (text := printable(one_line(str(value)))):
            return text
    return ""


def sides(source: Fields) -> dict[str, Fields]:
    """The objects that are filed under the name of a configuration."""
    named = ((side_name(key), value) for key, value in source.items())
    return {name: value for name, value in named if name in SIDE_NAMES and isinstance(value, dict)}


def read_cost(value: object, file: str) -> Run:
    source = fields(value)
    parts = [fields(source.get("result")), source, fields(source.get("timing"))]
    tokens = (measured(part[key]) for part in parts for key in _TOKENS if key in part)
    seconds = (
        found / unit
        for part in parts
        for key, unit in _PER_SECOND.items()
        if key in part and (found := measured(part[key]))
    )
    return Run(file=file, tokens=next(filter(None, tokens), None), seconds=next(seconds, None))


def read_run(value: object, file: str) -> Run:
    """A grading, or one run of a benchmark."""
    source = {"expectations": value} if isinstance(value, list) else fields(value)
    listed = next((found for key in _LISTS if isinstance(found := source.get(key), list) and found), [])
    assertions = tuple(filter(None, map(_assertion, listed)))
    rate, doubts = _rate([fields(source.get("summary")), fields(source.get("result")), source], assertions)
    if left_out := len(listed) - len(assertions):
        doubts.append(f"has {plural(left_out, 'assertion')} with no true or false verdict, left out")
    return replace(read_cost(source, file), pass_rate=rate, assertions=assertions, doubt="; ".join(doubts))


def completed(run: Run, other: Run) -> Run:
    """`run`, with what it lacks taken from `other`."""
    graded = run if run.pass_rate is not None or other.pass_rate is None else other
    return replace(
        graded,
        number=run.number,
        tokens=run.tokens or other.tokens,
        seconds=run.seconds or other.seconds,
        assertions=run.assertions or other.assertions,
    )


def _assertion(value: object) -> Assertion | None:
    source = fields(value)
    passed = source.get("passed", source.get("pass"))
    if "passed" not in source and passed is None:
        passed = _VERDICTS.get(label(source, "status", "result", "verdict").lower())
    if not isinstance(passed, bool):
        return None
    evidence = next((found for key in _EVIDENCE if (found := source.get(key))), "")
    lines = "\n".join(map(str, evidence)) if isinstance(evidence, list) else str(evidence)
    name, text = label(source, "id"), label(source, *_TEXTS)
    return Assertion(name, text or name, passed, printable(lines.replace("\r\n", "\n")), source.get("core") is True)


def _first_number(source: Fields, keys: Iterable[str]) -> float | None:
    return next((found for key in keys if (found := number(source.get(key))) is not None), None)


def _counts(source: Fields) -> tuple[float, float] | None:
    passed, total = _first_number(source, _PASSED), _first_number(source, _TOTAL)
    if total is None and passed is not None and source.get("pass_rate") is None:
        failed = number(source.get("failed"))
        total = None if failed is None else passed + failed
    return (passed, total) if passed is not None and total is not None and total >= _SMALLEST else None


def _stated_rate(source: Fields) -> float | None:
    written = source.get("pass_rate")
    if isinstance(written, str) and written.endswith("%"):
        percent = number(written[:-1])
        return None if percent is None else percent / 100
    rate = number(written)
    # skill-creator writes 0 of 0 with a rate of 0 for a grading that has no summary.
    return None if rate == 0 and source.get("total") == 0 else rate


def _rate(parts: list[Fields], assertions: tuple[Assertion, ...]) -> tuple[float | None, list[str]]:
    passed = sum(each.passed for each in assertions)
    counted = passed / len(assertions) if assertions else None
    if counts := next(filter(None, map(_counts, parts)), None):
        rate, stated = counts[0] / counts[1], f"{counts[0]:g} of {counts[1]:g} passed"
        agrees = counts == (passed, len(assertions))
    elif (written := next((found for part in parts if (found := _stated_rate(part)) is not None), None)) is not None:
        rate, stated = written, f"a pass rate of {decimal(written)}"
        agrees = abs(rate - (counted or 0)) < _ROUNDING
    else:
        return counted, []
    if agrees or not assertions:
        return rate, []
    return rate, [f"states {stated} while its list shows {passed} of {len(assertions)}; the stated figure is used"]
