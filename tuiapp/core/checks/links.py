"""Links and paths to supporting files."""

import re
from collections.abc import Iterator

from tuiapp.core.checks.paths import from_folder, leaves_plugin, on_disk, project_root
from tuiapp.core.checks.rule import Rule
from tuiapp.core.checks.scripts import NOT_EXECUTABLE, RELATIVE_PATH, is_executable, make_executable
from tuiapp.core.checks.variables import WRONG_VARIABLE, intended_variable
from tuiapp.core.checks.wording import brief, meant
from tuiapp.core.model.component import Component
from tuiapp.core.model.facts import Link
from tuiapp.core.model.finding import Edit, Finding, Fix
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.scope import join, parent
from tuiapp.core.read.tree import FileTree

DEAD_LINK = Rule(
    "dead-link",
    "warning",
    "A link or path to a file that is not there",
    "Nothing checks links when a skill loads. The model is sent to the file, finds nothing and carries on without it. "
    "Samples, placeholders and files that the skill creates are not counted, and a bare path counts only if it points "
    "into the skill's or plugin's own folders.",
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
    "Move the file into the plugin, or symlink it there.",
)
RULES = (DEAD_LINK, LINK_CASE, LINK_LEAVES)

_VARIABLE = re.compile(r"(\$\{(\w+)\}|\$(\w+))/(.*)")
_PLACEHOLDER = re.compile(
    r"[{}<>$*|\[\]…]|\.\.\.|^[~/]|(?:^|/)(?:path|to|foo|bar|your[\w-]*|my-[\w-]+|[xX]+|url|link|file(?:name)?"
    r"|name)(?:[/.]|$)|NNN|YYYY|XX|-name[/.]"
)
_HAS_ENDING = re.compile(r"\.[A-Za-z]\w{0,8}$|/$")
_WEB_ADDRESS = re.compile(r"(?:www\.|[\w.-]+\.(?:com|org|net|io|dev|ai)(?:/|$))|[^/]*@")
_SUPPORT_FOLDERS = frozenset({"references", "reference", "resources", "modules"})
_BUNDLED_FOLDERS = frozenset({"scripts", "assets", "templates", "examples"})
_SAMPLE_PAGE = re.compile(r"(?:^|[/_.-])(?:examples?|samples?|templates?|assets)(?:[/_.-])", re.IGNORECASE)


def check_links(component: Component, plugin: Plugin, tree: FileTree) -> Iterator[Finding]:
    for source, facts in component.documents():
        if not facts.links or (source != component.path and _SAMPLE_PAGE.search(from_folder(source, component.folder))):
            continue
        page = _Page(source, component, plugin, tree)
        made = {link.target for link in facts.links if link.use == "output"}
        seen: dict[tuple[str, str, str], Finding] = {}
        for link in facts.links:
            if link.use not in ("sample", "output") and link.target not in made and (finding := page.judge(link)):
                seen.setdefault(finding.identity, finding)
        yield from seen.values()


