import pytest

from tests.builders import page
from tests.check_builders import AGENT, COMMAND, HOOKS, MANIFEST, ROOT, SKILL, alarms, build, hooks


@pytest.mark.parametrize(
    ("path", "content", "text"),
    [
        (SKILL, page("ship", "🚢 It costs $1.\n"), "$1"),
        (SKILL, page("ship", "See [a](gone.md).\n"), "gone.md"),
        (SKILL, page("ship", allowedTools="Read"), "allowedTools"),
        (SKILL, page("ship", effort="huge"), "huge"),
        (AGENT, page("tester", tools="Read, grep"), "grep"),
        (COMMAND, page("go", 'Use `subagent_type: "kit:ghost"`.\n'), "kit:ghost"),
        (HOOKS, hooks(event="stop"), '"stop"'),
        (HOOKS, hooks(f'sh "{ROOT}/gone.sh"'), "gone.sh"),
        (MANIFEST, {"name": "kit", "agents": ["./gone.md"]}, '"./gone.md"'),
    ],
)
def test_a_finding_points_at_its_text(tmp_path, path, content, text):
    (found,) = alarms(build(tmp_path, {path: content}))
    line = (tmp_path / path).read_text().split("\n")[found.line - 1]
    assert line[found.span.column - 1 : found.span.end_column - 1] == text
