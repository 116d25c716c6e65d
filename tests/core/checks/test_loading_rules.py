import os

import pytest

from tests.builders import load, page, plugin, write
from tests.check_builders import AGENT, COMMAND, HOOKS, MANIFEST, SKILL, alarms, assert_one, assert_quiet, hooks

MARKETPLACE = ".claude-plugin/marketplace.json"
LOCKED = {"disable_model_invocation": "true", "user_invocable": "false"}


def manifest(**keys):
    return {MANIFEST: {"name": "kit", **keys}}


def market(*entries, **keys):
    return {MARKETPLACE: {"name": "shop", "owner": {"name": "Shop"}, "plugins": list(entries), **keys}}


@pytest.mark.parametrize(
    ("files", "rule", "words"),
    [
        ({".claude-plugin/agents/a.md": page("a"), ".claude-plugin/agents/b.md": page("b")}, "misplaced", "1 other"),
        ({".claude-plugin/commands/a.md": page("a")}, "misplaced", "plugin root"),
        ({".claude-plugin/hooks/hooks.json": hooks()}, "misplaced", "plugin root"),
        ({".claude-plugin/.mcp.json": {"db": {"command": "db"}}}, "misplaced", "plugin root"),
        ({"hooks.json": hooks()}, "misplaced", "hooks/hooks.json"),
        ({"settings.json": hooks()}, "misplaced", "hooks/hooks.json"),
        ({"Skills/a/SKILL.md": page("a")}, "misplaced", "skills/NAME"),
        ({"marketplace.json": {"plugins": []}}, "misplaced", MARKETPLACE),
        ({".claude/settings.json": hooks()["hooks"]}, "misplaced", 'under "hooks"'),
        ({".claude/settings.json": {"Hooks": hooks()["hooks"]}}, "misplaced", 'under "hooks"'),
        ({"agents/a.yaml": "name: a\ndescription: Helps.\n"}, "misnamed", ".md"),
        (manifest(commands={"hi": {"description": "Greets."}}), "manifest-shape", '"content"'),
        ({"agent/a.md": page("a")}, "misplaced", "agents/"),
        ({"SKILL.md": page("a"), SKILL: page("ship")}, "misplaced", "skills/NAME"),
        ({".claude/hooks/hooks.json": hooks()}, "misplaced", "settings.json"),
        ({".claude/.mcp.json": {"mcpServers": {"db": {"command": "db"}}}}, "misplaced", "project root"),
        ({".claude/settings.json": {"mcpServers": {"db": {"command": "db"}}}}, "misplaced", ".mcp.json"),
        ({".claude/skills/a/SKILL.md": page("a"), **manifest()}, "misplaced", "installs empty"),
        ({"skills/x/a/SKILL.md": page("a"), "skills/x/b/SKILL.md": page("b")}, "too-deep", "one level"),
        ({".claude/skills/x/a/SKILL.md": page("a")}, "too-deep", "one level"),
        ({"skills/a.md": page("a")}, "flat-skill", "a/SKILL.md"),
        ({"skills/SKILL.md": page("a")}, "flat-skill", "skills/NAME"),
        ({"skills/a/Skill.md": page("a")}, "misnamed", "exactly SKILL.md"),
        ({"skills/a/README.md": page("a")}, "misnamed", "exactly SKILL.md"),
        ({"skills/a/guide.md": page("a")}, "misnamed", "exactly SKILL.md"),
        ({"commands/a.txt": page("a")}, "misnamed", ".md"),
        ({"agents/b.md": page("b"), "x/a.md": page("a"), **manifest(agents="./x/a.md")}, "not-in-manifest", "replaces"),
        ({"skills/go/SKILL.md": page("go"), COMMAND: page("go", "Row.")}, "shadowed", "commands/go.md"),
        ({".claude/commands/go.md": "Row.", ".claude/skills/go/SKILL.md": page("go")}, "shadowed", "same name"),
        ({"agents/b.md": page("a", "Row."), "agents/a.md": page("a")}, "shadowed", "same name"),
        ({SKILL: page("ship", **LOCKED)}, "not-invocable", "nobody"),
        ({SKILL: page("ship", "café").encode("latin-1")}, "unreadable", "UTF-8"),
        ({SKILL: page("ship").encode("utf-16")}, "unreadable", "UTF-8"),
        ({"skills/ship/a.md": b"caf\xe9", SKILL: page("ship")}, "unreadable-page", "UTF-8"),
        ({SKILL: page("ship", "x" * 60_000)}, "past-limit", "limit"),
        ({SKILL: page("ship", deep="[" * 5_000)}, "past-limit", "nest"),
        ({MANIFEST: '{"name": "kit",}'}, "invalid-json", "JSON"),
        ({MANIFEST: "[]"}, "manifest-shape", "object"),
        ({MANIFEST: {"version": "1"}}, "manifest-shape", '"name"'),
        (manifest(name="My Kit"), "manifest-shape", "spaces"),
        (manifest(author="Kit"), "manifest-shape", "object"),
        (manifest(repository={"url": "x"}), "manifest-shape", "string"),
        (manifest(keywords=[1]), "manifest-shape", "strings"),
        (manifest(agents=[{"name": "a"}]), "manifest-shape", "path"),
        (manifest(commands="./gone"), "manifest-path", "does not exist"),
        (manifest(skills="../other"), "manifest-path", "outside"),
        (manifest(hooks="/etc/hooks.json"), "manifest-path", "absolute"),
        ({**manifest(agents="./agents"), AGENT: page("tester")}, "manifest-path", "folder"),
        ({**manifest(skills=f"./{SKILL}"), SKILL: page("ship")}, "manifest-path", "folder"),
        ({**manifest(commands=[COMMAND]), COMMAND: page("go")}, "manifest-path", f"./{COMMAND}"),
        (manifest(mcp_servers={}), "manifest-key", "mcpServers"),
        ({**manifest(hooks=["./hooks/./hooks.json"]), HOOKS: hooks()}, "hooks-twice", "by default"),
        ({MARKETPLACE: {"name": "shop", "plugins": []}}, "manifest-shape", '"owner"'),
        (market({"name": "a"}), "manifest-shape", '"source"'),
        (market({"name": "a", "source": "./gone"}), "manifest-path", "./gone"),
        (market({"name": "a", "source": "https://example.com/a.git"}), "manifest-shape", "object"),
        (market({"name": "a", "source": {"source": "git", "url": "x"}}), "manifest-shape", "invalid type"),
        (market({"name": "a", "source": {"source": "github"}}), "manifest-shape", '"repo"'),
        (market({"name": "a", "source": "./"}, {"name": "a", "source": "./"}), "manifest-shape", "duplicate"),
        (market({"name": "kit", "source": "./", "strict": False, "hooks": {}}), "manifest-shape", "strict"),
        ({f"a/{MANIFEST}": {"name": "a"}, **market()}, "not-in-marketplace", "not listed"),
        ({"CLAUDE.md": "Always answer in French.\n"}, "plugin-claude-md", "not loaded"),
    ],
)
def test_fault(tmp_path, files, rule, words):
    assert_one(tmp_path, files, rule, words)


