"""Which agent starts which, directly or through the skills and commands that run inside it."""

from collections import Counter, deque

from msgspec import Struct

from tuiapp.core.host.built_ins import BUILT_IN_AGENTS
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.snapshot import Snapshot

_BUILT_IN = {name.casefold(): name for name in BUILT_IN_AGENTS}
_INLINE_ROUTES = ("preload", "read")
"""These put a file's text into the caller's context, so they need no tool and fork nothing."""


class Agent(Struct, frozen=True, gc=False):
    name: str
    """Unique among the agents of a snapshot's chains."""
    id: str | None
    """The id of the agent or forked skill. A built-in agent has none."""


class Edge(Struct, frozen=True, gc=False):
    caller: Agent
    callee: Agent
    calls: tuple[Call, ...]
    """The route: the first is the caller's own line, and the last starts the callee."""
    via: tuple[Component, ...]

    @property
    def method(self) -> str:
        return f"via {self.via[0].kind}" if self.via else "Task tool"

    @property
    def data_passed(self) -> tuple[str, ...]:
        return self.calls[-1].data or self.calls[0].data or ("task_results",)


AgentGraph = dict[str, tuple[Edge, ...]]
"""The edges from each agent, by its name, with callees in name order."""

_Key = tuple[str, str | None]
"""An agent's name, which may not be unique yet, and its id."""
_Route = tuple[Call, ...]


def agent_graph(snapshot: Snapshot) -> AgentGraph:
    finder = _RouteFinder(snapshot)
    callers = (snapshot.components[key] for key, calls in snapshot.calls.items() if calls)
    routes = {(each.host_name, each.id): found for each in callers if is_agent(each) and (found := finder.routes(each))}
    agents = _named({key for caller, found in routes.items() for key in (caller, *found)}, snapshot)
    graph: AgentGraph = {agent.name: () for agent in agents.values()}
    for caller, found in routes.items():
        edges = (Edge(agents[caller], agents[key], route, finder.via(route)) for key, route in found.items())
        graph[agents[caller].name] = tuple(sorted(edges, key=lambda edge: edge.callee.name))
    return graph


def is_agent(component: Component) -> bool:
    return component.kind == "agent" or ("context" in component.frontmatter.fields and component.forks)


def built_in_agent(call: Call) -> str | None:
    """The built-in agent that the call starts, if it starts one."""
    if call.route == "prompt-file":
        return "general-purpose"
    is_agent_call = call.status == "external" and call.route not in ("slash", "skill-tool")
    return _BUILT_IN.get(call.name.casefold()) if is_agent_call else None


def needs_agent_tool(edge: Edge, snapshot: Snapshot) -> bool:
    starts_forked_skill = edge.callee.id is not None and snapshot.components[edge.callee.id].kind != "agent"
    return not starts_forked_skill and edge.calls[-1].route not in _INLINE_ROUTES


def tool_owners(key: str, snapshot: Snapshot) -> list[Component]:
    """Those whose frontmatter limits an agent's tools: itself and, for a forked skill, the agent that it names."""
    named = (call.target for call in snapshot.calls[key] if call.route == "fork" and call.target)
    return [snapshot.components[each] for each in (key, *named) if each in snapshot.components]


class _RouteFinder:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._steps: dict[str, tuple[dict[_Key, Call], list[tuple[Component, Call]]]] = {}

    def routes(self, agent: Component) -> dict[_Key, _Route]:
        """To each agent that it starts: the shortest route, then the first by name."""
        found: dict[_Key, _Route] = {}
        seen = {agent.id}
        queue: deque[tuple[str, _Route]] = deque([(agent.id, ())])
        while queue:
            key, route = queue.popleft()
            started, inline = self._steps.get(key) or self._steps.setdefault(key, self._steps_from(key))
            for callee, call in started.items():
                if callee not in found and callee[1] != agent.id:
                    found[callee] = (*route, call)
            for component, call in inline:
                if component.id not in seen:
                    seen.add(component.id)
                    queue.append((component.id, (*route, call)))
        return found

    def via(self, route: _Route) -> tuple[Component, ...]:
        return tuple(self._snapshot.components[call.caller] for call in route[1:]) if len(route) > 1 else ()

    def _steps_from(self, key: str) -> tuple[dict[_Key, Call], list[tuple[Component, Call]]]:
        """The agents that a component starts, and the skills and commands that it runs inline, in name order."""
        started: dict[_Key, Call] = {}
        inline = []
        for call in self._snapshot.calls.get(key, ()):
            if call.relation != "invokes" or call.route == "fork":
                continue
            target = self._snapshot.components.get(call.target or "")
            if target is None:
                if name := built_in_agent(call):
                    started.setdefault((name, None), call)
            elif target.kind == "agent" or (is_agent(target) and call.route not in _INLINE_ROUTES):
                started.setdefault((target.host_name, target.id), call)
            else:
                inline.append((target, call))
        return started, sorted(inline, key=lambda step: (step[0].host_name, step[0].id))


def _named(keys: set[_Key], snapshot: Snapshot) -> dict[_Key, Agent]:
    """Agents that share a name are told apart by their paths."""
    uses = Counter(name for name, _ in keys)
    return {
        (name, key): Agent(f"{name} ({snapshot.scope.shown(key)})" if key and uses[name] > 1 else name, key)
        for name, key in keys
    }
