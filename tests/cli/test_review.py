import json
import os
import pty
import subprocess
import sys

import pytest

from tests.builders import page, write
from tests.transcript_builders import Session
from tuiapp.features.reviews.store import default_store, read_history


def flags(*scores):
    names = ("--relevance", "--coverage", "--precision", "--accuracy")
    return [part for pair in zip(names, scores, strict=False) for part in pair]


def data(run, *arguments):
    return json.loads(run("review", *arguments, "--format", "json").stdout)


@pytest.mark.parametrize(
    ("scores", "verdict", "symptoms"),
    [
        ((3, 1, 2, 3), "room to refine", ["missing-info"]),
        ((2, 1, 1, 1), "major revision needed", ["unused-sections", "missing-info", "wrong-approach"]),
        ((0, 2, 2, 2), "room to refine", ["not-helpful"]),
        ((3, 3, 2, 2), "effective", []),
    ],
)
def test_verdict_and_advice(run, scores, verdict, symptoms):
    review = data(run, "ship", *flags(*scores))
    assert (review["total"], review["verdict"]) == (sum(scores), verdict)
    assert [each["symptom"] for each in review["advice"]] == symptoms
    assert json.loads(default_store().read_text())["version"] == 1


def test_text_gives_the_advice_for_a_named_symptom(run):
    output = run("review", "ship", *flags(3, 3, 3, 3), "--symptom", "too-generic").stdout
    assert "ship: 12 of 12, effective" in output
    assert "write a domain-specific skill" in output


@pytest.mark.parametrize(
    "arguments",
    [
        ["ship", *flags(3, 3, 3)],
        ["ship", *flags(3, 3, 3, 4)],
        ["ship", *flags(3, 3, 3, "2.5")],
        ["ship", *flags(3, 3, 3, 3), "--summary"],
        ["no/such", *flags(3, 3, 3, 3)],
        ["ship", *flags(3, 3, 3, 3), "--store", "."],
        flags(3, 3, 3, 3),
    ],
)
def test_wrong_usage_stores_nothing(run, arguments):
    result = run("review", *arguments, input="3\n")
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert not default_store().exists()


def test_a_terminal_is_asked_for_a_missing_score_until_it_is_valid():
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"7\n0\n")
    command = [sys.executable, "-m", "tuiapp", "review", "ship", *flags("3", "3", "3")]
    result = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=60, check=True)
    os.close(keyboard)
    os.close(terminal)
    assert result.stderr.count("Was it correct?") == 2
    assert read_history(default_store()).reviews[0].accuracy == 0


def test_a_folder_is_stored_by_name_and_never_holds_the_store(run, tmp_path):
    folder = write(tmp_path, {"kit/folder/SKILL.md": page("ship")}) / "kit/folder"
    assert data(run, folder, *flags(3, 3, 3, 3))["skill"] == "ship"
    assert "inside the skill" in run("review", folder, *flags(3, 3, 3, 3), "--store", folder / "a/r.jsonl").stderr
    assert os.listdir(folder) == ["SKILL.md"]
    assert "nearest: ship" in run("review", "shipp", *flags(3, 3, 3, 3), "--library", folder.parent).stderr


def test_summary(run, tmp_path):
    library = write(tmp_path, {"ship/SKILL.md": page("ship")})
    task = ("--task", "Ship a Zig app")
    run("review", "ship", *flags(3, 3, 3, 3), *task, "--outcome", "success", "--section", "Steps | <b>")
    run("review", "ship", *flags(3, 0, 2, 2), *task, "--outcome", "failure", "--missing", "signing")
    run("review", "other", *flags(0, 0, 0, 0), "--correction", "use v2")
    summary = data(run, "--summary", "--task", "ship a zig app", "--library", library)
    [ship] = summary["skills"]
    assert (ship["mean_total"], ship["effectiveness"]) == (9.5, "Medium")
    assert ship["mean_by_outcome"] == {"success": 12, "failure": 7}
    assert "zig" in [gap["domain"] for gap in summary["gaps"]]
    everything = run("review", "--summary", "--task", "Nim", "--library", library, "--format", "markdown").stdout
    for part in ("# Skill Usage Summary", "all reviews", r"Steps \| \<b\>", "- [ ] signing", "- [ ] nim", "use v2"):
        assert part in everything


def test_a_damaged_line_is_named_and_the_rest_is_used(run, tmp_path):
    store = write(tmp_path, {"r.jsonl": "oops"}) / "r.jsonl"
    run("review", "ship", *flags(3, 3, 3, 3), "--store", store)
    result = run("review", "--summary", "--store", store)
    assert "damaged line 1" in result.stderr
    assert "High" in result.stdout


def test_the_summary_adds_uses_from_transcripts_only_when_asked(run, sample, home):
    session = Session().types("release-kit:ship").prompt().skill("release-kit:ship", error="No.")
    session.types("one:lint").types("two:lint").types("other:hotfix").save(home / ".claude")
    for skill in ("ship", "lint", "hotfix"):
        run("review", skill, *flags(3, 3, 2, 2))

    def seen(*arguments):
        return {
            each["skill"]: (each.get("uses"), each.get("failed"))
            for each in data(run, "--summary", *arguments)["skills"]
        }

    assert seen()["ship"] == (None, None)
    assert seen("--usage") == {"ship": (1, 1), "lint": (None, None), "hotfix": (1, 0)}
    assert seen("--transcripts", home / ".claude", "--library", sample)["hotfix"] == (0, 0)
    assert "Uses are those seen in 1 transcript since" in run("review", "--summary", "--usage").stdout
