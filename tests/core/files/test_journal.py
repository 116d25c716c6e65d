import itertools
import json
import os

import pytest

from tests.builders import on_disk, page, plugin, write
from tuiapp.core.files import edits, journal
from tuiapp.core.model.edit import Edit, FileEdit, Replacement
from tuiapp.core.model.span import on_line

FILES = {"skills/a/SKILL.md": "one\n", "b.md": "one\n", "c.sh": "true\n", "commands/go.md": "Go.\n"}
EVERYTHING = Edit(
    "Everything",
    (
        FileEdit("skills/a", moved_to="skills/far/away"),
        FileEdit("skills/a/SKILL.md", (Replacement(on_line(1, 0, 3), "one", "two"),)),
        FileEdit("commands/go.md", moved_to="commands/run.md"),
        FileEdit("new/deep/y.sh", content=b"new\n", executable=True),
        FileEdit("c.sh", executable=True),
        FileEdit("b.md", deleted=True),
    ),
)
CALLS_THAT_WRITE = ("rename", "replace", "unlink", "chmod", "mkdir", "rmdir", "fsync")


def commit(root, edit=EVERYTHING):
    return journal.commit(root, edit.title, edits.preview(root, edit))


def interrupt_at(moment, interrupt, patch):
    counter = itertools.count()
    for name in CALLS_THAT_WRITE:

        def counted(*arguments, real=getattr(os, name), **keywords):  # noqa: B008
            if next(counter) == moment:
                interrupt()
            return real(*arguments, **keywords)

        patch(os, name, counted)


def was_killed(moment, action):
    """Run the action in a process that dies just before its nth call that writes."""
    if not (child := os.fork()):
        try:
            interrupt_at(moment, lambda: os._exit(9), setattr)
            action()
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, 9)
    return code == 9


@pytest.mark.parametrize("is_undo", [False, True])
def test_a_kill_at_any_step_leaves_all_or_nothing_after_the_next_run(run, tmp_path, is_undo):
    for moment in itertools.count():
        root = plugin(tmp_path / str(moment), FILES)
        before = on_disk(root)
        commit(root)
        after = on_disk(root)
        if not is_undo:
            journal.undo(journal.last(root))
        killed = was_killed(moment, lambda at=root: journal.undo(journal.last(at)) if is_undo else commit(at))
        run("check", root, "--no-cache")
        assert on_disk(root) in (before, after)
        if on_disk(root) == after:
            assert run("undo", root).exit_code == 0
        assert on_disk(root) == before
        if not killed:
            break
    assert moment > 12


def test_a_failure_at_any_step_is_rolled_back(run, tmp_path, monkeypatch):
    def fail():
        raise OSError(28, "No space left on device")

    refusals = 0
    for moment in range(40):
        before = on_disk(root := plugin(tmp_path / str(moment), FILES))
        with monkeypatch.context() as patches:
            interrupt_at(moment, fail, patches.setattr)
            try:
                commit(root)
            except journal.SkillscapeError:
                refusals += 1
            else:
                patches.undo()
                run("undo", root)
        assert on_disk(root) == before
    assert refusals > 12


def test_recovery_leaves_a_file_that_was_changed_after_the_kill(run, tmp_path):
    record = commit(plugin(tmp_path, FILES))
    record.file.rename(record.file.with_suffix(".applying"))
    write(tmp_path, {"c.sh": "mine\n"})
    assert "except for c.sh" in run("check", tmp_path).stderr
    assert [(tmp_path / each).read_text() for each in ("c.sh", "b.md")] == ["mine\n", "one\n"]


def test_undo_names_every_file_that_changed_since(run, tmp_path):
    commit(plugin(tmp_path, FILES))
    changed = ("commands/run.md", "skills/far/away/SKILL.md")
    before = on_disk(write(tmp_path, dict.fromkeys(changed, "mine\n")))
    result = run("undo", tmp_path)
    assert (result.exit_code, ", ".join(changed) in result.stderr, on_disk(tmp_path)) == (2, True, before)


def test_each_root_has_its_own_last_edit(run, tmp_path):
    one, two = (plugin(tmp_path / name, FILES) for name in ("one", "two"))
    before = on_disk(one)
    commit(one), commit(two)
    assert "b.md" in json.loads(run("undo", one, "--format", "json").stdout)["changed"]
    assert on_disk(one) == before != on_disk(two)
    assert "nothing to undo" in run("undo", one).stderr


def test_one_undo_reverses_all_of_check_fix(run, tmp_path):
    files = {f"agents/{name}.md": page(name, allowed_tools="Read") for name in "ab"}
    before = on_disk(plugin(tmp_path, files))
    run("check", tmp_path, "--fix")
    assert on_disk(tmp_path) != before
    run("undo", tmp_path)
    assert on_disk(tmp_path) == before


def test_without_a_state_folder_fixes_go_on_and_a_refactoring_is_refused(run, tmp_path, home):
    write(home, {".local": "", "Library": ""})
    plugin(tmp_path, {"agents/a.md": page("a", allowed_tools="Read")})
    assert "Fixed" in run("check", tmp_path, "--fix").stderr
    assert "undo record cannot be kept" in run("new", "agent", "b", tmp_path).stderr


def test_the_record_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "MOST_RECORDS", 3)
    records = [commit(tmp_path, Edit("New", (FileEdit(f"{number}.md", content=b""),))) for number in range(5)]
    assert [each.file.exists() for each in records] == [False, False, True, True, True]


def test_a_newer_record_is_refused_and_left(run, tmp_path):
    file = commit(plugin(tmp_path, FILES)).file
    file.write_text(file.read_text().replace('"version": 1', '"version": 2'))
    assert "version 2" in run("undo", tmp_path).stderr and file.exists()
