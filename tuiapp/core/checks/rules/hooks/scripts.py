"""The scripts that hooks, servers and inline shell run."""

import json
import os
import re
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.checks.fixes import rewrite
from tuiapp.core.checks.rule import Place, Rule, graded, part_of
from tuiapp.core.checks.rules.hooks.variables import WRONG_VARIABLE, why_unset
from tuiapp.core.checks.rules.install_steps import has_own_installer, is_made_executable
from tuiapp.core.checks.wording import brief
from tuiapp.core.files.content import decode
from tuiapp.core.files.tree import FileTree
from tuiapp.core.link.paths import (
    SOMEONES_HOME,
    PathResolver,
    from_folder,
    is_declared,
    leaves_plugin,
    on_disk,
    project_root,
)
from tuiapp.core.model.data import Node
from tuiapp.core.model.edit import Edit, FileEdit
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.scope import is_within, join, parent
from tuiapp.core.syntax.shell import FileUse, Word, files_in_call, files_in_line, program_words, simple_commands

MISSING_SCRIPT = Rule(
    "missing-script",
    "error",
    "A script that is not there",
    "The hook, server or inline command fails each time it runs. Letter case counts on Linux. Installing copies the "
    "plugin's folder alone, so a path that leaves it, or that lies in the author's home folder, works for nobody else. "
    "A missing build folder, such as `dist/`, is a warning in a plugin and advice in a project.",
)
NOT_EXECUTABLE = Rule(
    "not-executable",
    "error",
    "A script that cannot be executed",
    "A script that is run by its path needs the execute bit, and a `#!` first line unless it is a shell script. Run "
    "`chmod +x` and commit the mode, or name the interpreter in the command. If a README or installer runs "
    "`chmod` on it, it is a warning in a plugin, and advice in files that are copied by hand.",
)
CRLF_SCRIPT = Rule(
    "crlf-script",
    "error",
    "A script with Windows line ends",
    "On macOS and Linux the carriage return becomes part of the `#!` line and of each shell command, so the script "
    "fails. Save it with LF line ends, and keep them with `*.sh text eol=lf` in `.gitattributes`.",
)
RELATIVE_PATH = Rule(
    "relative-path",
    "warning",
    "A path that depends on the working directory",
    "Hooks, servers, commands and agents run in the user's current folder, which is not the plugin's and moves with "
    "each `cd`. Start a plugin's paths with `${CLAUDE_PLUGIN_ROOT}` and a project's with `${CLAUDE_PROJECT_DIR}`.",
)
UNQUOTED_ROOT = Rule(
    "unquoted-root",
    "warning",
    "A root variable without quotes",
    "A hook's command goes through a shell, which splits an unquoted path at spaces, so the hook fails for anyone with "
    "a space in that path. Put it in double quotes, or use `args`, which needs no shell.",
)
BAD_COMMAND = Rule(
    "bad-command",
    "error",
    "A command line where a program is expected",
    "An MCP server, and a hook with `args`, start without a shell. `command` is then the program alone: spaces do not "
    "split it and quotes are part of its name. Put each argument in `args`.",
)
OPTION_IN_SHELL = Rule(
    "option-in-shell",
    "error",
    "A user's option in a shell command",
    "Since Claude Code 2.1.207, `${user_config.KEY}` is refused in a hook without `args`, in a monitor and in a "
    "server's `headersHelper`. A hook can pass it in `args`, or read `CLAUDE_PLUGIN_OPTION_KEY`.",
)
RULES = (BAD_COMMAND, OPTION_IN_SHELL, MISSING_SCRIPT, NOT_EXECUTABLE, CRLF_SCRIPT, RELATIVE_PATH, UNQUOTED_ROOT)

_ROOTED = re.compile(r"\$\{?(CLAUDE_PLUGIN_ROOT|CLAUDE_PROJECT_DIR|CLAUDE_SKILL_DIR)\}?/(.+)")
_ROOT_VARIABLE = re.compile(r"\$\{?CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)\b\}?")
_SINGLE_QUOTED_ROOT = re.compile(r"(?:[\w-]+=)?'\$\{?CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)\b")
_OPTION = re.compile(r"\$\{user_config\.([\w-]+)\}")
_IN_CLAUDE_HOME = re.compile(r"(?:~|\$HOME|\$\{HOME\})/\.claude/(.+)")
_PLAIN_WORD = re.compile(r"[\w${}/.+@-]+")
_GUARD = re.compile(r"(?:\[|\btest) +(?:! +)?-[efrsx] |\bchmod\b|\bcommand -v\b")
_COMPUTED = re.compile(r"[$*?{<`]|://|^[~@]")
_BUILT = re.compile(r"(?:^|/)(?:dist|build|target)/")
_INSTALLED_LATER = re.compile(r"(?:^|/)(?:node_modules|\.?venv)/")


