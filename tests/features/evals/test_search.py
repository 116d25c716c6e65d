import threading

import pytest

from tests.builders import load, page, plugin, write
from tests.eval_builders import analysed, benchmark_run, counts, iteration
from tuiapp.features.evals.analysis import analyse_path
from tuiapp.features.evals.disk import Disk
from tuiapp.features.evals.owners import results_by_skill, skills_of

ONE = {"a": [counts(1, 2)]}


def shown(path, wanted=None):
    analysis = analysed(path, wanted)
    return analysis.assessment.iteration.name, analysis.comparison and analysis.comparison.earlier


def test_which_iteration_is_shown_and_compared(tmp_path):
    for name in ("iteration-2", "iteration-9", "iteration-10", "iteration-11-rerun"):
        iteration(tmp_path, ONE, name)
    write(tmp_path, {"iteration-12/benchmark.json": {"scores": 1}, "iteration-8/benchmark.json": "{"})
    (tmp_path / "latest").symlink_to("iteration-10")
    assert shown(tmp_path) == ("iteration-10", "iteration-9")
    assert shown(tmp_path, "9") == shown(tmp_path / "iteration-9") == ("iteration-9", "iteration-2")
    assert shown(tmp_path, "iteration-11-rerun") == ("iteration-11-rerun", None)
    analysis = analysed(tmp_path)
    assert "iteration-12/benchmark.json is skipped: its shape is unknown" in analysis.warnings[0]
    assert len(analysis.trend) == 6
    assert analysed(tmp_path, "9").warnings[0].startswith("iteration-8/benchmark.json is skipped")


def test_without_numbers_the_last_by_name_is_shown(tmp_path):
    for name in ("2026-03-01", "2026-04-01"):
        iteration(tmp_path / "deep/down", ONE, name)
    assert shown(tmp_path) == ("2026-04-01", None)


def test_other_results_below_the_path_are_named(tmp_path):
    for name in ("a-workspace", "b-workspace"):
        iteration(tmp_path / name, ONE)
    analysis = analysed(tmp_path)
    assert analysis.skill_name == "a"
    assert analysis.warnings == ["other results are not shown; give their folder: ../b-workspace"]


def owned(root):
    skills = skills_of(load(root))
    found = results_by_skill(Disk(), skills, skills)
    return {
        skill and skill.name: [each.folder.removeprefix(f"{root}/") for each in sets] for skill, sets in found.items()
    }


@pytest.mark.parametrize(
    "folder",
    [
        "skills/ship-workspace",
        "skills/ship/evals/workspace",
        "skills/ship/.evals",
        "ship-workspace",
        "evals/ship",
        "eval-workspaces/ship-workspace",
    ],
)
def test_a_skill_and_its_results_find_each_other(tmp_path, folder):
    files = {"skills/ship/SKILL.md": page("ship"), "skills/pack/SKILL.md": page("pack"), ".gitignore": f"{folder}/\n"}
    iteration(plugin(tmp_path, files) / folder, ONE)
    assert owned(tmp_path) == {"ship": [folder]}
    assert analysed(tmp_path / folder).skill.path == str(tmp_path / "skills/ship/SKILL.md")
    assert analysed(tmp_path / "skills/ship").folder == str(tmp_path / folder)


def test_shared_results_belong_to_the_skill_that_they_name(tmp_path):
    plugin(tmp_path, {"skills/ship/SKILL.md": page("ship"), "skills/pack/SKILL.md": page("pack")})
    iteration(tmp_path / "evals", ONE, "iteration-2")
    assert owned(tmp_path) == {None: ["evals"]}
    benchmark = {"metadata": {"skill_name": "pack"}, "runs": [benchmark_run(1, "with_skill", 1, 1)]}
    write(tmp_path, {"evals/iteration-1/benchmark.json": benchmark})
    assert owned(tmp_path) == {"pack": ["evals"]}


def test_an_only_skill_takes_no_results_of_another_or_from_outside(tmp_path):
    root = plugin(tmp_path / "kit", {"skills/ship/SKILL.md": page("ship")})
    for folder in (tmp_path / "evals", root / "skills/removed-workspace", root / "evals/workspace"):
        iteration(folder, ONE)
    assert owned(root) == {"ship": ["evals/workspace"], None: ["skills/removed-workspace"]}


def test_the_workspace_beside_a_repository_that_is_one_skill(tmp_path):
    write(tmp_path, {"ship/SKILL.md": page("ship"), "ship/.git/HEAD": ""})
    assert analysed(iteration(tmp_path / "ship-workspace", ONE).parent / "ship").skill_name == "ship"


def test_waiting_ends_on_a_file_that_landed_before_the_watch_stood(tmp_path):
    disk, stop = Disk(), threading.Event()
    analyse_path(disk, iteration(tmp_path, ONE))
    assert not disk.changed()
    iteration(tmp_path, {"b": [counts(1, 2)]})
    guard = threading.Timer(20, stop.set)
    guard.start()
    disk.wait_for_change(stop)
    guard.cancel()
    assert not stop.is_set()
