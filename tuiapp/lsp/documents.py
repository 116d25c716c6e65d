"""Following the editor: its start and end, its folders, and the text of its open files."""

import gc
import os
import threading
import time
from pathlib import Path

from lsprotocol import types

from tuiapp.lsp.server import Document, Server, file_of, saved_text


def register(server: Server) -> None:
    server.on(types.INITIALIZE, _initialize)
    server.on(types.INITIALIZED, _initialized)
    server.on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, _change_folders)
    server.on(types.TEXT_DOCUMENT_DID_OPEN, _open)
    server.on(types.TEXT_DOCUMENT_DID_CHANGE, _change)
    server.on(types.TEXT_DOCUMENT_DID_SAVE, _save)
    server.on(types.TEXT_DOCUMENT_DID_CLOSE, _close)


def _initialize(server: Server, params: types.InitializeParams) -> None:
    uris = [each.uri for each in params.workspace_folders or ()] or [server.workspace.root_uri or ""]
    server.folders = list(filter(None, map(file_of, uris)))
    if params.client_info:
        server.editor = f"{params.client_info.name} {params.client_info.version}"
    options = params.initialization_options
    if isinstance(options, dict) and isinstance(wait := options.get("debounceMs"), int | float):
        server.debounce = max(0, wait) / 1000
    # A client outside our container has an id that we cannot see, and the end of stdin must then do.
    if params.process_id and os.name == "posix" and _is_running(params.process_id):
        threading.Thread(target=_exit_with, args=(params.process_id,), daemon=True).start()


def _initialized(server: Server, params: types.InitializedParams) -> None:
    server.arrange()
    server.publish_soon()
    # From here on, garbage is collected often so that memory stays level, and what is loaded is not walked again.
    gc.freeze()
    gc.set_threshold(2_000, 10, 10)


def _change_folders(server: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    removed = {file_of(each.uri) for each in params.event.removed}
    added = filter(None, (file_of(each.uri) for each in params.event.added))
    server.folders = [*(each for each in server.folders if each not in removed), *added]
    server.arrange()
    server.publish_soon()


def _open(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    given = params.text_document
    if file := file_of(given.uri):
        server.documents[file] = Document(given.uri, given.version, given.text, _is_saved(file, given.text))
        server.arrange()
        server.edited(file)


def _change(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    file = file_of(params.text_document.uri)
    if not file or not (document := server.documents.get(file)):
        return
    for change in params.content_changes:
        if isinstance(change, types.TextDocumentContentChangePartial):
            document.source = server.text(file).changed(change.range, change.text)
        else:
            document.source = change.text
    document.version, document.is_saved = params.text_document.version, _is_saved(file, document.source)
    server.edited(file)


def _save(server: Server, params: types.DidSaveTextDocumentParams) -> None:
    if (file := file_of(params.text_document.uri)) and file in server.documents:
        server.documents[file].is_saved = file.exists()
        server.arrange()  # the file may be the first sign of a plugin
        server.edited(file)


def _close(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    if (file := file_of(params.text_document.uri)) and server.documents.pop(file, None):
        server.roots.set_unsaved(file, None)
        server.arrange()
        server.edited(file)


def _is_saved(file: Path, source: str) -> bool:
    return (saved := saved_text(file)) is not None and saved.splitlines() == source.splitlines()


def _is_running(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def _exit_with(client: int) -> None:
    while _is_running(client):
        time.sleep(1)
    os._exit(1)
