"""What can be wrong with a link or path to a supporting file."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.checks.fixes import rewrite
from tuiapp.core.checks.rule import Rule, graded
from tuiapp.core.checks.wording import brief, meant
from tuiapp.core.files.tree import FileTree
from tuiapp.core.link.paths import from_folder
from tuiapp.core.model.component import Component
from tuiapp.core.model.facts import Link
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.scope import join, parent
from tuiapp.core.model.snapshot import Snapshot

DEAD_LINK = Rule(
    "dead-link",
    "warning",
    "A link or path to a file that is not there",
    "Nothing checks links when a skill loads. The model is sent to the file, finds nothing and carries on without it. "
    "Samples, placeholders and files that the skill creates are not counted, and a bare path counts only if it points "
    "into the skill's or plugin's own folders, or is run as `python scripts/NAME` by a skill that names no other "
    "folder to work in. A link to a folder, a page's link back, one to another's page under a heading such as "
    '"See also", or one that may mean a file of the user\'s project, gets advice.',
)
LINK_CASE = Rule(
    "link-case",
    "warning",
    "A path in the wrong letter case",
    "It works on macOS and Windows and fails on Linux. Write the path as the disk spells it.",
)
LINK_LEAVES = Rule(
    "link-leaves-plugin",
    "warning",
    "A path that leaves the plugin",
    "Installing copies the plugin's folder alone, so a `../` path that works in the repository is dead for its users. "
    "Move the file into the plugin, or symlink it there. A link that only refers a reader to the repository's other "
    "pages gets advice.",
)
RULES = (DEAD_LINK, LINK_CASE, LINK_LEAVES)

_OF_A_PROJECT = re.compile(
    r"(?:docs?|src|lib|app|tests?|specs?|packages|\.[\w-]+)/|(?:AGENTS|CLAUDE|CONTRIBUTING|CHANGELOG|CODE_OF_CONDUCT"
    r"|SECURITY|LICENSE|README)\b"
)


def leaves(source: str, link: Link) -> Finding:
    message = (
        f"{brief(link.target)} is outside the plugin, so it is missing once the plugin is installed; move it inside"
    )
    finding = LINK_LEAVES.at(source, link.span, message, link.target)
    finding = replace(finding, cause=join(parent(source), link.target))
    return graded(finding, "advice") if link.cited else finding


def wrong_case(source: str, link: Link, found: str, path: str) -> Finding:
    same = next((at for at, pair in enumerate(zip(found, path, strict=False)) if pair[0] != pair[1]), 0)
    wrong, right = path[same:], found[same:]
    fix = None
    if link.target.endswith(wrong):
        right = link.target.removesuffix(wrong) + right
        fix = (
            rewrite(f"Write {right}", source, link.span, link.target, right)
            if " " not in right and right.isascii()
            else None
        )
    else:
        right = found
    message = f"{brief(link.target)} does not exist on Linux, where letter case counts; the file is {brief(right)}"
    return LINK_CASE.at(source, link.span, message, link.target, fix)


def dead(source: str, link: Link, path: str, component: Component, tree: FileTree) -> Finding:
    name = path.rpartition("/")[2]
    if similar := meant(name, tree.listing(parent(path)).files):
        remedy = f"{similar} beside it does"
    elif moved := next((each for each in component.files if each.endswith(f"/{name}")), None):
        remedy = f"{from_folder(moved, component.folder)} does"
    elif "\\" in link.target:
        remedy = "write forward slashes, not backslashes"
    else:
        remedy = "add the missing file or mend the path"
    finding = DEAD_LINK.at(source, link.span, f"{brief(link.target)} does not exist; {remedy}", link.target)
    finding = replace(finding, cause=path)
    return finding if similar or not _may_be_the_users(link, path, component, tree) else graded(finding, "advice")


def _may_be_the_users(link: Link, path: str, component: Component, tree: FileTree) -> bool:
    """A link is read from the working directory as readily as from its file, and an empty folder is not committed."""
    if link.form != "link" or link.target.startswith("$"):
        return False
    if link.target.endswith("/"):
        return True
    if link.target.startswith(("../", "./")) or ("/" in link.target and tree.kind(parent(path))):
        return False
    return component.kind != "skill" or bool(_OF_A_PROJECT.match(link.target))


def check_imports(snapshot: Snapshot) -> Iterator[Finding]:
    """What CLAUDE.md and rules import. Other @words are seldom files, and personal files are not committed."""
    for instruction in snapshot.instructions:
        for link in instruction.absent_imports:
            if (target := link.target).endswith(".md") and ".local." not in target:
                message = f"the import @{target} does not exist; imports start at the folder of the importing file"
                yield replace(DEAD_LINK.at(instruction.path, link.span, message, target), plugin=instruction.plugin)
