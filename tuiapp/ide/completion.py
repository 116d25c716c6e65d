"""What may be typed at a cursor: keys, values, names of components and paths."""

import re
from collections.abc import Callable, Iterable
from typing import Literal
from urllib.parse import quote, unquote

from msgspec import Struct

from tuiapp.core.files.reader import Reader
from tuiapp.core.host import meanings
from tuiapp.core.host.built_ins import BUILT_IN_AGENTS
from tuiapp.core.host.hooks import AGENT_EVENTS
from tuiapp.core.host.manifests import PATH_KEYS
from tuiapp.core.link.paths import project_root
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Kind
from tuiapp.core.model.scope import is_within, join, parent
from tuiapp.core.model.span import Span, on_line
from tuiapp.ide import schema
from tuiapp.ide.cursor import Cursor, Slot, slot_at
from tuiapp.ide.hover import escaped
from tuiapp.ide.navigation import owner_of, plugin_of

ItemKind = Literal["key", "value", "variable", "file", "folder"] | Kind
Wanted = Callable[[Component], bool]

_MOST_ITEMS = 100
_LOOK_BACK = 300
_SHORTEST_BARE_NAME = 3
_NAME = r"[\w:-]*"
_VARIABLE = re.compile(r"\$\{(\w*)$")
_FROM_VARIABLE = re.compile(r"""\$\{?(CLAUDE_\w+)\}?(?:\\?")?/([^\s"'`)]*)$""")
_LINK = re.compile(r"\]\((?:<([^<>]*)|([^\s()#:]*))$")
_BARE_PATH = re.compile(r"(?<![\w/.:}-])([\w.-]+/[\w./-]*)$")
_AGENT_CALL = re.compile(rf"""(?:subagent_type["'`]?\s*[:=]?\s*|\b(?:Agent|Task)\(|@agent-)["'`]?({_NAME})$""")
_SKILL_CALL = re.compile(rf"""(?:\bSkill\(|\bskill["']?\s*[:=]\s*|@skill-)["'`]?({_NAME})$""")
_SLASH = re.compile(rf"""(?:^|[\s`"'(*])/({_NAME})$""")
_WORD = re.compile(rf"(?<![\w:/.-])({_NAME})$")
_IN_PARENTHESES = re.compile(r"(\w+)\([^()]*$")


class Item(Struct, frozen=True):
    label: str
    kind: ItemKind
    text: str
    """What is put in."""
    markdown: str = ""


class Completion(Struct, frozen=True):
    span: Span
    """What an item replaces. It ends at the cursor."""
    items: list[Item]
    is_partial: bool = False
    """Whether typing on may bring other items."""


def complete(cursor: Cursor) -> Completion | None:
    before = cursor.before[-_LOOK_BACK:]
    if match := _FROM_VARIABLE.search(before):
        return _paths(cursor, _variable_folder(cursor, match[1]), match[2])
    if match := _VARIABLE.search(before):
        end = "" if re.match(r"\w*\}", cursor.text[cursor.column - 1 :]) else "}"
        known = (each for each in meanings.VARIABLES.items() if _is_set(cursor, each[0]))
        return _offer(cursor, match[1], (Item(name, "variable", name + end, text) for name, text in known))
    if slot := slot_at(cursor):
        return _in_slot(cursor, slot, before)
    return _in_prose(cursor, before) if cursor.path.endswith(".md") else None


def _in_slot(cursor: Cursor, slot: Slot, before: str) -> Completion | None:
    snapshot, kind = cursor.snapshot, schema.file_kind(cursor.snapshot, cursor.path)
    typed = re.split(r"[^\w:-]", before)[-1] if slot.template != " {}" else ""
    typed = typed.rpartition(":")[2] if slot.template.startswith('"') else typed
    if slot.is_key:
        keys = schema.keys_at(kind, slot.keys)
        free = (key for key in keys if key not in slot.taken)
        useful = (key for key in free if slot.keys or not schema.why_ignored(snapshot, cursor.path, key))
        return _offer(cursor, typed, (Item(key, "key", slot.template.format(key), keys[key]) for key in useful))
    inner = schema.from_plugin(kind, slot.keys)
    if kind in ("manifest", "marketplace") and len(inner) == 1 and (inner[0] in PATH_KEYS or inner[0] == "source"):
        return _manifest_paths(cursor, slot, before.rpartition('"')[2]) if slot.template == "{}" else None
    within = _IN_PARENTHESES.search(before) if schema.names_tools(inner) else None
    if wanted := _named_by(kind, inner, within[1] if within else ""):
        return _offer(cursor, typed, _names(cursor, wanted, slot.template))
    values = {} if within else schema.values_at(kind, slot.keys)
    template = slot.template.strip('"') if tuple(values) == schema.SWITCH else slot.template
    return _offer(cursor, typed, (Item(value, "value", template.format(value), values[value]) for value in values))


def _named_by(kind: schema.FileKind, keys: schema.Keys, tool: str) -> Wanted | None:
    """The components that a value names. `tool` is the one whose parentheses it stands in."""
    is_matcher = len(keys) == 3 and keys[0] == "hooks" and keys[2] == "matcher"
    if (
        tool in ("Agent", "Task")
        or (keys == ("agent",) and kind != "agent")
        or (is_matcher and keys[1] in AGENT_EVENTS)
    ):
        return _is_agent
    if tool == "Skill" or (keys == ("skills",) and kind == "agent"):
        return _is_for_model
    return _is_for_user if is_matcher and keys[1] == "UserPromptExpansion" else None


