"""The listing of skills and commands that the model gets at the start."""

from collections.abc import Iterable

from msgspec import Struct

from tuiapp.core.base.settings import Settings
from tuiapp.core.base.text import one_line
from tuiapp.core.host.context import BUILT_IN_CHARACTERS, CHARACTERS_PER_TOKEN
from tuiapp.core.model.component import Component, per_component
from tuiapp.core.model.layout import HostSettings
from tuiapp.core.model.snapshot import Snapshot

SHORT_DESCRIPTION = 200
"""The length that a description is taken to be trimmed to."""
_DEFAULTS = HostSettings()


class ListingEntry(Struct, frozen=True):
    component: Component
    text: str
    """The line that the model gets."""
    lost: str
    """The end of the description, which the host cuts off."""

    @property
    def characters(self) -> int:
        return len(self.text) + 1

    @property
    def spare(self) -> int:
        """What a short description would save."""
        return max(0, len(self.text) - len(f"- {self.component.host_name}: ") - SHORT_DESCRIPTION)


class Listing(Struct, frozen=True):
    entries: tuple[ListingEntry, ...]
    characters: int
    budget: int
    built_in: int = BUILT_IN_CHARACTERS

    @property
    def excess(self) -> int:
        return max(0, self.characters + self.built_in - self.budget)

    @property
    def over_budget(self) -> bool:
        """If so, the least-used skills keep their names and lose their descriptions."""
        return self.excess > 0

    def to_trim(self, most: int = 10) -> list[ListingEntry]:
        """The longest entries, until short descriptions for them would bring the listing within its budget."""
        chosen, left = [], self.excess
        for entry in sorted(self.entries, key=lambda each: (-each.spare, -each.characters))[:most]:
            if left > 0:
                chosen.append(entry)
                left -= entry.spare
        return chosen


def host_settings(snapshot: Snapshot) -> HostSettings:
    """Those of the project or user nearest to the root."""
    plugins = snapshot.plugins.values()
    nearest = min(plugins, key=lambda each: (each.path.startswith(".."), each.path.count("/")), default=None)
    return nearest.host_settings if nearest else _DEFAULTS


def listed_text(component: Component) -> str:
    """The whole text that the host would list, before it is cut."""
    frontmatter = component.frontmatter
    return one_line(f"{frontmatter.text('description') or component.facts.opening} {frontmatter.text('when_to_use')}")


def is_listed(component: Component) -> bool:
    is_hidden = component.user_only or component.override in ("off", "user-invocable-only")
    return component.kind in ("skill", "command", "workflow") and not is_hidden


@per_component
def listing_entry(component: Component) -> ListingEntry:
    if component.override == "name-only":
        return ListingEntry(component, f"- {component.host_name}", "")
    text, limit = listed_text(component), component.description_limit
    return ListingEntry(component, f"- {component.host_name}: {text[:limit]}", text[limit:])


def build_listing(components: Iterable[Component], settings: Settings, host: HostSettings = _DEFAULTS) -> Listing:
    entries = tuple(listing_entry(each) for each in components if is_listed(each))
    budget = host.listing_characters or max(1, round(settings.window * host.listing_share * CHARACTERS_PER_TOKEN))
    built_in = BUILT_IN_CHARACTERS if host.bundled_skills else 0
    return Listing(entries, sum(each.characters for each in entries), budget, built_in)
