"""What a hook's command and scripts do: the input that they read, how they refuse, and what they print."""

import re
from collections.abc import Iterator

from msgspec import Struct

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.checks.rule import Rule, key_of, part_of
from tuiapp.core.checks.rules.hooks.scripts import Launch, shipped_file
from tuiapp.core.checks.wording import brief, listed
from tuiapp.core.host import hooks as host
from tuiapp.core.model.data import Node
from tuiapp.core.model.finding import Finding
from tuiapp.core.syntax import scripts
from tuiapp.core.syntax.scripts import Field, Piece, Script
from tuiapp.core.syntax.shell import FileUse, bash_only, files_in_call, files_in_line, program_words, simple_commands

HOOK_INPUT = Rule(
    "hook-input",
    "warning",
    "A hook that reads a variable which is never set",
    "A hook gets its event as JSON on standard input. No variable holds the tool, its input, its files or the prompt, "
    "so `$CLAUDE_TOOL_INPUT`, `$CLAUDE_FILE_PATHS` and their like are empty. `CLAUDE_ENV_FILE` is set only on "
    "`SessionStart`, `Setup`, `CwdChanged` and `FileChanged`. A script that sets the variable itself, or falls back "
    "on standard input, is sound.",
)
CANNOT_BLOCK = Rule(
    "cannot-block",
    "warning",
    "A guard that blocks nothing",
    "Only exit code 2 or a JSON decision refuses an action, and only on an event that can be blocked. Exit code 1 "
    "shows an error and lets the action go ahead. An `async` hook runs beside the action, and its answer is ignored. "
    "`PermissionRequest` takes a JSON decision alone. A guard that exits 1 on its own failure is sound.",
)
HOOK_OUTPUT = Rule(
    "hook-output",
    "warning",
    "Hook output that the host rejects or ignores",
    "`hookSpecificOutput` needs `hookEventName`, with the name of the hook's event. `additionalContext`, "
    "`updatedInput` and `permissionDecision` go inside it. `permissionDecision` is `allow`, `deny`, `ask` or `defer`, "
    "and a refusal in the top-level `decision` is `block`.",
)
BASH_IN_SH = Rule(
    "bash-in-sh",
    "warning",
    "Bash syntax that sh has to run",
    "On Debian and Ubuntu `sh` is dash, which has no arrays, `[[`, `source` or `<<<`. A script runs in the shell that "
    "the command names, or else in that of its `#!` line. A hook's own command runs in `sh`. Name bash, or write "
    "POSIX shell.",
)
RULES = (HOOK_INPUT, CANNOT_BLOCK, HOOK_OUTPUT, BASH_IN_SH)

_LONGEST_SCRIPT = 100_000
_EVENT_DATA = re.compile(
    r"(?:CLAUDE_(?:HOOK_)?)?TOOL_(?:NAME|INPUT|OUTPUT|RESULT|RESPONSE|ARGS|PARAMS?|USE)(?:_\w+)?"
    r"|CLAUDE_(?:(?:EDITED_|CHANGED_|MODIFIED_|TOOL_)?FILES?(?:_PATHS?)?|(?:USER_)?PROMPT|(?:BASH_|TOOL_)?COMMAND"
    r"|NOTIFICATION|HOOK_(?:EVENT|INPUT)(?:_NAME)?|TRANSCRIPT_PATH)"
)
_EVENT_DATA_INLINE = re.compile(r"FILE(?:_?PATHS?)?|file_path|tool_(?:name|input)|USER_PROMPT")
"""Names that a script may well get from elsewhere, but a bare command cannot."""
_SOURCES_FILE = re.compile(r"(?:^|[;&])[ \t]{0,40}(?:source|\.|eval) ", re.MULTILINE)
_REFUSAL = re.compile(
    r"""(?:["'`]|\becho )[^\n"]{0,200}?"""
    r"""(?<![\w$-])(?:block(?:ed|ing)|denied|refus(?:ed|ing)|rejected|forbidden|prohibited"""
    r"|not (?:allowed|permitted)|is protected|protected (?:file|branch|path)|must not)\b",
    re.IGNORECASE,
)
_NO_REFUSAL = re.compile(
    r"\b(?:not|nothing|never|non|without)\b[\w -]{0,12}block|could not|failed to|unable to|not (?:found|installed)"
    r"|permission denied|connection refused|\busage\b",
    re.IGNORECASE,
)
_DECIDES = re.compile(r"""(?:ecision|behavior)\\?["']?\]?\s*[:=]|["']continue\\?["']\s*:|\bcontinue: false""")
_JSON_REFUSAL = re.compile(r"""(?:ecision|behavior)\\?["']?\]?\s*[:=]\s*\\?["'](deny|block|ask)\b""")
_SWALLOWS_CODE = re.compile(r"(?:\|\| *(?:true|:|exit 0)|; *(?:true|exit 0)) *$")
_SH_LINE = re.compile(r"#! ?\S*/(?:env +)?(?:da)?sh\b")


