import json
import re
import shutil

from tests.builders import page, plugin, write
from tests.driving import explorer, go_to, screen_text, until
from tests.eval_builders import counts, graded, iteration
from tuiapp.demo import SAMPLE

BODY = "## Phase 1: Verify\nRun the tests.\n\n## Phase 2: Tag\nPush a signed tag.\n"
RESULTS = "skills/ship-workspace"


def kit(root):
    skills = {f"skills/{name}/SKILL.md": page(name, BODY) for name in ("pack", "ship")}
    return plugin(root, {**skills, ".gitignore": "*-workspace/\n"})


async def test_from_a_weakness_to_its_line_and_back_then_to_the_evidence(tmp_path):
    hostile = {"expectations": [{"id": "signed_tag", "passed": False, "evidence": "[/x] no \x1b[31m[b]key"}]}
    evals = {"first": [graded(signed_tag=0, tests=1), graded(signed_tag=1, tests=0)], "second": [hostile]}
    iteration(kit(tmp_path) / RESULTS, evals)
    async with explorer(tmp_path) as pilot:
        await pilot.press("8")
        await until(pilot, "Side effect: signed_tag")
        await pilot.press("enter")
        await until(pilot, "Push a signed tag.")
        assert pilot.app.screen.place.line == 9
        await pilot.press("escape")
        await until(pilot, "Mend first")
        await pilot.press("d")
        await until(pilot, "severity 3 × scope 1/2 ÷ difficulty 1")
        await pilot.press("escape", "a", "enter")
        await until(pilot, "saw signed_tag")
        await pilot.press("escape", "right", "enter")
        await until(pilot, "[/x] no ␛[31m[b]key")


async def test_results_are_followed_as_they_land_in_an_ignored_folder(tmp_path):
    results = kit(tmp_path) / RESULTS
    async with explorer(tmp_path) as pilot:
        await go_to(pilot, "ship")
        await pilot.press("8")
        await until(pilot, "No readable eval results")
        iteration(results, {"first": [counts(1, 4), counts(1, 8)]})
        await until(pilot, "+12.5 pts")

        whole = json.dumps(counts(4, 4))
        write(results, {"iteration-1/first/with_skill/grading.json": whole[:20]})
        await until(pilot, "Showing the last readable results")
        assert "+12.5 pts" in screen_text(pilot)
        write(results, {"iteration-1/first/with_skill/grading.json": whole})
        await until(pilot, "+87.5 pts")

        iteration(results, {"first": [counts(3, 4)], "second": [whole[:20]]}, "iteration-2")
        await until(pilot, "iteration-2/second/with_skill/grading.json is skipped")
        await until(pilot, "100.0% → 75.0% (-25.0 pts)")
        await pilot.press("[")
        await until(pilot, "iteration-1: 1 eval")
        shutil.rmtree(results / "iteration-1")
        await until(pilot, "iteration-2: 1 eval")


async def test_picking_another_skill_or_typing_a_path(tmp_path):
    root = kit(tmp_path / "kit")
    iteration(root / RESULTS, {"of-ship": [counts(1, 2)]})
    iteration(root / "skills/pack/evals", {"of-pack": [counts(1, 2)]})
    iteration(tmp_path / "far away", {"of-nobody": [counts(1, 2)]})
    async with explorer(root, (80, 24)) as pilot:
        await pilot.press("8")
        await until(pilot, "of-pack")
        await pilot.press("p")
        await until(pilot, "2 sets of results")
        await pilot.press(*"shi", "enter")
        await until(pilot, "of-ship")
        await pilot.press("p", *"../far", "enter")
        await until(pilot, "of-nobody")
        await pilot.press("escape")
        await go_to(pilot, "ship")
        await pilot.press("8")
        await until(pilot, "of-ship")


async def test_a_small_terminal_pages_and_the_grid_follows_the_eval(tmp_path):
    iteration(kit(tmp_path) / RESULTS, {f"eval-{n}": [graded(shared=1, **{f"own_{n}": 0})] for n in range(1, 31)})
    async with explorer(tmp_path, (80, 24)) as pilot:
        await pilot.press("8")
        await until(pilot, "Pass rate and lift by eval")
        await pilot.press("end", "enter")
        await until(pilot, "eval 30 of 30")
        assert any("own 30" in line and "[✗·]" in line for line in screen_text(pilot).splitlines())
        await pilot.press("w")
        await until(pilot, "Low score: eval-1")
        assert "own 30" not in screen_text(pilot)


async def test_the_sample_is_marked_as_made_up_everywhere(run):
    for output_format in ("text", "markdown", "json"):
        assert "These results are made up" in run("evals", SAMPLE, "--format", output_format).stdout
    async with explorer(SAMPLE, (80, 24)) as pilot:
        await pilot.press("8")
        await until(pilot, "ship   made up")


async def test_the_screen_shows_percentages_and_the_report_four_decimals(run):
    assert "0.7750" in run("evals", SAMPLE).stdout
    async with explorer(SAMPLE, (160, 100)) as pilot:
        await pilot.press("8")
        await until(pilot, "Strengths")
        assert re.search(r"Pass rate +77\.5%", screen_text(pilot))
        assert re.search(r"Token overhead +\+18%", screen_text(pilot))
        assert not re.search(r"\d\.\d{4}", screen_text(pilot))
