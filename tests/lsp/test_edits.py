import os

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.builders import load, page, write
from tests.editing import HOOKS, SHIP, TESTER, editing, kit

PLAIN = types.ClientCapabilities()


def alarms(root):
    return [each.message for each in load(root).findings if each.severity != "advice"]


async def rename(editor, path, before, name):
    return await editor.client.text_document_rename_async(types.RenameParams(**editor.at(path, before), new_name=name))


async def test_rename_moves_the_file_and_follows_unsaved_text(tmp_path):
    kit(tmp_path)
    write(tmp_path, {SHIP: (tmp_path / SHIP).read_text().replace("\n", "\r\n")})
    async with editing(tmp_path) as editor:
        editor.type(SHIP, "🚀🚀", "🚀🚀🚀")
        before = editor.text(SHIP)
        where = await editor.client.text_document_prepare_rename_async(
            types.PrepareRenameParams(**editor.at(SHIP, "kit:t"))
        )
        assert editor.under(SHIP, where) == "test-runner"
        edit = await rename(editor, SHIP, "kit:t", "checker")
        versions = {each.text_document.uri: each.text_document.version for each in edit.document_changes[:-1]}
        assert versions == {editor.uri(SHIP): editor.version, editor.uri(TESTER): None}
        editor.apply(edit)
        assert editor.text(SHIP) == before.replace("test-runner", "checker")
    assert os.listdir(tmp_path / "agents") == ["checker.md"]
    assert not alarms(tmp_path)


@pytest.mark.parametrize("is_saved", [True, False])
async def test_a_skill_moves_with_its_folder(tmp_path, is_saved):
    async with editing(kit(tmp_path)) as editor:
        editor.open(SHIP) if is_saved else editor.type(SHIP, "# Ship", "# Go")
        edit = await rename(editor, SHIP, "name: s", "send-off")
        assert isinstance(edit.document_changes[0 if is_saved else -1], types.RenameFile)
        editor.apply(edit)
        assert "name: send-off" in editor.text("skills/send-off/SKILL.md")
        assert "/kit:send-off" in editor.text("commands/release.md")
    assert not alarms(tmp_path)


async def test_doubtful_places_are_marked_or_else_left_and_told(tmp_path):
    kit(tmp_path, {"README.md": "We ship on Fridays.\n"})
    async with editing(tmp_path) as editor:
        edit = await rename(editor, "commands/release.md", "/kit:s", "send")
        texts = [each for each in edit.document_changes if isinstance(each, types.TextDocumentEdit)]
        [marked] = next(each.edits for each in texts if each.text_document.uri == editor.uri("README.md"))
        assert edit.change_annotations[marked.annotation_id].needs_confirmation
    async with editing(tmp_path, like="neovim@v0.10.0") as editor:
        editor.apply(await rename(editor, "commands/release.md", "/kit:s", "send"))
        assert editor.text("README.md") == "We ship on Fridays.\n"
        assert "README.md:1" in editor.client.messages[0].message


async def test_an_editor_without_file_operations_renames_in_place_or_is_refused(tmp_path):
    readme = "Run `/kit:release`. See [it](agents/test-runner.md).\n"
    async with editing(kit(tmp_path, {"README.md": readme}), capabilities=PLAIN) as editor:
        with pytest.raises(JsonRpcException, match="skillscape rename"):
            await rename(editor, "README.md", "/kit:r", "launch")
        with pytest.raises(JsonRpcException, match="not a valid name"):
            await rename(editor, TESTER, "name: t", "No Good")
        editor.apply(await rename(editor, TESTER, "name: t", "checker"))
        assert "name: checker" in editor.text(TESTER) and "kit:checker" in editor.text(SHIP)
        assert editor.text("README.md") == readme
        assert "keeps its name" in editor.client.messages[0].message
    assert not alarms(tmp_path)


