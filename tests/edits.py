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


# What one plugin says of another, by name, by path and in frontmatter.
ACROSS = [
    "Start the `kit:leaf-raker` agent.\n",
    "Spawn leaf raker, and then the `pruner` agent.\n",
    "Invoke the `sow-seed` skill.\n",
    "Invoke the `kit:sow-seeds` skill.\n",
    'Task(subagent_type="kit:pruner")\nSkill("sow-seed")\n',
    "Read and follow `kit/skills/sow-seed/SKILL.md`.\n",
    "Follow [the notes](../../kit/skills/sow-seed/notes.md).\n",
    "Dispatch a subagent with the prompt in `kit/skills/sow-seed/notes.md`.\n",
    "Nothing.\n",
]
NAMES = ["leaf-raker", "pruner", "sow-seed", "other"]
STOP_HOOK = "{SubagentStop: [{matcher: pruner, hooks: [{type: command, command: ls}]}]}"
FIELDS = [{}, {}, {"disable_model_invocation": "true"}, {"skills": "[sow-seed]"}, {"hooks": STOP_HOOK}]
FIELDS += [{"context": "fork", "agent": "pruner"}, {"tools": "Read"}]
PLACES = ["agents/leaf-raker.md", "agents/pruner.md", "skills/sow-seed/SKILL.md", "skills/sow-seed/notes.md"]
PLACES = [f"{home}/{place}" for home in ("kit", "den") for place in (*PLACES, "commands/go.md", ".hidden/b/SKILL.md")]
HOMES = ["kit/agents", "kit/skills/sow-seed", "kit/skills/other", "den/skills/sow-seed", "den/agents", "kit", "lot"]
MANIFESTS = ['{"name": "kit"}', '{"name": "new"}', '{"name": "kit", "skills": "./.hidden"}', "{"]

texts_across = st.builds(
    lambda name, body, fields: page(name, body, **fields), *map(st.sampled_from, (NAMES, ACROSS, FIELDS))
)
edits_in_two_plugins = st.one_of(
    st.tuples(st.just("save"), st.tuples(st.sampled_from(PLACES), texts_across)),
    st.tuples(st.just("swap"), st.tuples(st.sampled_from(PLACES), texts_across)),
    st.tuples(st.just("save"), st.tuples(st.just("kit/.claude-plugin/plugin.json"), st.sampled_from(MANIFESTS))),
    st.tuples(st.just("delete"), st.tuples(st.sampled_from(PLACES + HOMES))),
    st.tuples(st.just("move"), st.tuples(st.sampled_from(HOMES), st.sampled_from(HOMES))),
)


def start_two_plugins(root):
    """Each way to name a part of `kit` has a caller of its own in `den`."""
    files = {f"den/commands/c{number}.md": page(f"c{number}", body) for number, body in enumerate(ACROSS)}
    files |= {f"den/agents/f{number}.md": page(f"f{number}", **fields) for number, fields in enumerate(FIELDS)}
    files |= {f"{name}/.claude-plugin/plugin.json": {"name": name} for name in ("kit", "den")}
    files["den/commands/go.md"] = page("go", ACROSS[0])
    files["kit/agents/leaf-raker.md"] = page("leaf-raker")
    files["kit/skills/sow-seed/SKILL.md"] = page("sow-seed")
    write(root, files)
    return root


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
        is_possible = not target.exists() and target.parent.exists() and not target.is_relative_to(path)
        return [path, path.rename(target)] if is_possible else []
    if verb == "chmod":
        path.chmod(rest[0])
    else:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    return [path]
