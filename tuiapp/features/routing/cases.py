"""Reading trigger tests, and adding one."""

import json
import re

from msgspec import Struct

from tuiapp.core.base.errors import SkillscapeError, Unreadable
from tuiapp.core.base.text import one_line
from tuiapp.core.discovery.triggers import TriggerFile, trigger_files
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.component import Component, ReadProblem
from tuiapp.core.model.data import Node
from tuiapp.core.model.edit import Edit, FileEdit, Replacement
from tuiapp.core.model.scope import join, parent
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.model.span import Span
from tuiapp.core.syntax.json_nodes import parse_json
from tuiapp.features.routing.ranker import REQUEST_CHARACTERS

_QUERY_KEYS = ("query", "prompt")
_VERDICT_KEYS = ("should_trigger", "expected_skill")
_NO_SKILL = ("", "none", "null")


class Case(Struct, frozen=True):
    query: str
    component: Component | None
    """None for a request that nothing should take."""
    should_trigger: bool
    file: str
    line: int


class Suite(Struct, frozen=True):
    cases: list[Case]
    problems: list[ReadProblem]


def read_suite(snapshot: Snapshot) -> Suite:
    """The tests of the components under PATH. A fault spoils only its own test, or its file if that is not JSON."""
    reader, suite = Reader(snapshot.scope), Suite([], [])
    focused = {each.id for each in snapshot.focused}
    for file in {
        each.path: each for each in sorted(trigger_files(snapshot), key=lambda each: bool(each.owner))
    }.values():
        is_asked = snapshot.scope.covers(file.path) or bool(file.owner and file.owner.id in focused)
        cases, problems = _read_file(file, reader, snapshot)
        suite.cases.extend(each for each in cases if is_asked or (each.component and each.component.id in focused))
        suite.problems.extend(problems if is_asked else ())
    suite.cases.sort(key=lambda each: each.file)
    return suite


def keep_request(snapshot: Snapshot, component: Component, request: str) -> Edit:
    """The edit that adds a request which should trigger the component, written like the tests that are there."""
    request, reader = one_line(request), Reader(snapshot.scope)
    files = [each for each in trigger_files(snapshot) if each.plugin == component.plugin]
    for file in files:
        for case in _read_file(file, reader, snapshot)[0]:
            if case.component is component and one_line(case.query) == request:
                raise SkillscapeError(f"{snapshot.scope.shown(file.path)}:{case.line} has this request already")
    title = f"Keep a trigger test for {component.name}"
    path = next((each.path for each in files if each.owner is component), None)
    content = f"{_first_test(request)}\n".encode()
    if path is None:
        return Edit(title, (FileEdit(_new_path(snapshot, component, files), content=content),))
    try:
        if not reader.text(path).strip():
            return Edit(title, (FileEdit(path, content=content, read=reader.content(path)),))
        addition = _addition(reader.text(path), component, request)
        return Edit(title, (FileEdit(path, (addition,), read=reader.content(path)),))
    except Unreadable as error:
        raise SkillscapeError(f"{snapshot.scope.shown(path)}:{error.line}: {error}") from error


def _read_file(file: TriggerFile, reader: Reader, snapshot: Snapshot) -> tuple[list[Case], list[ReadProblem]]:
    try:
        entries = _test_list(parse_json(reader.text(file.path))).items
        if entries and not file.owner and not any("expected_skill" in each.mapping for each in entries):
            raise Unreadable("its name and folder match no skill, and no test has an expected_skill")
    except Unreadable as error:
        return [], [ReadProblem(file.path, error.line, str(error))]
    cases, problems = [], []
    for entry in entries:
        try:
            cases.append(_case(entry, file, snapshot))
        except Unreadable as error:
            problems.append(ReadProblem(file.path, error.line, str(error)))
    return cases, problems


def _test_list(root: Node) -> Node:
    """The file's list, which may stand under a key such as `evals`."""
    lists = [each for each in (root, *root.mapping.values()) if isinstance(each.value, list)]
    holding = (each for each in lists if any(key in item.mapping for item in each.items for key in _QUERY_KEYS))
    if found := next(holding, None) or next((each for each in lists if each is root or not each.value), None):
        return found
    raise Unreadable("it holds no list of tests with a query or prompt", root.line)


