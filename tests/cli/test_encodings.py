"""File names that are not UTF-8, and an output encoding that lacks our symbols."""

import json
import os
import subprocess
import sys

import pytest

from tests.builders import page, plugin
from tests.eval_builders import counts, iteration

ODD = os.fsdecode(b"caf\xe9")
FORMATS = {
    "analyze": "text markdown json yaml",
    "check": "text json sarif github",
    "graph": "text mermaid dot json",
    "graph --to good": "text json",
    "chains": "text json",
    "context": "text json",
    "diff --against HEAD": "text markdown json",
    "gaps --task python": "text markdown json",
    "gaps": "text json",
    "evals": "text markdown json",
}
LINES = [f"{command} --format {each}" for command, formats in FORMATS.items() for each in formats.split()]
LINES += ["explore", "analyze --save", "check --fix", "check --help", "context --listing"]
LINES += [f"deploy --target ../target --only good --format {each}" for each in ("text", "json")]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = plugin(tmp_path_factory.mktemp("names") / ODD, {"skills/good/SKILL.md": page("good")})
    for arguments in (["init"], ["add", "-A"], ["commit", "-m", "first"]):
        git = ["git", "-c", "user.name=t", "-c", "user.email=t@t", *arguments]
        subprocess.run(git, cwd=root, check=True, capture_output=True)
    body = "## Step 1: 検査 → x\nInvoke the `good` skill. Start the `kit:gone` agent.\n## Step 2: B\n[a](gone.md)\n"
    text = f"---\ndescription: Python → 検査\nallowed_tools: Read\n---\n{body}"
    paths = (f"skills/{ODD}/SKILL.md", f"skills/good/{ODD}.md", f"agents/{ODD}.md", f"commands/{ODD}/{ODD}.md")
    plugin(root, dict.fromkeys(paths, text))
    iteration(root / f"skills/{ODD}-workspace", {ODD: [counts(1, 2)]})
    return root


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("line", LINES)
def test_every_command_and_format_prints_its_result(root, line):
    command, *options = line.split()
    done = subprocess.run(
        [sys.executable, "-m", "tuiapp", command, ".", *options],
        cwd=root,
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        encoding="cp1252",
    )
    assert "Traceback" not in done.stderr
    assert done.returncode in (0, 1), done.stderr
    assert json.loads(done.stdout) if line.endswith(("json", "sarif")) else done.stdout
