import pytest

from tests.builders import page, write
from tests.eval_builders import analysed, counts, iteration

BODY = """# Ship

## Phase 1: Verify
Check that the tree is clean.
Run the tests, and stop if they fail.

## Phase 2: Announce
Post the notes.
Link each breaking change to its migration guide.

## 附录
发布之前请更新版本号码。
"""


def place(root, grading):
    write(root, {"ship/SKILL.md": page("ship", BODY)})
    return analysed(iteration(root / "ship-workspace", {"e": [grading]})).assessment.weaknesses[0].place


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("Stops when a test is failing", 9, "phase “Verify” shares the words stops, test, failing"),
        ("Breaking changes are linked to a guide", 13, "phase “Announce”"),
        ("更新了版本号码", 16, "section “附录”"),
        ("The output includes a signed checksum of the tree archive", None, "no phase or section covers"),
    ],
)
def test_a_weakness_points_to_the_line_that_shares_its_words(tmp_path, text, line, said):
    found = place(tmp_path, {"expectations": [{"text": text, "passed": False}]})
    assert found.line == line
    assert found.text.startswith(said)


def test_counts_alone_point_nowhere(tmp_path):
    assert place(tmp_path, counts(1, 2)).line is None


def test_an_unreadable_skill_is_a_warning(tmp_path):
    write(tmp_path, {"ship/SKILL.md": b"\xff"})
    analysis = analysed(iteration(tmp_path / "ship-workspace", {"e": [counts(1, 2)]}))
    assert analysis.assessment.weaknesses[0].place is None
    assert analysis.warnings[0].startswith("../ship/SKILL.md is skipped")
