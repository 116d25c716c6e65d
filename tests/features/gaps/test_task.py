import pytest
from hypothesis import given
from hypothesis import strategies as st

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.features.gaps.search import search
from tuiapp.features.gaps.task import read_task


def keywords(task, library):
    return " ".join(term.keyword.name for term in read_task(task, library).terms)


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("hey can u set up k8s for me pls", "kubernetes"),
        ("a test-driven command line tool in golang", "tdd cli go"),
        ("React Native and GitHub Actions", "react-native github-actions"),
        ("C++17, C# and .NET libraries", "c++ c# .net library"),
        ("java/kotlin_sdks", "java kotlin sdk"),
        ("trust the javascript", "javascript"),
        ("Go through the Rust code", "rust"),
        ("Go ahead and use Zig", "zig"),
        ("let's go build a zig cli", "zig cli"),
        ("Migrate from Go to Rust", "go rust"),
        ("write a go microservice", "go"),
        ("port this python script to go", "python go"),
        ("stats in r", "r"),
        ("express a swift reply, then go home", ""),
        ("an express server", "express"),
        ("plan C for R&D", ""),
        ("linear regression in python3", "python"),
        ("next js with mongo db", "nextjs mongodb"),
        ("Next.js", "nextjs"),
        ("a fast api backend", "fastapi"),
        ("a fast API", "api"),
        ("speed up my sql, make file uploads work", "sql"),
        ("kuberentes and pyhton on the docket", "kubernetes python"),
        ("用Python写CLI", "python cli"),
        ("Sync with Acmely. Then tell ZorbHub", "acmely zorbhub"),
        ("Use Azure Functions with ASP.NET Core", "azure .net"),
        ("Open a PR for the JSON README", ""),
        ("Set Up A Flutter App With Offline Sync", "flutter"),
        ("MAKE DOCKER SMALLER", "docker"),
    ],
)
def test_keywords_as_people_type_them(library, task, expected):
    assert keywords(task, library(["misc"])) == expected


def test_a_word_counts_while_it_is_in_three_names_at_most(library):
    skills = library(["bug-triage", "log-a", "log-b", "log-c", "log-d", "careful-debugging", "writing-code"])
    reading = read_task("write code to debug the bugs in this log", skills)
    assert [(term.written, term.source) for term in reading.terms] == [("debug", "name"), ("bugs", "name")]
    assert reading.unused == ("log",)


def test_a_telling_word_that_no_skill_mentions_is_shown(library):
    answer = search("docker for the frobnicator, dockr and logs", library({"docker": {"description": "Logs."}}))
    assert [(each.word, each.resembles) for each in answer.unmentioned] == [("frobnicator", ""), ("dockr", "docker")]
    assert [each.word for each in answer.unused if each.mentions] == ["logs"]
    assert answer.gaps == ()


@pytest.mark.parametrize(
    ("task", "focus"),
    [("deploying modules", "ops"), ("an incident", "ops"), ("a Terraform module", "eng"), ("operating system", "dev")],
)
def test_focus(library, task, focus):
    assert read_task(task, library(["misc"])).focus == focus


def test_a_task_past_the_limit_is_refused(library):
    with pytest.raises(SkillscapeError, match="limit is 5,000"):
        read_task("a" * 5001, library(["misc"]))


def test_any_text_is_a_task(library):
    skills = library(["go-api", "İstanbul"])

    @given(st.lists(st.sampled_from(["go", "Go", "to", ".NET", "c++", "İ", "api", "\n"]) | st.text()).map(" ".join))
    def check(task):
        answer = search(task, skills)
        assert all(cover.term.written.split()[0] in task for cover in answer.covers)

    check()
