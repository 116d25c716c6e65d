"""Following the links and paths in a component's Markdown."""

import re
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from tuiapp.core.checks.fixes import with_fix_of
from tuiapp.core.checks.rule import graded, own_text
from tuiapp.core.checks.rules.body.link_faults import DEAD_LINK, dead, leaves, wrong_case
from tuiapp.core.checks.rules.hooks.scripts import (
    NOT_EXECUTABLE,
    RELATIVE_PATH,
    after_install,
    is_executable,
    make_executable,
)
from tuiapp.core.checks.rules.hooks.variables import WRONG_VARIABLE, intended_variable
from tuiapp.core.checks.rules.install_steps import has_own_installer, is_copied_to_project
from tuiapp.core.checks.wording import brief
from tuiapp.core.facts.calls.samples import is_sample_file
from tuiapp.core.facts.path_uses import SCRIPT_ENDINGS
from tuiapp.core.files.tree import FileTree
from tuiapp.core.link.paths import (
    SOMEONES_HOME,
    PathResolver,
    from_folder,
    is_declared,
    leaves_plugin,
    on_disk,
)
from tuiapp.core.model.component import Component
from tuiapp.core.model.facts import Link
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.scope import is_within, join, parent

_VARIABLE = re.compile(r"(\$\{(\w+)\}|\$(\w+))/(.*)")
_PLACEHOLDER = re.compile(
    r"[{}<>$*|\[\]…]|\.\.\.|^[~/]|(?:^|/)(?:path|to|foo|bar|your[\w-]*|my-[\w-]+|[xX]+|url|link|file(?:name)?"
    r"|name)(?:[/.]|$)|NNN|YYYY|XX|[-_]name[/.]|(?:^|/)(?:your|my|some)_|(?:^|/)(?:script|example|xyz|abc)\.\w+$"
)
_HAS_ENDING = re.compile(r"\.[A-Za-z]\w{0,8}$|/$")
_WEB_ADDRESS = re.compile(r"(?:www\.|[\w.-]+\.(?:com|org|net|io|dev|ai)(?:/|$))|[^/]*@")
_SUPPORT_FOLDERS = frozenset({"references", "reference", "resources", "modules"})
_BUNDLED_FOLDERS = frozenset({"scripts", "assets", "templates", "examples"})
_IN_A_PLUGIN = re.compile(r"(?:\$\{CLAUDE_PLUGIN_ROOT\}|references?)/.*\.\w+$")
_PROJECT_FOLDERS = tuple(f".claude/{name}/" for name in ("skills", "agents", "commands", "hooks", "scripts"))
_INTERPRETED_SCRIPT = re.compile(r"\b(?:python3?|bash|node|uv run) (scripts/[\w./-]+)")
_WORKS_ELSEWHERE = re.compile(
    r"\b(?:clone|checkout|cd |(?:repo|repository|project) root|root of the"
    r"|(?:this|the|your|user's|current|target) (?:project|repo|codebase))",
    re.IGNORECASE,
)
_WAY_BACK = re.compile(r"[^\w←]*(?:←|(?:(?:go )?back|return|up) to\b|(?:back|parent|up)\W{0,2}[]:])", re.IGNORECASE)
_HEADING = re.compile(r"#{1,6} ")
_FURTHER_READING = re.compile(r"\W*(?:related|see also|further reading|learn more|cross.references?)\b", re.IGNORECASE)
_SAMPLES_IN_A_TUTORIAL = 3
_MOST_FINDINGS_A_PAGE = 100
_IN_OWN_REPOSITORY = re.compile(
    r"\b(?:git clone|(?:from|in|at) the (?:repo|repository|plugin)(?:'s)? (?:root|directory|folder)\b|this repo)",
    re.IGNORECASE,
)


def check_links(component: Component, plugin: Plugin, tree: FileTree) -> Iterator[Finding]:
    for source, facts in component.documents():
        if not facts.links or (source != component.path and is_sample_file(from_folder(source, component.folder))):
            continue
        page = _Page(source, facts.links, component, plugin, tree)
        # Inline shell is judged as a command.
        live = {each.line for each in facts.hazards if each.kind in ("shell", "sample-shell")}
        made = {link.target for link in facts.links if link.use == "output"}
        seen: dict[tuple[str, str, str], Finding] = {}
        for link in (each for each in facts.links if each.line not in live):
            if link.use not in ("sample", "output") and link.target not in made and (finding := page.judge(link)):
                seen[finding.identity] = with_fix_of(seen.get(finding.identity, finding), finding)
                if len(seen) == _MOST_FINDINGS_A_PAGE:
                    break
        # A README among the commands or agents loads, but it is written for people.
        is_readme = source == component.path and source.lower().endswith("/readme.md")
        yield from (graded(each, "advice") if is_readme else each for each in seen.values())


