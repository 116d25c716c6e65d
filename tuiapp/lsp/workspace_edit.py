"""An `Edit` in the protocol's form, and which edits the editor can make."""

import re
from collections.abc import Iterable, Iterator

from lsprotocol import types

from tuiapp.core.files import edits
from tuiapp.core.model.edit import Edit, FileEdit, Replacement
from tuiapp.core.model.scope import is_within, moved_path
from tuiapp.core.model.snapshot import grouped
from tuiapp.ide.rename import Change
from tuiapp.lsp.server import Server, Subject

Operation = types.TextDocumentEdit | types.CreateFile | types.RenameFile | types.DeleteFile
_DOUBTFUL = "doubtful"
_KNOWS_NO_FOLDERS = re.compile(r"Neovim 0\.\d\.")
"""These declare file operations, but fail to move a folder or to make one for a new file."""


def can_make(server: Server, subject: Subject, edit: Edit) -> bool:
    """The protocol has no operation for a run bit."""
    operations = _operations(server)
    for each in edit.files:
        needs = {"create": _is_new(each), "rename": each.moved_to, "delete": each.deleted}
        if each.executable is not None or any(needs[name] for name in needs.keys() - operations):
            return False
        file, new = (subject.root.absolute(path) for path in (each.path, each.moved_to or each.path))
        if _KNOWS_NO_FOLDERS.match(server.editor) and (file.is_dir() or not new.parent.is_dir()):
            return False
    return True


def can_confirm(server: Server) -> bool:
    """Whether the user can decline a doubtful change. In Neovim that also drops the file's sure changes."""
    asks = server.can("text_document.rename.honors_change_annotations")
    return bool(asks) and _takes_operations(server) and not server.editor.startswith("Neovim")


def _takes_operations(server: Server) -> bool:
    """Whether the editor takes a list of operations. File operations can come in no other way."""
    return bool(server.can("workspace.workspace_edit.document_changes") or _operations(server))


def _operations(server: Server) -> set[str]:
    return {each.value for each in server.can("workspace.workspace_edit.resource_operations") or ()}


def _is_new(file: FileEdit) -> bool:
    return file.content is not None and file.read is None


def workspace_edit(server: Server, subject: Subject, edit: Edit, asked: Iterable[Change] = ()) -> types.WorkspaceEdit:
    """`asked` are further changes, which the editor lets the user confirm."""
    doubtful = {path: [each.replacement for each in group] for path, group in grouped(asked, _path_of).items()}
    operations = list(_steps(server, subject, edit, doubtful))
    if not _takes_operations(server):
        texts = (each for each in operations if isinstance(each, types.TextDocumentEdit))
        plain = {each.text_document.uri: [e for e in each.edits if isinstance(e, types.TextEdit)] for each in texts}
        return types.WorkspaceEdit(changes=plain)
    note = types.ChangeAnnotation("May mean something else", needs_confirmation=True)
    return types.WorkspaceEdit(document_changes=operations, change_annotations={_DOUBTFUL: note} if doubtful else None)


def _path_of(change: Change) -> str:
    return change.occurrence.path


def _steps(server: Server, subject: Subject, edit: Edit, doubtful: dict[str, list[Replacement]]) -> Iterator[Operation]:
    root = subject.root

    def uri(path: str) -> str:
        return server.uri(server.file(root, path))

    moves = dict.fromkeys((each.path, each.moved_to) for each in edit.files if each.moved_to)
    # Some editors leave their buffers behind when a folder moves. So a folder moves before its files are changed,
    # unless one of them has unsaved text.
    unsaved = [root.relative(file) or "/" for file, each in server.documents.items() if not each.is_saved]
    first = [
        each for each in moves if root.absolute(each[0]).is_dir() and not any(is_within(p, each[0]) for p in unsaved)
    ]
    yield from (types.RenameFile(uri(old), uri(new)) for old, new in first)
    by_path = grouped([*edit.files, *map(FileEdit, doubtful)], lambda each: each.path)
    for path, files in by_path.items():
        if any(map(_is_new, files)):
            yield types.CreateFile(uri(path))
        if changes := _text_edits(server, subject, path, files, doubtful.get(path, [])):
            now = next((moved_path(path, *each) for each in first if is_within(path, each[0])), path)
            document = server.documents.get(server.file(root, now))
            version = document.version if document else None
            yield types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri(now), version), changes)
    yield from (types.DeleteFile(uri(each.path)) for each in edit.files if each.deleted)
    yield from (types.RenameFile(uri(old), uri(new)) for old, new in moves if (old, new) not in first)


def _text_edits(
    server: Server, subject: Subject, path: str, files: list[FileEdit], doubtful: list[Replacement]
) -> list[types.TextEdit | types.AnnotatedTextEdit]:
    text = server.text(server.file(subject.root, path))
    sure = sorted({each for file in files for each in file.replacements})
    if contents := [each.content for each in files if each.content is not None]:
        return [types.TextEdit(text.whole(), edits.replaced(contents[0], sure).decode("utf-8-sig", "replace"))]
    return [
        *(types.TextEdit(text.range(each.span), each.new.replace("\n", text.line_end)) for each in sure),
        *(types.AnnotatedTextEdit(_DOUBTFUL, text.range(each.span), each.new) for each in doubtful),
    ]
