"""The published hook, installed by pre-commit and run by git.

The configuration sets `language: system`, since building the hook's own environment would need a package index. So
this covers the manifest, its entry and its effect on a commit, and not the installing of the package.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.builders import page, plugin, write
from tests.repositories import commit, git


def test_the_hook_stops_a_commit_that_breaks_a_call(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("PRE_COMMIT_HOME", raising=False)
    hooks, top, linked = tmp_path / "hooks", tmp_path / "top", tmp_path / "linked"
    hooks.mkdir()
    shutil.copy(Path(__file__).parents[2] / ".pre-commit-hooks.yaml", hooks)
    commit(hooks)
    hook = {"id": "skillscape", "language": "system", "args": ["kit", "--against", "HEAD"]}
    source = {"repo": str(hooks), "rev": git(hooks, "rev-parse", "HEAD").strip(), "hooks": [hook]}
    write(top, {".pre-commit-config.yaml": {"repos": [source]}})
    plugin(
        top / "kit",
        {"commands/c.md": page("c", 'Agent(subagent_type="kit:tester")\n'), "agents/tester.md": page("tester")},
    )
    commit(top)
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], cwd=top, check=True, capture_output=True)
    git(top, "worktree", "add", linked)  # here git gives its hooks a GIT_DIR

    for checkout in (top, linked):
        write(checkout, {"kit/agents/y.md": page("y")})
        commit(checkout)
        git(checkout, "rm", "kit/agents/tester.md")
        with pytest.raises(subprocess.CalledProcessError) as stopped:
            git(checkout, "commit", "-m", "break it")
        assert "[missing-target]" in stopped.value.stderr