class _Page:
    """One Markdown file, and the folders from which its author may have written a path."""

    def __init__(self, source: str, component: Component, plugin: Plugin, tree: FileTree) -> None:
        self._source = source
        self._component = component
        self._plugin = plugin
        self._tree = tree
        self._own = tuple(dict.fromkeys((parent(source), component.folder)))
        self._bases = tuple(
            dict.fromkeys((*self._own, plugin.path, project_root(plugin), parent(component.folder), "."))
        )

    def judge(self, link: Link) -> Finding | None:
        target = link.target
        if target[:1] == "$" and (rooted := _VARIABLE.match(target)):
            return (
                None
                if _PLACEHOLDER.search(rooted[4])
                else self._rooted(link, rooted[1], rooted[2] or rooted[3], rooted[4])
            )
        if link.form == "link":
            is_file = _HAS_ENDING.search(target) and not _WEB_ADDRESS.match(target)
            return self._relative(link) if is_file and not _PLACEHOLDER.search(target) else None
        if "/" not in target or target[-1] == "/" or _PLACEHOLDER.search(target):
            return None
        if self._component.kind != "skill":
            return self._from_working_directory(link)
        return self._relative(link) if self._points_into_skill(link) else None

    def _points_into_skill(self, link: Link) -> bool:
        """Whether a bare path means a file that ships with the skill, and not one of the user's project."""
        top, _, rest = link.target.removeprefix("./").partition("/")
        if top == "..":
            return link.use == "read" and rest.endswith(".md")
        if not rest:
            return link.use == "read" and top.endswith(".md")
        folders = self._tree.listing(self._component.folder).folders
        if top.lower() in map(str.lower, folders):
            return link.use != "named" or top in _SUPPORT_FOLDERS
        return link.use == "read" and (top in _SUPPORT_FOLDERS or (top in _BUNDLED_FOLDERS and rest.endswith(".md")))

    def _relative(self, link: Link) -> Finding | None:
        near = None
        for base in self._bases if link.target[:3] != "../" else self._own:
            path = join(base, link.target)
            found = on_disk(self._tree, path)
            if found == path:
                return self._leaves(link) if base in self._own and leaves_plugin(path, self._plugin) else None
            near = near or (found and (found, path))
        if near:
            return self._wrong_case(link, *near)
        path = join(self._own[0], link.target)
        if leaves_plugin(path, self._plugin) and path.startswith(".."):
            return self._leaves(link)
        if path.startswith("..") and not self._tree.within_boundary(path):
            return None
        return self._dead(link, path)

    def _rooted(self, link: Link, written: str, name: str, rest: str) -> Finding | None:
        variable = intended_variable(name) or name
        if variable == "CLAUDE_PLUGIN_ROOT" and self._plugin.layout != "library":
            base = self._plugin.path
        elif variable == "CLAUDE_SKILL_DIR":
            base = self._component.folder
        else:
            return None
        path = join(base, rest)
        found = on_disk(self._tree, path)
        if why := self._why_not_replaced(written, name, variable):
            # Only a path to a real file shows that the line is meant, and is not about writing plugins.
            is_meant = found or (link.use != "named" and self._plugin.layout != "plugin")
            if not is_meant or (name != variable and not name.startswith("CLAUDE")):
                return None
            return WRONG_VARIABLE.at(self._source, link.line, f"{written} {why}", written)
        if leaves_plugin(path, self._plugin):
            return self._leaves(link)
        if found is None:
            return (
                self._dead(link, path)
                if (rest[-1:] not in "/" and not rest.startswith(".")) or rest[:3] == "../"
                else None
            )
        return self._wrong_case(link, found, path) if found != path else self._not_executable(link, path)

    def _why_not_replaced(self, written: str, name: str, variable: str) -> str:
        if variable == "CLAUDE_PLUGIN_ROOT" and self._plugin.layout != "plugin":
            return "is set only in plugins, so it is not substituted here; use ${CLAUDE_SKILL_DIR}"
        if self._source != self._component.path:
            return (
                "is not substituted in a supporting file, and the shell leaves it empty; write the path from the "
                "skill's folder, or move the line to SKILL.md"
            )
        if variable == "CLAUDE_SKILL_DIR" and self._component.kind == "agent":
            return "is not substituted in an agent; use ${CLAUDE_PLUGIN_ROOT}"
        if name != variable or "{" not in written:
            return f"is not substituted, and the shell leaves it empty; write ${{{variable}}}, with braces"
        return ""

    def _from_working_directory(self, link: Link) -> Finding | None:
        """An agent or command is not told where it lies, so its paths start in the user's project."""
        if self._plugin.layout != "plugin" or link.use == "named" or link.target.startswith((".claude", "../")):
            return None
        path = join(self._plugin.path, link.target)
        top = from_folder(path, self._plugin.path).partition("/")[0]
        if (top in _SUPPORT_FOLDERS or top in ("scripts", "templates")) and on_disk(self._tree, path) == path:
            message = (
                f"the relative path {link.target} is looked for in the user's working directory, not in the plugin; "
                f"write ${{CLAUDE_PLUGIN_ROOT}}/{link.target.removeprefix('./')}"
            )
            return RELATIVE_PATH.at(self._source, link.line, message, link.target)
        return None

    def _not_executable(self, link: Link, path: str) -> Finding | None:
        if link.use != "started" or self._tree.kind(path) != "file" or is_executable(self._tree, path):
            return None
        message = (
            f"{brief(link.target)} is run by its path but is not executable (Permission denied); run chmod +x on it"
        )
        return NOT_EXECUTABLE.at(self._source, link.line, message, path, make_executable(path))

    def _leaves(self, link: Link) -> Finding:
        message = (
            f"{brief(link.target)} is outside the plugin, so it is missing once the plugin is installed; move it inside"
        )
        return LINK_LEAVES.at(self._source, link.line, message, link.target)

    def _wrong_case(self, link: Link, found: str, path: str) -> Finding:
        same = next((at for at, pair in enumerate(zip(found, path, strict=False)) if pair[0] != pair[1]), 0)
        wrong, right = path[same:], found[same:]
        fix = None
        if link.target.endswith(wrong):
            right = link.target.removesuffix(wrong) + right
            edit = Edit(link.line, rf"(?<![\w/.-])({re.escape(link.target)})(?![\w-])", right)
            fix = Fix(f"Write {right}", self._source, (edit,)) if " " not in right and right.isascii() else None
        else:
            right = found
        message = f"{brief(link.target)} does not exist on Linux, where letter case counts; the file is {brief(right)}"
        return LINK_CASE.at(self._source, link.line, message, link.target, fix)

    def _dead(self, link: Link, path: str) -> Finding:
        name = path.rpartition("/")[2]
        if similar := meant(name, self._tree.listing(parent(path)).files):
            remedy = f"{similar} beside it does"
        elif moved := next((each for each in self._component.files if each.endswith(f"/{name}")), None):
            remedy = f"{from_folder(moved, self._component.folder)} does"
        elif "\\" in link.target:
            remedy = "write forward slashes, not backslashes"
        else:
            remedy = "add the missing file or mend the path"
        return DEAD_LINK.at(self._source, link.line, f"{brief(link.target)} does not exist; {remedy}", link.target)
