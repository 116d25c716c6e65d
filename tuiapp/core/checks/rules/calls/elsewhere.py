"""Signs that a name which no component has is no mistake: it is installed apart, or it labels an ad-hoc subagent."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.checks.rule import CheckContext, own_text
from tuiapp.core.discovery.manifests import load_json
from tuiapp.core.link.paths import project_root
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.scope import join

_FROM_OUTSIDE = re.compile(
    r"\b(?:install\w*|prerequisites?|depend(?:s on|enc\w+)|third.party|external|separately|companion|skills add"
    r"|provided by|comes? (?:from|with)|(?:requires?|needs?|from) the \S+ (?:plugin|skill))\b|github\.com/",
    re.IGNORECASE,
)
_NEEDS_TITLE = re.compile(
    r"#.*\b(?:require\w*|prerequisites?|dependenc\w+|third.party|external|companion)", re.IGNORECASE
)
_AD_HOC = re.compile(
    r"general[- ]purpose|\bad.hoc (?:sub-?)?agent|\b(?:the following|this) prompt\b|\bprompts? below\b|\bteammates?\b",
    re.IGNORECASE,
)
_LONGEST_LINE = 1_000


def is_outside(name: str, caller: Component, context: CheckContext) -> bool:
    """Whether the settings, the manifest, a README or the caller itself says that the name comes from elsewhere."""
    plugin = context.plugins[caller.plugin]
    if any(fnmatchcase(name, pattern.lstrip("/")) for pattern in context.settings.external_names):
        return True
    if ":" in name:
        return False
    if name in outside_plugins(plugin, context):
        return True
    texts = (own_text(context.tree, caller.path), *_readmes(caller, plugin, context))
    return any(_says_outside(text, name, plugin) for text in texts if name in text)


def outside_plugins(plugin: Plugin, context: CheckContext) -> set[str]:
    """The plugins that this one needs or turns on, and whose components are not here to be seen."""
    manifests = filter(None, (plugin.manifest.root if plugin.manifest else None, plugin.entry))
    names = [each.text or each.get("name").text for root in manifests for each in root.get("dependencies").items]
    settings = join(project_root(plugin), ".claude/settings.json")
    if context.tree.kind(settings) == "file":
        enabled = load_json(context.tree, settings).root.get("enabledPlugins").mapping
        names += (name for name, node in enabled.items() if node.value is True)
    return {name.partition("@")[0] for name in names if name} - {each.name for each in context.plugins.values()}


def is_role(name: str, caller: Component, context: CheckContext) -> bool:
    """Whether the caller writes its subagents' prompts itself, or has a section or a label of that name."""
    word = "[- _]".join(map(re.escape, name.split("-"))) + r"(?![\w-])"
    defined = re.compile(
        rf"^#+ [\W\d]*(?:(?:role|agent)[\W\d]+)?{word}|\bname\W{{1,4}}{word}", re.IGNORECASE | re.MULTILINE
    )
    texts = (own_text(context.tree, path) for path, _facts in caller.documents())
    return any(_AD_HOC.search(text) or defined.search(text) for text in texts)


def _readmes(caller: Component, plugin: Plugin, context: CheckContext) -> Iterator[str]:
    tree = context.tree
    for folder in dict.fromkeys((caller.folder, project_root(plugin), ".")):
        for name in tree.listing(folder).files:
            if name.lower() == "readme.md":
                tree.consult(join(folder, name))
                try:
                    yield tree.text(join(folder, name))
                except Unreadable:
                    continue


def _says_outside(text: str, name: str, plugin: Plugin) -> bool:
    named = re.compile(rf"(?<![\w-])(?:([\w-]+):)?{re.escape(name)}(?![\w-])")
    title = ""
    for line in text.split("\n"):
        line = line[:_LONGEST_LINE]
        if line.startswith("##"):
            title = line
        found = named.search(line) if name in line else None
        if not found or found[1] == plugin.name:
            continue
        # The name may hold a telling word itself, as `install-hooks` does.
        if found[1] or _NEEDS_TITLE.match(title) or _FROM_OUTSIDE.search(line.replace(name, " ")):
            return True
    return False
