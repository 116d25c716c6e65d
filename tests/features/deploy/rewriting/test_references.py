"""`--fix-references`."""

import json

import pytest

from tests.builders import page, write
from tests.deploying import actions, tree


@pytest.fixture
def site(site):
    site.add("py/web/django", "py/test/pytest", "js/core", "py/core")
    write(site.source, {"py/test/pytest/my notes.md": "x", "py/test/pytest/.env": "x", "docs/guide.md": "x"})
    write(site.source, {"js/jest-dir/SKILL.md": page("jest")})
    return site


def mended(site, file, content):
    write(site.source, {f"py/web/django/{file}": content})
    assert site.deploy(fix_references=True).complete
    return (site.target / "py-web-django" / file).read_bytes().decode(errors="surrogateescape")


def statuses(site, kind):
    return [each.status for step in site.plan().steps for each in step.references if each.kind == kind]


@pytest.mark.parametrize(
    ("written", "after", "status"),
    [
        ("../../test/pytest/", "py-test-pytest", "relative-path"),
        ("py/test/pytest/SKILL.md", "py-test-pytest", "source-path"),
        ("py-test-pytest", "py-test-pytest", "name"),
        ("pytest", "py-test-pytest", "name"),
        ("jest", "js-jest-dir", "name"),
        ("../test/pytest", "py-test-pytest", "matched-by-name"),
        ("core", "core", "ambiguous"),
        ("../flask", "../flask", "unresolved"),
    ],
)
def test_related_skills_resolve_in_order(site, written, after, status):
    assert json.loads(mended(site, "metadata.json", {"related_skills": [written]})) == {"related_skills": [after]}
    assert statuses(site, "related_skills") == [status]


def test_only_the_affected_strings_of_the_metadata_change(site):
    text = '\ufeff{"tags":["pytest"],"x":{"requires":["pytest"]},\r\n'
    text += '\t"requires" :\r\n [ "%s",1,{"a":"jest"}, "%s" ],"é":"jest"}'
    assert mended(site, "metadata.json", text % ("py\\/test\\/pytest", "jest")) == text % (
        "py-test-pytest",
        "js-jest-dir",
    )


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "fields",
    [
        "related_skills: [{0}, '{1}', unknown]  # pytest",
        'requires:\n  # pytest first\n  - {0}\n  - "{1}"  ',
        "requires: {0}, {1}",
        "metadata:\n  related_skills:\n  - {0}\n  - {1}",
        "requires: [\n  {0},\n  {1}\n]",
    ],
)
def test_only_the_affected_strings_of_the_frontmatter_change(site, fields, end):
    text = (
        f"\ufeff---\nname: '{{2}}'\ndescription: Use when: pytest\n{fields}\ntags: [pytest]\n---\nname: django".replace(
            "\n", end
        )
    )
    after = text.format("py-test-pytest", "js-jest-dir", "py-web-django")
    assert mended(site, "SKILL.md", text.format("pytest", "jest", "django")) == after


def test_a_name_that_would_break_the_rule_stays(site):
    outcome = site.add("Big/x", f"{'a' * 63}/x").deploy(fix_references=True)
    assert site.skills()["Big-x"] == site.skills()[f"{'a' * 63}-x"] == {"SKILL.md": page("x").encode()}
    assert [note.kind for note in outcome.plan.notes].count("name") == 2


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('[a](../../../test/pytest/SKILL.md#top "T")', '[a](../../py-test-pytest/SKILL.md#top "T")'),
        ("![a](../../../test/pytest/my%20notes.md)", "![a](../../py-test-pytest/my%20notes.md)"),
        ("[a](<../../../test/pytest/my notes.md>)", "[a](<../../py-test-pytest/my notes.md>)"),
        ("[a]: ../../../core/", "[a]: ../../py-core/"),
        ("[a](../../../core) [b](../../django/SKILL.md)", "[a](../../py-core) [b](../SKILL.md)"),
        ("[a](../../../../../my%20library/js/core)", "[a](../../js-core)"),
        ("[a](./../SKILL.md) [b](https://example.com/x) [c](#top)", None),
        ("`[a](../../../core)`\n\n```\n[a](../../../core)\n```\n\n    [a](../../../core)", None),
    ],
)
def test_links_are_pointed_at_the_new_folder_outside_code(site, before, after):
    content = b"\xe9\r\n\r\n" + before.encode()
    assert mended(site, "references/x.md", content) == f"\udce9\r\n\r\n{after or before}"


def test_links_that_cannot_be_mended_stay_and_are_reported(site):
    text = "[a](../../../docs/guide.md)\n[b](../../core/none.md)\n[c](../../test/pytest/.env)\n"
    assert mended(site, "x.md", text) == text
    notes = [note for note in site.plan(fix_references=True).notes if note.path.endswith("x.md")]
    assert [(note.line, note.kind) for note in notes] == [(1, "outside"), (2, "dead"), (3, "left-out")]


def test_a_file_of_nothing_but_links_is_copied_as_it_is(site):
    text = "[a](../../core)\n" * 20_000
    assert mended(site, "x.md", text) == text
    assert "too-large" in {note.kind for note in site.plan().notes}


def test_a_path_in_prose_is_reported_if_it_worked_in_the_source(site):
    text = "Read `../../core/SKILL.md`, docs/guide.md, ./SKILL.md and src/app.py.\n"
    assert mended(site, "x.md", text) == text
    assert statuses(site, "path") == ["unmendable", "outside"]


def test_a_nested_skills_links_work_in_both_copies(site):
    site.add("py/core/inner", body="[up](../SKILL.md)\n").deploy(fix_references=True)
    assert site.text("py-core/inner/SKILL.md").endswith("[up](../SKILL.md)\n")
    assert site.text("py-core-inner/SKILL.md").endswith("[up](../py-core/SKILL.md)\n")


def test_without_the_flag_copies_are_exact_and_breaks_are_counted(site):
    site.add("py/web/django", body="[a](../../core) [b](../../../docs/guide.md)\n", requires="[pytest]")
    assert site.deploy().plan.reference_counts() == (0, 3, 2)
    assert site.skills()["py-web-django"] == tree(site.source / "py/web/django")


def test_a_copy_does_not_depend_on_the_subset(site):
    plan = site.add("py/web/django", body="[a](../../core)\n").deploy(fix_references=True, only=("django",)).plan
    assert [note.kind for note in plan.notes] == ["not-deployed"]
    assert actions(site.deploy(fix_references=True))["py-web-django"] == "keep"