class _Source(Struct, frozen=True):
    """A hook's command, or a script that it runs."""

    launch: Launch
    script: Script
    path: str = ""
    """Empty for the command."""
    why_sh: str = ""
    """What makes `sh` run it, and the remedy."""

    def finding(self, rule: Rule, at: Piece, message: str) -> Finding:
        launch = self.launch
        if not self.path:
            return rule.at(launch.path, part_of(launch.place, at.text), message, f"{launch.what} {at.text}")
        return rule.at(self.path, self.script.span(at.start, at.end), message, f"{launch.what} {at.text}")


def check_behaviour(launch: Launch, event: str, handler: Node) -> Iterator[Finding]:
    sources = list(_sources(launch, handler))
    for source in sources:
        yield from _unset_variables(source, event, sources)
        yield from _output(source, event)
        yield from _bash_in_sh(source)
    if switch := next((key for key in ("async", "asyncRewake") if _is_on(handler.get(key))), None):
        yield from _guard_in_background(launch, event, handler, switch, sources)
    elif not any(_DECIDES.search(each.script.code) for each in sources):
        yield from _wrong_exit(event, sources)


def _is_on(node: Node) -> bool:
    return node.value is True or node.text == "true"


def _sources(launch: Launch, handler: Node) -> Iterator[_Source]:
    command, shell = handler.get("command").text[:_LONGEST_SCRIPT], handler.get("shell").text
    if "args" in handler.mapping:
        calls = [[command, *(each.text for each in handler.get("args").items)]]
        uses = files_in_call(command, calls[0][1:])
    elif shell == "powershell":
        return
    else:
        why_sh = "" if shell else "a hook's command runs in sh; move it to a script for bash"
        yield _Source(launch, Script("shell", command), why_sh=why_sh)
        calls, uses = list(map(program_words, simple_commands(command))), files_in_line(command)
    for program, flag, inner in (call[:3] for call in calls if len(call) > 2):
        if (language := scripts.language_of(program)) and flag == ("-e" if language == "node" else "-c"):
            why_sh = "the command names sh; name bash" if program.rpartition("/")[2] == "sh" else ""
            yield _Source(launch, Script(language, inner[:_LONGEST_SCRIPT]), why_sh=why_sh)
    for use in dict.fromkeys(uses):
        if use.runner != "none" and use.program != "cat" and (source := _script_source(launch, use)):
            yield source


def _script_source(launch: Launch, use: FileUse) -> _Source | None:
    if not (path := shipped_file(launch, use.path)):
        return None
    launch.tree.consult(path)
    try:
        text = launch.tree.text(path)
    except Unreadable:
        return None
    first = text.partition("\n")[0] if text.startswith("#!") else ""
    signs = (use.program, first, path.rpartition(".")[2])
    language = next(filter(None, map(scripts.language_of, signs)), None)
    if not language or len(text) > _LONGEST_SCRIPT:
        return None
    why_sh = ""
    if use.program in ("sh", "dash"):
        why_sh = f"the command runs it with {use.program}; run it with bash"
    elif use.runner == "itself" and language == "shell" and (not first or _SH_LINE.match(first)):
        why_sh = "it runs in sh; start it with #!/usr/bin/env bash"
    return _Source(launch, scripts.read_script(text, language), path, why_sh)


def _unset_variables(source: _Source, event: str, sources: list[_Source]) -> Iterator[Finding]:
    script, what = source.script, source.launch.what
    first_uses = {each.text: each for each in reversed(list(scripts.needed_variables(script)))}
    for name, use in first_uses.items():
        if name == "CLAUDE_ENV_FILE" and event in host.EVENTS and event not in host.ENV_FILE_EVENTS:
            if script.language == "shell" and not _is_tested(script, name):
                message = f"{what} uses {name}, which is not set on {event}, so it is empty; move that to SessionStart"
                yield source.finding(HOOK_INPUT, use, message)
        elif _is_event_data(source, name) and not any(scripts.sets_variable(each.script, name) for each in sources):
            is_fallback = scripts.reads_input(script) and (script.language != "shell" or _is_tested(script, name))
            if not is_fallback:
                message = (
                    f"{what} reads {name}, which the host does not set, so it is always empty; "
                    "read the event as JSON from standard input (stdin)"
                )
                yield source.finding(HOOK_INPUT, use, message)
                return


def _is_event_data(source: _Source, name: str) -> bool:
    if not name.startswith("CLAUDE_") and _SOURCES_FILE.search(source.script.code):
        return False
    return bool(_EVENT_DATA.fullmatch(name) or (not source.path and _EVENT_DATA_INLINE.fullmatch(name)))


def _is_tested(script: Script, name: str) -> bool:
    """Whether a shell script allows for the variable being empty."""
    return bool(re.search(rf"""(?:-[nzfw]|\[) +"?\$\{{?{name}\b|\{{{name}:?[-+]|:-\$\{{?{name}\b""", script.code))


def _refusals(source: _Source, code: str) -> list[Piece]:
    """The exits with this code that follow words of refusal."""
    found, previous = [], 0
    for each in scripts.exits(source.script):
        said = source.script.lines_before(each.end, 6)[previous - each.end :]
        if each.text == code and _REFUSAL.search(said) and not _NO_REFUSAL.search(said):
            found.append(each)
        previous = each.end
    return found


