from hypothesis import given
from hypothesis import strategies as st

from tests.builders import load, page, plugin
from tuiapp.core.discovery.locate import locate
from tuiapp.core.workspace import Workspace

NAMES = ["log-reader", "trace-reader", "Log_Reader", "reader", "log-readers", "other", "tools-scout"]
BODIES = [
    "Launch the `log-reader` agent.",
    'Use the Task tool with subagent_type: "tools:trace-reader".',
    "Delegate to the trace reader agent.",
    'Use the Task tool with subagent_type: "logs-reader".',
    "Launch the `scout` agent.",
    "See ../../tools/agents/first.md for more.",
    "Do the work.",
]


@given(edits=st.lists(st.tuples(st.sampled_from(["first", "second"]), st.sampled_from(NAMES)), min_size=1, max_size=3))
def test_after_a_new_name_other_plugins_calls_equal_a_cold_load(tmp_path_factory, edits):
    root = tmp_path_factory.mktemp("plugins")
    plugin(root / "tools", {"agents/first.md": page("log-reader"), "agents/second.md": page("other")}, "tools")
    plugin(root / "user", {f"commands/c{n}.md": page(f"c{n}", body) for n, body in enumerate(BODIES)}, "user")
    workspace = Workspace(locate(root))
    first = workspace.load()
    for file, name in edits:
        path = root / f"tools/agents/{file}.md"
        path.write_text(page(name))
        updated, cold = workspace.apply([str(path)]), load(root)
        assert (updated.calls, updated.findings) == (cold.calls, cold.findings)
    assert any(first.calls.values())