@pytest.mark.parametrize("version, folder", [("0.7.2", "ship"), ("0.12.2", "send")])
async def test_neovim_gets_only_what_it_can_do(tmp_path, version, folder):
    async with editing(kit(tmp_path), editor=types.ClientInfo("Neovim", version)) as editor:
        editor.apply(await rename(editor, SHIP, "name: s", "send"))
        text = editor.text(f"skills/{folder}/SKILL.md")
        assert "name: send" in text and "asks to ship" in text
    assert not alarms(tmp_path)


async def test_a_fix_applies_to_unsaved_text(tmp_path):
    before = (kit(tmp_path) / TESTER).read_text()
    async with editing(tmp_path) as editor:
        editor.type(TESTER, "tools:", "allowed-tools:")
        fix = (await editor.actions(TESTER, "allowed-"))[0]
        assert fix.is_preferred and fix.diagnostics[0].code == "ignored-key"
        editor.apply(fix.edit)
        assert editor.text(TESTER) == before


@pytest.mark.parametrize("settings", [{}, {".skillscape.toml": "# Ours.\r\nwindow = 1000000\r\n"}])
async def test_a_finding_is_dismissed_in_the_settings(tmp_path, settings):
    async with editing(kit(tmp_path, settings | {"agents/a.md": page("a", allowed_tools="Read")})) as editor:
        await editor.diagnostics("agents/a.md", lambda found: "ignored-key" in str(found))
        actions = await editor.actions("agents/a.md", "allowed-")
        editor.apply(next(each for each in actions if each.title.startswith("Dismiss ignored-key")).edit)
        await editor.diagnostics("agents/a.md", lambda found: "ignored-key" not in str(found))
        assert editor.text(".skillscape.toml").startswith(settings.get(".skillscape.toml", ""))


async def test_the_server_sets_a_run_bit_once(tmp_path):
    (kit(tmp_path) / "scripts/guard.sh").chmod(0o644)
    async with editing(tmp_path) as editor:
        await editor.diagnostics(HOOKS)
        command = (await editor.actions(HOOKS, "guard"))[0].command
        params = types.ExecuteCommandParams(command.command, command.arguments)
        await editor.client.workspace_execute_command_async(params)
        await editor.diagnostics(HOOKS, lambda found: not found)
        assert os.access(tmp_path / "scripts/guard.sh", os.X_OK)
        with pytest.raises(JsonRpcException, match="no longer applies"):
            await editor.client.workspace_execute_command_async(params)


@pytest.mark.parametrize("capabilities", [None, PLAIN])
async def test_what_is_missing_is_created(tmp_path, capabilities):
    kit(tmp_path, {"skills/audit/SKILL.md": page("audit", 'Use the Task tool with subagent_type: "kit:auditor".\n')})
    assert alarms(tmp_path)
    async with editing(tmp_path, capabilities=capabilities) as editor:
        [action] = [each for each in await editor.actions("skills/audit/SKILL.md", "kit:a") if "Create" in each.title]
        if capabilities:
            params = types.ExecuteCommandParams(action.command.command, action.command.arguments)
            await editor.client.workspace_execute_command_async(params)
        else:
            editor.apply(action.edit)
    assert (tmp_path / "agents/auditor.md").exists() and not alarms(tmp_path)


async def test_the_section_at_the_cursor_is_extracted(tmp_path):
    async with editing(kit(tmp_path)) as editor:
        assert not await editor.actions(SHIP, "🚀", only=["quickfix"])
        assert not await editor.actions(SHIP, "🚀", trigger_kind=types.CodeActionTriggerKind.Automatic)
        editor.type(SHIP, "the tests.", "every test.")
        [action] = await editor.actions(SHIP, "🚀", only=["refactor"])
        editor.apply(action.edit)
        assert "every test" in editor.text("skills/ship/references/step-1-verify.md")
        assert "every test" not in editor.text(SHIP)
    assert not alarms(tmp_path)
