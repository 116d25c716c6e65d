import pytest

from tests.builders import page
from tests.check_builders import AGENT, MANIFEST, ROOT, SKILL, assert_one, assert_quiet, hooks

MARKETPLACE = ".claude-plugin/marketplace.json"
MONITORS = "monitors/monitors.json"
OPTION = {"title": "Key", "description": "A key.", "type": "string"}
LANGUAGE = {"command": "gopls", "extensionToLanguage": {".go": "go"}}
MONITOR = {"name": "log", "command": "tail -f log", "description": "The log."}
PROJECT = {".claude/skills/ship/SKILL.md": page("ship")}


def manifest(**fields):
    return {MANIFEST: {"name": "kit", **fields}}


def market(name="shelf", owner="Kit", entry=(), **fields):
    entries = [
        {"name": "kit", "source": "./", **dict(entry)},
        {"name": "base", "source": {"source": "npm", "package": "b"}},
    ]
    return {MARKETPLACE: {"name": name, "owner": {"name": owner}, "plugins": entries, **fields}}


def settings(**fields):
    return {".claude/settings.json": fields, **PROJECT}


@pytest.mark.parametrize(
    ("files", "rule", "words"),
    [
        (manifest(userConfig={"key": {"title": "K", "type": "string"}}), "manifest-shape", '"description"'),
        (market(entry={"userConfig": {"key": OPTION | {"type": "text"}}}), "manifest-shape", "directory"),
        (manifest(userConfig={"api-key": OPTION}), "manifest-shape", "invalid name"),
        (manifest(userConfig={"key": OPTION | {"secret": True}}), "refused-key", "secret"),
        (manifest(dependencies=[3]), "manifest-shape", "wrong type"),
        (manifest(dependencies=[{"version": "1"}]), "manifest-shape", '"name"'),
        (manifest(dependencies=["python3"]), "missing-dependency", "program"),
        (manifest(dependencies=["ffmpeg"]) | market(), "missing-dependency", "ffmpeg"),
        (manifest(dependencies=["a@other"]) | market(), "missing-dependency", "allowCross"),
        (manifest(channels=[{}]), "manifest-shape", '"server"'),
        (manifest(channels=[{"server": "post"}]), "part-shape", "post"),
        (market(entry={"version": "1.10.0"}) | manifest(version="1.9.0"), "version-ignored", "1.10.0"),
        (market(entry=hooks("true")) | manifest(**hooks("date")), "hooks-replaced", "PreToolUse"),
        (market("healthcare"), "reserved-name", "Anthropic"),
        (market("official-claude-tools"), "reserved-name", "Anthropic"),
        (market("npm"), "reserved-name", "reserved"),
        (market("étagère"), "reserved-name", "ASCII"),
        ({".mcp.json": {"workspace": {"command": "a"}}}, "reserved-name", "skipped"),
        (
            {".mcp.json": {"a": {"type": "http", "url": "a", "headersHelper": "a ${user_config.k}"}}},
            "option-in-shell",
            "k",
        ),
        ({".lsp.json": "{"}, "invalid-json", "closing brace"),
        ({".lsp.json": {"go": {"command": "gopls"}}}, "part-shape", "extensionToLanguage"),
        ({".lsp.json": {"lspServers": {"go": LANGUAGE}}}, "part-shape", "wrapper"),
        (manifest(lspServers={"go": LANGUAGE | {"extensionToLanguage": {"go": "go"}}}), "part-shape", "write .go"),
        ({".lsp.json": {"go": LANGUAGE | {"command": f"{ROOT}/bin/ls"}}}, "missing-script", "bin/ls"),
        ({".lsp.json": {"go": LANGUAGE | {"filetypes": []}}}, "refused-key", "filetypes"),
        ({MONITORS: {"monitors": [MONITOR]}}, "part-shape", "list"),
        ({MONITORS: [MONITOR | {"when": "on-skill-invoke:gone"}]}, "part-shape", "gone"),
        ({MONITORS: [MONITOR | {"command": "a ${user_config.k}"}]}, "option-in-shell", "monitor"),
        (manifest(experimental={"monitors": [MONITOR | {"command": f'sh "{ROOT}/a.sh"'}]}), "missing-script", "a.sh"),
        (manifest(experimental={"monitors": "./gone.json"}), "part-shape", "gone.json"),
        ({"settings.json": "{,"}, "invalid-json", "settings"),
        ({"settings.json": {"permissions": {}}}, "ignored-setting", "permissions"),
        ({"settings.json": {"agent": "testr"}, AGENT: page("tester")}, "ignored-setting", "did you mean tester?"),
        (settings(permissions={"deny": ["Glob(a/**)"]}), "dead-permission", "Read(a/**)"),
        (settings(permissions={"allow": ["bash(ls)"]}), "dead-permission", "write Bash"),
        (settings(permissions={"allow": ["Bash(ls)"], "deny": ["Bash"]}), "dead-permission", "deny beats allow"),
        (settings(skillOverrides={"ship": "hidden"}), "ignored-setting", "name-only"),
        (settings(skillOverrides={"a:b": "off"}, enabledPlugins={"a@c": True}), "ignored-setting", "plugin's skill"),
        (settings(skillListingBudgetFraction=2), "ignored-setting", "0.02"),
        (settings(claudeMdExcludes=["vendor/CLAUDE.md"]), "ignored-setting", "**/vendor"),
        ({".claude/rules/a.md": "---\napplyTo: src/**\n---\nA.\n", **PROJECT}, "ignored-key", "write paths"),
        ({"output-styles/a.md": "---\nforce_for_plugin: true\n---\nA.\n"}, "misspelt-key", "force-for-plugin"),
    ],
)
def test_fault(tmp_path, files, rule, words):
    assert_one(tmp_path, files, rule, words)


@pytest.mark.parametrize(
    "files",
    [
        manifest(userConfig={"key": OPTION | {"min": 1, "default": 2}}, metadata="a", experimental=[]),
        manifest(channels=[{"server": "post"}], mcpServers={"post": {"command": "a"}}, dependencies=["other-kit"]),
        manifest(dependencies=["base", {"name": "a", "marketplace": "other"}])
        | market(allowCrossMarketplaceDependenciesOn=["other"]),
        market(entry={"version": "1.0.0"}) | manifest(version="1.1.0"),
        market(entry=hooks(event="Stop")) | manifest(**hooks()),
        market("agent-skills", "Anthropic"),
        market("unofficial-claude-tools"),
        {".lsp.json": {"go": LANGUAGE | {"args": ["serve"], "maxRestarts": 2}}},
        {MONITORS: [MONITOR | {"when": "on-skill-invoke:ship"}], SKILL: page("ship")},
        {"settings.json": {"agent": "tester", "brandNew": 1}, AGENT: page("tester")},
        settings(agent="users-own", skillOverrides={"db:go": "off"}, claudeMdExcludes=["**/a/CLAUDE.md"]),
        settings(
            permissions={"allow": ["Bash", "Write", "Teleport(a)"], "deny": ["Bash(rm *)", "Edit(a)", "Write(a)"]}
        ),
        {".claude/rules/a.md": "---\npaths: src/**\nglobs: src/**\n---\nA.\n", **PROJECT},
        {"output-styles/a.md": "---\nforce-for-plugin: true\nauthor: Kit\n---\nA.\n"},
    ],
)
def test_sound(tmp_path, files):
    assert_quiet(tmp_path, files)
