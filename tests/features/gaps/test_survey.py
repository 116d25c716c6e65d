from datetime import UTC, datetime

from tuiapp.features.gaps.survey import survey
from tuiapp.features.reviews.review import Review
from tuiapp.features.reviews.store import History


def sections(*sizes):
    return {"body": "".join(f"## {title}\n" + "Some words here.\n" * (lines - 1) for title, lines in sizes)}


def moves(library, history=None):
    [plan] = survey(library, (history or History()).sections_used).advice.plans
    return [(move.target, move.lines_saved, move.lines_left) for move in plan.moves]


LONG = sections(("Quick Start guide", 150), ("Tiny", 19), ("Alpha", 120), ("Beta / Gamma", 200), ("Delta", 120))


def test_the_largest_sections_move_until_few_lines_remain(library):
    skills = library({"long": LONG, "just-short": sections(("All", 496))}, {"skills/long/references/alpha.md": "Mine."})
    assert moves(skills) == [
        ("references/beta-gamma.md", 197, 416),
        ("references/alpha-2.md", 117, 299),
        ("references/delta.md", 117, 182),
    ]
    first, second, _third = survey(skills, History().sections_used).advice.plans[0].moves
    assert first.tokens_saved > second.tokens_saved > 400


def test_moves_stop_at_the_goal_and_a_heading_in_code_splits_nothing(library):
    body = "## Big\n```\n## Not one\n```\n" + "Text.\n" * 400 + sections(("Rest", 100))["body"]
    assert moves(library({"long": {"body": body}})) == [("references/big.md", 401, 107)]


def test_never_used_sections_go_first_after_three_reviews(library):
    scores = {"relevance": 3, "coverage": 3, "precision": 3, "accuracy": 3}
    review = Review(time=datetime.now(UTC), skill="long", sections=("beta", "Alpha"), **scores)
    skills = library({"long": LONG})
    assert moves(skills, History(by_skill={"long": [review] * 2}))[0][0] == "references/beta-gamma.md"
    assert moves(skills, History(by_skill={"long": [review] * 3}))[0][0] == "references/delta.md"


def test_splits_by_focus_and_by_language(library):
    mixed = sections(("Basics", 100), ("Deployment", 60), ("Monitoring", 40), ("Troubleshooting", 99))
    languages = sections(("In Go", 2), ("Python", 2), ("Rust", 2))
    skills = {"redis": mixed, "redis-ops": mixed, "cli-patterns": languages, "shiny-cli": languages}
    assert [split.names for split in survey(library(skills), History().sections_used).advice.splits] == [
        ("lang-go-cli-dev", "lang-python-cli-dev", "lang-rust-cli-dev"),
        ("redis-dev", "redis-ops"),
    ]


def test_domains(library):
    skills = {
        "notes": {"description": "Use when drafting release notes from merged commits in Git."},
        "zig": {"description": "Use when writing allocators.", "body": "## Docker\n"},
    }
    found = survey(library(skills), History().sections_used)
    assert [(each.keyword.name, each.covering) for each in found.domains] == [("zig", 1), ("git", 1), ("docker", 0)]


def test_a_numbered_stage_and_a_not_for_sentence_cover_nothing(library):
    skills = {
        "s3-review": {"description": "Stage S3 of the pipeline. Not for Terraform."},
        "flow": {"body": "## S2 Plan\n## S3 Build\n"},
        "upload": {"description": "Copies files to S3."},
    }
    found = survey(library(skills), History().sections_used)
    assert [(each.keyword.name, [m.skill.name for m in each.best]) for each in found.domains] == [("s3", ["upload"])]
