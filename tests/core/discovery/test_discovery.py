import pytest

from tests.builders import load, page, plugin, write
from tests.check_builders import hooks
from tuiapp.core.discovery.locate import locate_installed
from tuiapp.core.workspace import Workspace

MARKETPLACE = ".claude-plugin/marketplace.json"


def found(snapshot):
    """Each component's name on the host, with the cause if it does not load."""
    return {each.host_name: each.obstacle and each.obstacle.cause for each in snapshot.focused}


def marketplace(*entries, **keys):
    return {MARKETPLACE: {"name": "shop", "owner": {"name": "Shop"}, "plugins": list(entries), **keys}}


def test_a_plugins_names(tmp_path):
    files = {
        "skills/ship/SKILL.md": page("send"),
        "skills/pack/SKILL.md": "Pack.\n",
        "commands/db/migrate.md": page("other"),
        "agents/qa/tester.md": page("checker"),
        "hooks/hooks.json": hooks(matcher="Bash"),
        ".mcp.json": {"db": {"command": "db"}},
    }
    names = ["kit:send", "kit:pack", "kit:db:migrate", "kit:qa:checker", "PreToolUse Bash", "db"]
    assert found(load(plugin(tmp_path, files))) == dict.fromkeys(names)


def test_manifest_paths_add_skills_and_replace_agents_and_commands(tmp_path):
    paths = ["skills/a/SKILL.md", "more/b/SKILL.md", ".hidden/c/SKILL.md", "agents/d.md", "team/qa/e.md"]
    files = dict.fromkeys([*paths, "commands/f.md", "texts/g.md"], "Text.\n")
    keys = {
        "skills": ["./more/", "./.hidden/c"],
        "agents": "./team/qa/e.md",
        "commands": {"h": {"source": "./texts/g.md"}},
    }
    assert found(load(plugin(tmp_path, files, **keys))) == {
        **dict.fromkeys(["kit:a", "kit:b", "kit:c", "kit:e", "kit:h"]),
        **dict.fromkeys(["kit:d", "kit:f"], "not-in-manifest"),
    }


def test_a_manifest_that_the_host_refuses_stops_every_component(tmp_path):
    assert found(load(plugin(tmp_path, {"agents/a.md": page("a")}, author="Kit"))) == {"kit:a": "broken-manifest"}


def test_a_marketplace_with_every_form_of_source(tmp_path):
    remote = [
        {"source": "github", "repo": "a/b"},
        {"source": "url", "url": "https://example.com/a.git"},
        {"source": "git-subdir", "url": "https://example.com/a.git", "path": "a"},
        {"source": "npm", "package": "a"},
        {"source": "archive", "url": "https://example.com/a.zip"},
        {"source": "command", "command": "fetch"},
    ]
    entries = [
        {"name": "entry-name", "source": "./plugins/one", "commands": "./extra.md"},
        {"name": "two", "source": "second"},
        {"name": "top", "source": "."},
        *({"name": f"far-{number}", "source": source} for number, source in enumerate(remote)),
    ]
    plugin(tmp_path / "plugins/one", {"commands/a.md": "A.\n", "extra.md": "B.\n"}, name="one")
    plugin(tmp_path / "plugins/left", {"commands/a.md": "A.\n"}, name="left")
    files = {"plugins/second/agents/a.md": page("a"), "commands/a.md": "A.\n"}
    snapshot = load(write(tmp_path, files | marketplace(*entries, metadata={"pluginRoot": "./plugins"})))
    loading = dict.fromkeys(["one:a", "one:extra", "two:a", "top:a"])
    assert found(snapshot) == {**loading, "left:a": "not-in-marketplace"}
    assert snapshot.marketplaces[0].faults == ()


def test_entries_that_share_the_marketplace_root_have_only_their_listed_skills(tmp_path):
    entries = [{"name": name, "source": "./", "strict": False, "skills": [f"./skills/{name}"]} for name in "ab"]
    write(tmp_path, {f"skills/{name}/SKILL.md": page(name) for name in "abc"} | marketplace(*entries))
    assert found(load(tmp_path)) == {"a:a": None, "b:b": None, "a:c": "not-in-manifest"}


def test_a_project(tmp_path):
    files = {
        ".claude/skills/ship/SKILL.md": page("send"),
        ".claude/commands/db/migrate.md": "Migrate.\n",
        ".claude/agents/qa/tester.md": page("checker"),
        ".claude/agents/half.md": "No fields.\n",
        ".claude/settings.local.json": hooks(event="Stop"),
        ".mcp.json": {"mcpServers": {"db": {"command": "db"}}},
        "web/.claude/skills/style/SKILL.md": page("style"),
        ".gitignore": ".claude/\n",
    }
    loading = dict.fromkeys(["ship", "db:migrate", "checker", "Stop", "db", "style"])
    assert found(load(write(tmp_path, files))) == {**loading, "half": "incomplete"}


