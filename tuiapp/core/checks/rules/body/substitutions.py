"""Text in a body that the host replaces or runs."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from msgspec.structs import replace

from tuiapp.core.checks.rule import Rule, graded
from tuiapp.core.checks.rules.frontmatter.block import DESCRIPTION_CUT
from tuiapp.core.checks.rules.hooks.scripts import Launch, check_files, own_file_in_home
from tuiapp.core.checks.wording import brief, listed
from tuiapp.core.files.tree import FileTree
from tuiapp.core.model.component import Component
from tuiapp.core.model.edit import Edit, FileEdit, Replacement
from tuiapp.core.model.facts import Hazard
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.snapshot import grouped
from tuiapp.core.syntax.shell import files_in_line, program_words, simple_commands

DOLLAR_REPLACED = Rule(
    "dollar-replaced",
    "warning",
    "A price or parameter that an argument replaces",
    "In a skill or command, a free-standing `$0` to `$9` is replaced by that word of the arguments, in prose and code "
    "fences alike. A price, an `awk` field or an SQL parameter then reaches the model as another word. Write `\\$1`, "
    "or move the code to a supporting file. It is advice in a sample or a page of reference, and where the "
    "component takes too few arguments to reach it.",
)
WRONG_PLACEHOLDER = Rule(
    "wrong-placeholder",
    "warning",
    "A placeholder that gets another argument, or none",
    "Numbered arguments count from zero: `$0` is the first and `$1` the second. All of them are `$ARGUMENTS`, spelt "
    "exactly so. To name them, list the names under `arguments`. Another tool's `{{args}}` gets advice, "
    "since the host appends the arguments to a body without a placeholder.",
)
LIVE_SAMPLE = Rule(
    "live-sample",
    "warning",
    "A sample of inline shell that runs",
    "An exclamation mark before a command in backticks runs that command each time the skill loads, also inside a "
    "code fence, a code span or a comment. If it fails or lacks permission, the skill does not load. Move the sample "
    "to a supporting file, where nothing runs.",
)
INLINE_SHELL = Rule(
    "inline-shell",
    "warning",
    "Inline shell that does not run",
    "Inline shell runs only where the `!` starts a line or follows a space. It cannot ask for permission, so a command "
    "that does more than read needs a matching `Bash(...)` rule in `allowed-tools`; without one, the call is aborted "
    "for each user who has not allowed that command.",
)
HOME_PATH = Rule(
    "home-path",
    "warning",
    "A plugin's own file, sought in ~/.claude",
    "A plugin is installed in the plugin cache, never in `~/.claude/skills`. Start the path with "
    "`${CLAUDE_PLUGIN_ROOT}` or `${CLAUDE_SKILL_DIR}`.",
)
RULES = (DOLLAR_REPLACED, WRONG_PLACEHOLDER, LIVE_SAMPLE, INLINE_SHELL, HOME_PATH)

_READS_ONLY = re.compile(
    r"(?:\[\[?|basename|cat|cd|cut|date|diff|dirname|done|du|echo|false|fi|find|for|grep|head|hostname|id|jq|ls|printf"
    r"|pwd|realpath|rg|sed|sort|stat|tail|test|tr|tree|true|uname|uniq|wc|which|whoami|\S+ (?:--version|-v)"
    r"|command -[vV]|type|exit|read"
    r"|git (?:blame|branch|config --get|describe|diff|log|ls-files|merge-base|remote|rev-list|rev-parse|shortlog|show"
    r"|stash list|status|symbolic-ref|tag|worktree list))(?: |$)"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def check_substitutions(component: Component, plugin: Plugin, tree: FileTree) -> Iterator[Finding]:
    path = component.path
    hazards = grouped(component.facts.hazards, lambda hazard: hazard.kind)
    for each in hazards.get("comment", ()):
        message = (
            f'the description is cut at " #", which starts a YAML comment, so "{brief(each.text)}" is lost; quote it'
        )
        yield DESCRIPTION_CUT.at(path, each.span, message, "comment")
    arguments = hazards.get("argument", [])
    unclear = hazards.get("unclear", [])
    if all(each.text > "$2" for each in arguments):  # nobody starts counting there, so these are amounts
        arguments, unclear = [], [*unclear, *arguments]
    placeholders = {each.text for each in arguments}
    unclear = [each for each in unclear if each.text not in placeholders]
    for group in grouped([*hazards.get("literal", ()), *unclear], lambda each: each.block).values():
        yield _replaced(path, group)
    yield from _counted_from_one(component, arguments)
    for each in hazards.get("misspelt", ())[:1]:
        message = f"{each.text} is not a placeholder, so it is not substituted; write $ARGUMENTS"
        finding = WRONG_PLACEHOLDER.at(path, each.span, message, each.text)
        yield graded(finding, "advice") if each.text.startswith("{{") else finding
    for first, *_others in grouped(hazards.get("sample-shell", ()), lambda each: each.block).values():
        message = (
            f"the sample !`{brief(first.text)}` is live: the host runs that shell command each time the "
            f"{component.kind} loads, even inside code; move the sample to a supporting file"
        )
        finding = replace(LIVE_SAMPLE.at(path, first.span, message, first.text), cause=path)
        # An author who pre-approves this very command most likely means it to run.
        is_meant = any(fnmatchcase(first.text, each) for each in _bash_patterns(component))
        yield graded(finding, "advice") if is_meant else finding
    for each in hazards.get("inert-shell", ()):
        message = f"the shell command !`{brief(each.text)}` is not run: the ! must start the line or follow a space"
        yield INLINE_SHELL.at(path, each.span, message, each.text)
    for each in hazards.get("home-path", ()):
        own = own_file_in_home(each.text, plugin, tree)
        # Beside a path that works, it is there for those who copy the files by hand.
        rooted = (link.target for link in component.facts.links if link.target.startswith("${CLAUDE_"))
        if own and not any(own.endswith(target.partition("}/")[2]) for target in rooted):
            message = (
                f"{each.text} leads nowhere, as a plugin is not installed there; write ${{CLAUDE_PLUGIN_ROOT}}/{own}"
            )
            yield HOME_PATH.at(path, each.span, message, each.text)
    for each in hazards.get("shell", ()):
        yield from _permission(component, each)
        yield from check_files(Launch("the inline shell", path, each.span, plugin, tree), files_in_line(each.text))


def _replaced(path: str, group: list[Hazard]) -> Finding:
    """One finding for a paragraph or fence."""
    first = min(group, key=lambda each: (each.harmless, each.line))
    names = sorted({each.text for each in group})
    fix = None
    if all(each.escapable for each in group):
        escapes = tuple(Replacement(each.span, each.text, f"\\{each.text}") for each in group)
        fix = Edit(f"Escape {listed(names)}", (FileEdit(path, escapes),))
    message = (
        f"{first.text} is an argument placeholder, so the {_ORDINALS[int(first.text[1])]} word of the arguments is "
        f"substituted for it; write \\{first.text} to keep it"
    )
    if first.kind == "unclear" and first.text == "$1":
        message += ", or $0 if it stands for the first argument"
    finding = replace(DOLLAR_REPLACED.at(path, first.span, message, " ".join(names), fix), cause=path)
    return graded(finding, "advice") if first.harmless else finding


def _counted_from_one(component: Component, arguments: list[Hazard]) -> Iterator[Finding]:
    names = {each.text for each in arguments}
    if names and "$0" not in names and "arguments" not in component.frontmatter.fields:
        lowest = min(arguments, key=lambda each: each.text)
        number = int(lowest.text[1])
        others = " and lower the others by one" if len(names) > 1 else ""
        message = (
            f"{lowest.text} is replaced by the {_ORDINALS[number]} argument, as placeholders are zero-based, and "
            f"nothing uses the first; write $0 for the first{others}, or \\{lowest.text} to keep the text"
        )
        finding = WRONG_PLACEHOLDER.at(component.path, lowest.span, message, "zero-based")
        is_hinted = "argument-hint" in component.frontmatter.fields
        is_reference = component.kind == "skill" and not is_hinted and all(each.harmless for each in arguments)
        yield graded(finding, "advice") if is_reference else finding


def _bash_patterns(component: Component) -> list[str]:
    entries = component.frontmatter.entries("allowed-tools", spaces=True)
    rules = (re.sub(r"""["']""", "", entry[5:-1]) for entry in entries if entry.startswith("Bash("))
    return [re.sub(r"[: ]\*$", "*", rule).replace("[", "[[]") for rule in rules]


def _permission(component: Component, hazard: Hazard) -> Iterator[Finding]:
    entries = component.frontmatter.entries("allowed-tools", spaces=True)
    if "Bash" in entries or "*" in entries or component.frontmatter.text("shell") == "powershell":
        return
    patterns = _bash_patterns(component)
    for words in simple_commands(hazard.text):
        command = " ".join(program_words(words))
        if command and not _READS_ONLY.match(command) and not any(fnmatchcase(command, each) for each in patterns):
            message = (
                f"allowed-tools has no Bash rule for the inline shell command `{brief(command)}`, so the "
                f"{component.kind} is aborted unless the user has given that permission; add one"
            )
            yield INLINE_SHELL.at(component.path, hazard.span, message, hazard.text)
            return
