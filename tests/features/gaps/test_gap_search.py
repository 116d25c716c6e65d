import pytest

from tests.builders import load
from tuiapp.features.gaps.library import Library
from tuiapp.features.gaps.search import search

GENERAL = ["meta-library-dev", "meta-sdk-patterns-eng", "meta-cli-patterns-dev", "meta-plugin-dev"]


def gaps(task, library):
    return [(gap.domain, gap.kind, gap.name) for gap in search(task, library).gaps]


def scores(task, library):
    return [(match.skill.name, match.score) for match in search(task, library).covers[0].best]


@pytest.mark.parametrize(
    ("task", "extends", "name", "complete"),
    [
        ("Zig library", "meta-library-dev", "lang-zig-library-dev", ["zig"]),
        ("Python SDK for Stripe", "meta-sdk-patterns-eng", "lang-python-sdk-dev", ["python", "stripe"]),
        ("Rust CLI tool", "meta-cli-patterns-dev", "lang-rust-cli-dev", ["rust"]),
        ("Go plugin for OpenMetadata", "meta-plugin-dev", "openmetadata-plugin-go-dev", ["go", "openmetadata"]),
        ("Slack SDK", "meta-sdk-patterns-eng", "slack-sdk-dev", ["slack"]),
    ],
)
def test_derivatives(library, task, extends, name, complete):
    *first, last = search(task, library(GENERAL)).gaps
    assert [(gap.domain, gap.priority) for gap in first] == [(domain, "High") for domain in complete]
    assert (last.kind, last.priority, last.extends.name, last.name) == ("derivative", "Medium", extends, name)


def test_each_type_has_its_name(library):
    found = gaps("C++, Azure, Lambda, Pulumi, Twilio, an SDK and BDD", library(["misc"]))
    assert [name for _domain, _kind, name in found] == [
        *("lang-cpp-dev", "cloud-azure-dev", "cloud-aws-lambda-dev", "iac-pulumi-dev"),
        *("twilio-dev", "meta-sdk-dev", "method-bdd-dev"),
    ]


def test_a_pair_is_compound_until_one_skill_covers_it(library):
    assert gaps("Lua CLI", library(["lua", "shiny-cli"])) == [("lua+cli", "compound", "lang-lua-cli-dev")]
    assert gaps("Lua CLI", library({"argparse": {"tags": "[lua, cli]"}})) == []


def test_a_plugins_skill_must_cover_the_language_too(library):
    skills = library(["figma-plugin", "typescript"])
    assert gaps("Figma plugin", skills) == []
    assert gaps("TypeScript plugin for Figma", skills) == [("figma+plugin", "compound", "figma-plugin-typescript-dev")]


def test_depth_comes_from_headings_alone_or_thin_skills(library):
    thin = {"body": "A line.\n\n" * 29}
    skills = {"jobs": {"body": "## With Sidekiq\n"}, "nim": thin, "lua": thin, "perl": {}, "perl-stub": thin}
    found = gaps("Sidekiq, Nim, Lua, Perl and Zig", library(skills, {"skills/lua/more.md": "More."}))
    assert found == [("zig", "complete", "lang-zig-dev"), ("sidekiq", "depth", "jobs"), ("nim", "depth", "nim")]


def test_a_name_word_is_never_a_gap(library):
    answer = search("a retro", library({"retro": {"body": "Short.\n"}}))
    assert (answer.covers[0].covering, answer.gaps) == (1, ())


def test_each_field_scores_once_and_shows_its_line(library):
    body = "## K8s pods\n## Kubernetes again\n"
    fields = {"description": "Kubernetes, kubernetes.", "body": body}
    skills = library({"kubectl-tips": fields}, {"skills/kubectl-tips/metadata.json": {"tags": ["ops", "k8s"]}})
    [match] = search("kubernetes", skills).covers[0].best
    assert match.score == 10
    assert [(each.field, each.word, each.passage.line) for each in match.evidence] == [
        *(("name", "kubectl", 2), ("tags", "k8s", 4), ("description", "Kubernetes", 3), ("heading", "Kubernetes", 6))
    ]


def test_body_text_code_and_parts_of_words_do_not_score(library):
    body = "Java is fine.\n```\n# Java\n```\n"
    assert scores("Java", library({"javascript": {"description": "For JavaScript.", "body": body}})) == []


@pytest.mark.parametrize(
    ("task", "fields", "score"),
    [
        ("golang", {"description": "Write Go well."}, 2),
        ("golang", {"description": "Things go well. Go through them, then give a GO."}, 0),
        ("golang", {"tags": "go, tips"}, 3),
        ("golang", {"name": "go-to-market"}, 0),
        ("golang", {"metadata": "{tags: [Go]}"}, 3),
        ("in C", {"description": "C++ and C#."}, 0),
        ("in C", {"body": "## Route B\n## Route C\n"}, 0),
        ("JavaScript", {"description": "For Next.js."}, 0),
        ("command line", {"body": "## A command\n## Line ends\n"}, 0),
    ],
)
def test_short_and_ordinary_words_in_skills(library, task, fields, score):
    assert sum(points for _name, points in scores(task, library({"misc": fields}))) == score


def test_the_best_three_go_by_score_then_total_then_name(library):
    described = {"description": "Ruby."}
    skills = {"b": described, "a": described, "z": {"description": "Ruby and Redis."}, "ruby": {}}
    assert scores("Ruby with Redis", library(skills)) == [("ruby", 4), ("z", 2), ("a", 2)]


def test_a_library_is_renewed_when_tags_change(library, tmp_path):
    first = library(["misc", "other"], {"skills/misc/metadata.json": "{"})
    assert "metadata.json: it is not valid JSON" in first.warnings[0]
    snapshot = load(tmp_path)
    before = Library([snapshot], first.vocabulary)
    (tmp_path / "skills/misc/metadata.json").write_bytes(b'\xef\xbb\xbf{"tags": ["zig"]}\r\n')
    after = Library([snapshot], first.vocabulary, before)
    assert scores("zig", after) == [("misc", 3)]
    assert after.skills[1] is before.skills[1]
