"""Random edits to a small plugin, as editors and people make them."""

import json
import shutil

from hypothesis import strategies as st

from tests.builders import page, plugin, write
from tuiapp.core.discovery.locate import locate
from tuiapp.core.workspace import Workspace

PAGES = ["skills/a/SKILL.md", "skills/b/SKILL.md", "skills/a/notes.md", "skills/g/c/SKILL.md", "skills/flat.md"]
PAGES += ["agents/x.md", "agents/y.md", "commands/a.md", ".claude/agents/p.md", "CLAUDE.md"]
BODIES = [
    "Nothing.\n",
    "## Step 1: One\nIf so, ask the user.\n## Step 2: Two\nExecute `workflows/w.yaml`.\n",
    "Start the `kit:x` agent.\nFollow [notes](notes.md).\n",
    "Start the `kit:y` agent, then invoke the `b` skill.\n",
    "Invoke the `a` skill. It costs $1 each.\n",
]
TEXTS = [page(name, body) for name in "abxy" for body in BODIES]
TEXTS += ["", "---\nname: [", "\0", page("x", tools="Read"), page("b", disable_model_invocation="true")]
TEXTS += [page("a", hooks="{Stop: [{hooks: [{type: command, command: ls}]}]}"), page("y", skills="[a]")]
HOOKS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": '"${CLAUDE_PLUGIN_ROOT}/run.sh"'}]}]}}
OTHER_FILES = [
    (".claude-plugin/plugin.json", text)
    for text in ("{", '{"name": "kit"}', '{"name": "new"}', '{"name": "kit", "skills": "./skills/g", "agents": []}')
] + [
    ("hooks/hooks.json", json.dumps(HOOKS)),
    ("hooks/hooks.json", "[]"),
    ("run.sh", "#!/bin/sh\n"),
    ("run.sh", "#!/bin/sh\r\n"),
    ("skills/a/workflows/w.yaml", "start_node: n\nnodes:\n  n: {type: action}\n"),
    ("skills/a/workflows/w.yaml", ": ["),
    (".gitignore", "b/\n"),
    (".gitignore", ""),
    (".skillscape.toml", "nesting_limit = 1"),
    (".skillscape.toml", 'tokenizer = "claude-3"'),
]
FOLDERS = ["skills/a", "skills/b", "skills/g", "skills/moved", "agents", "hooks"]

contents = st.tuples(st.sampled_from(PAGES), st.sampled_from(TEXTS)) | st.sampled_from(OTHER_FILES)
edits = st.one_of(
    st.tuples(st.just("save"), contents),
    st.tuples(st.just("save"), st.tuples(st.sampled_from(PAGES), st.sampled_from(TEXTS))),
    st.tuples(st.just("swap"), contents),
    st.tuples(st.just("delete"), st.tuples(st.sampled_from(PAGES + FOLDERS))),
    st.tuples(st.just("move"), st.tuples(st.sampled_from(FOLDERS), st.sampled_from(FOLDERS))),
    st.tuples(st.just("chmod"), st.tuples(st.just("run.sh"), st.sampled_from([0o644, 0o755]))),
)


def start(root):
    files = {"skills/a/SKILL.md": page("a", BODIES[2]), "skills/a/notes.md": BODIES[3], "skills/b/SKILL.md": page("b")}
    agents = {"agents/x.md": page("x", BODIES[3]), "agents/y.md": page("y")}
    return plugin(root, {**files, **agents, "hooks/hooks.json": HOOKS, "run.sh": "#!/bin/sh\n"})


def cold(root):
    return Workspace(locate(root)).complete()


def perform(root, edit):
    """Returns the paths that a watcher is sure to report: for a new or moved folder, only the folder."""
    verb, (name, *rest) = edit
    path = root / name
    if verb in ("save", "swap"):
        reported = next((each for each in reversed(path.parents) if not each.exists()), path)
        written = f"{name}.tmp" if verb == "swap" else name
        write(root, {written: rest[0]})
        (root / written).replace(path)
        return [reported, root / written]
    if not path.exists():
        return []
    if verb == "move":
        target = root / rest[0]
        return [path, path.rename(target)] if not target.exists() and target.parent.exists() else []
    if verb == "chmod":
        path.chmod(rest[0])
    else:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    return [path]
