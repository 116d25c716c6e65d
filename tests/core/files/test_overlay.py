"""A snapshot under an overlay equals a cold load of the same files on disk."""

import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.builders import page, write
from tests.edits import cold, contents, edits, perform, start
from tuiapp.core.analysis.search import TextSearch
from tuiapp.core.discovery.locate import locate
from tuiapp.core.files.reader import Reader
from tuiapp.core.workspace import Workspace


def seen(snapshot):
    """All of it but where it lies, with what is read only on demand."""
    places = {key: snapshot.occurrences.to(key) for key, each in snapshot.components.items() if each.is_markdown}
    return replace(snapshot, scope=None, occurrences=None), places, TextSearch(snapshot).find("the", 100)


def twins(folder):
    root, twin = (start(Path(folder).resolve() / each / "kit") for each in "ab")
    workspace = Workspace(locate(root))
    return root, twin, workspace, workspace.load()


@settings(max_examples=60)
@given(st.lists(edits, min_size=1, max_size=6))
def test_a_preview_equals_the_edits_made_and_changes_nothing(planned):
    with tempfile.TemporaryDirectory() as folder:
        root, twin, workspace, before = twins(folder)
        overlay = workspace.overlay
        for edit in planned:
            verb, (name, *rest) = edit
            if not perform(twin, edit):
                continue
            if verb in ("save", "swap"):
                overlay = (overlay.delete(name) if verb == "swap" else overlay).write(name, rest[0].encode())
            else:
                overlay = getattr(overlay, verb)(name, *rest)
        assert seen(workspace.preview(overlay)) == seen(cold(twin))
        assert workspace.apply(workspace.missed_changes()) is before
        assert seen(before) == seen(cold(root))
        write(root, {"agents/y.md": page("y", "Invoke the `a` skill.\n")})
        assert workspace.apply([str(root / "agents/y.md")]) == cold(root)


@settings(max_examples=40)
@given(st.lists(contents, min_size=1, max_size=4))
def test_unsaved_text_equals_a_save_until_it_is_dropped(typed):
    with tempfile.TemporaryDirectory() as folder:
        root, twin, workspace, before = twins(folder)
        for name, text in typed:
            write(twin, {name: text})
            assert seen(workspace.set_unsaved(str(root / name), text)) == seen(cold(twin))
        for name, _text in typed:
            after = workspace.set_unsaved(str(root / name), None)
        assert after == before


def test_typing_links_only_its_own_file_and_each_snapshot_keeps_its_text(tmp_path):
    root, _twin, workspace, before = twins(tmp_path)
    first, second = (workspace.set_unsaved(str(root / "agents/y.md"), page("y", body)) for body in ("One", "Two"))
    assert second.plugins is before.plugins
    assert [Reader(each.scope).lines("agents/y.md")[-1] for each in (first, second)] == ["One", "Two"]
