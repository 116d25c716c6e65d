"""A skill, agent, command or other part of a plugin, linked to the files around it."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from msgspec import Struct

from tuiapp.core.host.context import DESCRIPTION_CHARACTERS
from tuiapp.core.model.data import Frontmatter
from tuiapp.core.model.facts import Facts
from tuiapp.core.model.layout import MARKDOWN_KINDS, SET_ASIDE, Kind, Obstacle
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.scope import parent
from tuiapp.core.model.tools import why_lacking
from tuiapp.core.model.workflow import Workflow


class Support(Struct, frozen=True, gc=False):
    """A Markdown file in a skill's folder."""

    path: str
    facts: Facts
    referred: bool
    """Whether the skill leads to it, directly or through other supporting files."""


class ReadProblem(Struct, frozen=True, gc=False):
    path: str
    line: int
    message: str
    past_limit: bool = False


class Component(Struct, frozen=True, kw_only=True):
    id: str
    """Its path; for hooks and servers, which share files, the path and `#name`."""
    kind: Kind
    name: str
    """Without the plugin's prefix."""
    host_name: str
    """As the host registers it, such as `shop:db:migrate`."""
    path: str
    line: int = 1
    plugin: str
    """Its plugin's id."""
    description: str = ""
    frontmatter: Frontmatter = Frontmatter()
    """For a hook or server, the fields of its declaration."""
    obstacle: Obstacle | None = None
    main_thread: bool = False
    """Whether the `agent` setting makes this agent the main thread."""
    files: tuple[str, ...] = ()
    """Every other file in a skill's folder."""
    facts: Facts = Facts()
    phases: tuple[Phase, ...] = ()
    """The phases of `facts`, linked to workflow files and calls."""
    support: tuple[Support, ...] = ()
    workflows: dict[str, Workflow] = {}
    """By path from the skill's folder."""
    read_problems: tuple[ReadProblem, ...] = ()
    retired: bool = False
    """Whether its description, its frontmatter or a folder such as `_archived/` says so. It may still load."""
    override: str = "on"
    """What the host's `skillOverrides` setting says of it."""
    description_limit: int = DESCRIPTION_CHARACTERS
    always_on: bool = False
    """Whether an output style or an instruction file is in the context from the start."""

    @property
    def loads(self) -> bool:
        return self.obstacle is None

    @property
    def is_markdown(self) -> bool:
        return self.kind in MARKDOWN_KINDS

    @property
    def is_callable(self) -> bool:
        return self.is_markdown or self.kind == "workflow"

    @property
    def set_aside(self) -> bool:
        """Whether someone chose that it should not load."""
        return self.obstacle is not None and self.obstacle.cause in SET_ASIDE

    @property
    def real_phases(self) -> tuple[Phase, ...]:
        """Its phases, without the `main` that stands in where it has none."""
        return tuple(phase for phase in self.phases if not phase.is_whole_body)

    @property
    def folder(self) -> str:
        return parent(self.path)

    @property
    def can_be_typed(self) -> bool:
        return self.kind != "agent" and self.frontmatter.flag("user-invocable") is not False

    @property
    def user_only(self) -> bool:
        return self.kind != "agent" and self.frontmatter.flag("disable-model-invocation") is True

    @property
    def forks(self) -> bool:
        return self.kind != "agent" and self.frontmatter.text("context") == "fork"

    def documents(self) -> list[tuple[str, Facts]]:
        """Its own file and the supporting files that count for it."""
        return [(self.path, self.facts), *((file.path, file.facts) for file in self.support if file.referred)]

    def has_tool(self, tool: str) -> bool:
        return not why_lacking(self, tool)


R = TypeVar("R")


def per_component(compute: Callable[..., R]) -> Callable[..., R]:
    """Remember the latest result for each component id, so that a save recomputes one row of a large table."""
    latest: dict[str, tuple[Component, tuple[Hashable, ...], R]] = {}

    def remembered(component: Component, *arguments: Hashable) -> R:
        known = latest.get(component.id)
        if known is None or known[0] is not component or known[1] != arguments:
            known = latest[component.id] = component, arguments, compute(component, *arguments)
        return known[2]

    return remembered