@pytest.mark.parametrize(
    "files",
    [
        {"skills/x/a/SKILL.md": page("a"), **manifest(skills=["./skills/x/"])},
        {"SKILL.md": page("a")},
        {SKILL: page("ship"), "skills/ship/templates/SKILL.md": page("x"), "skills/README.md": "# Skills\n"},
        {SKILL: page("ship"), "skills/shared/notes.md": page("notes"), "other/host/ship/SKILL.md": page("ship")},
        {"commands/skill.md": page("skill")},
        {AGENT: page("tester"), "agents/tester.yaml": "name: a\ndescription: b\n", "agents/ui.yaml": "icon: a\n"},
        {"marketplace.json": {"plugins": []}, **market({"name": "kit", "source": "./"})},
        {SKILL: page("ship", "Then run `/kit:hi`.\n"), **manifest(commands={"hi": {"content": "Say hi."}})},
        {COMMAND: page("go"), "commands/parts/one.md": "A part.\n", **manifest(commands=[f"./{COMMAND}"])},
        {"skills/go/SKILL.md": page("go"), COMMAND: page("go", "Read ${CLAUDE_PLUGIN_ROOT}/skills/go/SKILL.md.\n")},
        {"skills/go/SKILL.md": page("go"), "agents/go.md": page("go")},
        {"hooks/more.json": hooks(), HOOKS: hooks(), **manifest(hooks="./hooks/more.json", brandNew=1)},
        {SKILL: page("ship"), "CLAUDE.md": "Run the tests before each pull request.\n"},
        {f"examples/a/{MANIFEST}": {"name": "a"}, **market({"name": "kit", "source": "./"})},
    ],
)
def test_sound(tmp_path, files):
    assert_quiet(tmp_path, files)


