"""What the hosts that the user chose make of a skill."""

import re
from collections.abc import Iterator
from pathlib import Path

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.text import plural
from tuiapp.core.checks.rule import CheckContext, Place, Rule
from tuiapp.core.checks.wording import brief, listed
from tuiapp.core.files.tree import FileTree
from tuiapp.core.host import others
from tuiapp.core.host.others import HOSTS, OTHER_HOST_FOLDERS, OtherHost, Trait
from tuiapp.core.host.paths import HOST_VARIABLES, SKILL_FILE
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.scope import is_within, join

NOT_PORTABLE = Rule(
    "not-portable",
    "warning",
    "A skill that another host skips or treats otherwise",
    "It is raised only for the hosts that `--host` or the `hosts` setting names. Each host reads its own folders, is "
    "strict about other things in frontmatter, and ignores keys and substitutions that only Claude Code knows. The "
    "message names the host, the cause and the effect. `.agents/skills` is the one place that they all read.",
)
RULES = (NOT_PORTABLE,)

Found = tuple[Trait, Place, str]
"""A trait of a skill, its place, and the words for it."""

_SPEC_NAME = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_PLAIN_FIELD = re.compile(r"""([\w-]+):[ \t]+([^\s"'|>#].*)""")
_ARGUMENTS = re.compile(r"(?<!\\)\$ARGUMENTS\b")
_PATH_VARIABLE = re.compile(rf"\$\{{(?:{'|'.join(HOST_VARIABLES)})\}}")
_OPTED_OUT = re.compile(rb"allow_implicit_invocation:\s*false")


def check_portability(skill: Component, plugin: Plugin, context: CheckContext) -> Iterator[Finding]:
    if not context.settings.hosts or skill.kind != "skill" or not skill.path.endswith(SKILL_FILE):
        return
    if skill.obstacle and skill.obstacle.cause in ("retired", "disabled"):
        return
    tree, traits = context.tree, list(_traits(skill, context.tree))
    for key in dict.fromkeys(context.settings.hosts):
        host, where = HOSTS[key], "under" if key == "spec" else "in"
        lost = f"it is refused by {host.title} (spec)" if key == "spec" else f"it does not load in {host.title}"
        if cause := _unreached(skill, plugin, host, tree):
            if _has_own_copy(skill, key, context):
                continue
            yield NOT_PORTABLE.at(skill.path, 1, f"{lost}: {cause}", f"{key} place")
        for trait, place, words in traits:
            if trait in host.skips:
                yield NOT_PORTABLE.at(skill.path, place, f"{lost}: {words}", f"{key} {trait}")
            elif trait in host.differs and not (trait == "user-only" and key == "codex" and _opts_out(skill, tree)):
                message = f"it behaves otherwise {where} {host.title}: {words}, and {host.differs[trait]}"
                yield NOT_PORTABLE.at(skill.path, place, message, f"{key} {trait}")


def _unreached(skill: Component, plugin: Plugin, host: OtherHost, tree: FileTree) -> str:
    """Why the host does not find the skill. Where a library will be put is not known."""
    if not host.folders:
        return ""
    if plugin.layout == "plugin":
        lacks = host.manifest and plugin.prefix and not tree.kind(join(plugin.path, host.manifest))
        return f"the plugin has no {host.manifest}" if lacks else ""
    holder = Path(tree.root, plugin.path).resolve().name
    if plugin.layout == "library" and holder not in OTHER_HOST_FOLDERS:
        return ""
    holder = holder if plugin.layout == "library" else ".claude"
    read = host.home_folders if plugin.layout == "user" else host.folders
    inside = skill.folder.removeprefix(f"{join(plugin.path, 'skills')}/")
    beside = (join(plugin.path, f"../{folder}/skills/{inside}/{SKILL_FILE}") for folder in read)
    if holder not in read and not any(tree.kind(path) and tree.real(path) == tree.real(skill.path) for path in beside):
        return f"that host does not read {holder}/skills; link or copy the skill to .agents/skills"
    if host.depth and inside.count("/") >= host.depth:
        return f"it is nested too deep, since that host looks {plural(host.depth, 'level')} below skills/"
    return ""


def _has_own_copy(skill: Component, key: str, context: CheckContext) -> bool:
    """Whether a skill in a folder of the same name lies where the host looks."""
    home, name = join(context.plugins[skill.plugin].path, ".."), skill.folder.rpartition("/")[2]
    places = (join(home, f"{folder}/skills/{name}") for folder in HOSTS[key].folders)
    return any(not is_within(skill.path, each) and join(each, SKILL_FILE) in context.components for each in places)


def _opts_out(skill: Component, tree: FileTree) -> bool:
    path = join(skill.folder, "agents/openai.yaml")
    return path in skill.files and bool(_OPTED_OUT.search(tree.peek(path)))


