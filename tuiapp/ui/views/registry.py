"""The tabs and screens, each imported when it is first shown."""

from importlib import import_module
from typing import Any

from msgspec import Struct


class Entry(Struct, frozen=True):
    key: str
    title: str
    module: str
    class_name: str
    purpose: str = ""

    def load(self) -> Any:
        return getattr(import_module(f"tuiapp.ui.{self.module}"), self.class_name)


OVERVIEW = Entry("1", "Overview", "views.overview", "OverviewView")
"""It stands in for Steps while a plugin or the root is selected."""
VIEWS = {
    "phases": Entry("1", "Steps", "views.run_through", "RunThroughView", "what it does, or the overview"),
    "graph": Entry("2", "Graph", "graph.view", "GraphView", "see and correct calls"),
    "problems": Entry("3", "Problems", "views.problems", "ProblemsView", "fix or dismiss them"),
    "context": Entry("4", "Context", "views.context", "ContextView", "the cost in tokens"),
    "source": Entry("5", "Source", "views.source", "SourceView", "the file, with its marks"),
    "table": Entry("6", "Table", "views.table", "TableView", "compare components"),
    "usage": Entry("0", "Usage", "views.usage", "UsageView", "what really happened"),
}
SCREENS = {
    "gaps": Entry("7", "Route", "gaps.screen", "GapsScreen", "try a request, and find gaps"),
    "evals": Entry("8", "Evals", "evals.screen", "EvalsScreen", "learn from eval results"),
    "deploy": Entry("9", "Deploy", "deploy.screen", "DeployScreen", "copy a library"),
}
TABS = sorted([*VIEWS.items(), *SCREENS.items()], key=lambda pair: "1234567890".index(pair[1].key))
ACTIONS = {
    each.key: (f"tab('{name}', False)" if name in VIEWS else f"open('{name}')", f"Show {each.title}: {each.purpose}")
    for name, each in TABS
}
"""By key: the app's action that shows the tab or screen, and its title in the palette."""
