"""Small eval results for tests."""

from tests.builders import write
from tuiapp.features.evals.analysis import analyse_path
from tuiapp.features.evals.disk import Disk


def counts(passed, total):
    return {"summary": {"passed": passed, "total": total}}


def graded(**verdicts):
    """A grading whose assertions have these ids."""
    return {
        "expectations": [
            {"id": name, "text": name.replace("_", " "), "passed": bool(passed), "evidence": f"saw {name}"}
            for name, passed in verdicts.items()
        ]
    }


def cost(grading, tokens=None, seconds=None):
    return {**grading, "timing": {"total_tokens": tokens, "total_duration_seconds": seconds}}


def iteration(root, evals, name="iteration-1", baseline="without_skill"):
    """`evals` maps a name to the skill's side and the baseline's: each a grading, a list of them, or None."""
    files = {}
    for eval_name, sides in evals.items():
        for side, runs in zip(("with_skill", baseline), sides, strict=False):
            folder = f"{name}/{eval_name}/{side}"
            if isinstance(runs, list):
                files |= {f"{folder}/run-{number}/grading.json": run for number, run in enumerate(runs, 1)}
            elif runs is not None:
                files[f"{folder}/grading.json"] = runs
    return write(root, files)


def benchmark_run(eval_id, configuration, passed, total, name=None, number=1, **result):
    return {
        "eval_id": eval_id,
        "eval_name": name,
        "configuration": configuration,
        "run_number": number,
        "result": {"passed": passed, "total": total, **result},
    }


def analysed(path, wanted=None):
    return analyse_path(Disk(), path, wanted)


def assessed(root, evals):
    return analysed(iteration(root, evals)).assessment


def kinds(weaknesses):
    return [(each.kind, each.subject) for each in weaknesses]