class _Page:
    """One Markdown file, and the folders from which its author may have written a path."""

    def __init__(
        self, source: str, links: tuple[Link, ...], component: Component, plugin: Plugin, tree: FileTree
    ) -> None:
        self._source = source
        self._links = links
        self._component = component
        self._plugin = plugin
        self._tree = tree
        self._paths = PathResolver(tree, plugin, source, component.folder)

    def judge(self, link: Link) -> Finding | None:
        target = link.target
        if target[:1] == "$" and (rooted := _VARIABLE.match(target)):
            return (
                None
                if _PLACEHOLDER.search(rooted[4])
                else self._rooted(link, rooted[1], rooted[2] or rooted[3], rooted[4])
            )
        if link.form == "link" and SOMEONES_HOME.match(target):
            message = f"{brief(target)} is an absolute path that does not exist on other machines; make it relative"
            return DEAD_LINK.at(self._source, link.span, message, target)
        if link.form == "link":
            is_file = _HAS_ENDING.search(target) and not _WEB_ADDRESS.match(target)
            return self._relative(link) if is_file and not _PLACEHOLDER.search(target) else None
        if target[-1] == "/" or _PLACEHOLDER.search(target):
            return None
        if "/" not in target:
            return self._page_in_other_case(link)
        if self._component.kind == "skill" and self._points_into_skill(link):
            return self._relative(link)
        if self._plugin.layout == "project":
            is_pointer = link.form == "attachment" or (target.startswith(_PROJECT_FOLDERS) and link.use != "named")
            return self._relative(link) if is_pointer else None
        return self._from_working_directory(link)

    def _page_in_other_case(self, link: Link) -> Finding | None:
        """A bare file name may mean any file of the user's, unless the skill has one that differs only in case."""
        if self._component.kind != "skill" or link.use != "read" or link.target.lower() in ("skill.md", "readme.md"):
            return None
        path = join(self._component.folder, link.target)
        found = on_disk(self._tree, path)
        return wrong_case(self._source, link, found, path) if found and found != path else None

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
        if top == "scripts" and link.use == "run":
            return self._source == self._component.path and link.target in self._own_scripts
        if top == "assets" and link.use == "read":
            return True
        return link.use == "read" and (top in _SUPPORT_FOLDERS or (top in _BUNDLED_FOLDERS and rest.endswith(".md")))

    def _relative(self, link: Link) -> Finding | None:
        if found := self._paths.find(link.target):
            if found.on_disk == found.path:
                return self._reached(link, found.base, found.path)
            return wrong_case(self._source, link, found.on_disk, found.path)
        path = join(parent(self._source), link.target)
        if leaves_plugin(path, self._plugin) and path.startswith(".."):
            return leaves(self._source, link)
        if path.startswith("..") and not self._tree.within_boundary(path):
            return None
        return self._dead(link, path)

    def _reached(self, link: Link, base: str, path: str) -> Finding | None:
        if base not in self._paths.own:
            return self._from_working_directory(link) if base == self._plugin.path else None
        return leaves(self._source, link) if leaves_plugin(path, self._plugin) else self._not_executable(link, path)

    def _rooted(self, link: Link, written: str, name: str, rest: str) -> Finding | None:
        variable = intended_variable(name) or name
        if variable == "CLAUDE_PROJECT_DIR" or not (base := self._paths.variable_base(variable)):
            return None
        path = join(base, rest)
        found = on_disk(self._tree, path)
        if why := self._why_not_replaced(written, name, variable):
            # Only a path to a real file shows that the line is meant, and is not about writing plugins.
            is_meant = found or (link.use != "named" and self._plugin.layout != "plugin")
            if not is_meant or (name != variable and not name.startswith("CLAUDE")):
                return None
            if f"{name}=" in self._text:
                return None
            finding = WRONG_VARIABLE.at(self._source, link.span, f"{written} {why}", written)
            # A shell makes nothing of the variable. A model that is to read the file can often work the path out.
            is_sure = link.use in ("run", "started") or (link.use == "read" and self._source == self._component.path)
            return finding if is_sure and not self._is_tutorial else graded(finding, "advice")
        if leaves_plugin(path, self._plugin):
            return leaves(self._source, link)
        if found is None:
            return (
                self._dead(link, path)
                if (rest[-1:] not in "/" and not rest.startswith(".")) or rest[:3] == "../"
                else None
            )
        return wrong_case(self._source, link, found, path) if found != path else self._not_executable(link, path)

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
        """The model is told where a skill's folder lies, but never where the plugin does."""
        if not is_declared(self._plugin) or link.use == "named" or link.target.startswith("../"):
            return None
        inside = link.target.removeprefix("./").removeprefix(".claude/")
        path, top = join(self._plugin.path, inside), inside.partition("/")[0]
        is_bundled = top in (*_SUPPORT_FOLDERS, "scripts", "templates") or (top == "skills" and link.use != "read")
        if is_bundled and on_disk(self._tree, path) == path:
            where = "" if self._source == self._component.path else " in SKILL.md, where the host substitutes it"
            message = (
                f"the relative path {link.target} is in the plugin, and is not found from the user's working "
                f"directory; write ${{CLAUDE_PLUGIN_ROOT}}/{inside}{where}"
            )
            finding = replace(RELATIVE_PATH.at(self._source, link.span, message, link.target), cause=path)
            return graded(finding, "advice") if self._is_found_anyway(link, inside) else finding
        return None

    def _is_found_anyway(self, link: Link, inside: str) -> bool:
        """Whether the path is only a name for the file, or the model has another way to it."""
        is_label = link.cited or (link.use == "read" and inside.endswith(SCRIPT_ENDINGS))
        is_rooted_too = f"PLUGIN_ROOT}}/{inside}" in self._text
        if is_label or is_rooted_too or _IN_OWN_REPOSITORY.search(self._text):
            return True
        if link.target.removeprefix("./").startswith(".claude/") and has_own_installer(self._tree, self._plugin):
            return True
        return is_copied_to_project(self._tree, self._plugin, inside)

    def _not_executable(self, link: Link, path: str) -> Finding | None:
        if link.use != "started" or self._tree.kind(path) != "file" or is_executable(self._tree, path):
            return None
        message = (
            f"{brief(link.target)} is run by its path but is not executable (Permission denied); run chmod +x on it"
        )
        # The model runs it, not the host, and can try again with an interpreter.
        finding = NOT_EXECUTABLE.at(self._source, link.span, message, link.target, make_executable(path))
        return after_install(replace(finding, severity="warning", cause=path), path, self._plugin, self._tree)

    @cached_property
    def _text(self) -> str:
        return own_text(self._tree, self._source)

    @cached_property
    def _own_scripts(self) -> set[str]:
        """`python scripts/x.py` is how a skill runs what it ships, unless it says that it works in another folder."""
        if self._plugin.layout not in ("plugin", "library"):
            return set()
        return set() if _WORKS_ELSEWHERE.search(self._text) else set(_INTERPRETED_SCRIPT.findall(self._text))

    @cached_property
    def _is_tutorial(self) -> bool:
        """A page about writing skills or plugins shows many paths into ones that do not exist."""
        samples = {
            link.target.rpartition("}/")[2]
            for link in self._links
            if link.use == "sample" and _IN_A_PLUGIN.match(link.target)
        }
        unreal = [each for each in samples if not self._paths.find(each)]
        return len(unreal) >= _SAMPLES_IN_A_TUTORIAL

    def _is_a_siblings(self, link: Link) -> bool:
        """Prose such as "the other skill's references/x.md" names the folder apart from the path."""
        skills = parent(self._component.folder)
        siblings = (join(skills, name) for name in self._tree.listing(skills).folders)
        if link.target.endswith(".md") and any(on_disk(self._tree, join(each, link.target)) for each in siblings):
            return True
        return any(self._tree.kind(join(each, link.target)) for each in self._skills_named)

    @cached_property
    def _skills_named(self) -> list[str]:
        """The folders of the skills, in any plugin, whose names stand in the page."""
        words = set(re.findall(r"\w+(?:-\w+)+", self._text))
        named = (folder for word in words for folder in self._tree.folders_named(word))
        return [folder for folder in named if "SKILL.md" in self._tree.listing(folder).files]

    def _dead(self, link: Link, path: str) -> Finding | None:
        if link.form != "link" and (self._is_tutorial or self._is_a_siblings(link)):
            return None
        finding = dead(self._source, link, path, self._component, self._tree)
        is_harmless = (
            self._is_further_reading(link, path) or self._leads_back(link) or self._cites_the_project(link, path)
        )
        return graded(finding, "advice") if is_harmless else finding

    def _is_further_reading(self, link: Link, path: str) -> bool:
        """No step needs a page that is only cited, and is not installed or is listed as related. A skill's own may."""
        if not link.cited or (self._component.kind == "skill" and is_within(path, self._component.folder)):
            return False
        if leaves_plugin(path, self._plugin) and not path.endswith("/SKILL.md"):
            return True
        lines = self._text.split("\n", link.line)[: link.line]
        heading = next(filter(_HEADING.match, reversed(lines)), "")
        return any(map(_FURTHER_READING.match, (heading, *lines[-1:])))

    def _leads_back(self, link: Link) -> bool:
        """A supporting page's way back leads to what the model has already read."""
        if self._source == self._component.path:
            return False
        line = "".join(self._text.split("\n", link.line)[link.line - 1 : link.line])
        return bool(_WAY_BACK.match(line))

    def _cites_the_project(self, link: Link, path: str) -> bool:
        """A `.claude/` folder is often published without the application that it speaks of."""
        if self._plugin.layout != "project" or link.use in ("run", "started"):
            return False
        if link.form == "attachment":  # the host attaches nothing to an agent
            return self._component.kind == "agent" and not link.target.startswith(".claude/")
        return (
            link.target.startswith("../") and not path.endswith(".md") and not is_within(path, self._component.folder)
        )
