"""A skill's analysis as plain data. `analysis.yaml` and the JSON report share these fields."""

from collections.abc import Callable

import msgspec

from tuiapp.core.analysis.skills.analysis import analyze_skill
from tuiapp.core.model.component import Component
from tuiapp.core.model.phase import Phase

Fields = dict[str, object]


def analysis_fields(component: Component, shown: Callable[[str], str]) -> Fields:
    """All but the phases. `shown` turns a path of the snapshot into the one to give."""
    analysis = analyze_skill(component)

    def located(value: msgspec.Struct, path: str) -> Fields:
        return {key: each for key, each in msgspec.structs.asdict(value).items() if each is not None} | {
            "path": shown(path)
        }

    return {
        "frontmatter": msgspec.to_builtins(analysis.frontmatter),
        "coverage": analysis.coverage,
        "aggregate_complexity": analysis.aggregate_complexity,
        "tangle": analysis.tangle,
        "level": analysis.level,
        "io_completeness": msgspec.to_builtins(analysis.io_completeness),
        "workflow_consistency": msgspec.to_builtins(analysis.workflow_consistency),
        "recommendations": [located(each, each.path) for each in analysis.recommendations],
        "warnings": [located(each, each.path) for each in analysis.warnings],
    }


def phase_fields(component: Component, phase: Phase) -> Fields:
    fields: Fields = {
        "id": phase.id,
        "number": phase.number or None,
        "title": phase.title,
        "opening": phase.opening or None,
        "type": phase.type,
        "prose_location": f"lines {phase.line}-{phase.end_line}",
        "confidence": phase.confidence,
        "complexity": phase.complexity,
        "tangle": phase.tangle,
        "level": phase.level,
        "factors": [msgspec.structs.asdict(factor) for factor in phase.factors],
        "dominant": phase.dominant or None,
    }
    if phase.workflow_file:
        workflow = component.workflows.get(phase.workflow_file)
        node_count = workflow.metrics.node_count if workflow and not workflow.problem else None
        return fields | {"workflow_file": phase.workflow_file, "node_count": node_count}
    return fields | {
        **{str(measure.name): measure.count for measure in phase.measures},
        "extraction_score": phase.extraction_score,
        "extraction_recommendation": phase.extraction_recommendation,
    }
