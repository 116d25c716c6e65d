"""What a rule may look at, besides its subject."""

from msgspec import Struct

from tuiapp.core.base.settings import Settings
from tuiapp.core.files.tree import FileTree
from tuiapp.core.link.calls import Resolver
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Plugin


class Surroundings(Struct, frozen=True):
    """Findings are kept across saves, so rules ask the disk only through `tree`.

    Of other components they use only what `Resolver` may use: no facts, descriptions or line numbers.
    """

    tree: FileTree
    settings: Settings
    plugins: dict[str, Plugin]
    components: dict[str, Component]
    resolver: Resolver
