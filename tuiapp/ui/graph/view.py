"""The Graph view: the diagram, the lines behind what is selected in it, and the agent chains."""

from functools import partial
from typing import ClassVar

from msgspec.structs import replace
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.widget import Widget

from tuiapp.core.analysis.chains.search import Chain, find_chains
from tuiapp.core.analysis.graph.call_graph import CallGraph, Node
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import plural
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ide.correct import Use, uses_of
from tuiapp.ui.correcting import CorrectingView
from tuiapp.ui.graph.details import CALL_COLUMNS, CHAIN_COLUMNS, Details, link_place
from tuiapp.ui.graph.diagram import MARGINS, Diagram
from tuiapp.ui.graph.overview import PLUGIN, add_overview, add_unreached
from tuiapp.ui.graph.scene import Lens, Scene, add_chain, add_neighbourhood
from tuiapp.ui.graph.stack import Cursor
from tuiapp.ui.selection import Go, Place, Selection
from tuiapp.ui.tones import Cell, joined, plain
from tuiapp.ui.tree_nodes import phase_at
from tuiapp.ui.widgets.group import Group
from tuiapp.ui.widgets.row_layout import Row
from tuiapp.ui.widgets.rows import RowList

_KINDS = (None, "agent", "skill", "command")
_UNFOLDED_AT_ONCE = 60
_CORNERS = 2


