import json
import subprocess
import sys

import pytest

from tests.builders import load, page, plugin, write
from tuiapp.core.checks import engine
from tuiapp.core.discovery.locate import locate
from tuiapp.core.facts import cache, pool
from tuiapp.core.workspace import Workspace
from tuiapp.demo import SAMPLE


def cached(path, **settings):
    return Workspace(locate(path), settings, cached=True).load()


def test_a_second_load_parses_nothing_and_gives_the_same(monkeypatch):
    first = cached(SAMPLE)
    plain = load(SAMPLE)
    monkeypatch.setattr(pool, "parse", None)
    assert cached(SAMPLE) == first == plain


def findings(path, cached=True, **settings):
    return Workspace(locate(path), settings, cached=cached, all_phases=False).load().findings


def test_a_second_check_runs_no_rule(monkeypatch):
    first = findings(SAMPLE)
    monkeypatch.setattr(engine, "Checker", None)
    assert first
    assert findings(SAMPLE) == first


@pytest.mark.parametrize(
    "change",
    [
        lambda root: write(root, {"skills/a/scripts/run.py": 'open("extra.md")\n'}),
        lambda root: (root / "go.sh").chmod(0o755),
        lambda root: write(root, {".hidden/notes.md": "Notes.\n"}),
        lambda root: write(root, {".skillscape.toml": 'ignore_paths = ["skills/"]'}),
    ],
    ids=["a script's text", "a mode", "a folder that is not searched", "settings"],
)
def test_cached_findings_follow_what_is_not_parsed(tmp_path, change):
    hook = {"type": "command", "command": '"${CLAUDE_PLUGIN_ROOT}/go.sh"'}
    files = {
        "skills/a/SKILL.md": page("a", "Read [the notes](../../.hidden/notes.md).\n"),
        "skills/a/extra.md": "More.\n",
        "skills/a/scripts/run.py": "pass\n",
        "hooks/hooks.json": json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}}),
        "go.sh": "#!/bin/sh\n",
        ".hidden/other.md": "",
    }
    root = plugin(tmp_path, files)
    before = findings(root)
    change(root)
    assert before != findings(root) == findings(root, cached=False)


def test_it_is_keyed_by_content_and_settings(tmp_path):
    root = plugin(tmp_path, {"skills/a/SKILL.md": page("aa")})
    cached(root)
    write(root, {"skills/a/SKILL.md": page("bb")})
    assert cached(root) == load(root)
    assert cached(root, tokenizer="claude-3") == load(root, tokenizer="claude-3")


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-9], lambda b: b.replace(b"Verify", b"Falsfy")])
def test_damage_changes_no_result(damage):
    cached(SAMPLE)
    files = list(cache.cache_folder().iterdir())
    assert files
    for file in files:
        file.write_bytes(damage(file.read_bytes()))
    assert cached(SAMPLE) == load(SAMPLE)


def test_an_unusable_cache_folder_changes_no_result(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(write(tmp_path, {"file": ""}) / "file"))
    assert cached(SAMPLE) == load(SAMPLE)


def test_it_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_FILES", 2)
    for name in "abcd":
        cached(plugin(tmp_path / name, {"skills/a/SKILL.md": page(name)}))
    assert len(list(cache.cache_folder().iterdir())) == 2


def test_other_processes_give_what_one_process_gives(tmp_path, run):
    body = "## Step 1: Go\nIf it fails, invoke the `s1` skill.\n## Step 2: Stop\n" + "Some plain words here.\n" * 900
    root = plugin(tmp_path, {f"skills/s{n}/SKILL.md": page(f"s{n}", body) for n in range(40)})
    arguments = ["analyze", str(root), "--format", "json", "--no-cache"]
    forked = subprocess.run([sys.executable, "-m", "tuiapp", *arguments], capture_output=True, text=True, check=True)
    assert forked.stdout == run(*arguments).stdout
