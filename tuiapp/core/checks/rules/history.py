"""The rules that only `check --against` can apply."""

from tuiapp.core.checks.rule import Rule

REMOVED_NAME = Rule(
    "removed-name",
    "warning",
    "A use of a name that was removed",
    "Only with `--against`. A skill, agent or command had this name at that commit and nothing has it now, so the "
    "text sends the model or the reader to something that is gone. Changelogs, and words that may be ordinary "
    "English, are not counted. `skillscape rename` changes every use at once.",
)
SAME_VERSION = Rule(
    "same-version",
    "warning",
    "A changed plugin with an unchanged version",
    "Only with `--against`. The host updates a plugin that pins a `version` only when that changes, so its users keep "
    "the old files. Raise the version, or remove it so that each commit is a release. READMEs, docs, tests and hidden "
    "files are not counted.",
)
RULES = (REMOVED_NAME, SAME_VERSION)