def _wrong_exit(event: str, sources: list[_Source]) -> Iterator[Finding]:
    codes = {each.text for source in sources for each in scripts.exits(source.script)}
    # A script that asks for the event's name may refuse only on other events.
    serves_one_event = not any("hook_event_name" in each.script.code for each in sources)
    for source in sources:
        what = source.launch.what
        if event in host.BLOCKING_EVENTS and codes <= {"0", "1"}:
            code, fault = "1", "exits 1, which blocks nothing, so the action goes ahead; exit 2 instead"
        elif event == "PermissionRequest" and serves_one_event:
            code = "2" if "2" in codes else "1"
            fault = f"exit code {code} does not block on {event}; print a JSON decision, or use PreToolUse"
        elif event in host.NOTIFYING_EVENTS and serves_one_event:
            code, fault = "2", f"exit code 2 cannot block {event}; use an event such as PreToolUse or UserPromptSubmit"
        elif event == "PreToolUse" and source.path and _SWALLOWS_CODE.search(sources[0].script.code):
            code, fault = (
                "2",
                "its command turns exit code 2 into 0, so it blocks nothing; end the command at the script",
            )
        else:
            continue
        for each in _refusals(source, code)[:1]:
            yield source.finding(CANNOT_BLOCK, each, f"{what} says that it refuses, but {fault}")


def _guard_in_background(
    launch: Launch, event: str, handler: Node, switch: str, sources: list[_Source]
) -> Iterator[Finding]:
    if event not in (*host.BLOCKING_EVENTS, "PermissionRequest"):
        return
    # Exit code 2 is how an asyncRewake hook wakes the model, so there it is a refusal only before a tool call.
    if switch == "asyncRewake" and event not in host.TOOL_EVENTS:
        return
    for source in sources:
        by_code = _refusals(source, "2") if switch == "asyncRewake" else scripts.exits(source.script)
        if _JSON_REFUSAL.search(source.script.code) or any(each.text == "2" for each in by_code):
            guard = source.path.rpartition("/")[2] or "its command"
            message = f'{launch.what} cannot block: "{switch}" runs it in the background, so the refusal in {guard}'
            place = key_of(handler.get(switch))
            yield CANNOT_BLOCK.at(launch.path, place, f'{message} is ignored; remove "{switch}"', launch.what)
            return


def _output(source: _Source, event: str) -> Iterator[Finding]:
    code, what = source.script.code, source.launch.what
    written = re.search(r"""\b(hookSpecificOutput)\\?["']?\]?\s*[:=]\s*\{""", code)
    if written and "hookEventName" not in code:
        message = f"{what} prints hookSpecificOutput without hookEventName, so the host rejects the whole output"
        at = Piece(written[1], *written.span(1))
        yield source.finding(HOOK_OUTPUT, at, f'{message}; add "hookEventName": "{event}" inside it')
        return
    for fields in scripts.printed_fields(source.script):
        for field in fields:
            if fault := _output_fault(field, event, code):
                yield source.finding(HOOK_OUTPUT, field.key, f"{what} prints {fault}")
                return


def _output_fault(field: Field, event: str, code: str) -> str:
    key, word = field.key.text, field.word
    # A script that also has the right form prints the other one for another host.
    if field.depth == 1 and key in host.SPECIFIC_OUTPUT_KEYS and "hookSpecificOutput" not in code:
        return f"{key} at the top level, where it is ignored; put it in hookSpecificOutput, with hookEventName"
    if field.depth == 1 and key == "decision" and word in ("deny", "reject", "blocked", "denied"):
        return f'the decision "{word}", which is invalid, so it blocks nothing; write "block"'
    if field.depth == 2 and key == "permissionDecision" and word and word not in host.PERMISSION_DECISIONS:
        choices = listed(host.PERMISSION_DECISIONS, "or")
        return f'the permissionDecision "{word}", which is invalid, so the output is rejected; use {choices}'
    if field.depth == 2 and key == "permissionDecision" and event in host.EVENTS and "PreToolUse" not in event + code:
        return f"permissionDecision, which is ignored on {event}, so it blocks nothing; only PreToolUse takes it"
    is_shared = re.search(rf"\b{re.escape(event)}\b|hook_event_name|\$\{{?1\b|argv", code)
    if key == "hookEventName" and word and event in host.EVENTS and not is_shared:
        return f'the hookEventName "{word}", which is not its event, so the output is rejected; write "{event}"'
    return ""


def _bash_in_sh(source: _Source) -> Iterator[Finding]:
    code = source.script.code
    if source.why_sh and not re.search(r"BASH_VERSION|\bexec +(?:\S*/)?bash\b", code) and (found := bash_only(code)):
        syntax = Piece(code[found[0] : found[1]], *found)
        message = (
            f"{source.launch.what} fails where sh is dash, as on Debian and Ubuntu: {brief(syntax.text)} needs bash"
        )
        yield source.finding(BASH_IN_SH, syntax, f"{message}, but {source.why_sh}")