def _case(entry: Node, file: TriggerFile, snapshot: Snapshot) -> Case:
    query = entry.get("query").text or entry.get("prompt").text
    if not query.strip():
        raise Unreadable("this test has no query or prompt", entry.line)
    if len(query) > REQUEST_CHARACTERS:
        raise Unreadable(f"this request has more than the limit of {REQUEST_CHARACTERS:,} characters", entry.line)
    if entry.mapping.keys().isdisjoint(_VERDICT_KEYS):
        raise Unreadable("this test has neither should_trigger nor expected_skill", entry.line)
    verdict, expected = entry.get("should_trigger"), entry.get("expected_skill")
    if "should_trigger" in entry.mapping and not isinstance(verdict.value, bool):
        raise Unreadable("should_trigger must be true or false, without quotes", verdict.line)
    if not isinstance(expected.value, str | None):
        raise Unreadable("expected_skill must be one name, or null", expected.line)
    is_named = expected.text.strip().lower() not in _NO_SKILL
    should_trigger = is_named if verdict.value is None else bool(verdict.value)
    component = _named(expected, file, snapshot) if is_named and (should_trigger or not file.owner) else file.owner
    if should_trigger and not component:
        raise Unreadable("this test names no expected_skill", entry.line)
    return Case(query, component, should_trigger, file.path, entry.line)


def _named(expected: Node, file: TriggerFile, snapshot: Snapshot) -> Component:
    name = expected.text.strip().removeprefix("/")
    for components in (snapshot.components_by_plugin[file.plugin], snapshot.components.values()):
        if found := [each for each in components if each.is_markdown and name in (each.name, each.host_name)]:
            return min(found, key=lambda each: (each is not file.owner, not each.loads, each.kind != "skill"))
    raise Unreadable(f"expected_skill is '{name[:80]}', and nothing here has that name", expected.line)


def _new_path(snapshot: Snapshot, component: Component, files: list[TriggerFile]) -> str:
    """Where its siblings keep theirs."""
    home = snapshot.plugins[component.plugin].path
    for file in files:
        if (owner := file.owner) and file.path.endswith(f"evals/triggers/{owner.name}.json"):
            return join(parent(file.path), f"{component.name}.json")
        if owner and owner.kind == component.kind == "skill" and file.path in owner.files:
            return join(component.folder, file.path.removeprefix(f"{owner.folder}/"))
    if component.kind == "skill":
        return join(component.folder, "evals/trigger-evals.json")
    return join(home, f"evals/triggers/{component.name}.json")


def _first_test(request: str) -> str:
    return f"[\n  {json.dumps({'query': request, 'should_trigger': True}, ensure_ascii=False)}\n]"


def _addition(text: str, component: Component, request: str) -> Replacement:
    """A test after the last one, with that one's keys and spacing."""
    tests = _test_list(parse_json(text))
    lines = text.split("\n")
    assert tests.span
    if not tests.items:
        return Replacement(tests.span, _between(lines, tests.span), _first_test(request))
    last = tests.items[-1]
    assert last.span
    model = _between(lines, last.span)
    fields: dict[str, object] = {next((key for key in _QUERY_KEYS if key in last.mapping), "query"): request}
    fields |= {"expected_skill": component.name} if "expected_skill" in last.mapping else {}
    fields |= {"should_trigger": True} if "should_trigger" in last.mapping or len(fields) == 1 else {}
    inside = model[1:-1] if last.mapping else ""
    opening, closing = inside.removesuffix(inside.lstrip()), inside.removeprefix(inside.rstrip())
    gap = "" if re.match(r'\{"\w+":\S', model) else " "
    pairs = (f'"{key}":{gap}{json.dumps(value, ensure_ascii=False)}' for key, value in fields.items())
    test = "{" + opening + f",{opening or gap}".join(pairs) + closing + "}"
    before = lines[last.span.line - 1][: last.span.column - 1]
    end = Span(last.span.end_line, last.span.end_column, last.span.end_line, last.span.end_column)
    return Replacement(end, "", f",{gap}{test}" if before.strip() else f",\n{before}{test}")


def _between(lines: list[str], span: Span) -> str:
    held = lines[span.line - 1 : span.end_line]
    held[-1] = held[-1][: span.end_column - 1]
    return "\n".join(held)[span.column - 1 :]
