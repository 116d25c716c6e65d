"""What the target's skills will cost in the host's skill listing."""

import os
from collections.abc import Iterable
from pathlib import Path

from tuiapp.core.analysis.context.listing import BUILT_IN_CHARACTERS, entry_characters, listing_budget
from tuiapp.core.base.settings import Settings
from tuiapp.core.discovery.sites import SKILL_FILE
from tuiapp.features.deploy.library import Library
from tuiapp.features.deploy.plan import ListingCost, Step
from tuiapp.features.deploy.profile import Profile, read_profile


def listing_cost(library: Library, target: Path, steps: Iterable[Step], settings: Settings) -> ListingCost:
    others = set(os.listdir(target)) if target.is_dir() else set()
    deployed = []
    for step in steps:
        if step.action in ("add", "update", "keep"):
            deployed.append(_characters(step.name, library.profile(library.skills[step.source_path])))
        if step.action in ("add", "update", "keep", "prune"):
            others.discard(step.name)
    files = {name: f"{target}/{name}/{SKILL_FILE}" for name in others}
    return ListingCost(
        deployed=sum(deployed),
        unlisted=deployed.count(0),
        others=sum(_characters(name, read_profile(file)) for name, file in files.items() if os.path.isfile(file)),
        built_in=BUILT_IN_CHARACTERS,
        budget=listing_budget(settings),
    )


def _characters(name: str, profile: Profile) -> int:
    """The host names a skill in a skills folder after its folder."""
    return entry_characters(name.rpartition("/")[2], profile.frontmatter, profile.opening)
