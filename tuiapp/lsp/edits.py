"""Rename and code actions. The editor makes each edit, so that its own undo takes it back."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import plural
from tuiapp.core.files import edits, journal
from tuiapp.core.model.edit import Edit, FileEdit
from tuiapp.core.model.occurrence import Occurrence, location
from tuiapp.ide.actions import Action, extract_action, finding_actions, in_place
from tuiapp.ide.navigation import meant, occurrence_at
from tuiapp.ide.rename import plan_rename
from tuiapp.lsp.server import Server, Subject, diagnostic
from tuiapp.lsp.workspace_edit import can_confirm, can_make, workspace_edit

APPLY = "skillscape.apply"
_MOST_PLACES_TOLD = 5
_KINDS = [types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorExtract]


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
    if not can_make(server, subject, plan.edit()):
        if not (unmoved := in_place(plan, target)):
            raise SkillscapeError("this rename moves a file, which this editor cannot do; use `skillscape rename`")
        plan = unmoved
    asked = [each for each in plan.everywhere if not each.sure] if can_confirm(server) else []
    notes = list(plan.notes)
    if left := plan.left([*plan.sure, *asked]):
        places = list(dict.fromkeys(f"{each.path}:{each.span.line}" for each in left))
        more = " and more" if places[_MOST_PLACES_TOLD:] else ""
        notes.append(f"Left {plural(len(left), 'doubtful place')}: {', '.join(places[:_MOST_PLACES_TOLD])}{more}.")
    if notes:
        server.tell(" ".join(notes))
    return workspace_edit(server, subject, plan.edit(), asked)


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
    if can_make(server, subject, edit):
        offered.edit = workspace_edit(server, subject, edit)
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
                    journal.commit(root := subject.snapshot.scope.root, title, edits.preview(root, each.edit))
                    subject.root.reload()
                    server.publish_soon()
                    return
    raise SkillscapeError("this fix no longer applies")


def _touches_open_text(server: Server, subject: Subject, edit: Edit) -> bool:
    rewritten = (each for each in edit.files if each != FileEdit(each.path, executable=each.executable))
    return any(server.file(subject.root, each.path) in server.documents for each in rewritten)
