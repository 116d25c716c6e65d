"""Any refactoring of any small plugin."""

import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from tests.builders import load, on_disk, page, plugin
from tests.core.test_fuzz import lines as any_line
from tuiapp.core.files import edits, journal
from tuiapp.ide.effects import effects
from tuiapp.ide.extract import extract, sections_of
from tuiapp.ide.rename import plan_rename

PATHS = {
    "log-reader": "agents/log-reader.md",
    "log-reader-two": "agents/log-reader-two.md",
    "tester": "agents/tester.md",
    "plan": "skills/plan/SKILL.md",
    "pack-it": "skills/pack-it/SKILL.md",
    "ship-it": "commands/ship-it.md",
}
LINES = (
    *("Start the `{name}` {kind}.", "Use kit:{name} for 🚢 this.  ", "- Ünï {name}, then more.", "## The {name} part"),
    *(
        "Read [it](${{CLAUDE_PLUGIN_ROOT}}/{path}).",
        "See [it]({up}{path}).",
        "### Notes",
        "[Notes](#notes)",
        "\tTabbed.",
    ),
)
lines = st.lists(st.tuples(st.sampled_from(LINES), st.sampled_from(sorted(PATHS))), min_size=1, max_size=7)
styles = st.tuples(
    st.sampled_from(["", "\ufeff"]), st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from([0o644, 0o750])
)
plugins = st.fixed_dictionaries(dict.fromkeys(PATHS, st.tuples(lines, styles)))


def build(root, pages):
    for own, (chosen, (mark, end, mode)) in pages.items():
        up = "../" * PATHS[own].count("/")
        body = "\n\n".join(
            line.format(name=name, path=PATHS[name], kind=PATHS[name].partition("s/")[0], up=up)
            for line, name in chosen
        )
        plugin(root, {PATHS[own]: mark + page(own, body).replace("\n", end)})
        (root / PATHS[own]).chmod(mode)
    return load(root)


def tried(snapshot, edit):
    """What the edit changes, and every text after it. Its undo must restore every byte and mode."""
    root = snapshot.scope.root
    before, steps = on_disk(root), edits.preview(root, edit)
    journal.commit(root, edit.title, steps)
    found, texts = effects(snapshot, load(root), steps), [each.read_text() for each in root.rglob("*.md")]
    journal.undo(journal.last(root))
    assert on_disk(root) == before
    return found, "\n".join(texts)


@given(plugins, st.sampled_from(sorted(PATHS)))
def test_a_rename_keeps_the_graph_and_adds_no_finding(pages, name):
    with tempfile.TemporaryDirectory() as folder:
        snapshot = build(Path(folder), pages)
        found, _text = tried(snapshot, plan_rename(snapshot, PATHS[name], f"{name}zq").edit())
    assert (found.new_findings, found.calls_added, found.calls_removed) == ([], [], [])


@given(plugins)
def test_an_extraction_loses_no_line_and_breaks_no_link(pages):
    with tempfile.TemporaryDirectory() as folder:
        snapshot = build(Path(folder), pages)
        skill = snapshot.find("plan")
        old = Path(folder, skill.path).read_text().split("\n")
        if sections := [each for each in sections_of(snapshot, skill) if not each.refusal]:
            found, text = tried(snapshot, extract(snapshot, skill, sections))
            assert not found.new_findings
            assert all(line.partition("](")[0] in text for line in old)


odd_lines = any_line | st.sampled_from(["## Notes", "1. Ask `log-reader` first.", "[a]: #notes", "[b](#notes) [a]"])


@given(st.lists(odd_lines, max_size=25), styles, st.booleans())
def test_any_text_is_edited_and_restored(body, style, is_ended):
    mark, end, _mode = style
    text = mark + page("plan", "\n".join(body) + "\n" * is_ended).replace("\n", end)
    with tempfile.TemporaryDirectory() as folder:
        files = {PATHS["plan"]: text, "README.md": text, PATHS["log-reader"]: page("log-reader")}
        snapshot = load(plugin(Path(folder), files))
        plan = plan_rename(snapshot, PATHS["log-reader"], "scout")
        tried(snapshot, plan.edit(plan.everywhere))
        skill = snapshot.components[PATHS["plan"]]
        if not skill.read_problems and (free := [each for each in sections_of(snapshot, skill) if not each.refusal]):
            tried(snapshot, extract(snapshot, skill, free))
