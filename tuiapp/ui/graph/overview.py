"""The scene for a whole plugin or marketplace: a stack of pictures, and lists of what no picture holds."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from msgspec.structs import replace

from tuiapp.core.analysis.graph.excerpt import Excerpt, Pair
from tuiapp.core.analysis.graph.overview import Picture, pictures
from tuiapp.core.model.snapshot import grouped
from tuiapp.ui.graph.boxes import fold_box, named, node_box, plugin_box, with_notes
from tuiapp.ui.graph.drawing.shapes import Box, Section
from tuiapp.ui.graph.scene import Scene

PLUGIN = "plugin:"
"""The start of the key of a box that stands for a plugin."""
_PICTURES, _LISTED, _ROWS_OF_A_TREE = 12, 60, 80
"""How many are shown before the rest folds."""
_NAMED_CALLEES = 12


def add_overview(scene: Scene, keys: Sequence[str]) -> None:
    graph = scene.graph
    keys = [key for key in keys if scene.admits(key)]
    found = [(key, other) for key in keys for other in graph.callees.get(key, ())]
    found += [(other, key) for key in keys for other in graph.callers.get(key, ())]
    pairs = [pair for pair in dict.fromkeys(found) if scene.admits(pair[0]) and scene.admits(pair[1])]
    if scene.home is None:
        _add_plugins(scene, pairs)
    _add_groups(scene, pairs)
    add_unreached(scene, keys)
    linked = {key for pair in pairs for key in pair}
    _add_list(scene, "On their own", [key for key in keys if key not in linked and key not in graph.unreached])


def add_unreached(scene: Scene, keys: Sequence[str]) -> None:
    _add_list(
        scene, "No call reaches these", [key for key in keys if key in scene.graph.unreached and scene.admits(key)]
    )


def _add_plugins(scene: Scene, pairs: list[Pair]) -> None:
    nodes, snapshot = scene.graph.nodes, scene.graph.snapshot
    ends = dict.fromkeys((nodes[source].plugin, nodes[target].plugin) for source, target in pairs)
    across = [(PLUGIN + one, PLUGIN + other) for one, other in ends if one and other and one != other]

    def boxes(excerpt: Excerpt) -> tuple[Box, ...]:
        ranks = excerpt.ranks.items()
        return tuple(plugin_box(key, rank, snapshot.plugins[key.removeprefix(PLUGIN)]) for key, rank in ranks)

    found = pictures(across, lambda each: scene.keeps_whole(boxes(each), each.pairs))
    for index, picture in enumerate(islice(found, _PICTURES)):
        for key in picture.excerpt.ranks:
            own = snapshot.components_by_plugin[key.removeprefix(PLUGIN)]
            scene.members[key] = [each.id for each in own if each.is_callable]
        wires = tuple(scene.wire(*pair) for pair in picture.excerpt.pairs)
        section = Section(picture.first, "" if index else "Between plugins", boxes(picture.excerpt), wires)
        names = {box.key: box.name for box in section.boxes}
        scene.sections.append(_as_tree(scene, section, picture, names.__getitem__) if picture.is_tree else section)


def _add_groups(scene: Scene, pairs: list[Pair]) -> None:
    fold, plugin = "more:pictures", scene.home
    found = _pictures_by_plugin(scene, pairs)
    for home, picture in islice(found, _PICTURES + scene.lens.opened.get(fold, 0)):
        section = scene.section(picture.first, _first_rows(scene, picture), home=home)
        if picture.is_tree:
            section = _as_tree(scene, section, picture, partial(named, scene.graph, home=home))
        title = scene.graph.snapshot.plugins[home].name if home and home != plugin else ""
        scene.sections.append(replace(section, title=title))
        plugin = home
    if following := next(found, None):
        drawn = {box.key for section in scene.sections for box in section.boxes}
        rest = [following[1].first, *(source for source, _ in pairs if source not in drawn)]
        scene.members[fold] = list(dict.fromkeys(rest))
        scene.sections.append(Section(fold, "", (fold_box(fold, 0, len(scene.members[fold]), "callers"),)))


def _first_rows(scene: Scene, picture: Picture) -> Excerpt:
    """A long tree ends in a fold."""
    fold, excerpt = f"more:tree:{picture.first}", picture.excerpt
    keys, count = list(excerpt.ranks), _ROWS_OF_A_TREE + scene.lens.opened.get(fold, 0)
    if len(keys) <= count + 1:
        return excerpt
    ranks = {key: excerpt.ranks[key] for key in keys[:count]}
    return Excerpt(ranks | {fold: 0}, [pair for pair in excerpt.pairs if pair[1] in ranks], {fold: keys[count:]})


def _as_tree(scene: Scene, section: Section, picture: Picture, name: Callable[[str], str]) -> Section:
    """A call to a box that stands elsewhere in the tree is named after its caller."""
    parents = {wire.source for wire in section.wires}

    def notes(key: str) -> Iterator[str]:
        by_verb = grouped(picture.others.get(key, ()), lambda other: scene.verb(key, other))
        for verb, others in sorted(by_verb.items()):
            lead = f"also {verb}" if key in parents and verb == "calls" else verb
            count = f" {len(others):,}:" if others[1:] else ""
            yield f"{lead}{count} {', '.join(map(name, others[:_NAMED_CALLEES]))}" + ", …" * bool(
                others[_NAMED_CALLEES:]
            )

    return replace(section, boxes=tuple(with_notes(box, *notes(box.key)) for box in section.boxes), is_tree=True)


def _pictures_by_plugin(scene: Scene, pairs: list[Pair]) -> Iterator[tuple[str | None, Picture]]:
    """The busiest plugin is first. What lies outside a plugin does not tie its groups together."""
    nodes = scene.graph.nodes

    def fits(home: str | None, excerpt: Excerpt) -> bool:
        boxes = tuple(node_box(scene.graph, key, rank, home) for key, rank in excerpt.ranks.items())
        return scene.keeps_whole(boxes, excerpt.pairs)

    plugins = grouped(pairs, lambda pair: scene.home or nodes[pair[0]].plugin)
    for home, own in sorted(plugins.items(), key=lambda each: -len(each[1])):
        outside = {target for _, target in own if nodes[target].plugin != home}
        weak = {pair for pair in own if not scene.graph.callees[pair[0]][pair[1]].invokes}
        for picture in pictures(own, partial(fits, home), outside, weak):
            yield home, picture


def _add_list(scene: Scene, title: str, keys: list[str]) -> None:
    fold = f"more:{title}"
    count = _LISTED + scene.lens.opened.get(fold, 0)
    boxes = [node_box(scene.graph, key, 0, scene.home) for key in keys[:count]]
    if keys[count:]:
        scene.members[fold] = keys[count:]
        boxes.append(fold_box(fold, 0, len(keys) - count))
    if boxes:
        scene.sections.append(Section(title, f"{title} · {len(keys):,}", tuple(boxes)))
