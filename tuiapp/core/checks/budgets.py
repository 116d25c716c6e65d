"""The token budgets in the settings."""

from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.analysis.context.cost import cost_of, is_counted
from tuiapp.core.base.settings import SETTINGS_FILE
from tuiapp.core.checks.ignores import setting_place
from tuiapp.core.checks.rule import Rule
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.snapshot import Snapshot

OVER_BUDGET = Rule(
    "over-budget",
    "error",
    "More tokens than the settings allow",
    f"`max_listing_tokens` in `{SETTINGS_FILE}` limits the names and descriptions that one plugin puts into every "
    "session. `max_invocation_tokens` limits what one skill, command or agent loads when it is invoked. "
    "`skillscape context` shows where the tokens go. Shorten the text, move it into a supporting file, or raise "
    "the budget.",
)
RULES = (OVER_BUDGET,)


def over_budget(snapshot: Snapshot) -> Iterator[tuple[Finding, int]]:
    """Each budget that is passed, with the tokens that are spent."""
    listing, invocation = snapshot.settings.max_listing_tokens, snapshot.settings.max_invocation_tokens
    if listing is None and invocation is None:
        return
    for key, members in snapshot.components_by_plugin.items():
        costs = [(each, cost_of(snapshot, each)) for each in members if is_counted(snapshot, each)]
        for each, cost in costs:
            if invocation is not None and (spent := cost.on_invocation) > invocation:
                message = f"{each.name} loads {spent:,} tokens on invocation; max_invocation_tokens is {invocation:,}"
                yield replace(OVER_BUDGET.at(each.path, 1, message), component=each.id, plugin=key), spent
        spent = sum(cost.always for _each, cost in costs)
        if listing is not None and spent > listing and key in snapshot.focused_by_plugin:
            name, (heaviest, cost) = snapshot.plugins[key].name, max(costs, key=lambda pair: pair[1].always)
            message = (
                f"the listing of {name} takes {spent:,} tokens; max_listing_tokens is {listing:,}, and the longest "
                f"entry is {heaviest.name}, with {cost.always:,}"
            )
            path, line = setting_place(snapshot.scope, "max_listing_tokens")
            yield replace(OVER_BUDGET.at(path, line, message, name), plugin=key), spent
