"""The keys of Claude Code's settings files that change what enters the context."""

import os

from tuiapp.core.discovery.manifests import load_json
from tuiapp.core.files.tree import FileTree
from tuiapp.core.host.context import BUDGET_VARIABLE, DESCRIPTION_CHARACTERS, LISTING_SHARE
from tuiapp.core.model.data import Node
from tuiapp.core.model.layout import HostSettings
from tuiapp.core.model.scope import join


def read_host_settings(tree: FileTree, folder: str) -> HostSettings:
    """Of a `.claude` folder. The local file wins, and maps and lists add up. A value of the wrong type is left out."""
    files = [_root(tree, join(folder, name)) for name in ("settings.json", "settings.local.json")]
    merged = Node(1, {key: node for file in files for key, node in file.mapping.items()})
    budgets = [os.environ.get(BUDGET_VARIABLE, "")] if tree.scope.installed else []
    budgets += (str(file.get("env").get(BUDGET_VARIABLE).value) for file in files)
    characters = [int(text) for text in budgets if text.isdecimal() and len(text) < 10 and int(text)]
    overrides = (file.get("skillOverrides").mapping for file in files)
    return HostSettings(
        listing_share=_positive(merged.get("skillListingBudgetFraction"), 1) or LISTING_SHARE,
        listing_characters=characters[-1] if characters else None,
        description_characters=int(_positive(merged.get("skillListingMaxDescChars"), 1e9)) or DESCRIPTION_CHARACTERS,
        skill_overrides={name: node.text for each in overrides for name, node in each.items()},
        bundled_skills=merged.get("disableBundledSkills").value is not True,
        excluded_instructions=tuple(item.text for file in files for item in file.get("claudeMdExcludes").items),
        output_style=merged.get("outputStyle").text,
    )


def _root(tree: FileTree, path: str) -> Node:
    is_there = tree.kind(path) == "file" and tree.within_boundary(path)
    return load_json(tree, path).root if is_there else Node(1, None)


def _positive(node: Node, most: float) -> float:
    value = node.value
    return value if isinstance(value, int | float) and not isinstance(value, bool) and 0 < value <= most else 0
