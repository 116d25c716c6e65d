"""A deploy's plan or outcome as text."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tuiapp.core.base.text import one_line, plural
from tuiapp.features.deploy.model.plan import COUNTED, ListingCost, Note, Outcome, Plan, Step
from tuiapp.features.deploy.model.stored import RunKind
from tuiapp.report.tables import text_table

_MOST_OF_A_KIND = 10
_SHORTENED = frozenset({"unresolved", "matched-by-name", "not-deployed", "duplicate"})
"""Kinds of warning that a large library has by the dozen, and that lose nothing."""
_IN_ROLLBACK = {
    "prune": "remove",
    "pruned": "removed",
    "add": "restore",
    "added": "restored",
    "update": "restore",
    "updated": "restored",
}


def deploy_text(outcome: Outcome, verbose: bool = False) -> str:
    plan = outcome.plan
    sections = [
        [_title(outcome)],
        list(_step_lines(outcome, verbose)),
        list(_warning_lines(plan.notes, verbose)),
        [*summary_lines(plan), *closing_lines(outcome)],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def summary_lines(plan: Plan, fix_switch: str = "--fix-references") -> Iterator[str]:
    files, size = plan.copied()
    if files:
        yield f"Copies: {plural(files, 'file')}, {plural(size, 'byte')}"
    rewritten, breaking, curable = plan.reference_counts()
    parts = [f"{rewritten:,} rewritten"] if rewritten else []
    parts += [f"{breaking:,} will break"] if breaking else []
    parts += [f"{fix_switch} mends {curable:,}"] if curable else []
    if parts:
        yield f"References: {'; '.join(parts)}"
    if plan.listing:
        yield _listing_line(plan.listing)


def closing_lines(outcome: Outcome) -> Iterator[str]:
    if outcome.backup:
        yield f"Backup: {outcome.backup}"
    if outcome.problem:
        yield f"Error: {outcome.problem}"
    skipped = [step for step in outcome.plan.steps if step.action == "skip" and step.found]
    if skipped and not outcome.plan.options.force:
        stays = "; until then this deploy stays the one to undo" if outcome.plan.undoes else ""
        yield f"--force goes ahead with skipped skills, after a backup{stays}."
    yield ("Dry run, nothing written: " if outcome.dry_run else "") + counts_line(outcome.plan)


def counts_line(plan: Plan, brief: bool = False) -> str:
    counts: Counter[str] = Counter()
    for word, count in plan.counts().items():
        counts[action_label(word, plan.action)] += count
    return ", ".join(f"{count:,} {word}" for word, count in counts.items() if count or not brief) or "no skills"


def action_label(word: str, run: RunKind) -> str:
    """An action, or its past tense, as it is called in that kind of run. Pruning is an option of a deploy."""
    return _IN_ROLLBACK.get(word, word) if run == "rollback" else word


def note_text(note: Note) -> str:
    place = f"{note.path}:{note.line}" if note.line else note.path
    return one_line(f"{place}: {note.message}" if place else note.message)


def step_remark(step: Step, prune_switch: str = "--prune") -> str:
    remark = step.reason or (f"needed by {step.needed_by}" if step.needed_by else "")
    if step.differing and step.reason:
        more = len(step.differing) - _MOST_OF_A_KIND
        remark += f": {', '.join(step.differing[:_MOST_OF_A_KIND])}" + (f" and {more:,} more" if more > 0 else "")
    return remark + (f"; {prune_switch} removes it" if step.action == "leave" and not step.differing else "")


def _title(outcome: Outcome) -> str:
    plan = outcome.plan
    if plan.undoes:
        return f"Roll back deploy {plan.undoes} in {plan.target}"
    return f"Deploy {plan.source} to {plan.target} ({plan.mode})"


def _step_lines(outcome: Outcome, verbose: bool) -> Iterator[str]:
    steps = [step for step in outcome.plan.steps if verbose or step.action != "keep"]
    # What needs a look comes last, where a long run leaves it on screen.
    steps.sort(key=lambda step: step.action in ("skip", "fail", "leave"))
    rows = (
        (action_label(_action_word(step, outcome.dry_run), outcome.plan.action), step.name, step_remark(step))
        for step in steps
    )
    for step, line in zip(steps, text_table(rows, indent="  "), strict=True):
        yield line
        if verbose:
            yield from (f"      {one_line(detail)}" for detail in _details(step, outcome.plan.mends))


def _action_word(step: Step, dry_run: bool) -> str:
    if step.action == "leave":
        return "left"
    return step.action if dry_run and step.action != "keep" else COUNTED[step.action]


def _details(step: Step, mends: bool) -> Iterator[str]:
    if step.copy and step.installs:
        yield from (f"{path} ({plural(file.size, 'byte')})" for path, file in step.copy.contents.files.items())
    yield from (f"differs: {path}" for path in step.differing)
    for each in step.references:
        if mends and each.replacement:
            yield f"{each.file}:{each.line}: {each.kind} {each.written} -> {each.replacement}"
        elif each.breaks:
            yield f"{each.file}:{each.line}: {each.kind} {each.written} will break"


def _warning_lines(notes: Sequence[Note], verbose: bool) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for note in notes:
        seen[note.kind] += 1
        if verbose or note.kind not in _SHORTENED or seen[note.kind] <= _MOST_OF_A_KIND:
            yield f"warning: {note_text(note)}"
    for kind, count in seen.items():
        if not verbose and kind in _SHORTENED and count > _MOST_OF_A_KIND:
            yield f"warning: {count - _MOST_OF_A_KIND:,} more {kind.replace('-', ' ')}; --verbose lists them"


def _listing_line(cost: ListingCost) -> str:
    unlisted = f" ({plural(cost.unlisted, 'skill')} not listed: disable-model-invocation)" if cost.unlisted else ""
    others = f" + {cost.others:,} others in the target" if cost.others else ""
    return (
        f"Skill listing: {plural(cost.deployed, 'character')}{others} + {cost.built_in:,} built in"
        f" = {cost.total:,} of {cost.budget:,}{unlisted}"
    )
