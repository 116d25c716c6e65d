import json
import shlex

import pytest

from tests.builders import load, on_disk, page, plugin

SKILL = "skills/a/SKILL.md"


@pytest.fixture
def extract(run, tmp_path):
    def do(body, *arguments, files=(), **fields):
        plugin(tmp_path, {SKILL: page("a", body, **fields), **dict(files)})
        return run("extract", tmp_path / "skills/a", *arguments)

    return do


def read(root, name):
    return (root / "skills/a" / name).read_bytes().decode()


def test_the_heading_stays_with_a_line_that_says_when_to_read(extract, tmp_path):
    body = "## Styles\n\nShort.\n\n### Long\n\n```\n## not a heading\n```\n\n---\n\n## End\n"
    result = extract(body, "--section", "styles", "--format", "json")
    assert json.loads(result.stdout)["changed"] == ["SKILL.md", "references/styles.md"]
    pointer = "read [its reference](references/styles.md)."
    assert read(tmp_path, "SKILL.md").endswith(f"{pointer}\n\n---\n\n## End\n")
    assert "## Styles\n\nWhen " in read(tmp_path, "SKILL.md")
    assert read(tmp_path, "references/styles.md") == "## Styles\n\nShort.\n\n### Long\n\n```\n## not a heading\n```\n"
    assert not load(tmp_path).findings


def test_links_and_anchors_are_mended_both_ways(extract, tmp_path):
    body = (
        "## Start\n\n[deep](#deep) [styles](#styles) [b]\n\n[a]: how.md\n\n"
        "## Styles\n\n[start](#start) [deep](#deep) [how](how.md#x) ![](references/r.png) `[no](how.md)` [it][a]\n\n"
        "### Deep\n\n[b]: references/r.png\n"
    )
    files = {
        "skills/a/how.md": "[d](SKILL.md#deep)\n",
        "skills/a/references/r.png": "",
        "README.md": f"[d]({SKILL}#deep)",
    }
    extract(body, "--section", "Styles", files=files)
    skill, moved = read(tmp_path, "SKILL.md"), read(tmp_path, "references/styles.md")
    assert "[deep](references/styles.md#deep) [styles](#styles)" in skill and "\n[b]: references/r.png\n" in skill
    assert "[start](../SKILL.md#start) [deep](#deep) [how](../how.md#x) ![](r.png) `[no](how.md)`" in moved
    assert "\n[a]: ../how.md\n" in moved and "\n[b]: r.png\n" in moved
    assert read(tmp_path, "how.md") == "[d](references/styles.md#deep)\n"
    assert (tmp_path / "README.md").read_text() == "[d](skills/a/references/styles.md#deep)"


def test_equal_headings_keep_their_anchors(extract, tmp_path):
    extract("[1](#case) [2](#case-1)\n\n## One\n\n### Case\n\nA.\n\n## Two\n\n### Case\n\nB.\n", "--section", "One")
    assert "[1](references/one.md#case) [2](#case)" in read(tmp_path, "SKILL.md")


def test_a_phase_keeps_its_place_in_the_order(extract, tmp_path):
    extract("## Step 1: Look\n\nRead it.\n\n## Step 2: Mend\n\nChange it.\nTest it.", "--section", "Mend")
    assert len(load(tmp_path).find("a").real_phases) == 2
    assert "When you reach this step, read" in read(tmp_path, "SKILL.md")


def test_a_bom_line_ends_and_a_file_of_that_name_are_kept(run, tmp_path):
    text = "\ufeff" + page("a", "## Styles\n\nOne  \ntwo\n").replace("\n", "\r\n")
    plugin(tmp_path, {SKILL: text, "skills/a/references/styles.md": "Mine.\n"})
    run("extract", tmp_path / SKILL, "--section", "Styles")
    assert read(tmp_path, "references/styles-2.md") == "## Styles\r\n\r\nOne  \r\ntwo\r\n"
    assert read(tmp_path, "SKILL.md").startswith("\ufeff---\r\n") and read(tmp_path, "SKILL.md").endswith(").\r\n")
    assert read(tmp_path, "references/styles.md") == "Mine.\n"


@pytest.mark.parametrize(
    "text", ["$ARGUMENTS", "$0", "$issue", "!`git status`", "${CLAUDE_SKILL_DIR}", "${user_config.key}", "@how.md"]
)
def test_text_that_works_only_in_the_body_is_refused(extract, tmp_path, text):
    files = {"skills/a/how.md": "So.\n"}
    result = extract(f"## Use\n\nTake {text} now.\n", "--section", "Use", files=files, arguments="issue")
    assert result.exit_code == 2 and "line 8" in result.stderr and text in result.stderr
    assert not (tmp_path / "skills/a/references").exists()


@pytest.mark.parametrize(("title", "reason"), [("Case", "names 2"), ("Cases", "nearest: Case"), ("Bare", "no text")])
def test_a_title_must_name_one_section_with_text(extract, title, reason):
    assert reason in extract("## Case\n\nA.\n\n## Case\n\nB.\n\n## Bare\n", "--section", title).stderr


def test_a_plan_moves_heavy_reference_matter_and_undo_brings_it_back(extract, run, tmp_path):
    words = "Some plain words about the matter in hand.\n" * 150
    body = f"## Overview\n\n{words}\n## Tables\n\n{words}\n## Input\n\n$ARGUMENTS\n{words}\n## Notes\n\nFew.\n"
    listed = json.loads(extract(body, "--format", "json").stdout)["sections"]
    assert [each["title"] for each in listed if each["planned"]] == ["Tables"]
    before, tokens = on_disk(tmp_path), load(tmp_path).find("a").facts.tokens
    saved = json.loads(run("extract", tmp_path / SKILL, "--plan", "--format", "json").stdout)["tokens_saved"]
    assert tokens - load(tmp_path).find("a").facts.tokens == pytest.approx(saved, abs=5)
    run("undo", tmp_path)
    assert on_disk(tmp_path) == before


def test_advice_under_a_heading_does_not_become_a_call(run, tmp_path):
    body = "# Ship\n\n## Next Steps\n\n- Run `/tell-all` when it is out\n- Then rest\n- And sleep\n"
    plugin(tmp_path, {"skills/ship/SKILL.md": page("ship", body), "skills/tell-all/SKILL.md": page("tell-all")})
    assert not load(tmp_path).invocations
    assert run("extract", tmp_path / "skills/ship", "--section", "Next Steps").exit_code == 0
    assert not load(tmp_path).invocations


def test_a_written_extraction_says_how_to_take_it_back(extract, run, tmp_path):
    body = "## Styles\n\nShort.\n"
    assert "undo" not in extract(body, "--section", "Styles", "--dry-run").stderr
    before = on_disk(tmp_path)
    said = run("extract", tmp_path / "skills/a", "--section", "Styles").stderr
    assert on_disk(tmp_path) != before
    run(*shlex.split(said.partition("run: skillscape")[2]))
    assert on_disk(tmp_path) == before
