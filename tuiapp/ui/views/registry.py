"""The tabs and screens, each imported when it is first shown."""

from importlib import import_module
from typing import Any

from msgspec import Struct


class Entry(Struct, frozen=True):
    key: str
    title: str
    module: str
    class_name: str

    def load(self) -> Any:
        return getattr(import_module(f"tuiapp.ui.{self.module}"), self.class_name)


OVERVIEW = Entry("1", "Overview", "views.overview", "OverviewView")
"""It stands in for Steps while a plugin or the root is selected."""
VIEWS = {
    "phases": Entry("1", "Steps", "views.run_through", "RunThroughView"),
    "graph": Entry("2", "Graph", "graph.view", "GraphView"),
    "problems": Entry("3", "Problems", "views.problems", "ProblemsView"),
    "context": Entry("4", "Context", "views.context", "ContextView"),
    "source": Entry("5", "Source", "views.source", "SourceView"),
    "table": Entry("6", "Table", "views.table", "TableView"),
    "usage": Entry("0", "Usage", "views.usage", "UsageView"),
}
SCREENS = {
    "gaps": Entry("7", "Route", "gaps.screen", "GapsScreen"),
    "evals": Entry("8", "Evals", "evals.screen", "EvalsScreen"),
    "deploy": Entry("9", "Deploy", "deploy.screen", "DeployScreen"),
}
ACTIONS = {
    **{each.key: (f"open('{name}')", each.title.lower()) for name, each in SCREENS.items()},
    **{each.key: (f"tab('{name}', False)", each.title.lower()) for name, each in VIEWS.items()},
}
"""By key: the app's action that shows the tab or screen, and its name in the help."""
