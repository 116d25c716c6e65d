"""How much the host puts into the context."""

DESCRIPTION_CHARACTERS = 1_536
COMPACTION_TOKENS = 5_000
HOOK_OUTPUT_CHARACTERS = 10_000
BUILT_IN_CHARACTERS = 6_400
"""What the host's own skills take of the budget, roughly."""
LISTING_SHARE = 0.01
BUDGET_VARIABLE = "SLASH_COMMAND_TOOL_CHAR_BUDGET"
"""It gives the listing's budget in characters, in place of the share."""
CHARACTERS_PER_TOKEN = 4
IMPORT_HOPS = 4