def test_a_manifest_outside_its_folder(tmp_path):
    (found,) = alarms(write(tmp_path, {"plugin.json": {"name": "kit"}, SKILL: page("ship")}))
    assert (found.rule, found.path) == ("misplaced", "plugin.json")


@pytest.mark.parametrize(
    ("stray", "files"),
    [
        ("claude-plugin/plugin.json", {SKILL: page("ship")}),
        ("marketplace.json", {f"plugins/kit/{MANIFEST}": {"name": "kit"}}),
    ],
)
def test_a_manifest_or_marketplace_that_the_host_never_reads(tmp_path, stray, files):
    write(tmp_path, {stray: {"name": "kit", "plugins": []}, **files})
    assert [(each.rule, each.path) for each in alarms(tmp_path)] == [("misplaced", stray)]


def test_a_locked_skill_of_a_library_gets_the_same_advice_alone_and_with_the_rest(tmp_path):
    write(tmp_path, {f"topic/{name}/SKILL.md": page(name, **LOCKED) for name in "abcde"})
    whole, alone = load(tmp_path).findings, load(tmp_path / "topic/c").findings
    assert {(each.rule, each.severity) for each in whole} == {
        ("locked-library", "advice"),
        ("nested-library", "advice"),
    }
    assert [(each.rule, each.message) for each in alone] == [
        (each.rule, each.message) for each in whole if each.path == "topic/c/SKILL.md"
    ]


def test_a_wrapped_skill_is_not_told_to_change_its_name(tmp_path):
    files = {SKILL: page("ship"), "commands/ship.md": "Read and follow `skills/ship/SKILL.md`.\n"}
    snapshot = load(plugin(tmp_path, files))
    (found,) = (each for each in snapshot.findings if each.path == SKILL)
    assert (found.rule, "works" in found.message) == ("wrapped-skill", True)
    assert "rename" not in snapshot.components[SKILL].obstacle.reason


def test_an_installed_plugin_whose_folder_is_gone(home, run):
    root = home / ".claude"
    plugin(root / "plugins/cache/kit", {COMMAND: page("go")})
    folders = {"kit": ["old", "kit"], "lost": ["lost"], "off": ["off"]}
    installs = {
        f"{name}@shop": [{"installPath": str(root / "plugins/cache" / each)} for each in paths]
        for name, paths in folders.items()
    }
    switches = {"enabledPlugins": {"off@shop": False}}
    write(root, {"plugins/installed_plugins.json": {"plugins": installs}, "settings.json": switches})
    result = run("check", "--installed")
    assert result.exit_code == 1
    assert "installed_plugins.json:13: error: the plugin lost does not load" in result.output
    assert result.output.count("[missing-install]") == 1


def test_a_shared_cause_is_shown_at_the_skill_that_was_asked_about(tmp_path):
    plugin(tmp_path, {"skills/x/a/SKILL.md": page("a"), "skills/x/b/SKILL.md": page("b")})
    assert [each.path for each in alarms(tmp_path / "skills/x/b")] == ["skills/x/b/SKILL.md"]


def test_symlinks_that_dangle_or_leave(tmp_path):
    root = plugin(tmp_path / "kit", {SKILL: page("ship")})
    write(tmp_path, {"far/SKILL.md": page("far")})
    (root / "skills/far").symlink_to(tmp_path / "far")
    (root / "skills/gone").symlink_to("nowhere")
    assert [(each.rule, each.path) for each in alarms(root)] == [
        ("broken-symlink", "skills/far"),
        ("broken-symlink", "skills/gone"),
    ]


def test_a_folder_that_cannot_be_listed(tmp_path, monkeypatch):
    plugin(tmp_path, {SKILL: page("ship"), AGENT: page("tester")})
    scandir = os.scandir

    def refusing(path):
        if str(path).endswith("/agents"):
            raise PermissionError(path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)  # file modes do not bind a superuser
    assert [(each.rule, each.path) for each in alarms(tmp_path)] == [("locked-folder", "agents")]


def test_a_search_that_is_cut_short(tmp_path, monkeypatch):
    monkeypatch.setattr("tuiapp.core.base.limits.TREE_ENTRIES", 12)
    plugin(tmp_path, {f"skills/{name}/SKILL.md": page(name) for name in "abcdefgh"})
    assert [each.rule for each in alarms(tmp_path)] == ["past-limit"]
