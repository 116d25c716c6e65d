"""Telling which evals are the same, between folders and a benchmark or between iterations."""

import re
from collections.abc import Callable, Collection, Hashable, Sequence

from tuiapp.core.base.text import printable, slug
from tuiapp.features.evals.model import Identity

_NUMBER = re.compile(r"(?:eval-?)?0*(\d{1,9})")
_PREFIX = re.compile(r"eval-(?:0*(\d{1,9})-)?")

Clue = Callable[[Identity], Collection[Hashable]]


def identify(eval_id: str = "", name: str = "", folder: str = "") -> Identity:
    """From whichever of the stated id, the stated name and the folder's name there are."""
    folder = printable(folder)
    telling = [each for each in (name, folder, eval_id) if each and not _NUMBER.fullmatch(slug(each))]
    aliases = {alias for each in telling for alias in _spellings(each)}
    numbered = _NUMBER.fullmatch(slug(eval_id or folder or name))
    prefix = _PREFIX.match(slug(folder))
    return Identity(
        name=next(iter(telling), folder or name or f"eval-{numbered[1] if numbered else '?'}"),
        id=numbered[1] if numbered else slug(eval_id),
        aliases=frozenset(aliases),
        likely_id=prefix[1] or "" if prefix else "",
    )


def merged(first: Identity, second: Identity) -> Identity:
    name = first.name if first.aliases or not second.aliases else second.name
    return Identity(name, first.id or second.id, first.aliases | second.aliases, first.likely_id)


def by_id(identity: Identity) -> Collection[str]:
    return [identity.id] if identity.id else []


def by_name(identity: Identity) -> Collection[str]:
    return sorted(identity.aliases)


def by_likely_id(identity: Identity) -> Collection[str]:
    return by_id(identity) or ([identity.likely_id] if identity.likely_id else [])


def by_fingerprint(identity: Identity) -> Collection[Hashable]:
    return [identity.fingerprint] if identity.fingerprint else []


def pair_up(left: Sequence[Identity], right: Sequence[Identity], clues: Sequence[Clue]) -> dict[int, int]:
    """Positions on the left to positions on the right. A clue counts only where it fits one eval on each side."""
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for clue in clues:
        theirs = _sole_holders(right, clue, taken)
        for key, ours in _sole_holders(left, clue, pairs).items():
            if key in theirs and ours not in pairs and theirs[key] not in taken:
                pairs[ours] = theirs[key]
                taken.add(theirs[key])
    return pairs


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts `eval-10` after `eval-9`."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [(len(part.lstrip("0")), part.lstrip("0")) if index % 2 else (0, part) for index, part in enumerate(parts)]


def listing_order(identity: Identity) -> list[tuple[int, str]]:
    return natural_order(f"{identity.id or identity.likely_id} {identity.name}".strip())


def _spellings(name: str) -> set[str]:
    whole = slug(name) or name
    prefix = _PREFIX.match(whole)
    return {whole, whole.removeprefix("eval-"), whole[prefix.end() :]} if prefix else {whole}


def _sole_holders(identities: Sequence[Identity], clue: Clue, paired: Collection[int]) -> dict[Hashable, int]:
    holders: dict[Hashable, list[int]] = {}
    for index, identity in enumerate(identities):
        for key in clue(identity) if index not in paired else ():
            holders.setdefault(key, []).append(index)
    return {key: found[0] for key, found in holders.items() if len(found) == 1}
