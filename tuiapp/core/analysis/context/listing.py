"""The listing of skills and commands that the model gets at the start."""

from collections.abc import Iterable

from msgspec import Struct

from tuiapp.core.base.settings import Settings
from tuiapp.core.base.text import one_line
from tuiapp.core.host.context import BUILT_IN_CHARACTERS, CHARACTERS_PER_TOKEN, DESCRIPTION_CHARACTERS, LISTING_SHARE
from tuiapp.core.model.component import Component, per_component
from tuiapp.core.model.data import Frontmatter


class ListingEntry(Struct, frozen=True):
    component: Component
    text: str
    """The line that the model gets."""
    lost: str
    """The end of the description, which the host cuts off."""


class Listing(Struct, frozen=True):
    entries: tuple[ListingEntry, ...]
    characters: int
    budget: int

    @property
    def over_budget(self) -> bool:
        """If so, the least-used skills keep their names and lose their descriptions."""
        return self.characters + BUILT_IN_CHARACTERS > self.budget


def listing_budget(settings: Settings) -> int:
    """In characters."""
    return round(settings.window * LISTING_SHARE * CHARACTERS_PER_TOKEN)


def listed_text(component: Component) -> str:
    """The whole text that the host would list, before it is cut."""
    return _description(component.frontmatter, component.facts.opening)


def is_listed(component: Component) -> bool:
    return component.kind in ("skill", "command") and not component.user_only


def entry_characters(name: str, frontmatter: Frontmatter, opening: str = "") -> int:
    if frontmatter.flag("disable-model-invocation"):
        return 0
    return len(_line(name, _description(frontmatter, opening))) + 1


@per_component
def listing_entry(component: Component) -> ListingEntry:
    text = listed_text(component)
    return ListingEntry(component, _line(component.host_name, text), text[DESCRIPTION_CHARACTERS:])


def build_listing(components: Iterable[Component], settings: Settings) -> Listing:
    entries = tuple(listing_entry(each) for each in components if is_listed(each))
    return Listing(entries, sum(len(each.text) + 1 for each in entries), listing_budget(settings))


def _description(frontmatter: Frontmatter, opening: str) -> str:
    return one_line(f"{frontmatter.text('description') or opening} {frontmatter.text('when_to_use')}")


def _line(name: str, description: str) -> str:
    return f"- {name}: {description[:DESCRIPTION_CHARACTERS]}"
