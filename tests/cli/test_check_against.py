import json
import shutil

import pytest

from tests.builders import page, plugin, write
from tests.repositories import commit, git

OLD = "One.\nTwo.\nThree.\nSee [notes](gone.md).\n"
FILES = {"skills/a/SKILL.md": page("a", OLD), "agents/log-reader.md": page("log-reader")}


@pytest.fixture
def root(tmp_path):
    kit = plugin(tmp_path / "plugins/kit", FILES)
    commit(tmp_path)
    return kit


def new(run, root):
    report = json.loads(run("check", root, "--against", "HEAD", "--format", "json").stdout)
    return [(each["rule"], each["path"], each["line"]) for each in report["findings"] if each["severity"] != "advice"]


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_only_new_findings_are_reported_and_fail(run, root, form):
    arguments = ("check", root, "--strict", "--against", "HEAD", "--format", form)
    assert (run("check", root, "--strict").exit_code, run(*arguments).exit_code) == (1, 0)
    write(root, {"skills/a/SKILL.md": page("a", f"See [it](lost.md).\n{OLD}")})
    result = run(*arguments)
    assert (result.exit_code, "lost.md" in result.stdout, "gone.md" in result.stdout) == (1, True, False)


def test_a_renamed_file_keeps_its_findings(run, root):
    shutil.rmtree(root / "skills/a")
    write(root, {"skills/b/SKILL.md": page("b", f"{OLD}See [it](lost.md).\n")})
    assert new(run, root) == [("dead-link", "skills/b/SKILL.md", 9)]


def test_a_copy_of_a_file_has_new_findings(run, root):
    write(root, {"skills/b/SKILL.md": page("b", OLD)})
    assert new(run, root) == [("dead-link", "skills/b/SKILL.md", 8)]


def test_of_two_repeats_the_added_one_is_new(run, root):
    call = 'Agent(subagent_type="kit:nobody", prompt="{}")\n'
    write(root, {"commands/c.md": page("c", call.format("old"))})
    commit(root.parents[1])
    write(root, {"commands/c.md": page("c", call.format("new") + call.format("old"))})
    assert new(run, root) == [("missing-target", "commands/c.md", 5)]


def test_a_plugin_that_the_commit_lacks_is_all_new(run, root):
    assert new(run, plugin(root.parent / "other", FILES, "other")) == [("dead-link", "skills/a/SKILL.md", 8)]


def test_each_use_of_a_removed_name_is_told_once(run, root):
    body = 'Agent(subagent_type="kit:log-reader")\n\nThe notes of `log-reader` are short.\n'
    write(root, {"commands/c.md": page("c", body), "README.md": "`log-reader`", "CHANGELOG.md": "`log-reader`"})
    commit(root.parents[1])
    (root / "agents/log-reader.md").unlink()
    assert new(run, root) == [
        ("missing-target", "commands/c.md", 5),
        ("removed-name", "README.md", 1),
        ("removed-name", "commands/c.md", 7),
    ]
    write(root, {"agents/reader.md": page("log-reader").replace("name: log-reader", "name: reader")})
    assert "was renamed to kit:reader" in run("check", root, "--against", "HEAD").stdout
    write(root, {"agents/reader.md": page("log-reader")})
    assert new(run, root) == []


def test_a_pinned_version_must_change_with_the_files(run, root):
    top = root.parents[1]
    plugin(root, {}, version="1.0.0")
    write(top, {".gitignore": "*.tmp\n"})
    commit(top)
    write(root, {"README.md": "Hello.", "scratch.tmp": "", **FILES})
    assert new(run, root) == []
    write(root, {"scripts/go.py": "pass\n"})
    assert new(run, root) == [("same-version", ".claude-plugin/plugin.json", 3)]
    plugin(root, {}, version="1.0.1")
    assert new(run, root) == []


def test_a_version_may_be_pinned_in_the_marketplace(run, root):
    top = root.parents[1]
    entries = [{"name": "kit", "source": "./plugins/kit", "version": "2"}]
    write(top, {".claude-plugin/marketplace.json": {"name": "m", "owner": {"name": "o"}, "plugins": entries}})
    commit(top)
    write(root, {"agents/log-reader.md": page("log-reader", "More.\n")})
    assert [each[:2] for each in new(run, top)] == [("same-version", ".claude-plugin/marketplace.json")]


def test_a_budget_fails_and_is_new_only_if_the_tokens_grew(run, root):
    write(root.parents[1], {".skillscape.toml": "max_listing_tokens = 5\nmax_invocation_tokens = 12\n"})
    result = run("check", root)
    assert (result.exit_code, result.stdout.count("[over-budget]")) == (1, 2)
    assert new(run, root) == []
    write(root, {"skills/a/SKILL.md": page("a", f"{OLD}And then some more.\n")})
    assert new(run, root) == [("over-budget", "skills/a/SKILL.md", 1)]


def test_an_unknown_reference_and_a_shallow_clone_are_explained(run, root, tmp_path_factory):
    result = run("check", root, "--against", "nowhere")
    assert (result.exit_code, "no commit 'nowhere'" in result.stderr) == (2, True)
    write(root, {"README.md": "Hello."})
    commit(root.parents[1])
    clone = tmp_path_factory.mktemp("clone")
    git(clone, "clone", "--depth=1", root.parents[1].as_uri(), ".")
    result = run("check", clone, "--against", "HEAD~1")
    assert (result.exit_code, "fetch-depth: 0" in result.stderr) == (2, True)
