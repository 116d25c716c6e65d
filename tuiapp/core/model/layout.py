"""Where things are, and whether the host would load them."""

from typing import Literal, get_args

from msgspec import Struct

from tuiapp.core.host.context import DESCRIPTION_CHARACTERS, LISTING_SHARE
from tuiapp.core.model.data import Node
from tuiapp.core.model.facts import Link

Kind = Literal[
    "skill", "agent", "command", "workflow", "hook", "mcp", "lsp", "monitor", "channel", "output-style", "instructions"
]
KINDS: tuple[Kind, ...] = get_args(Kind)
KIND_NOUNS: dict[Kind, str] = {kind: kind for kind in KINDS} | {
    "mcp": "MCP server",
    "lsp": "LSP server",
    "output-style": "output style",
    "instructions": "instruction file",
}
MARKDOWN_KINDS: tuple[Kind, ...] = ("skill", "agent", "command")

Cause = Literal[
    "in-manifest-folder",  # below .claude-plugin/
    "too-deep",
    "flat",  # skills/name.md, or skills/SKILL.md beside skill folders
    "misnamed",  # skill.md
    "misplaced",  # outside the folders that the host scans
    "not-in-manifest",  # the manifest's list replaces the default folder
    "not-in-marketplace",
    "disabled",
    "broken-manifest",
    "unreadable",
    "incomplete",  # a project or user agent without readable name and description
    "shadowed",
    "reserved",  # a folder name that the host skips
    "retired",  # moved into a folder such as _archived/
    "stray",  # in a catalogue or another folder that is no part of what gets installed
    "other-host",
]
SET_ASIDE: tuple[Cause, ...] = ("disabled", "retired", "stray", "other-host")
"""The causes that someone chose. Nothing breaks through them."""


class Obstacle(Struct, frozen=True, gc=False):
    """Why the host would not load something."""

    cause: Cause
    reason: str
    other: str = ""
    """The path of the file to blame, where it is another one."""


class JsonFile(Struct, frozen=True):
    """A manifest or another JSON file. If it cannot be read, `root` is empty and `problem` says why."""

    path: str
    root: Node
    problem: str = ""


class Fault(Struct, frozen=True, gc=False):
    """Something in a manifest or marketplace that the host refuses."""

    kind: Literal["json", "required", "type", "name", "bare", "missing", "outside", "folder", "conflict"]
    path: str
    node: Node
    subject: str
    message: str


class Marketplace(Struct, frozen=True):
    name: str
    path: str
    """The folder that holds `.claude-plugin/`."""
    file: JsonFile
    faults: tuple[Fault, ...] = ()


class Declaration(Struct, frozen=True):
    """Hooks or MCP servers, as declared in one place."""

    kind: Literal["hook", "mcp"]
    path: str
    node: Node
    """A whole file if `whole_file`, wrapper included; otherwise the map of events or servers."""
    whole_file: bool
    problem: str = ""
    obstacle: Obstacle | None = None


class Part(Struct, frozen=True, kw_only=True):
    """A workflow script, output style, LSP server, monitor or channel."""

    kind: Kind
    path: str
    name: str
    line: int = 1
    description: str = ""
    fields: dict[str, Node] = {}
    body: str | None = None
    """Its text, if it has a file to itself."""
    obstacle: Obstacle | None = None


class HostSettings(Struct, frozen=True, kw_only=True):
    """What Claude Code's own settings files say about the context."""

    listing_share: float = LISTING_SHARE
    listing_characters: int | None = None
    """A budget that replaces the share."""
    description_characters: int = DESCRIPTION_CHARACTERS
    skill_overrides: dict[str, str] = {}
    bundled_skills: bool = True
    excluded_instructions: tuple[str, ...] = ()
    output_style: str = ""


class Plugin(Struct, frozen=True, kw_only=True):
    """A set of components that load together: a plugin, a `.claude/` folder, or a library of loose skills."""

    id: str
    """Its path, and `#name` where entries of a marketplace share a folder."""
    name: str
    path: str
    """Its folder, `.` for the root. A project's is its `.claude` folder."""
    layout: Literal["plugin", "project", "user", "library"]
    version: str = ""
    description: str = ""
    manifest: JsonFile | None = None
    marketplace: str | None = None
    """The path of the marketplace file that lists it."""
    entry: Node | None = None
    """Its entry in that marketplace."""
    declarations: tuple[Declaration, ...] = ()
    faults: tuple[Fault, ...] = ()
    obstacle: Obstacle | None = None
    parts: tuple[Part, ...] = ()
    host_settings: HostSettings = HostSettings()
    loose: bool = False
    """Whether it only has a plugin's folders, with no sign that it is installed as one."""
    deployed: bool = False
    """Whether it is a library that `deploy` filled, and so a skills folder of the host."""

    @property
    def prefix(self) -> str:
        """What the host puts before its components' names."""
        return f"{self.name}:" if self.layout == "plugin" and not self.loose else ""

    @property
    def for_other_host(self) -> bool:
        return self.obstacle is not None and self.obstacle.cause == "other-host"


class Site(Struct, frozen=True, gc=False):
    """A Markdown file that is meant as a component, known from its place alone."""

    kind: Kind
    path: str
    plugin: str
    default_name: str
    """The folder's name or the file's stem."""
    group: str = ""
    """Subfolders that the host puts before the name, such as `db:`."""
    files: tuple[str, ...] = ()
    obstacle: Obstacle | None = None
    retired: bool = False


class Layout(Struct, frozen=True):
    marketplaces: tuple[Marketplace, ...]
    plugins: tuple[Plugin, ...]
    sites: tuple[Site, ...]
    samples: tuple[str, ...] = ()
    """Files that look like components, but lie among examples, documentation or test data."""


class Instruction(Struct, frozen=True, gc=False):
    """A project's CLAUDE.md, a file that it imports, or a rule."""

    plugin: str
    path: str
    tokens: int
    always: bool
    """False for a rule with `paths` and a subfolder's CLAUDE.md, which load once a file of theirs is touched."""
    absent_imports: tuple[Link, ...] = ()
    """Each `@path` that names no file."""
    lines: int = 0
    obstacle: Obstacle | None = None
