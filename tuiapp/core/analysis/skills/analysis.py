"""The analysis of a whole skill. It reads only linked facts, so it is cheap enough for every row of a table."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from tuiapp.core.analysis.skills.declared import (
    Declared,
    IoCompleteness,
    WorkflowConsistency,
    io_completeness,
    read_declared,
    workflow_consistency,
)
from tuiapp.core.analysis.skills.recommendations import Recommendation, recommend
from tuiapp.core.facts.phases.rating import mean_rating
from tuiapp.core.model.component import Component
from tuiapp.core.model.phase import Level, Phase, Rating
from tuiapp.core.model.scope import join

Coverage = Literal["none", "partial", "full"]

_WORST_FIRST: tuple[Level | None, ...] = ("high", None, "medium", "low")


class Caveat(Struct, frozen=True, gc=False):
    """Something that the analysis could not read, and went on without."""

    message: str
    path: str
    line: int


class SkillAnalysis(Struct, frozen=True, kw_only=True, gc=False):
    frontmatter: Declared
    coverage: Coverage
    aggregate_complexity: Rating
    level: Level | None
    """That of its worst phase. None if a phase that is not measured could be worse."""
    most_tangled: Phase | None
    """None while the body is pending or unreadable."""
    io_completeness: IoCompleteness
    workflow_consistency: WorkflowConsistency
    extraction_candidates: tuple[Phase, ...]
    """Highest score first."""
    recommendations: tuple[Recommendation, ...]
    warnings: tuple[Caveat, ...]

    @property
    def tangle(self) -> float:
        return self.most_tangled.tangle if self.most_tangled else 0.0


def analyze_skill(component: Component) -> SkillAnalysis:
    """Commands and agents are analysed too, but get no recommendations: those are about a skill's folder."""
    phases = component.phases
    declared = read_declared(component)
    io = io_completeness(component, declared)
    consistency = workflow_consistency(component, declared)
    worth_it = (phase for phase in phases if phase.extraction_recommendation != "leave_as_prose")
    candidates = tuple(sorted(worth_it, key=lambda phase: -phase.extraction_score))
    types = {phase.type for phase in phases}
    return SkillAnalysis(
        frontmatter=declared,
        coverage="none" if "workflow" not in types else "partial" if "prose" in types else "full",
        aggregate_complexity=mean_rating([phase.complexity for phase in phases]) if phases else "unknown",
        level=_worst_level(phases),
        most_tangled=max(phases, key=lambda phase: phase.tangle, default=None),
        io_completeness=io,
        workflow_consistency=consistency,
        extraction_candidates=candidates,
        recommendations=recommend(component, io, consistency, candidates) if component.kind == "skill" else (),
        warnings=tuple(_caveats(component)),
    )


def _worst_level(phases: tuple[Phase, ...]) -> Level | None:
    levels = {phase.level for phase in phases}
    return next((level for level in _WORST_FIRST if level in levels), None)


def _caveats(component: Component) -> Iterator[Caveat]:
    frontmatter = component.frontmatter
    unread = [each for each in component.read_problems if each.path == component.path]
    yield from (Caveat(f"the file cannot be read: {each.message}", each.path, each.line) for each in unread)
    if frontmatter.state != "ok" and not unread and component.kind == "skill":
        cause = f"the frontmatter cannot be read ({frontmatter.problem})" if frontmatter.problem else "no frontmatter"
        yield Caveat(f"{cause}, so the name is the folder's", component.path, frontmatter.problem_line)
    for phase in component.phases:
        if phase.workflow_file and phase.workflow_file not in component.workflows:
            yield Caveat(f"{phase.workflow_file} does not exist", component.path, phase.cues[0].line)
    for file, workflow in component.workflows.items():
        if workflow.problem:
            yield Caveat(
                f"{file} cannot be read: {workflow.problem}", join(component.folder, file), workflow.problem_line
            )
