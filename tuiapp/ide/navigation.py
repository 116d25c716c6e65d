"""What a cursor points at, where that is defined, and where it is used."""

from urllib.parse import unquote

from msgspec import Struct

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.settings import SETTINGS_FILE
from tuiapp.core.files.reader import Reader
from tuiapp.core.host.paths import MANIFEST, SKILL_FILE
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.occurrence import Occurrence
from tuiapp.core.model.scope import is_within, join
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.model.span import Span, on_line
from tuiapp.ide import links
from tuiapp.ide.cursor import Cursor

_TOP = Span(1, 1, 1, 1)


class Place(Struct, frozen=True):
    path: str
    span: Span


def owner_of(snapshot: Snapshot, path: str) -> Component | None:
    """The skill, agent or command that a file is, or is part of."""
    return snapshot.components.get(path) or next((c for c in snapshot.components.values() if path in c.files), None)


def plugin_of(snapshot: Snapshot, path: str) -> Plugin | None:
    if owner := owner_of(snapshot, path):
        return snapshot.plugins[owner.plugin]
    around = (each for each in snapshot.plugins.values() if each.layout != "library" and is_within(path, each.path))
    return max(around, key=lambda each: (each.path != ".", len(each.path)), default=None)


def belongs(snapshot: Snapshot, path: str) -> bool:
    """Whether a file is part of a plugin, marketplace or project. Nothing is said about any other."""
    declarations = (each for plugin in snapshot.plugins.values() for each in plugin.declarations)
    others = {each.path for each in declarations} | {each.path for each in snapshot.instructions}
    others |= {each.file.path for each in snapshot.marketplaces}
    return bool(plugin_of(snapshot, path)) or path in others or path.endswith(SETTINGS_FILE)


def occurrence_at(cursor: Cursor) -> Occurrence | None:
    return cursor.snapshot.occurrences.at(cursor.path, cursor.line, cursor.column)


def meant(snapshot: Snapshot, target: str) -> str:
    """A skill's folder stands for the skill."""
    return skill if (skill := join(target, SKILL_FILE)) in snapshot.components else target


def place_of(component: Component) -> Place:
    """Its `name`, or else its first line."""
    name = component.frontmatter.get("name") if component.is_markdown else None
    return Place(component.path, (name and name.span) or on_line(component.line, 0, 0))


def definition(cursor: Cursor) -> Place | None:
    snapshot = cursor.snapshot
    if heading := _linked_heading(cursor):
        return heading
    if not (found := occurrence_at(cursor)):
        return None
    if component := snapshot.components.get(meant(snapshot, found.target)):
        return place_of(component)
    reader = Reader(snapshot.scope)
    if reader.scan(found.target).problem:
        return Place(found.target, _TOP)
    # An editor cannot go to a folder, but a plugin's has a manifest.
    return Place(manifest, _TOP) if reader.mode(manifest := join(found.target, MANIFEST)) else None


def references(cursor: Cursor, with_definition: bool) -> list[Place]:
    """The uses of what the cursor names. Where it names nothing, those of its own file."""
    snapshot, found = cursor.snapshot, occurrence_at(cursor)
    target = meant(snapshot, found.target) if found else cursor.path
    uses = (each for each in snapshot.occurrences.to(target) if each.form != "definition" and is_likely(each))
    places = [Place(each.path, each.span) for each in uses]
    component = snapshot.components.get(target)
    return [place_of(component), *places] if component and with_definition else places


def is_likely(occurrence: Occurrence) -> bool:
    """False for a doubtful single word, which is more often plain English."""
    return occurrence.sure or not occurrence.text.isalnum()


def callers_of(snapshot: Snapshot, component: Component) -> list[Component]:
    keys = dict.fromkeys(call.caller for call in snapshot.invocations_by_target.get(component.id, ()))
    return [snapshot.components[key] for key in keys if key != component.id]


def _linked_heading(cursor: Cursor) -> Place | None:
    if "#" not in cursor.text or not cursor.path.endswith(".md"):
        return None
    snapshot = cursor.snapshot
    try:
        for each in links.targets_in(links.outline_of([cursor.text.lstrip()])):
            start = each.start + len(cursor.text) - len(cursor.text.lstrip())
            if each.anchor and start < cursor.column <= start + len(each.text) + 1:
                path = snapshot.occurrences.resolve(cursor.path, unquote(each.path)) if each.path else cursor.path
                anchors = links.anchors_of(links.outline_of(links.lines_of(snapshot, path))) if path else {}
                if path and each.anchor in anchors:
                    return Place(path, on_line(anchors[each.anchor], 0, 0))
    except SkillscapeError:
        pass  # the link then leads to the top of its file
    return None
