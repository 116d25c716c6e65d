import shutil

import pytest

from tests.builders import load, page, plugin, write
from tests.repositories import commit, git
from tuiapp.core.discovery.locate import locate
from tuiapp.core.workspace import Workspace


def replace_with_file(root):
    shutil.rmtree(root / "skills/a/references")
    write(root, {"skills/a/references": "A file now."})


def replace_with_folder(root):
    (root / "agents/x.md").unlink()
    write(root, {"agents/x.md/y.md": page("y")})


CHANGES = {
    "edit": lambda root: write(root, {"agents/x.md": page("x", "Start the `kit:nobody` agent.")}),
    "add": lambda root: write(root, {"skills/b/SKILL.md": page("b"), "commands/deep/c é.md": "Hello."}),
    "ignored": lambda root: write(root, {"agents/local.md": page("local")}),
    "remove": lambda root: shutil.rmtree(root / "skills"),
    "mode": lambda root: (root / "run.sh").chmod(0o755),
    "folder to file": replace_with_file,
    "file to folder": replace_with_folder,
    "behind a link": lambda root: write(root, {"../../shared/s/SKILL.md": page("other")}),
    "remove a link": lambda root: (root / "skills/s").unlink(),
}


@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize("change", CHANGES)
def test_the_overlay_gives_what_the_commit_gave(tmp_path, change, staged):
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": '"${CLAUDE_PLUGIN_ROOT}/run.sh"'}]}]}}
    files = {
        "skills/a/SKILL.md": page("a", "Read [it](references/r.md)."),
        "skills/a/references/r.md": "See [more](gone.md).",
        "agents/x.md": page("x"),
        "hooks/hooks.json": hooks,
        "run.sh": "#!/bin/sh\n",
    }
    root = plugin(tmp_path / "plugins/kit", files)
    write(tmp_path, {"shared/s/SKILL.md": page("s"), ".gitignore": "local.md\n"})
    (root / "skills/s").symlink_to("../../../shared/s")
    commit(tmp_path)
    then = load(root)
    CHANGES[change](root)
    if staged:
        git(tmp_path, "add", "-A")
    index = (tmp_path / ".git/index").read_bytes()
    workspace = Workspace(locate(root))
    now = workspace.load()
    before = workspace.at_commit("HEAD")
    assert (now.components, now.findings) != (then.components, then.findings)
    assert (before.components, before.findings, before.calls) == (then.components, then.findings, then.calls)
    assert (tmp_path / ".git/index").read_bytes() == index