def test_a_project_that_has_only_servers(tmp_path):
    snapshot = load(write(tmp_path, {".mcp.json": {"mcpServers": {"db": {"command": "db"}}}}))
    assert (found(snapshot), [each.layout for each in snapshot.plugins.values()]) == ({"db": None}, ["project"])


def test_a_nested_library(tmp_path):
    files = ["top/SKILL.md", "web/agents/deep/SKILL.md", "web/agents/deep/inner/SKILL.md", "web/agents/deep/notes.md"]
    snapshot = load(write(tmp_path, dict.fromkeys(files, "Text.\n")))
    assert found(snapshot) == {"top": None, "deep": "too-deep", "inner": "too-deep"}
    assert [each.layout for each in snapshot.plugins.values()] == ["library"]
    assert snapshot.find("deep").files == ("web/agents/deep/notes.md",)


@pytest.mark.parametrize("given", ["ship", "ship/SKILL.md", "ship/references/a.md"])
def test_one_skill(tmp_path, given):
    write(tmp_path, {"ship/SKILL.md": page("ship"), "ship/references/a.md": "A.\n", "other/SKILL.md": page("other")})
    assert found(load(tmp_path / given)) == {"ship": None}


@pytest.mark.parametrize(("text", "kind"), [(page("note"), "agent"), ("Take a note.\n", "command")])
def test_one_file_outside_any_plugin(tmp_path, text, kind):
    (only,) = load(write(tmp_path, {"note.md": text, "other.md": page("other")}) / "note.md").components.values()
    assert (only.name, only.kind) == ("note", kind)


def test_one_file_is_read_with_its_plugin(tmp_path):
    snapshot = load(plugin(tmp_path, {"agents/a.md": page("a"), "agents/b.md": page("b")}) / "agents/a.md")
    assert (found(snapshot), len(snapshot.components)) == ({"kit:a": None}, 2)


def test_a_repository_with_plugins_somewhere_below(tmp_path):
    plugin(tmp_path / "tools/ai/kit", {"skills/a/SKILL.md": page("a")})
    passed_over = ["node_modules/x", ".cache/x", "out/x", "tests/fixtures/x"]
    files = {f"{folder}/skills/b/SKILL.md": page("b") for folder in [*passed_over, "tools/plain"]}
    write(tmp_path, {**files, ".gitignore": "out/\n", "src/commands/README.md": "# Code\n"})
    assert found(load(tmp_path)) == {"kit:a": None, "b": None}


def test_symlinked_skills_load_once_and_loops_are_harmless(tmp_path):
    plugin(tmp_path, {"shared/ship/SKILL.md": page("ship"), "skills/pack/SKILL.md": page("pack")})
    (tmp_path / "skills/ship").symlink_to("../shared/ship")
    (tmp_path / "skills/again").symlink_to("pack")
    (tmp_path / "skills/pack/up").symlink_to("..")
    snapshot = load(tmp_path)
    assert found(snapshot) == {"kit:ship": None, "kit:pack": None}
    assert set(snapshot.components) == {"skills/ship/SKILL.md", "skills/pack/SKILL.md"}


def test_installed_skills_and_plugins(home):
    root = home / ".claude"
    cache = root / "plugins/cache/shop"
    plugin(cache / "kit/1.0", {"commands/old.md": "Old.\n"})
    plugin(cache / "kit/2.0", {"commands/new.md": "New.\n"})
    write(cache / "off/1.0", {"commands/a.md": "A.\n"})
    plugin(root / "skills/local", {"agents/a.md": page("a")}, name="local")
    installs = {
        "kit@shop": [{"installPath": str(cache / "kit/2.0")}],
        "off@shop": [{"installPath": str(cache / "off/1.0")}],
    }
    files = {
        "skills/mine/SKILL.md": page("mine"),
        "plugins/installed_plugins.json": {"plugins": installs},
        "settings.json": {"enabledPlugins": {"kit@shop": True, "off@shop": False}},
    }
    write(root, files)
    snapshot = Workspace(locate_installed()).load()
    assert found(snapshot) == {"mine": None, "local:a": None, "kit:new": None, "off:a": "disabled"}
    assert [each for each in snapshot.findings if each.severity != "advice"] == []
