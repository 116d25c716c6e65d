import json

import pytest
from lsprotocol import types

from tests.builders import page, plugin, write
from tests.editing import HOOKS, SHIP, TESTER, editing, kit, sample_from_manual

MANIFEST = ".claude-plugin/plugin.json"


def has(rule):
    return lambda found: rule in [each.code for each in found]


def alarms(found):
    return [each for each in found if each.severity != types.DiagnosticSeverity.Hint]


def is_calm(found):
    return not alarms(found)


async def test_they_equal_check_with_its_settings(sample, run):
    def findings():
        return json.loads(run("check", sample, "--format", "json").stdout)["findings"]

    ignored = findings()[0]["rule"]
    write(sample, {".skillscape.toml": f'ignore_rules = ["{ignored}"]\n'})
    wanted = sorted((each["path"], each["line"], each["rule"], each["message"]) for each in findings())
    async with editing(sample) as editor:
        for path, *_ in wanted:
            await editor.diagnostics(path)
        sent = ((editor.path(uri), each) for uri, found in editor.client.diagnostics.items() for each in found)
        assert sorted((path, each.range.start.line + 1, each.code, each.message) for path, each in sent) == wanted
    assert wanted and ignored not in [each[2] for each in wanted]


@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\r\n")])
async def test_a_new_name_lights_up_the_callers_until_it_is_dropped(tmp_path, start, line_end):
    root = kit(tmp_path / "my plugins é")
    async with editing(root) as editor:
        editor.open(SHIP, start + editor.text(SHIP).replace("\n", line_end))
        await editor.diagnostics(SHIP, is_calm)
        editor.type(TESTER, "name: test-runner", "name: checker")
        [found] = alarms(await editor.diagnostics(SHIP, alarms))
        assert editor.under(SHIP, found.range) == "kit:test-runner"
        editor.close(TESTER)
        await editor.diagnostics(SHIP, is_calm)


async def test_manifests_and_hooks_are_checked_unsaved_and_half_typed(tmp_path):
    async with editing(kit(tmp_path)) as editor:
        editor.type(HOOKS, "PreToolUse", "PreToolUs")
        [found] = alarms(await editor.diagnostics(HOOKS, alarms))
        assert editor.under(HOOKS, found.range).strip('"') == "PreToolUs"
        editor.type(MANIFEST, '"kit",', '"kit')
        assert "JSON" in (await editor.diagnostics(MANIFEST, alarms))[0].message
        editor.type(MANIFEST, '"kit', '"kit",')
        await editor.diagnostics(MANIFEST, is_calm)


async def test_the_disk_is_followed_but_unsaved_text_wins(tmp_path):
    async with editing(kit(tmp_path)) as editor:
        editor.type(TESTER, "tools:", "allowed-tools:")
        await editor.diagnostics(TESTER, has("ignored-key"))
        write(tmp_path, {TESTER: page("other")})
        (tmp_path / "scripts/guard.sh").unlink()
        await editor.diagnostics(HOOKS, alarms)
        assert has("ignored-key")(await editor.diagnostics(TESTER))


async def test_an_open_file_that_is_deleted_is_gone(tmp_path):
    async with editing(kit(tmp_path, {"agents/other.md": page("other")})) as editor:
        editor.open(TESTER)
        await editor.diagnostics(TESTER, is_calm)
        (tmp_path / TESTER).unlink()
        editor.open(SHIP)
        assert "test-runner" in (await editor.diagnostics(SHIP, alarms))[0].message


async def test_broken_settings_are_a_diagnostic_and_stop_nothing(tmp_path):
    kit(tmp_path, {".skillscape.toml": "windw = 1\n", "agents/a.md": page("a", allowed_tools="Read")})
    async with editing(tmp_path) as editor:
        assert "windw" in (await editor.diagnostics(".skillscape.toml"))[0].message
        await editor.diagnostics("agents/a.md", has("ignored-key"))
        write(tmp_path, {".skillscape.toml": 'ignore_rules = ["ignored-key"]\n'})
        await editor.diagnostics(".skillscape.toml", is_calm)
        await editor.diagnostics("agents/a.md", is_calm)


async def test_several_folders_come_and_go(tmp_path):
    one, two = (kit(tmp_path / name, {"agents/a.md": page("a", allowed_tools="Read")}) for name in ("one", "two"))
    async with editing(tmp_path, [one]) as editor:
        await editor.diagnostics("one/agents/a.md")
        added, removed = ([types.WorkspaceFolder(each.as_uri(), each.name)] for each in (two, one))
        event = types.WorkspaceFoldersChangeEvent(added, removed)
        editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
        await editor.diagnostics("two/agents/a.md")
        await editor.diagnostics("one/agents/a.md", lambda found: not found)


@pytest.mark.parametrize("is_on_disk", [True, False])
async def test_a_file_in_a_new_folder_sees_the_other_plugins(tmp_path, is_on_disk):
    kit(tmp_path / "kit")
    plugin(tmp_path / "user", {"commands/go.md": page("go")}, "user")
    path, text = "user/skills/new/SKILL.md", page("new", "Run /kit:ship now.\n")
    async with editing(tmp_path) as editor:
        await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams(""))
        write(tmp_path, {path: text} if is_on_disk else {})
        editor.open(path, text)
        [found] = await editor.client.text_document_definition_async(types.DefinitionParams(**editor.at(path, "/kit")))
        assert editor.path(found.uri) == f"kit/{SHIP}"


async def test_a_single_file_brings_its_plugin_through_a_symlink_too(tmp_path):
    (tmp_path / "link").symlink_to(kit(tmp_path / "real"))
    async with editing(tmp_path / "link", folders=[]) as editor:
        editor.open("agents/unsaved.md", page("unsaved", allowed_tools="Read"))
        await editor.diagnostics("agents/unsaved.md", has("ignored-key"))
        editor.type(TESTER, "name: test-runner", "name: checker")
        await editor.diagnostics(SHIP, alarms)


@pytest.mark.parametrize("with_folder", [True, False])
async def test_it_says_nothing_of_markdown_outside_plugins(tmp_path, with_folder):
    notes = "---\nmodel: x\n---\nSee [it](gone.md) and `kit:ship`.\n"
    write(tmp_path, {"notes.md": notes, "docs/commands/build.md": "Costs $1. See [it](gone.md).\n"})
    kit(tmp_path / "kit")
    async with editing(tmp_path, None if with_folder else []) as editor:
        for path in ("notes.md", "docs/commands/build.md", f"kit/{SHIP}"):
            editor.open(path)
        await editor.diagnostics(f"kit/{SHIP}", is_calm)
        place = editor.at("notes.md", "`kit:sh")
        assert await editor.client.text_document_hover_async(types.HoverParams(**place)) is None
        assert await editor.client.text_document_completion_async(types.CompletionParams(**place)) is None
        assert all(editor.path(uri).startswith("kit/") for uri in editor.client.diagnostics)


def test_check_accepts_the_manuals_lsp_json(tmp_path, run):
    def paths(text):
        kit(tmp_path, {".lsp.json": text})
        return [each["path"] for each in json.loads(run("check", tmp_path, "--format", "json").stdout)["findings"]]

    text = sample_from_manual("json", "extensionToLanguage")
    assert ".lsp.json" not in paths(text)
    assert ".lsp.json" in paths(text.replace('".md"', '"md"'))
