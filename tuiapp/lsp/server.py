"""The server's state: the open documents, the roots, and the diagnostics that the editor has."""

import asyncio
import json
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from tuiapp import __version__
from tuiapp.core.base.errors import SkillscapeError, Unreadable
from tuiapp.core.files.reader import reader_at
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ide.cursor import Cursor, cursor_at
from tuiapp.ide.navigation import belongs
from tuiapp.ide.roots import Root, Roots
from tuiapp.lsp.protocol import Protocol
from tuiapp.lsp.text import Text

NAME = "skillscape"
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "advice": types.DiagnosticSeverity.Hint,
}
P = TypeVar("P")


@dataclass
class Document:
    uri: str
    version: int
    source: str
    is_saved: bool


@dataclass(frozen=True)
class Subject:
    """The file that a request is about."""

    root: Root
    snapshot: Snapshot
    path: str
    text: Text

    def cursor(self, position: types.Position) -> Cursor | None:
        return cursor_at(self.snapshot, self.path, *self.text.line_and_column(position))


def file_of(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(path) if path and "\0" not in path and Path(path).is_absolute() else None


def saved_text(file: Path) -> str | None:
    try:
        return reader_at(file.parent).content(file.name).decode("utf-8-sig", "replace")
    except Unreadable:
        return None


class Server(LanguageServer):
    """Everything runs on the event loop, so each answer is for the text that the editor had when it asked."""

    protocol: Protocol

    def __init__(self) -> None:
        super().__init__(NAME, __version__, types.TextDocumentSyncKind.Full, protocol_cls=Protocol)
        self.roots = Roots(lambda: self._wake())
        self.documents: dict[Path, Document] = {}
        self.folders: list[Path] = []
        self.editor = ""
        """Its name and version."""
        self.debounce = 0.05
        self._edited: set[Path] = set()
        """Files whose diagnostics are sent even if they are the same, since the editor may be waiting for them."""
        self._published: dict[Path, list[Finding]] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._wake: Callable[[], object] = lambda: None

    def on(self, method: str, handler: Callable[["Server", P], object], options: object = None) -> None:
        """Serve a method. A refusal becomes an error that the editor shows."""

        def handle(params: Any) -> object:
            try:
                return handler(self, params)
            except SkillscapeError as error:
                raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from error

        self.feature(method, options)(handle)

    def can(self, capability: str) -> Any:
        return get_capability(self.client_capabilities, capability, None)

    def tell(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Info, message))

    def report_server_error(self, error: Exception, source: object) -> None:
        if isinstance(error, json.JSONDecodeError | UnicodeDecodeError | RecursionError):
            self.protocol.refuse(None, types.ErrorCodes.ParseError, "the message is not valid JSON")
        elif getattr(error, "code", None) == types.ErrorCodes.InternalError:
            traceback.print_exception(error, file=sys.stderr)

    def arrange(self) -> None:
        """Follow a change in which folders and files are open."""
        loop = asyncio.get_running_loop()
        self._wake = lambda: loop.is_closed() or loop.call_soon_threadsafe(self.publish_soon)
        self.roots.arrange(self.folders, self.documents)

    def edited(self, file: Path) -> None:
        self._edited.add(file)
        self.publish_soon()

    def publish_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(self.debounce, self._publish)

    def settle(self) -> None:
        """Give the roots the text that has been typed."""
        for file, document in self.documents.items():
            # An editor may keep a file open after it was moved or deleted, which must not keep it alive.
            is_gone = document.is_saved and not file.exists()
            self.roots.set_unsaved(file, None if is_gone else document.source)

    def subject(self, uri: str) -> Subject | None:
        """None for a file that belongs to no plugin."""
        self.settle()
        if not (file := file_of(uri)) or not (found := self.roots.find(file)):
            return None
        root, path = found
        return Subject(root, snapshot, path, self.text(file)) if belongs(snapshot := root.snapshot, path) else None

    def text(self, file: Path) -> Text:
        document = self.documents.get(file)
        source = document.source if document else saved_text(file)
        return Text(source or "", self.workspace.position_encoding or "utf-16")

    def uri(self, file: Path) -> str:
        return self.documents[file].uri if file in self.documents else file.as_uri()

    def file(self, root: Root, path: str) -> Path:
        """A root's file, under the name that the editor has it open by, if it has."""
        file = root.absolute(path)
        if file in self.documents:
            return file
        return next((each for each in self.documents if each.name == file.name and root.relative(each) == path), file)

    def _publish(self) -> None:
        if self.protocol.is_shut_down:
            return
        self.settle()
        before, self._published, edited = self._published, self._findings(), self._edited
        changed = {file for file in {*before, *self._published} if before.get(file) != self._published.get(file)}
        changed |= {file for file in edited if file in self._published or self.subject(self.uri(file))}
        self._edited = set()
        # The file being typed in comes last, so that a client that waits for it has all the others.
        for file in sorted(changed, key=lambda each: (each in edited, each)):
            text, document = self.text(file), self.documents.get(file)
            found = [diagnostic(each, text) for each in self._published.get(file, ())]
            version = document.version if document else None
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(self.uri(file), found, version))
        if self.documents.keys() - edited:
            self._refresh_hints()

    def _findings(self) -> dict[Path, list[Finding]]:
        found = self.roots.findings()
        for file in self.documents.keys() - found.keys():
            if (where := self.roots.find(file)) and (own := where[0].absolute(where[1])) in found:
                found[file] = found[own] if own in self.documents else found.pop(own)
        return found

    def _refresh_hints(self) -> None:
        """A change in one file alters the callers of another."""
        if self.can("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)
        elif self.can("workspace.code_lens.refresh_support"):
            self.workspace_code_lens_refresh(None)


def diagnostic(finding: Finding, text: Text) -> types.Diagnostic:
    where = text.range(finding.span) if finding.span else text.lines_range(finding.line, finding.line)
    return types.Diagnostic(where, finding.message, _SEVERITIES[finding.severity], finding.rule, source=NAME)
