"""Findings for CI: SARIF 2.1.0, and GitHub's workflow commands.

Both give paths from the repository's root, since that is where code hosts look for the files.
"""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from tuiapp import __version__
from tuiapp.core.checks.catalog import RULES, Rule
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.scope import Scope
from tuiapp.report.data import Data

_SARIF_LEVELS = {"error": "error", "warning": "warning", "advice": "note"}
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "advice": "notice"}
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
# In a SARIF message, square brackets would start a link and braces a placeholder.
_SARIF_ESCAPES = str.maketrans({"[": r"\[", "]": r"\]", "{": "{{", "}": "}}"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def sarif_data(scope: Scope, findings: Sequence[Finding]) -> Data:
    positions = {name: position for position, name in enumerate(RULES)}
    driver = {"name": "skillscape", "version": __version__, "rules": [_sarif_rule(rule) for rule in RULES.values()]}
    results = [_sarif_result(scope, finding, positions[finding.rule]) for finding in findings]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}],
    }


def _sarif_rule(rule: Rule) -> Data:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.explanation},
        "help": {"text": rule.explanation, "markdown": rule.explanation},
        "defaultConfiguration": {"level": _SARIF_LEVELS[rule.severity]},
    }


def _sarif_result(scope: Scope, finding: Finding, rule_index: int) -> Data:
    path = _real_path(scope, finding.path)
    region = {"startLine": finding.line}
    if finding.span:
        region |= {"startColumn": finding.span.column, "endColumn": finding.span.end_column}
    location = {"artifactLocation": {"uri": quote(os.fsencode(path))}, "region": region}
    written = _from_repository(scope, scope.root / finding.path)
    identity = hashlib.sha256(ascii((finding.rule, written, finding.subject)).encode()).hexdigest()
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _SARIF_LEVELS[finding.severity],
        "message": {"text": finding.message.translate(_SARIF_ESCAPES)},
        "locations": [{"physicalLocation": location}],
        # GitHub reads only the second.
        "partialFingerprints": {"identity/v1": identity[:32], "primaryLocationLineHash": f"{identity[:16]}:1"},
    }


def github_lines(scope: Scope, findings: Sequence[Finding]) -> list[str]:
    return [
        f"::{_GITHUB_LEVELS[each.severity]} file={_real_path(scope, each.path).translate(_PROPERTY_ESCAPES)},"
        f"line={each.line},{_github_columns(each)}title={each.rule}::{each.message.translate(_MESSAGE_ESCAPES)}"
        for each in findings
    ]


def _github_columns(finding: Finding) -> str:
    return f"col={finding.span.column},endColumn={finding.span.end_column}," if finding.span else ""


def _real_path(scope: Scope, path: str) -> str:
    """A code host shows no file through a symlink. A link that leads nowhere in the repository stands for itself."""
    file = scope.root / path
    for real in (Path(os.path.realpath(file)), Path(os.path.realpath(file.parent), file.name)):
        if real.is_relative_to(scope.boundary) and os.path.lexists(real):
            return _from_repository(scope, real)
    return _from_repository(scope, file)


def _from_repository(scope: Scope, file: Path) -> str:
    return Path(os.path.relpath(file, scope.boundary)).as_posix()
