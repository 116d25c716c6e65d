"""An update gives exactly what a cold load gives."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.builders import page, plugin, write
from tests.edits import cold, edits, edits_in_two_plugins, perform, start, start_two_plugins
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.discovery.locate import locate
from tuiapp.core.workspace import Workspace


def opened(root):
    workspace = Workspace(locate(root))
    return workspace, workspace.load()


@settings(max_examples=60)
@given(st.lists(st.lists(edits, min_size=1, max_size=3), min_size=1, max_size=5))
def test_any_edits_end_in_the_state_of_a_cold_load(batches):
    with tempfile.TemporaryDirectory() as folder:
        root = start(Path(folder).resolve())
        workspace, _ = opened(root)
        for batch in batches:
            changed = [str(path) for edit in batch for path in perform(root, edit)]
            assert workspace.apply(changed) == cold(root)


@settings(max_examples=25)
@given(st.lists(edits, min_size=1, max_size=5))
def test_changes_are_found_without_events(batch):
    with tempfile.TemporaryDirectory() as folder:
        root = start(Path(folder).resolve())
        workspace, _ = opened(root)
        for edit in batch:
            perform(root, edit)
        assert workspace.apply(workspace.missed_changes()) == cold(root)


@settings(max_examples=60)
@given(st.lists(st.lists(edits_in_two_plugins, min_size=1, max_size=2), min_size=1, max_size=6))
def test_edits_in_one_plugin_reach_the_calls_and_findings_of_another(batches):
    with tempfile.TemporaryDirectory() as folder:
        root = start_two_plugins(Path(folder).resolve())
        workspace, _ = opened(root)
        for batch in batches:
            changed = [str(path) for edit in batch for path in perform(root, edit)]
            assert workspace.apply(changed) == cold(root)


@settings(max_examples=25)
@given(st.lists(edits_in_two_plugins, min_size=1, max_size=4))
def test_a_cached_load_equals_an_uncached_one(batch):
    with tempfile.TemporaryDirectory() as folder:
        root = start_two_plugins(Path(folder).resolve())
        Workspace(locate(root), cached=True).complete()
        for edit in batch:
            perform(root, edit)
            assert Workspace(locate(root), cached=True).complete() == cold(root)


def for_checking(root, cached):
    return Workspace(locate(root), cached=cached, all_phases=False)


@settings(max_examples=40)
@given(st.lists(edits, min_size=1, max_size=4))
def test_cached_findings_equal_fresh_ones_and_can_be_updated(batch):
    with tempfile.TemporaryDirectory() as folder:
        root = start(Path(folder).resolve())
        for_checking(root, cached=True).complete()
        for edit in batch:
            recalled = for_checking(root, cached=True)
            assert recalled.complete() == for_checking(root, cached=False).complete()
            changed = [str(path) for path in perform(root, edit)]
            fresh = for_checking(root, cached=False).complete()
            assert for_checking(root, cached=True).complete() == fresh
            assert recalled.apply(changed) == fresh


def test_a_new_component_leaves_the_work_on_other_plugins_as_it_is(tmp_path):
    workspace, before = opened(start_two_plugins(tmp_path))
    write(tmp_path, {"kit/skills/fresh/SKILL.md": page("fresh")})
    after = workspace.apply([str(tmp_path / "kit/skills/fresh")])
    caller = "den/commands/go.md"
    assert after == cold(tmp_path)
    assert after.calls[caller]
    assert after.calls[caller] is before.calls[caller]
    assert after.plugins["den"] is before.plugins["den"]


def test_a_script_that_starts_to_lead_to_a_page_is_noticed(tmp_path):
    files = {"skills/a/SKILL.md": page("a"), "skills/a/extra.md": "More.\n", "skills/a/scripts/run.py": "pass\n"}
    workspace, before = opened(plugin(tmp_path, files))
    write(tmp_path, {"skills/a/scripts/run.py": 'open("extra.md")\n'})
    after = workspace.apply([str(tmp_path / "skills/a/scripts/run.py")])
    assert after == cold(tmp_path)
    assert len(after.findings) < len(before.findings)


def test_a_body_edit_leaves_other_components_untouched(tmp_path):
    root = plugin(tmp_path, {"skills/a/SKILL.md": page("a"), "skills/b/SKILL.md": page("b")})
    workspace, before = opened(root)
    write(root, {"skills/a/SKILL.md": page("a", "Other words, and more of them.\n")})
    after = workspace.apply([str(root / "skills/a/SKILL.md")])
    assert after.components["skills/b/SKILL.md"] is before.components["skills/b/SKILL.md"]
    assert after.components["skills/a/SKILL.md"].facts.tokens > before.components["skills/a/SKILL.md"].facts.tokens


def test_a_scratch_file_that_came_and_went_changes_nothing(tmp_path):
    workspace, before = opened(plugin(tmp_path, {"skills/a/SKILL.md": page("a")}))
    assert workspace.apply([str(tmp_path / "skills/a/sedX1")]) is before


def test_the_outline_has_names_before_bodies_are_read(tmp_path):
    workspace = Workspace(locate(plugin(tmp_path, {"skills/a/SKILL.md": page("fancy")})))
    outline = workspace.outline()
    assert not outline.complete
    assert [(each.name, each.facts.tokens) for each in outline.components.values()] == [("fancy", 0)]
    assert workspace.load() == cold(tmp_path)


def test_a_broken_settings_file_keeps_the_last_good_settings(tmp_path):
    root = plugin(tmp_path, {"skills/a/SKILL.md": page("a"), ".skillscape.toml": "window = 1000"})
    workspace, _ = opened(root)
    write(root, {".skillscape.toml": "window = "})
    assert workspace.apply([str(root / ".skillscape.toml")]).settings.window == 1000
    assert ".skillscape.toml" in workspace.settings_problem


def test_a_file_that_vanishes_after_discovery_spoils_only_itself(tmp_path):
    workspace = Workspace(locate(plugin(tmp_path, {"skills/a/SKILL.md": page("a"), "skills/b/SKILL.md": page("b")})))
    shutil.rmtree(tmp_path / "skills/a")
    snapshot = workspace.load()
    assert [each.loads for each in snapshot.components.values()] == [False, True]
    assert {each.path for each in snapshot.findings} == {"skills/a/SKILL.md"}


def test_the_checks_find_the_same_without_all_phases(sample):
    (sample / "skills/ship/workflows/build.yaml").unlink()
    quick = Workspace(locate(sample), all_phases=False).load()
    assert quick.findings == cold(sample).findings
    assert [each.name for each in quick.components.values() if each.phases] == ["ship"]


def test_a_folder_of_templates_alone_says_so(tmp_path):
    write(tmp_path, {"templates/agents/rigger.md": page("rigger")})
    with pytest.raises(SkillscapeError, match=r"only samples or templates, such as templates/agents/rigger\.md"):
        opened(tmp_path)
