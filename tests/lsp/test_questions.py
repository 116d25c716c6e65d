from lsprotocol import types

from tests.editing import HOOKS, SHIP, TESTER, editing, kit, offset

EVERYWHERE = types.Range(types.Position(0, 0), types.Position(99, 0))


async def test_definition_and_references(tmp_path):
    async with editing(kit(tmp_path / "a b")) as editor:

        async def definition(path, before):
            [found] = await editor.client.text_document_definition_async(
                types.DefinitionParams(**editor.at(path, before))
            )
            return editor.path(found.uri), found.range.start.line

        editor.type(SHIP, "# Ship\n", "# Ship\n\nUnsaved.\n")
        assert await definition(SHIP, 'type: "k') == (TESTER, 1)
        assert await definition(SHIP, "](ref") == ("skills/ship/references/guide.md", 2)
        assert await definition(HOOKS, "scripts/gu") == ("scripts/guard.sh", 0)
        assert await definition("commands/release.md", "/kit:s") == (SHIP, 1)
        params = types.ReferenceParams(types.ReferenceContext(True), **editor.at(TESTER, "name: t"))
        found = [
            (editor.path(each.uri), each.range) for each in await editor.client.text_document_references_async(params)
        ]
        assert [(path, editor.under(path, where)) for path, where in found] == [
            (TESTER, "test-runner"),
            (SHIP, "kit:test-runner"),
        ]


async def test_hover_and_completion_after_emoji(tmp_path):
    async with editing(kit(tmp_path)) as editor:
        found = await editor.client.text_document_hover_async(types.HoverParams(**editor.at(SHIP, "kit:test-runner")))
        assert editor.under(SHIP, found.range) == "kit:test-runner"
        assert "Called by: kit:ship" in found.contents.value
        editor.type(SHIP, "kit:test-runner", "kit:te")
        offer = await editor.client.text_document_completion_async(types.CompletionParams(**editor.at(SHIP, "kit:te")))
        edit, text = offer.items[0].text_edit, editor.text(SHIP)
        done = text[: offset(text, edit.range.start)] + edit.new_text + text[offset(text, edit.range.end) :]
        assert done == (tmp_path / SHIP).read_text()


async def test_symbols_and_hints(tmp_path):
    async with editing(kit(tmp_path), like="neovim@v0.10.0") as editor:
        client = editor.client
        phases = await client.text_document_document_symbol_async(types.DocumentSymbolParams(editor.named(SHIP)))
        assert [(each.name, editor.under(SHIP, each.selection_range)) for each in phases] == [
            ("1 Verify", "## Step 1: Verify"),
            ("2 Publish", "## Step 2: Publish"),
        ]
        found = await client.workspace_symbol_async(types.WorkspaceSymbolParams("trun"))
        assert [(each.name, editor.path(each.location.uri)) for each in found] == [("kit:test-runner", TESTER)]
        hints = await client.text_document_inlay_hint_async(types.InlayHintParams(editor.named(SHIP), EVERYWHERE))
        assert [(each.position.line, each.label) for each in hints] == [
            (1, "1 caller"),
            (6, phases[0].detail),
            (10, phases[1].detail),
        ]
        assert not await client.text_document_code_lens_async(types.CodeLensParams(editor.named(SHIP)))


async def test_a_plain_editor_gets_flat_symbols_and_lenses(tmp_path):
    async with editing(kit(tmp_path), capabilities=types.ClientCapabilities()) as editor:
        client = editor.client
        phases = await client.text_document_document_symbol_async(types.DocumentSymbolParams(editor.named(SHIP)))
        assert [each.location.range.start.line for each in phases] == [6, 10]
        [lens] = await client.text_document_code_lens_async(types.CodeLensParams(editor.named(TESTER)))
        assert lens.command.title == "1 caller"