class GraphView(CorrectingView):
    SCOPED_CSS = False  # its rules depend on the size classes of the screen
    DEFAULT_CSS = """
    GraphView Diagram { height: 1fr; }
    GraphView #below { height: auto; }
    GraphView #calls { height: 4; }
    GraphView #calls:focus, GraphView.-lit #calls { height: 7; }
    GraphView #chains { height: 3; }
    .-tall GraphView #calls, .-tall GraphView #calls:focus, .-tall GraphView.-lit #calls { height: 10; }
    .-tall GraphView #chains { height: 5; }
    .-wide GraphView #below { layout: horizontal; }
    .-wide GraphView #calls { width: 1fr; }
    .-wide GraphView #chains { width: 44; height: 4; }
    .-wide.-tall GraphView #chains { height: 10; }
    """
    SHOWS_USAGE = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "back"),
        Binding("plus,equals_sign", "depth(1)", "deeper", tooltip="Graph: deeper"),
        Binding("minus", "depth(-1)", "shallower", show=False, tooltip="Graph: shallower"),
        Binding("a", "chains", "chains", tooltip="Graph: light an agent chain"),
        Binding("p", "possible", "possible", tooltip="Graph: hide or show possible calls"),
        Binding("m", "mentions", "mentions", tooltip="Graph: show or hide mentions"),
        Binding("f", "kind", "kind", tooltip="Graph: only agents, skills or commands"),
        Binding("u", "unreached", "unreached", tooltip="Graph: what no call reaches"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.diagram = Diagram()
        self.lens = Lens()
        self._calls = RowList(*CALL_COLUMNS, id="calls")
        self._chain_list = RowList(*CHAIN_COLUMNS, id="chains")
        self._chains: dict[str, Chain] = {}
        self._lit: str | None = None
        self._only_unreached = False
        self._detours: list[str] = []
        """Nodes that the user centred on and that the tree does not have."""
        self._left_at: dict[Selection, Cursor] = {}
        """Where the cursor was when Enter led away, for Esc to come back to."""
        self._details: Details | None = None
        self._drawn_overlay: object = None
        self._scene: Scene | None = None
        self._title = ""

    def compose(self) -> ComposeResult:
        yield self.diagram
        yield Group(self._calls, self._chain_list, id="below")

    @property
    def place(self) -> Place | None:
        cursor, scene = self.diagram.cursor, self._scene
        if not cursor or not scene:
            return None
        if cursor.wire:
            return link_place(scene.links(cursor.wire.source, cursor.wire.target)[0])
        if (node := scene.graph.nodes.get(cursor.box)) and node.path:
            return Place(node.path)
        return self._calls.place

    def show(self, snapshot: Snapshot, selection: Selection, keep: bool) -> None:
        if not self.lens.width and isinstance(self.parent, Widget) and self.parent.size:
            # It will fill its parent. Drawing before the first layout saves painting the whole screen twice.
            self.lens = self._fitted(self.parent.size)
            self.diagram.expect(self.parent.size - self.diagram.gutter.totals)
        if not keep:
            self._lit, self._only_unreached, self._detours = None, False, []
            self.lens = replace(self.lens, opened={})
        self._draw(self.diagram.cursor if keep else self._left_at.pop(selection, None), stay=keep)

    def choices(self) -> list[list[Use]]:
        cursor, scene = self.diagram.cursor, self._scene
        links = scene.links(cursor.wire.source, cursor.wire.target) if scene and cursor and cursor.wire else []
        if len(links) != 1:
            raise SkillscapeError("Select an edge between two nodes first, with ← or →.")
        if not links[0].calls:
            raise SkillscapeError("No line makes this call, so there is nothing to correct.")
        return [uses_of(links[0].calls)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            return bool(self._lit or self._only_unreached or self._detours)
        if action == "depth":
            return bool(self._scene and self._scene.has_depth)
        return bool(self._chains) if action == "chains" else True

    def action_back(self) -> None:
        """Undo what this view did by itself. After that, Esc is the explorer's."""
        left = None
        if self._lit or self._only_unreached:
            self._lit, self._only_unreached = None, False
        else:
            left = Cursor("", self._detours.pop())
        self.screen.set_focus(self.diagram)
        self._draw(left)

    def action_depth(self, step: int) -> None:
        if step < 0 or (self._scene and self._scene.goes_deeper):
            self._set_lens(replace(self.lens, depth=max(1, self.lens.depth + step)))

    def action_mentions(self) -> None:
        self._set_lens(replace(self.lens, mentions=not self.lens.mentions))

    def action_possible(self) -> None:
        self._set_lens(replace(self.lens, possible=not self.lens.possible))

    def action_kind(self) -> None:
        self._set_lens(replace(self.lens, kind=_KINDS[(_KINDS.index(self.lens.kind) + 1) % len(_KINDS)]))

    def action_unreached(self) -> None:
        self._lit, self._only_unreached = None, not self._only_unreached
        self.screen.set_focus(self.diagram)
        self._draw(None)

    def action_chains(self) -> None:
        if self._chain_list.has_focus:
            self._chain_list.move_to((self._chain_list.cursor + 1) % len(self._chains))
        self.screen.set_focus(self._chain_list)

    def on_resize(self, event: events.Resize) -> None:
        if (lens := self._fitted(event.size)) != self.lens:
            self._set_lens(lens)

    def _fitted(self, size: Size) -> Lens:
        width = max(1, size.width - self.diagram.gutter.width - MARGINS)
        return replace(self.lens, room=max(8, size.height * 3 // 5 - 1), width=width)

    def on_diagram_resized(self) -> None:
        self._update_title()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self._chain_list:
            self._light()

    @on(RowList.Moved, "#chains")
    def _light(self) -> None:
        if row := self._chain_list.current:
            self._lit, self._only_unreached = str(row.key), False
            self._draw(None)

    @on(RowList.Opened, "#chains")
    def _enter_chain(self) -> None:
        self.screen.set_focus(self.diagram)

    def on_diagram_moved(self) -> None:
        self._describe(keep=False)

    def on_diagram_opened(self, event: Diagram.Opened) -> None:
        cursor, scene = event.cursor, self._scene
        if not scene or cursor != self.diagram.cursor:
            return
        key = cursor.box
        if cursor.wire or (key == self._centre and not self._lit and not self._only_unreached):
            self._go(self.place)
        elif key in scene.graph.nodes:
            self._recentre(cursor)
        elif key.startswith(PLUGIN):
            self._go(Place(plugin=key.removeprefix(PLUGIN), view="graph"))
        else:
            opened = {**self.lens.opened, key: self.lens.opened.get(key, 0) + _UNFOLDED_AT_ONCE}
            self.lens = replace(self.lens, opened=opened)
            self._draw(Cursor(cursor.section, scene.members[key][0]), stay=True)

    def _recentre(self, cursor: Cursor) -> None:
        """Through the tree where it has the node, so that the other views follow."""
        assert self.selection
        key = cursor.box
        if key != self.selection.component and any(each.id == key for each in self.snapshot.focused):
            self._left_at[self.selection] = cursor
            self._go(Place(component=key, view="graph"))
            return
        if key != self._centre:
            self._detours.append(key)
        self._lit, self._only_unreached = None, False
        self._draw(None)

    @property
    def _centre(self) -> str | None:
        return self._detours[-1] if self._detours else self.selection.component if self.selection else None

    def _go(self, place: Place | None) -> None:
        if place:
            self.post_message(Go(place))

    def _set_lens(self, lens: Lens) -> None:
        self.lens = lens
        self._draw(self.diagram.cursor)

    def _draw(self, cursor: Cursor | None, stay: bool = False) -> None:
        if not self.selection or not self.lens.width:  # it needs both, and either may come first
            return
        snapshot, selection = self.snapshot, self.selection
        details = self._current_details()
        graph = details.graph
        self._detours = [key for key in self._detours if key in graph.nodes]
        centre = graph.nodes.get(self._centre or "")
        keys = [centre.id] if centre else [each.id for each in selection.components(snapshot) if each.is_callable]
        plugins = {graph.nodes[key].plugin for key in keys}
        self._list_chains(details, keys)
        scene = self._scene = Scene(graph, self.lens, plugins.pop() if len(plugins) == 1 else None)
        self._title, empty = self._fill(scene, selection, centre, keys)
        self.diagram.show(scene.sections, cursor, stay=stay, empty=empty)
        self._update_title()
        self.set_class(bool(self._lit), "-lit")
        self._describe(keep=stay)
        self.refresh_bindings()

    def _current_details(self) -> Details:
        """The graph is built again only if the snapshot, the usage or the kinds of link have changed."""
        lens, graph = self.lens, self._details.graph if self._details else None
        is_current = graph and graph.snapshot is self.snapshot and self.overlay is self._drawn_overlay
        if not (
            self._details
            and graph
            and is_current
            and (graph.mentions, graph.possible) == (lens.mentions, lens.possible)
        ):
            graph = CallGraph(self.snapshot, mentions=lens.mentions, possible=lens.possible)
            if overlay := self.overlay:
                from tuiapp.features.usage.graph import lay_over

                lay_over(graph, overlay)
            self._details, self._drawn_overlay = Details(graph), overlay
        return self._details

    def _update_title(self) -> None:
        if self._scene:
            self.diagram.set_title(f"Graph · {self._title}", self._legend(self._scene))

    def _fill(self, scene: Scene, selection: Selection, centre: Node | None, keys: list[str]) -> tuple[str, str]:
        """Gives the scene's title, and what to say if it stays empty."""
        snapshot = self.snapshot
        if not snapshot.complete:
            return selection.title(snapshot), "Reading the files…"
        if self._lit:
            add_chain(scene, self._chains[self._lit])
            return self._lit, ""
        if self._only_unreached:
            wider = Selection(marketplace=selection.marketplace, plugin=selection.plugin)
            add_unreached(scene, [each.id for each in wider.components(snapshot)])
            return wider.title(snapshot), "A call reaches everything here that a user cannot type."
        if centre:
            component = None if self._detours else selection.of(snapshot)
            add_neighbourhood(scene, centre.id, phase_at(component, selection.phase) if component else None)
            return centre.name, ""
        add_overview(scene, keys)
        filtered = f"No {self.lens.kind}s here. Press f for another kind."
        return selection.title(snapshot), filtered if keys else "Only skills, agents and commands make calls."

    def _legend(self, scene: Scene) -> Cell:
        """As many whole parts as the border holds, the most telling first."""
        lens = self.lens
        parts: list[Cell] = [f"{lens.kind}s only" if lens.kind and not self._lit else ""]
        if self._lit:
            runnable = self._chains[self._lit].runnable
            parts += ["" if runnable else ("cannot run", "error"), "longest path lit" if scene.undrawn else ""]
        parts.append(f"{plural(scene.undrawn, 'link')} not drawn" if scene.undrawn else "")
        parts += scene.legend()
        if scene.is_split:
            parts.append("+ draws every line")
        elif scene.has_depth:
            parts.append(f"depth {lens.depth}" + ", + shows more" * scene.goes_deeper)
        is_cramped = scene.is_split or self.diagram.stack.width > lens.width
        if is_cramped and not self.screen.has_class("-zoomed"):
            parts.append(("z hides the tree", "accent"))
        while len(plain(joined(parts))) > lens.width - _CORNERS and len(parts) > 1:
            parts.pop()
        return joined(parts)

    def _list_chains(self, details: Details, keys: list[str]) -> None:
        """The chains that these take part in, or start."""
        graph = details.graph
        near = {*keys, *(each for key in keys for each in graph.invoked(key))}
        chains = find_chains(self.snapshot)
        self._chains = {chain.id: chain for chain in chains if not near.isdisjoint(chain.component_ids)}
        self._lit = self._lit if self._lit in self._chains else None
        if not self._chains and self._chain_list.has_focus:
            self.screen.set_focus(self.diagram)
        # Where it takes no rows from the picture it stays, since hiding it lays out the whole screen.
        self._chain_list.display = bool(self._chains or (chains and self.screen.has_class("-wide")))
        self._chain_list.can_focus = bool(self._chains)
        self._chain_list.set_title(plural(len(self._chains), "agent chain"), "refactor effort · tokens")
        rows = [Row(partial(details.chain_cells, chain), key) for key, chain in self._chains.items()]
        self._chain_list.show(rows, empty="None passes through here.")

    def _describe(self, keep: bool) -> None:
        cursor, scene, details = self.diagram.cursor, self._scene, self._details
        assert scene and details
        title: Cell = "Calls"
        rows: list[Row] = []
        if self._lit and self._chain_list.has_focus:
            title, rows = "Chain", list(details.chain_rows(self._chains[self._lit]))
        elif cursor and (wire := cursor.wire):
            title = joined([self._titled(cursor, wire.source), self._titled(cursor, wire.target)], " → ")
            rows = list(details.link_rows(scene.links(wire.source, wire.target)))
        elif cursor and cursor.box in scene.graph.nodes:
            title, rows = self._titled(cursor, cursor.box), details.node_rows(cursor.box)
        elif cursor:
            title, rows = self._titled(cursor, cursor.box), details.member_rows(scene.members[cursor.box], scene.home)
        self._calls.set_title(title)
        self._calls.show(rows, keep=keep)

    def _titled(self, cursor: Cursor, key: str) -> Cell:
        assert self._scene and self._details
        if key in self._scene.graph.nodes:
            return self._details.name(key, self._scene.home)
        return next(box.name for box in self.diagram.stack.sheets[cursor.section].section.boxes if box.key == key)
