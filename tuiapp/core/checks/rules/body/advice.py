"""Size and unused files."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.checks.rule import Rule, own_text
from tuiapp.core.checks.wording import listed
from tuiapp.core.files.tree import FileTree
from tuiapp.core.host.context import COMPACTION_TOKENS
from tuiapp.core.host.frontmatter import ADVISED_LINES
from tuiapp.core.link.paths import from_folder
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding

LONG_SKILL = Rule(
    "long-skill",
    "advice",
    "A long skill or command",
    f"The whole body stays in context once it is invoked, and compaction keeps only its first "
    f"{COMPACTION_TOKENS:,} tokens. The Agent Skills specification advises fewer than {ADVISED_LINES} lines. Move "
    f"detail to supporting files.",
)
UNREFERENCED = Rule(
    "unreferenced-file",
    "advice",
    "Supporting files that nothing leads to",
    "The model learns of a supporting file only when the skill, or a page that it leads to, names it. A pattern "
    "such as `references/x-<type>.md` counts, and so does a script of the skill that names the file or its folder. "
    "Link the file or remove it.",
)
RULES = (LONG_SKILL, UNREFERENCED)

_FOR_PEOPLE = re.compile(
    r"(?:^|/)(?:(?:readme|changelog|license|contributing|notice)[^/]*$|(?:tests?|evals)/)", re.IGNORECASE
)
_SCRIPTS = (".py", ".sh", ".js", ".mjs", ".cjs", ".ts", ".rb", ".toml", ".yaml", ".yml", ".csv")
_WORD = re.compile(r"(?:[\w./*${}<>-]|\[[\w-]{1,40}\](?!\())++")
_SLOT = re.compile(r"\$?\{++[^{}]{0,40}\}+|<[^<>]{0,40}>|\[[\w-]{1,40}\]|\$\w+|\*+")
_FOLDER_IN_SCRIPT = re.compile(r"""["'/]([\w-]+)(?=/?["']|/[$*{])""")


def check_advice(component: Component, tree: FileTree) -> Iterator[Finding]:
    facts, path = component.facts, component.path
    if facts.lost_from:
        message = f"the body has about {facts.tokens:,} tokens, and compaction drops all from this line on"
        yield LONG_SKILL.at(path, facts.lost_from, f"{message}; move detail to supporting files")
    elif component.kind == "skill" and facts.lines > ADVISED_LINES:
        message = f"the skill has {facts.lines:,} lines, and under {ADVISED_LINES} is advised"
        yield LONG_SKILL.at(path, ADVISED_LINES, f"{message}; move detail to supporting files")
    unused = [page.path for page in component.support if not page.referred]
    unused = [each for each in unused if not _FOR_PEOPLE.search(from_folder(each, component.folder))]
    if unused and (names := [from_folder(each, component.folder) for each in _unreached(unused, component, tree)]):
        yield UNREFERENCED.at(path, 1, f"nothing in the skill leads to {listed(names, most=4)}")


def _unreached(pages: list[str], skill: Component, tree: FileTree) -> list[str]:
    """The pages that no pattern and no script leads to either, nor any page that those lead to."""
    texts = [own_text(tree, path) for path, _facts in skill.documents()]
    scripts = [_script_text(tree, path) for path in skill.files if path.endswith(_SCRIPTS)]
    folders = {name for text in scripts for name in _FOLDER_IN_SCRIPT.findall(text)}
    texts += scripts
    while texts and pages:
        lines = (line for text in texts for line in text.split("\n") if ".md" in line)
        words = {word for line in lines for word in _WORD.findall(line) if ".md" in word}
        globs = {_SLOT.sub("*", "/".join(word.partition(".md")[0].split("/")[-2:])) + ".md" for word in words}
        globs = {each.removeprefix("*/") for each in globs} - {"*.md"}
        reached = [
            page
            for page in pages
            if not folders.isdisjoint(from_folder(page, skill.folder).split("/")[:-1])
            or any(fnmatchcase(f"/{page}", f"*/{each}") for each in globs)
        ]
        pages = [page for page in pages if page not in reached]
        texts = [own_text(tree, page) for page in reached]
    return pages


def _script_text(tree: FileTree, path: str) -> str:
    tree.consult(path)
    try:
        return tree.text(path)
    except Unreadable:
        return ""
