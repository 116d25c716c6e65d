"""Each hostile file spoils only itself."""

import os

import pytest

from tests.builders import load, page, plugin, write
from tuiapp.core.base import limits

BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join([f'*{before}'] * 9)}]\n"
    for before, name in zip("abcdefghi", "bcdefghij", strict=True)
)
REFUSED = {
    "alias bomb": f"---\n{BOMB}---\n",
    "cyclic alias": "---\na: &a [*a]\n---\n",
    "deep nesting": f"---\na:\n  {'[' * 20_000}{']' * 20_000}\n---\n",
    "enormous line": page("bad", "x" * (limits.LINE_CHARACTERS + 1)),
    "too many lines": page("bad", "\n" * (limits.FILE_LINES + 1)),
    "binary": bytes(range(256)),
    "latin-1": page("bad", "café").encode("latin-1"),
    "utf-16": page("bad").encode("utf-16"),
}
PATHOLOGICAL = {
    "brackets": ("[" * 20_000 + "\n") * 5,
    "emphasis": ("*a " * 10_000 + "\n") * 5,
    "spaced heading": "# a" + " " * 20_000 + "b",
    "nested quotes": "> " * 500 + "a\n" + "b\n" * 5_000,
    "alternating": "> a\n- b\n" * 1_000,
    "staircase": "".join(" " * 2 * depth + "- a\n" for depth in range(400)),
    "open fences": "```md\n" * 3_000,
    "open tags and comments": "<a>\n<!--\n" * 3_000,
}


def kit(root, files):
    return plugin(root, {"skills/good/SKILL.md": page("good", "## Step 1: A\n## Step 2: B\n"), **files})


def assert_only_spoils(root, path):
    snapshot = load(root)
    assert len(snapshot.components["skills/good/SKILL.md"].phases) == 2
    assert [each.path for each in snapshot.findings if each.severity != "advice"] == [path]


@pytest.mark.parametrize("name", REFUSED)
def test_a_refused_file_is_one_finding(tmp_path, name):
    assert_only_spoils(kit(tmp_path, {"skills/bad/SKILL.md": REFUSED[name]}), "skills/bad/SKILL.md")


@pytest.mark.parametrize("name", PATHOLOGICAL)
def test_pathological_markdown_is_read(tmp_path, name):
    snapshot = load(kit(tmp_path, {"skills/odd/SKILL.md": page("odd", PATHOLOGICAL[name])}))
    assert snapshot.components["skills/odd/SKILL.md"].facts.tokens > 0


@pytest.mark.parametrize("word", ["word ", "[", "`a` ", "/a "])
def test_a_long_line_spoils_only_itself(tmp_path, word):
    line = word * limits.LINE_CHARACTERS + "."
    body = f"## Step 1: A\n{line}\n## Step 2: B\nInvoke the `good` skill.\n"
    files = {"skills/a/SKILL.md": page("a", body), "skills/b/SKILL.md": page("b", description=f"Use {line}")}
    snapshot = load(kit(tmp_path, files))
    a, b = (snapshot.components[path] for path in files)
    assert a.description and b.description and len(a.phases) == 2
    assert a.facts.tokens > 10_000
    assert [each.target for each in snapshot.invocations] == ["skills/good/SKILL.md"]
    assert [(each.path, each.line) for each in snapshot.findings if each.rule == "past-limit"] == [
        (a.path, a.frontmatter.body_line + 1),
        (b.path, 3),
    ]


def test_a_huge_file(tmp_path):
    root = kit(tmp_path, {"skills/bad/SKILL.md": page("bad")})
    os.truncate(root / "skills/bad/SKILL.md", 100 * 2**20)
    assert_only_spoils(root, "skills/bad/SKILL.md")


@pytest.mark.parametrize("path", ["agents/pipe.md", "hooks/hooks.json"])
def test_a_named_pipe(tmp_path, path):
    root = kit(tmp_path, {})
    (root / path).parent.mkdir()
    os.mkfifo(root / path)
    assert_only_spoils(root, path)


def test_symlink_loops(tmp_path):
    root = kit(tmp_path, {"agents/fine.md": page("fine")})
    (root / "skills/good/up").symlink_to("..")
    (root / "agents/loop.md").symlink_to("loop.md")
    assert_only_spoils(root, "agents/loop.md")


def test_too_many_files_is_said_and_what_is_near_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TREE_ENTRIES", 30)
    snapshot = load(kit(tmp_path, {f"z/z/z/{n}/{n}/file": "" for n in range(40)}))
    assert "skills/good/SKILL.md" in snapshot.components
    assert any("limit" in each.message for each in snapshot.findings)


def test_nothing_beyond_the_boundary_is_read(tmp_path):
    write(tmp_path, {"secret.md": "Invoke the `good` skill.\n", "outside/x/SKILL.md": page("outside")})
    body = "Follow [this](../../../secret.md) and [that](linked.md).\n"
    root = plugin(
        tmp_path / "kit",
        {"skills/a/SKILL.md": page("a", body), "skills/good/SKILL.md": page("good")},
        skills="../outside",
    )
    (root / "skills/a/linked.md").symlink_to(tmp_path / "secret.md")
    snapshot = load(root)
    assert list(snapshot.components) == ["skills/a/SKILL.md", "skills/good/SKILL.md"]
    assert not snapshot.invocations
