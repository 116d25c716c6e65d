import pytest

from tests.builders import load, page, write
from tuiapp.core.analysis.skills.description import split_description


@pytest.mark.parametrize(
    "clause",
    [
        "Not for videos.",
        "NOT for videos (e.g. clips. Films) or main.py files.",
        "Do not use this for videos; see trim.",
        "Don't trigger on videos.",
        "Do not use when editing without a mouse.",
        "This skill does not handle videos.",
        "Should not be used on videos.",
        "Skip for videos.",
        "For videos, see trim.",
        "For videos use the trim skill instead.",
        "不适用于视频。",
    ],
)
def test_a_sentence_that_turns_requests_away(clause):
    offered, excluded = split_description(f"Crops photos. {clause} Use when asked.")
    assert excluded.strip() == clause
    assert offered.replace(".", " ").split() == ["Crops", "photos", "Use", "when", "asked"]


@pytest.mark.parametrize("text", ["Crops (not for videos) photos.", "Not for videos; use for photos."])
def test_a_clause_ends_at_its_bracket_or_at_the_next_offer(text):
    offered, excluded = split_description(text)
    assert ("photos" in offered, "videos" in offered, "videos" in excluded) == (True, False, True)


@pytest.mark.parametrize(
    "text",
    [
        "Use when the build does not start, or a page is not found.",
        "Use when people do not use types.",
        "Never run migrations by hand.",
        "For photos, use this skill.",
    ],
)
def test_other_negations_are_part_of_the_offer(text):
    assert split_description(text) == (text, "")


@pytest.mark.parametrize(
    ("folder", "description", "retired"),
    [
        ("a", "'[DEPRECATED] Crops.'", True),
        ("a", "Superseded by trim.", True),
        ("_archived/a", "Crops.", True),
        ("a", "Deprecated API finder.", False),
        ("archive", "Zips files.", False),
    ],
)
def test_retired(tmp_path, folder, description, retired):
    snapshot = load(write(tmp_path, {f"{folder}/SKILL.md": page("a", description=description)}))
    assert snapshot.find("a").retired == retired
