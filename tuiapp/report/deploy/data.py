"""A deploy's plan or outcome as JSON data."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import asdict

from tuiapp.core.base.text import printable
from tuiapp.features.deploy.model.plan import Outcome, SkillReference, Step
from tuiapp.features.deploy.source.library import Skill
from tuiapp.report.data import SCHEMA, Data


def deploy_data(outcome: Outcome) -> Data:
    plan, cost = outcome.plan, outcome.plan.listing
    files, size = plan.copied()
    rewritten, breaking, mendable = plan.reference_counts()
    return {
        "schema": SCHEMA,
        "action": plan.action,
        "dry_run": outcome.dry_run,
        "source": printable(plan.source),
        "target": printable(str(plan.target)),
        "mode": plan.mode,
        "run": outcome.run,
        "undoes": plan.undoes,
        "backup": printable(str(outcome.backup)) if outcome.backup else None,
        "error": printable(outcome.problem) or None,
        "counts": plan.counts(),
        "copied": {"files": files, "bytes": size},
        "references": {"rewritten": rewritten, "breaking": breaking, "mendable": mendable},
        "listing": cost and {**asdict(cost), "total": cost.total, "over_budget": cost.over_budget},
        "skills": [_step_data(step) for step in plan.steps],
        "warnings": [
            {
                "kind": note.kind,
                "path": printable(note.path) or None,
                "line": note.line,
                "message": printable(note.message),
            }
            for note in plan.notes
        ],
    }


def bundle_data(file: Path, skills: Iterable[Skill], dry_run: bool) -> Data:
    return {
        "schema": SCHEMA,
        "action": "write-bundle",
        "dry_run": dry_run,
        "bundle": printable(str(file)),
        "skills": [{"name": printable(skill.flat_name), "source_path": printable(skill.path)} for skill in skills],
    }


def _step_data(step: Step) -> Data:
    return {
        "name": step.name,
        "source_path": printable(step.source_path),
        "state": step.state,
        "action": step.action,
        "reason": printable(step.reason) or None,
        "needed_by": step.needed_by or None,
        "files": [printable(path) for path in step.copy.files] if step.copy else [],
        "differing": [printable(path) for path in step.differing],
        "references": [_reference_data(reference) for reference in step.references],
    }


def _reference_data(reference: SkillReference) -> Data:
    return {
        "kind": reference.kind,
        "file": printable(reference.file),
        "line": reference.line,
        "written": printable(reference.written),
        "status": reference.status,
        "skill": printable(reference.skill) or None,
        "replacement": printable(reference.replacement) or None,
    }
