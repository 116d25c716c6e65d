"""Reading a workflow file."""

from tuiapp.core.model.workflow import Workflow
from tuiapp.core.read.yaml_nodes import YamlReader


def read_workflow(text: str) -> Workflow:
    return Workflow() if YamlReader().read(text).get("nodes").mapping else Workflow(problem="it has no nodes")