class Launch(Struct, frozen=True):
    """A place that starts a program."""

    what: str
    """Such as `the Stop hook`."""
    path: str
    place: Place
    plugin: Plugin
    tree: FileTree

    def finding(self, rule: Rule, message: str, about: str, fix: Edit | None = None) -> Finding:
        return rule.at(self.path, part_of(self.place, about), message, f"{self.what} {about}", fix)


def check_shell_command(launch: Launch, command: str) -> Iterator[Finding]:
    """A hook's command, which a shell splits."""
    yield from _unquoted(launch, command)
    for words in simple_commands(command):
        for word in words:
            if _SINGLE_QUOTED_ROOT.match(word.raw) and not _hands_on(words):
                message = f"in {launch.what}, single quotes keep {brief(word.text)} from expanding; use double quotes"
                yield launch.finding(WRONG_VARIABLE, message, word.text)
    yield from check_shell_options(launch, command)
    yield from check_variables(launch, _OPTION.sub("", command))
    yield from check_files(launch, files_in_line(command), guarded=bool(_GUARD.search(command)))


def _hands_on(words: list[Word]) -> bool:
    """Whether the quoted text is a command for another shell, or is only printed."""
    texts = program_words(words)
    return any(re.fullmatch(r"-[a-z]*c", each) for each in texts) or texts[:1] in (["eval"], ["echo"], ["printf"])


def check_shell_options(launch: Launch, command: str) -> Iterator[Finding]:
    """The host puts no user's option into text that a shell reads."""
    for option in _OPTION.finditer(command):
        remedy = "have the script read the value itself"
        if launch.what.endswith("hook"):
            remedy = f'read $CLAUDE_PLUGIN_OPTION_{option[1].upper()}, or pass it in "args"'
        message = f"{launch.what} fails: {option[0]} is refused in a command that goes through a shell; {remedy}"
        yield launch.finding(OPTION_IN_SHELL, message, option[0])


def shipped_file(launch: Launch, written: str) -> str | None:
    """The file of the plugin or project that a path in a command means."""
    plugin, tree = launch.plugin, launch.tree
    base, rest = project_root(plugin), written
    if rooted := _ROOTED.match(written):
        rest = rooted[2]
        if rooted[1] == "CLAUDE_SKILL_DIR":
            base = parent(launch.path)
        elif (rooted[1] == "CLAUDE_PROJECT_DIR") != (plugin.layout == "project"):
            return None
    elif plugin.layout != "project" or written.startswith("/"):
        return None
    path = join(base, rest)
    return path if not _COMPUTED.search(rest) and tree.within_boundary(path) and tree.kind(path) == "file" else None


def check_direct_call(launch: Launch, program: str, arguments: list[str], folder: str = "") -> Iterator[Finding]:
    """A program that is started without a shell."""
    first, space, _rest = program.partition(" ")
    if program.startswith(('"', "'")) or (space and "/" not in first and "\\" not in first and first[:1] != "$"):
        message = (
            f"{launch.what} does not start: no shell splits or unquotes {brief(program)}; "
            'give the program alone in "command", without quotes, and the rest in "args"'
        )
        yield launch.finding(BAD_COMMAND, message, "command")
        return
    yield from check_variables(launch, " ".join([program, *arguments]))
    yield from check_files(launch, files_in_call(program, arguments, folder))


def check_variables(launch: Launch, text: str) -> Iterator[Finding]:
    for variable, why in why_unset(text, launch.plugin):
        yield launch.finding(WRONG_VARIABLE, f"{launch.what} uses {variable}, {why}", variable)


def _unquoted(launch: Launch, command: str) -> Iterator[Finding]:
    words = (word for words in simple_commands(command) for word in words)
    # Quotes start afresh inside $( ), and an assignment is not split.
    bare = [w for w in words if _ROOT_VARIABLE.search(w.unquoted) and not re.search(r"\$\(|^\w+=", w.raw)]
    if not bare:
        return
    message = (
        f"{brief(bare[0].raw)} is unquoted, so {launch.what} fails where that path has a space; put it in double quotes"
    )
    finding = launch.finding(UNQUOTED_ROOT, message, bare[0].text, _quoting(launch, command, {w.raw for w in bare}))
    yield replace(finding, cause=launch.path)


