import pytest

from tests.builders import load, on_disk, page, plugin
from tuiapp.core.files import edits
from tuiapp.ide.correct import Use, correct

SKILL = "skills/ship/SKILL.md"
LINES = [
    ('Start the `log-reader` agent, and say "hi" to pack-it.', "log-reader", False),
    ("A very long opening that runs past the quoted words, on pack-it and kit:log-reader too.", "kit:log-reader", True),
    ("Some notes on agents/log-reader.md and pack-it.", "agents/log-reader.md", True),
]


def corrected(root, line, name, is_call):
    files = {"agents/log-reader.md": page("log-reader"), "skills/pack-it/SKILL.md": page("pack-it")}
    plugin(root, {**files, SKILL: page("ship", f"## Notes\n\n{line}\n")})
    edits.apply(root, edits.preview(root, correct(load(root), [Use(SKILL, 7, name)], is_call)))
    assert decided(root) == ["invokes" if is_call else "mentions"]


def decided(root):
    snapshot = load(root)
    assert "stale-correction" not in [each.rule for each in snapshot.findings]
    return [each.relation for calls in snapshot.calls.values() for each in calls if each.rule == "correction"]


@pytest.mark.parametrize("old", ["log-reader", "pack-it", "ship"], ids=["callee", "neighbour", "caller"])
@pytest.mark.parametrize(("line", "name", "is_call"), LINES)
def test_a_correction_follows_a_rename(run, tmp_path, old, line, name, is_call):
    corrected(tmp_path, line, name, is_call)
    before, relations = on_disk(tmp_path), decided(tmp_path)
    result = run("rename", tmp_path, "--from", old, "--to", "a-name-that-is-much-longer")
    assert decided(tmp_path) == relations and ".skillscape.toml:" not in result.stdout
    run("undo", tmp_path)
    assert on_disk(tmp_path) == before


@pytest.mark.parametrize(("line", "name", "is_call"), LINES[:2])
def test_a_correction_follows_its_line_into_a_reference_file(run, tmp_path, line, name, is_call):
    corrected(tmp_path, line, name, is_call)
    relations = decided(tmp_path)
    assert run("extract", tmp_path / "skills/ship", "--section", "Notes").exit_code == 0
    assert decided(tmp_path) == relations
