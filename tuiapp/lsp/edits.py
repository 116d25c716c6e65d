"""Rename and code actions. The editor makes each edit, so that its own undo takes it back."""

from collections.abc import Iterable, Iterator
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import plural
from tuiapp.core.files import edits
from tuiapp.core.model.edit import Edit, FileEdit, Replacement
from tuiapp.core.model.occurrence import Occurrence, location
from tuiapp.core.model.scope import is_within, moved_path
from tuiapp.core.model.snapshot import grouped
from tuiapp.ide.actions import Action, extract_action, finding_actions, in_place
from tuiapp.ide.navigation import meant, occurrence_at
from tuiapp.ide.rename import Change, plan_rename
from tuiapp.lsp.server import Server, Subject, diagnostic

APPLY = "skillscape.apply"
_DOUBTFUL = "doubtful"
_MOST_PLACES_TOLD = 5
_KINDS = [types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorExtract]
Operation = types.TextDocumentEdit | types.CreateFile | types.RenameFile | types.DeleteFile


def register(server: Server) -> None:
    server.on(types.TEXT_DOCUMENT_PREPARE_RENAME, _prepare_rename)
    server.on(types.TEXT_DOCUMENT_RENAME, _rename)
    server.on(types.TEXT_DOCUMENT_CODE_ACTION, _code_actions, types.CodeActionOptions(code_action_kinds=_KINDS))

    @server.command(APPLY)
    def apply(*arguments: Any) -> None:
        try:
            _apply(server, arguments)
        except SkillscapeError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from error


def _renamed_at(server: Server, uri: str, position: types.Position) -> tuple[Subject, Occurrence] | None:
    subject = server.subject(uri)
    if subject and (cursor := subject.cursor(position)) and (found := occurrence_at(cursor)):
        return subject, found
    return None


def _prepare_rename(server: Server, params: types.PrepareRenameParams) -> types.Range | None:
    found = _renamed_at(server, params.text_document.uri, params.position)
    if not found:
        return None
    subject, occurrence = found
    is_path = occurrence.form == "path" and occurrence.target in subject.snapshot.components
    if is_path and location(subject.snapshot.components[occurrence.target]) != occurrence.target:
        raise SkillscapeError("this is the path of a skill's own file; rename the skill at its name")
    return subject.text.range(occurrence.name_span)


def _rename(server: Server, params: types.RenameParams) -> types.WorkspaceEdit | None:
    if not (found := _renamed_at(server, params.text_document.uri, params.position)):
        return None
    subject, target = found[0], meant(found[0].snapshot, found[1].target)
    name = params.new_name.removesuffix(".md") if target in subject.snapshot.components else params.new_name
    plan = plan_rename(subject.snapshot, target, name)
    if plan.moves and "rename" not in _operations(server):
        if not (unmoved := in_place(plan, target)):
            raise SkillscapeError("this rename moves a file, which this editor cannot do; use `skillscape rename`")
        plan = unmoved
    can_ask = server.can("text_document.rename.honors_change_annotations") and _is_versioned(server)
    asked = [each for each in plan.everywhere if not each.sure] if can_ask else []
    notes = list(plan.notes)
    if left := plan.left([*plan.sure, *asked]):
        places = list(dict.fromkeys(f"{each.path}:{each.span.line}" for each in left))
        more = " and more" if places[_MOST_PLACES_TOLD:] else ""
        notes.append(f"Left {plural(len(left), 'doubtful place')}: {', '.join(places[:_MOST_PLACES_TOLD])}{more}.")
    if notes:
        server.tell(" ".join(notes))
    return _workspace_edit(server, subject, plan.edit(), asked)


def _code_actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction] | None:
    if not (subject := server.subject(uri := params.text_document.uri)):
        return None
    start, end, only = params.range.start, params.range.end, params.context.only
    last = end.line if end.character == 0 and end.line > start.line else end.line + 1
    fixes, extracts = (
        not only or any(f"{kind.value}.".startswith(f"{_word(each)}.") for each in only) for kind in _KINDS
    )
    actions = list(finding_actions(subject.snapshot, subject.path, start.line + 1, last)) if fixes else []
    # Some editors ask at each move of the cursor, and an extraction searches every file for links.
    is_unasked = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
    if extracts and (extraction := extract_action(subject.snapshot, subject.path, start.line + 1, is_unasked)):
        actions.append(extraction)
    return [offered for each in actions if (offered := _code_action(server, subject, uri, each))]


def _word(kind: types.CodeActionKind | str) -> str:
    return kind.value if isinstance(kind, types.CodeActionKind) else kind


def _code_action(server: Server, subject: Subject, uri: str, action: Action) -> types.CodeAction | None:
    edit, finding = action.edit, action.finding
    offered = types.CodeAction(
        edit.title,
        types.CodeActionKind.QuickFix if finding else types.CodeActionKind.RefactorExtract,
        diagnostics=[diagnostic(finding, subject.text)] if finding else None,
        is_preferred=action.kind == "fix" or None,
    )
    if all(_needs(each) <= _operations(server) for each in edit.files):
        offered.edit = _workspace_edit(server, subject, edit)
    elif finding and not _touches_open_text(server, subject, edit):
        offered.command = types.Command(edit.title, command=APPLY, arguments=[uri, finding.line, edit.title])
    else:
        return None
    return offered


def _apply(server: Server, arguments: tuple[Any, ...]) -> None:
    """Make on disk a fix that the editor cannot make, such as setting a run bit. It is worked out afresh."""
    match arguments:
        case (str(uri), int(line), str(title)) if subject := server.subject(uri):
            for each in finding_actions(subject.snapshot, subject.path, line, line):
                if each.edit.title == title and not _touches_open_text(server, subject, each.edit):
                    edits.apply(root := subject.snapshot.scope.root, edits.preview(root, each.edit))
                    subject.root.reload()
                    server.publish_soon()
                    return
    raise SkillscapeError("this fix no longer applies")


def _touches_open_text(server: Server, subject: Subject, edit: Edit) -> bool:
    rewritten = (each for each in edit.files if each != FileEdit(each.path, executable=each.executable))
    return any(server.file(subject.root, each.path) in server.documents for each in rewritten)


def _is_versioned(server: Server) -> bool:
    """Whether the editor takes a list of operations. File operations can come in no other way."""
    return bool(server.can("workspace.workspace_edit.document_changes") or _operations(server))


def _operations(server: Server) -> set[str]:
    return {each.value for each in server.can("workspace.workspace_edit.resource_operations") or ()}


def _needs(file: FileEdit) -> set[str]:
    """The operations that it takes besides changing text. The protocol has no `chmod`."""
    needs = {"create": _is_new(file), "rename": file.moved_to, "delete": file.deleted}
    return {name for name, is_needed in (needs | {"chmod": file.executable is not None}).items() if is_needed}


def _is_new(file: FileEdit) -> bool:
    return file.content is not None and file.read is None


def _workspace_edit(server: Server, subject: Subject, edit: Edit, asked: Iterable[Change] = ()) -> types.WorkspaceEdit:
    """`asked` are further changes, which the editor lets the user confirm."""
    doubtful = {path: [each.replacement for each in group] for path, group in grouped(asked, _path_of).items()}
    operations = list(_steps(server, subject, edit, doubtful))
    if not _is_versioned(server):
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