def _quoting(launch: Launch, command: str, bare: set[str]) -> Edit | None:
    """The fix, where the command is simple enough to be sure of it."""
    if not launch.path.endswith(".json") or re.search("[\"']", command) or not all(map(_PLAIN_WORD.fullmatch, bare)):
        return None
    quoted = _PLAIN_WORD.sub(lambda word: f'"{word[0]}"' if word[0] in bare else word[0], command)
    old, new = (json.dumps(text, ensure_ascii=False) for text in (command, quoted))
    span = launch.place.span if isinstance(launch.place, Node) else None
    return rewrite("Put the path in quotes", launch.path, span, old, new)


def check_files(launch: Launch, uses: Iterable[FileUse], guarded: bool = False) -> Iterator[Finding]:
    """`guarded` says that the command tests for its files itself."""
    for use in dict.fromkeys(uses):
        if SOMEONES_HOME.match(use.path):
            if launch.plugin.layout == "plugin":
                message = f"{launch.what} runs the absolute path {brief(use.path)}, which other machines lack"
                yield launch.finding(MISSING_SCRIPT, f"{message}; start it with ${{CLAUDE_PLUGIN_ROOT}}", use.path)
        elif own := own_file_in_home(use.path, launch.plugin, launch.tree):
            message = f"{launch.what} runs {brief(use.path)}, but a plugin is not installed there"
            yield launch.finding(MISSING_SCRIPT, f"{message}; write ${{CLAUDE_PLUGIN_ROOT}}/{own}", use.path)
        elif rooted := _ROOTED.match(use.path):
            if not _COMPUTED.search(rooted[2]) and not _INSTALLED_LATER.search(rooted[2]):
                yield from _rooted(launch, use, rooted[1], rooted[2], guarded)
        elif use.runner != "none" and not use.path.startswith("/") and not _COMPUTED.search(use.path):
            yield from _relative(launch, use, guarded)


def own_file_in_home(written: str, plugin: Plugin, tree: FileTree) -> str | None:
    """The plugin's own file, from its root, that a path into `~/.claude` is meant to reach."""
    if not is_declared(plugin) or not (home := _IN_CLAUDE_HOME.fullmatch(written)):
        return None
    inside = home[1].removeprefix(f"plugins/{plugin.name}/")
    if inside == home[1] and not inside.startswith(("skills/", "agents/", "commands/", "hooks/", "scripts/")):
        return None
    path = join(plugin.path, inside)
    is_own = is_within(path, plugin.path) and tree.kind(path) == "file"
    return inside if is_own and not has_own_installer(tree, plugin) else None


def _rooted(launch: Launch, use: FileUse, variable: str, rest: str, guarded: bool) -> Iterator[Finding]:
    plugin = launch.plugin
    if variable == "CLAUDE_SKILL_DIR":
        if launch.path.endswith("SKILL.md"):
            yield from _script(launch, use, parent(launch.path), rest, guarded)
    elif (variable, plugin.layout) in (("CLAUDE_PLUGIN_ROOT", "plugin"), ("CLAUDE_PROJECT_DIR", "project")):
        yield from _script(launch, use, project_root(plugin), rest, guarded)
    elif (
        is_declared(plugin)
        and rest[0] != "."
        and use.runner != "none"
        and not guarded
        and on_disk(launch.tree, join(plugin.path, rest))
    ):
        message = f"{launch.what} looks for the plugin's {rest} under CLAUDE_PROJECT_DIR, which is the user's project"
        yield launch.finding(WRONG_VARIABLE, f"{message}; use ${{CLAUDE_PLUGIN_ROOT}}", rest)


def _relative(launch: Launch, use: FileUse, guarded: bool) -> Iterator[Finding]:
    plugin, tree = launch.plugin, launch.tree
    if _INSTALLED_LATER.search(use.path) or plugin.layout == "user":
        return
    bases = (project_root(plugin), parent(launch.path))
    found = PathResolver(tree, plugin, launch.path).find(use.path, bases)
    in_project = plugin.layout == "project"
    if found is None:
        # A plugin may mean a script of the user's project.
        if in_project and "/" in use.path:
            yield from _script(launch, use, bases[0], use.path, guarded)
        return
    base = found.base
    # A project's servers start in its root, and stay there.
    if not (in_project and base == bases[0] and not launch.what.endswith("hook")):
        variable = "CLAUDE_PROJECT_DIR" if in_project else "CLAUDE_PLUGIN_ROOT"
        right = f"${{{variable}}}/{from_folder(join(base, use.path), bases[0])}"
        when = "once the working directory changes" if in_project and base == bases[0] else "from the working directory"
        message = f"{launch.what} runs the relative path {use.path}, which is not found {when}; write {right}"
        yield replace(launch.finding(RELATIVE_PATH, message, use.path), cause=launch.path)
    yield from _script(launch, use, base, use.path, guarded)


