"""Chains that a caller hands back as plain data."""

from collections.abc import Mapping

import msgspec

from tuiapp.core.analysis.chains.search import Chain, Shape, find_chains
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.model.snapshot import Snapshot


class InvalidChains(SkillscapeError):
    """The data is not a list of this project's chains."""


class _Given(msgspec.Struct):
    chain_id: str
    entry_point: str
    agents: list[str]
    depth: int
    locations: list[str | None]
    invocation_pattern: str
    context_estimate: int
    shape: Shape
    longest_path: list[str]
    runnable: bool
    problems: list[dict[str, str]]


def given_chains(snapshot: Snapshot, data: object) -> list[Chain]:
    """The chains that `data` describes, by id. It is a result of detection, or some of that result's `chains`."""
    try:
        given = msgspec.convert(data.get("chains", data) if isinstance(data, Mapping) else data, list[_Given])
    except msgspec.ValidationError as error:
        raise InvalidChains(f"The chains are malformed: {error}.") from error
    found = {chain.id: chain for chain in find_chains(snapshot)}
    known = {agent.name for chain in found.values() for agent in chain.agents}
    for each in given:
        if unknown := {each.entry_point, *each.agents, *each.longest_path} - known:
            raise InvalidChains(f"{each.chain_id} names an unknown agent: {min(unknown)}.")
        if each.chain_id not in found or not _matches(each, found[each.chain_id]):
            raise InvalidChains(f"{each.chain_id} is not a chain of the project as it is now.")
    return [found[key] for key in sorted({each.chain_id for each in given})]


def _matches(given: _Given, chain: Chain) -> bool:
    return (given.agents, given.depth) == ([agent.name for agent in chain.agents], chain.depth)