def _in_prose(cursor: Cursor, before: str) -> Completion | None:
    if match := _LINK.search(before):
        return _paths(cursor, parent(cursor.path), match[1] or match[2] or "", in_url=match[1] is None)
    for pattern, wanted in ((_AGENT_CALL, _is_agent), (_SKILL_CALL, _is_for_model), (_SLASH, _is_for_user)):
        if match := pattern.search(before):
            return _offer(cursor, match[1], _names(cursor, wanted))
    if match := _BARE_PATH.search(before):
        owner, plugin = owner_of(cursor.snapshot, cursor.path), plugin_of(cursor.snapshot, cursor.path)
        folders = (parent(cursor.path), owner.folder if owner else None, project_root(plugin) if plugin else None)
        return next(filter(None, (_paths(cursor, each, match[1]) for each in folders)), None)
    if not (match := _WORD.search(before)):
        return None
    names, typed = _names(cursor, lambda each: True), match[1]
    if before.removesuffix(typed).endswith("`") and before.count("`") % 2:
        return _offer(cursor, typed, names)
    # In running text, only a word that starts a name gets an offer.
    if len(typed) < _SHORTEST_BARE_NAME:
        return Completion(on_line(cursor.line, cursor.column - 1, cursor.column - 1), [], is_partial=True)
    return _offer(cursor, typed, (each for each in names if f":{typed}" in f":{each.label}"))


def _is_agent(component: Component) -> bool:
    return component.kind == "agent"


def _is_for_model(component: Component) -> bool:
    return component.kind in ("skill", "command") and not component.user_only


def _is_for_user(component: Component) -> bool:
    return component.can_be_typed


def _names(cursor: Cursor, wanted: Wanted, template: str = "{}") -> list[Item]:
    """As the host registers them, those of the cursor's own plugin first."""
    home = plugin_of(cursor.snapshot, cursor.path)
    found = [each for each in cursor.snapshot.components.values() if each.is_callable and wanted(each)]
    found = [each for each in found if each.loads or (home and each.plugin == home.id)]
    found.sort(key=lambda each: (not home or each.plugin != home.id, each.host_name))
    items = [
        Item(each.host_name, each.kind, template.format(each.host_name), escaped(each.description)) for each in found
    ]
    built_in = sorted(BUILT_IN_AGENTS) if wanted is _is_agent else ()
    return items + [Item(name, "agent", template.format(name), "Comes with Claude Code.") for name in built_in]


def _variable_folder(cursor: Cursor, variable: str) -> str | None:
    owner, plugin = owner_of(cursor.snapshot, cursor.path), plugin_of(cursor.snapshot, cursor.path)
    if variable == "CLAUDE_SKILL_DIR":
        return owner.folder if owner and owner.kind == "skill" else None
    layout = {"CLAUDE_PLUGIN_ROOT": "plugin", "CLAUDE_PROJECT_DIR": "project"}.get(variable)
    return project_root(plugin) if plugin and plugin.layout == layout else None


def _is_set(cursor: Cursor, variable: str) -> bool:
    """Whether the host gives the variable a value in this file."""
    like = "CLAUDE_PLUGIN_ROOT" if variable == "CLAUDE_PLUGIN_DATA" else variable
    return variable == "CLAUDE_PROJECT_DIR" or _variable_folder(cursor, like) is not None


def _manifest_paths(cursor: Cursor, slot: Slot, typed: str) -> Completion | None:
    """A manifest's paths start with `./`, from the folder above its own."""
    if slot.keys[0] == "plugins" and slot.keys[-1] != "source":
        return None  # they start at the entry's source
    found = _paths(cursor, parent(parent(cursor.path)), typed)
    if not found or "/" in typed:
        return found
    return Completion(found.span, [Item(each.label, each.kind, f"./{each.text}") for each in found.items], True)


def _paths(cursor: Cursor, base: str | None, typed: str, in_url: bool = False) -> Completion | None:
    """The names in the folder that has been typed so far."""
    folder, _, start = typed.rpartition("/")
    if base is None or typed.startswith("/"):
        return None
    scope = cursor.snapshot.scope
    reader, path = Reader(scope), join(base, unquote(folder) if in_url else folder)
    if not is_within(reader.real(path), str(scope.boundary).rstrip("/")):
        return None
    listing = reader.scan(path)
    named: list[tuple[str, ItemKind]] = [(f"{name}/", "folder") for name in listing.folders]
    named += ((name, "file") for name in listing.files if join(path, name) != cursor.path)
    shown = ((name, kind) for name, kind in named if name.isprintable() and (name[0] != "." or start[:1] == "."))
    return _offer(cursor, start, (Item(name, kind, quote(name) if in_url else name) for name, kind in shown))


def _offer(cursor: Cursor, typed: str, items: Iterable[Item]) -> Completion | None:
    """Editors narrow a list themselves, so it is narrowed here only if it is long."""
    found = list(items)
    if not found:
        return None
    is_long = len(found) > _MOST_ITEMS
    if is_long:
        found = [each for each in found if typed.lower() in each.label.lower()][:_MOST_ITEMS]
    return Completion(on_line(cursor.line, cursor.column - 1 - len(typed), cursor.column - 1), found, is_long)