def _script(launch: Launch, use: FileUse, base: str, written: str, guarded: bool) -> Iterator[Finding]:
    path, tree = join(base, written), launch.tree
    runs = f"{launch.what} runs {written}"
    if leaves_plugin(path, launch.plugin):
        message = f"{runs}, which is outside the plugin and is not copied when it is installed; move it inside"
        yield launch.finding(MISSING_SCRIPT, message, written)
    elif (found := on_disk(tree, path)) is None:
        if not guarded and (use.runner != "none" or is_within(path, join(base, "scripts"))):
            message = f"{runs}, which does not exist; add the missing file or mend the path"
            finding = launch.finding(MISSING_SCRIPT, message, written)
            # A project is built after it is cloned. A plugin is installed as it is, but maybe from a release.
            if _BUILT.search(written) and not tree.kind(parent(path)):
                finding = graded(finding, "advice" if launch.plugin.layout == "project" else "warning")
            yield finding
    elif found != path:
        message = f"{runs}, which does not exist on Linux: the letter case differs from {from_folder(found, base)}"
        yield launch.finding(MISSING_SCRIPT, message, written)
    elif use.runner in ("itself", "shell") and tree.kind(path) == "file" and tree.within_boundary(path):
        yield from _runnable(launch, use, path, runs, guarded)


def _runnable(launch: Launch, use: FileUse, path: str, runs: str, guarded: bool) -> Iterator[Finding]:
    head = launch.tree.peek(path)
    if use.runner == "itself" and not path.endswith((".exe", ".bat", ".ps1")):
        if not guarded and not is_executable(launch.tree, path):
            message = f"{runs}, which is not executable, so it fails with Permission denied; run chmod +x on it"
            finding = launch.finding(NOT_EXECUTABLE, message, path, make_executable(path))
            yield after_install(finding, path, launch.plugin, launch.tree)
        elif head and not head.startswith(b"#!") and path.endswith((".py", "js", ".ts", ".rb")):
            message = f"{runs}, which does not start with a #! (shebang) line, so a shell tries to execute it; add one"
            yield launch.finding(NOT_EXECUTABLE, message, path)
    judged = head if use.runner == "shell" or path.endswith(".sh") else head[: head.find(b"\n") + 1]
    is_read_by_line = use.runner == "shell" or head.startswith(b"#!") or path.endswith(".sh")
    if is_read_by_line and b"\r\n" in judged and not path.endswith((".cmd", ".bat", ".ps1")):
        message = f"{runs}, which has Windows line endings (CRLF), and the carriage returns break it; save it with LF"
        yield launch.finding(CRLF_SCRIPT, message, path, _line_ends(launch.tree, path))


def _line_ends(tree: FileTree, path: str) -> Edit | None:
    """No fix where a carriage return may be data: with a here-document, a binary payload or mixed line ends."""
    try:
        old = tree.read(path)
        decode(old)
    except Unreadable:
        return None
    if re.search(rb"(?<!<)<<(?!<)|(?<!\r)\n", old):
        return None
    change = FileEdit(path, read=old, content=old.replace(b"\r\n", b"\n"))
    return Edit(f"Give {path.rpartition('/')[2]} LF line ends", (change,))


def after_install(finding: Finding, script: str, plugin: Plugin, tree: FileTree) -> Finding:
    """A missing run bit, graded by the install steps. Those who install a plugin from a marketplace skip them."""
    if not is_made_executable(tree, plugin, script):
        return finding
    return graded(finding, "warning" if is_declared(plugin) else "advice")


def is_executable(tree: FileTree, path: str) -> bool:
    return os.name == "nt" or bool((tree.mode(path) or 0) & 0o111)


def make_executable(path: str) -> Edit:
    return Edit(f"Make {path.rpartition('/')[2]} executable", (FileEdit(path, executable=True),))