def _traits(skill: Component, tree: FileTree) -> Iterator[Found]:
    try:
        has_bom, lines = tree.content(skill.path).startswith(b"\xef\xbb\xbf"), tree.lines(skill.path)
    except Unreadable:
        return
    if has_bom:
        yield "bom", 1, "the file starts with a byte order mark (BOM); save it without one"
    if skill.frontmatter.state == "ok":
        yield from _yaml_traits(skill, lines)
        yield from _name_traits(skill, tree)
        yield from _key_traits(skill)
    elif skill.frontmatter.state != "broken":
        yield "no-frontmatter", 1, "it has no frontmatter; add a name and a description"
    yield from _body_traits(skill, lines)


def _yaml_traits(skill: Component, lines: list[str]) -> Iterator[Found]:
    """What Claude Code forgives, and strict YAML does not."""
    for key, node in skill.frontmatter.fields.items():
        field = _PLAIN_FIELD.fullmatch(lines[node.line - 1].rstrip()) if node.line <= len(lines) else None
        written = field[2] if field else ""
        if key == "argument-hint" and isinstance(node.value, list):
            yield "hint-list", node, "argument-hint is a YAML list; put the value in quotes"
        if written.startswith(("[", "{")) and node.text:
            yield "loose-brackets", node, f"the brackets in {key} are not valid YAML; put the value in quotes"
        elif written.startswith(("[", "{")):
            yield "flow-style", node, f"{key} is in YAML's flow style, with brackets; write it as text"
        elif ": " in written.partition(" #")[0]:
            yield "loose-colon", node, f"the colon in {key} is not valid YAML; put the value in quotes"


def _name_traits(skill: Component, tree: FileTree) -> Iterator[Found]:
    node, name = skill.frontmatter.get("name"), skill.frontmatter.text("name")
    folder = tree.root.name if skill.folder == "." else skill.folder.rpartition("/")[2]
    if not name:
        yield "no-name", 1, "it has no name; add one to its frontmatter"
        return
    if len(name) > others.LONGEST_NAME:
        yield "long-name", node, f"its name has {len(name):,} characters, and the limit is {others.LONGEST_NAME}"
    if name != name.lower() or not _SPEC_NAME.fullmatch(name):
        yield "name-form", node, f"the name {brief(name)} is not lower-case letters, digits and single hyphens"
    elif name != folder:
        yield "name-not-folder", node, f"the name {brief(name)} differs from its folder, {brief(folder)}"
    if not name.isascii():
        yield "name-not-ascii", node, f"the name {brief(name)} has letters outside ASCII"
    if re.search(r"[:/\\]", name):
        yield "name-with-separator", node, f"the name {brief(name)} has colons or slashes"


def _key_traits(skill: Component) -> Iterator[Found]:
    frontmatter = skill.frontmatter
    if not frontmatter.text("description"):
        yield "no-description", 1, "it has no description"
    limited: tuple[tuple[Trait, str, int], ...] = (
        ("long-description", "description", others.LONGEST_DESCRIPTION),
        ("long-compatibility", "compatibility", others.LONGEST_COMPATIBILITY),
    )
    for trait, key, most in limited:
        if (length := len(frontmatter.text(key))) > most:
            yield trait, frontmatter.get(key), f"its {key} has {length:,} characters, over the limit of {most:,}"
    if frontmatter.get("metadata").text:
        yield "metadata-text", frontmatter.get("metadata"), "metadata is text, and must be a map"
    if extra := [key for key in frontmatter.fields if key not in others.SPEC_KEYS]:
        yield "extra-keys", frontmatter.get(extra[0]).line, f"it has keys outside the specification: {listed(extra)}"
    if skill.user_only:
        yield "user-only", frontmatter.get("disable-model-invocation"), "it sets disable-model-invocation"
    if frontmatter.text("when_to_use"):
        yield "when-to-use", frontmatter.get("when_to_use"), "it has when_to_use"
    if skill.forks:
        yield "fork", frontmatter.get("context"), "it sets context: fork"


def _body_traits(skill: Component, lines: list[str]) -> Iterator[Found]:
    """The first use of each kind of substitution."""
    body = list(enumerate(lines, 1))[skill.frontmatter.body_line - 1 :]
    hazards = skill.facts.hazards
    arguments = [(number, match[0]) for number, line in body if (match := _ARGUMENTS.search(line))]
    arguments += [(each.line, each.text) for each in hazards if each.kind == "argument"]
    if arguments:
        yield "arguments", min(arguments)[0], f"it uses {min(arguments)[1]}"
    if shell := next((each for each in hazards if each.kind == "shell"), None):
        yield "inline-shell", shell.span, "it has inline shell (!`command`)"
    for number, line in body:
        if match := _PATH_VARIABLE.search(line):
            yield "path-variable", number, f"it uses {match[0]}"
            break
