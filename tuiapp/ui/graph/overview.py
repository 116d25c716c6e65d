"""The scene for a whole plugin or marketplace: a stack of pictures, and lists of what no picture holds."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from msgspec.structs import replace

from tuiapp.core.analysis.graph.excerpt import Excerpt, Folding, Pair
from tuiapp.core.analysis.graph.overview import Picture, pictures
from tuiapp.core.model.snapshot import grouped
from tuiapp.ui.graph.boxes import fold_box, node_box, plugin_box
from tuiapp.ui.graph.drawing.shapes import Box, Section, Wire
from tuiapp.ui.graph.scene import Scene

PLUGIN = "plugin:"
"""The start of the key of a box that stands for a plugin."""
_PICTURES, _LISTED = 20, 60
"""How many are shown before the rest folds."""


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

    found = pictures(across, 1, Folding(len(across) + 1), lambda each: scene.keeps_whole(boxes(each), each.pairs))
    for index, picture in enumerate(islice(found, _PICTURES)):
        for key in picture.excerpt.ranks:
            own = snapshot.components_by_plugin[key.removeprefix(PLUGIN)]
            scene.members[key] = [each.id for each in own if each.is_markdown]
        wires = tuple(Wire(*pair) for pair in picture.excerpt.pairs)
        scene.sections.append(Section(picture.first, "" if index else "Between plugins", boxes(picture.excerpt), wires))


def _add_groups(scene: Scene, pairs: list[Pair]) -> None:
    fold, plugin = "more:pictures", scene.home
    found = _pictures_by_plugin(scene, pairs)
    for home, picture in islice(found, _PICTURES + scene.lens.opened.get(fold, 0)):
        section = scene.section(picture.first, picture.excerpt, home=home, to_depth=picture.is_fan)
        title = scene.graph.snapshot.plugins[home].name if home and home != plugin else ""
        scene.sections.append(replace(section, title=title))
        plugin = home
    if following := next(found, None):
        drawn = {wire.source for section in scene.sections for wire in section.wires}
        rest = [following[1].first, *(source for source, _ in pairs if source not in drawn)]
        scene.members[fold] = list(dict.fromkeys(rest))
        scene.sections.append(Section(fold, "", (fold_box(fold, 0, len(scene.members[fold]), "callers"),)))


def _pictures_by_plugin(scene: Scene, pairs: list[Pair]) -> Iterator[tuple[str | None, Picture]]:
    """The busiest plugin is first. What lies outside a plugin does not tie its groups together."""
    nodes = scene.graph.nodes

    def fits(home: str | None, excerpt: Excerpt) -> bool:
        boxes = tuple(node_box(scene.graph, key, rank, home) for key, rank in excerpt.ranks.items())
        return scene.keeps_whole(boxes, excerpt.pairs)

    plugins = grouped(pairs, lambda pair: scene.home or nodes[pair[0]].plugin)
    for home, own in sorted(plugins.items(), key=lambda each: -len(each[1])):
        outside = {target for _, target in own if nodes[target].plugin != home}
        for picture in pictures(own, scene.lens.depth, scene.folding, partial(fits, home), outside):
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
