from functools import partial

import pytest

from tests.builders import page, plugin
from tests.transcript_builders import lay_over

PLAN = """Start the `checker` agent on the draft.

Invoke the `kit:lint` skill.

Read [the guide](references/guide.md), then run `scripts/bump.sh`.
"""


@pytest.fixture
def kit(tmp_path):
    handlers = [
        {"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/check.sh"},
        {"type": "command", "command": "tidy.sh", "statusMessage": "Tidying"},
    ]
    files = {
        "skills/plan/SKILL.md": page("plan", PLAN),
        "skills/plan/references/guide.md": "A guide.\n",
        "skills/plan/scripts/bump.sh": "true\n",
        "skills/lint/SKILL.md": page("lint"),
        "agents/checker.md": page("checker", skills="[lint]"),
        "commands/go.md": page("go"),
        "hooks/hooks.json": {"hooks": {"Stop": [{"hooks": handlers}]}},
    }
    return plugin(tmp_path / "kit", files)


@pytest.fixture
def config(tmp_path):
    return tmp_path / "config"


@pytest.fixture
def over(kit, config):
    """Sessions laid over the plugin."""
    return partial(lay_over, kit, config)
