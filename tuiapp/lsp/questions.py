"""The requests that change nothing."""

import re
from functools import cache

from lsprotocol import types

from tuiapp.ide import completion, hover, navigation, symbols
from tuiapp.ide.navigation import Place
from tuiapp.ide.roots import Root
from tuiapp.lsp.server import Server

_ITEM_KINDS = {
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.EnumMember,
    "variable": types.CompletionItemKind.Variable,
    "file": types.CompletionItemKind.File,
    "folder": types.CompletionItemKind.Folder,
    "skill": types.CompletionItemKind.Module,
    "agent": types.CompletionItemKind.Class,
    "command": types.CompletionItemKind.Function,
    "workflow": types.CompletionItemKind.Function,
}
_SYMBOL_KINDS = {
    "skill": types.SymbolKind.Module,
    "agent": types.SymbolKind.Class,
    "command": types.SymbolKind.Function,
    "hook": types.SymbolKind.Event,
    "mcp": types.SymbolKind.Interface,
}
_PHASE = types.SymbolKind.Method


def register(server: Server) -> None:
    server.on(types.TEXT_DOCUMENT_DEFINITION, _definition)
    server.on(types.TEXT_DOCUMENT_REFERENCES, _references)
    server.on(types.TEXT_DOCUMENT_HOVER, _hover)
    server.on(types.TEXT_DOCUMENT_COMPLETION, _complete, types.CompletionOptions(trigger_characters=[*'/:"`({']))
    server.on(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, _document_symbols)
    server.on(types.WORKSPACE_SYMBOL, _workspace_symbols)
    server.on(types.TEXT_DOCUMENT_INLAY_HINT, _inlay_hints)
    server.on(types.TEXT_DOCUMENT_CODE_LENS, _lenses)


def _locations(server: Server, root: Root, places: list[Place]) -> list[types.Location]:
    text, files = cache(server.text), (server.file(root, each.path) for each in places)
    pairs = zip(files, places, strict=True)
    return [types.Location(server.uri(file), text(file).range(each.span)) for file, each in pairs]


def _markup(markdown: str, formats: list[str] | None) -> types.MarkupContent:
    if formats and types.MarkupKind.Markdown not in formats:
        return types.MarkupContent(types.MarkupKind.PlainText, re.sub(r"\\(.)|\*\*", r"\1", markdown))
    return types.MarkupContent(types.MarkupKind.Markdown, markdown)


def _definition(server: Server, params: types.DefinitionParams) -> list[types.Location] | None:
    subject = server.subject(params.text_document.uri)
    if subject and (cursor := subject.cursor(params.position)) and (place := navigation.definition(cursor)):
        return _locations(server, subject.root, [place])
    return None


def _references(server: Server, params: types.ReferenceParams) -> list[types.Location] | None:
    subject = server.subject(params.text_document.uri)
    if subject and (cursor := subject.cursor(params.position)):
        return _locations(server, subject.root, navigation.references(cursor, params.context.include_declaration))
    return None


def _hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    subject = server.subject(params.text_document.uri)
    if subject and (cursor := subject.cursor(params.position)) and (found := hover.hover(cursor)):
        contents = _markup(found.markdown, server.can("text_document.hover.content_format"))
        return types.Hover(contents, subject.text.range(found.span))
    return None


def _complete(server: Server, params: types.CompletionParams) -> types.CompletionList | None:
    subject = server.subject(params.text_document.uri)
    if not (subject and (cursor := subject.cursor(params.position)) and (found := completion.complete(cursor))):
        return None
    where = subject.text.range(found.span)
    formats = server.can("text_document.completion.completion_item.documentation_format")
    items = [
        types.CompletionItem(
            each.label,
            kind=_ITEM_KINDS[each.kind],
            detail=each.kind if each.kind in _SYMBOL_KINDS else None,
            documentation=_markup(each.markdown, formats) if each.markdown else None,
            sort_text=f"{index:03}",
            text_edit=types.TextEdit(where, each.text),
        )
        for index, each in enumerate(found.items)
    ]
    return types.CompletionList(found.is_partial, items)


def _document_symbols(
    server: Server, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation] | None:
    if not (subject := server.subject(uri := params.text_document.uri)):
        return None
    phases, lines = symbols.phase_symbols(subject.snapshot, subject.path), subject.text.lines_range

    def nested(each: symbols.Symbol) -> types.DocumentSymbol:
        whole, heading = lines(each.line, each.end_line), lines(each.line, each.line)
        children = list(map(nested, each.children))
        return types.DocumentSymbol(each.name, _PHASE, whole, heading, each.detail, children=children)

    if server.can("text_document.document_symbol.hierarchical_document_symbol_support"):
        return list(map(nested, phases))
    return [
        types.SymbolInformation(types.Location(uri, lines(each.line, each.end_line)), each.name, _PHASE)
        for each in symbols.flattened(phases)
    ]


def _workspace_symbols(server: Server, params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    server.settle()
    found: dict[tuple[str, int, str], types.SymbolInformation] = {}
    for root in server.roots.all:
        components = symbols.matching_components(root.snapshot, params.query)
        locations = _locations(server, root, [navigation.place_of(each) for each in components])
        for each, location in zip(components, locations, strict=True):
            symbol = types.SymbolInformation(
                location,
                each.host_name,
                _SYMBOL_KINDS.get(each.kind, types.SymbolKind.Object),
                container_name=each.kind,
            )
            found[location.uri, each.line, each.name] = symbol  # roots may overlap
    return list(found.values())


def _hints(server: Server, uri: str) -> list[tuple[types.Range, str]]:
    if not (subject := server.subject(uri)):
        return []
    found = symbols.hints(subject.snapshot, subject.path)
    return [(subject.text.lines_range(each.line, each.line), each.text) for each in found]


def _inlay_hints(server: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    first, last = params.range.start.line, params.range.end.line
    found = (each for each in _hints(server, params.text_document.uri) if first <= each[0].end.line <= last)
    return [types.InlayHint(where.end, text, padding_left=True) for where, text in found]


def _lenses(server: Server, params: types.CodeLensParams) -> list[types.CodeLens]:
    """The same figures, for an editor that has no inlay hints."""
    if server.can("text_document.inlay_hint"):
        return []
    return [
        types.CodeLens(where, types.Command(text, command=""))
        for where, text in _hints(server, params.text_document.uri)
    ]
