import pytest

from tests.builders import load, page, plugin

STEPS = "## Step 1: Look\n\nRead it.\n\n## Step 2: Mend\n\n"


def found(root, rule, text, **files):
    snapshot = load(plugin(root, {"skills/pdf/SKILL.md": text, **files}))
    return [each.line for each in snapshot.findings if each.rule == rule and each.severity == "advice"]


@pytest.mark.parametrize(("body", "lines"), [("", [4]), ("\n# PDF\n\n", [5]), ("Fill the form.\n", [])])
def test_an_empty_body(tmp_path, body, lines):
    assert found(tmp_path, "empty-body", page("pdf", body)) == lines


@pytest.mark.parametrize(
    ("description", "lines"),
    [
        *((each, [3]) for each in ("TODO", "PDF skill", "A useful helper.", "Helps with various things")),
        *(
            (each, [])
            for each in ("Fills in forms.", "Helps with PDF files.", "Use when a form is attached.", "양식을 채웁니다")
        ),
    ],
)
def test_a_description_that_says_nothing(tmp_path, description, lines):
    assert found(tmp_path, "vague-description", page("pdf", description=description)) == lines


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("If it fails, go to Step 7.\n", [11]),
        ("Then skip ahead to **step 3**.\n", [11]),
        ("If it fails, go back to Step 1.\n", []),
        ("Go to Step 7 of the release guide.\n", []),
        ("Then proceed to Phase 4.\n", []),
        ("Go to step 3.\n\n3. Report.\n", []),
        ("Go to Step 4.\n\n## Steps 3-5: Report\n", []),
        ("```\nGo to Step 7.\n```\n", []),
    ],
)
def test_a_jump_to_a_step_that_is_not_there(tmp_path, text, lines):
    assert found(tmp_path, "missing-step", page("pdf", STEPS + text)) == lines


def test_the_step_may_be_in_a_supporting_file(tmp_path):
    files = {"skills/pdf/more.md": "## Step 7: Sign\n"}
    assert not found(tmp_path, "missing-step", page("pdf", f"{STEPS}Read more.md, and go to Step 7.\n"), **files)
