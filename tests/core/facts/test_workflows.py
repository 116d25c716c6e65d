import pytest

from tuiapp.core.facts.workflows.reader import read_workflow

ENDINGS = "endings:\n  served: {type: success}\n  burnt: {type: error}\n  quit: {type: cancelled}\n"
SHAPES = [
    """start_node: load_tray
nodes:
  load_tray: {type: action, description: Fill it, actions: [a], on_success: check_heat, on_failure: burnt}
  check_heat: {type: conditional, branches: {true: bake, False: ask_wait}}
  ask_wait: {type: user_prompt, on_response: {wait: {next_node: check_heat}, leave: {next_node: quit}}}
  bake: {type: action, actions: [a], on_success: served, on_failure: quit}
"""
    + ENDINGS,
    """start_node: load_tray
nodes:
  load_tray: {type: action, description: Fill it, actions: [a], on_success: check_heat, on_failure: burnt}
  check_heat: {type: conditional, branches: {on_true: bake, on_false: ask_wait}}
  ask_wait: {type: user_prompt, on_response: {wait: {next_node: check_heat}, leave: quit}}
  bake: {type: action, actions: [a], on_success: served, on_failure: quit}
"""
    + ENDINGS,
    """start_node: load_tray
default_error: burnt
nodes:
  load_tray: {type: action, description: Fill it, consequences: [a], on_success: check_heat}
  check_heat: {type: conditional, on_true: bake, on_false: ask_wait}
  ask_wait: {type: user_prompt, on_response: {wait: check_heat, leave: quit}}
  bake: {type: action, consequences: [a], on_success: served, on_failure: quit}
  served: {type: ending, outcome: success}
  burnt: {type: ending, outcome: error}
  quit: {type: ending, outcome: cancelled}
""",
]


def workflow(*nodes, start="a"):
    return read_workflow(f"start_node: {start}\nnodes:\n" + "".join(f"  {node}\n" for node in nodes) + ENDINGS)


def faults(found):
    return [(each.kind, each.node, each.line) for each in found.anti_patterns]


@pytest.mark.parametrize("text", SHAPES)
def test_every_shape_gives_the_same_metrics(text):
    found = read_workflow(text)
    metrics = found.metrics
    assert metrics.node_types == {"action": 2, "conditional": 1, "user_prompt": 1}
    assert (metrics.node_count, metrics.ending_count, metrics.edge_count) == (4, 3, 8)
    assert (metrics.cyclomatic_complexity, metrics.branch_depth, metrics.complexity) == (3, 2, "medium")
    assert (metrics.description_coverage, metrics.error_handling_coverage, metrics.naming_consistency) == (25, 80, 93)
    assert [edge.label for edge in found.edges if edge.source == "check_heat"] == ["true", "false"]
    assert not found.anti_patterns


def test_composites_gates_and_references_have_one_edge_a_route():
    found = workflow(
        "a: {type: confirm, on_confirmed: {next_node: b}, on_declined: {next_node: b}}",
        "b: {type: gated_action, when: [{next_node: c}, {next_node: quit}], else: quit}",
        "c: {type: goal_seek, goals: [{starting_node: d}], on_complete: e, on_abort: quit, on_budget_exceeded: quit}",
        "d: {type: validation_gate, on_valid: e, on_invalid: burnt}",
        "e: {type: reference, transitions: {on_success: served, on_failure: burnt}}",
    )
    assert (found.metrics.edge_count, found.metrics.branch_depth, faults(found)) == (13, 4, [])


def test_anti_patterns_have_their_node_and_line():
    found = workflow(
        "a: {type: action, actions: [1, 2, 3, 4, 5, 6], on_success: b}",
        "b: {type: conditional, on_true: nowhere}",
        "c: {type: reference, next_node: served}",
    )
    assert faults(found) == [
        ("god_node", "a", 3),
        ("missing_error_path", "a", 3),
        ("dead_end", "b", 4),
        ("broken_target", "b", 4),
        ("orphan_node", "c", 5),
    ]


def test_a_reachable_dynamic_target_may_lead_anywhere():
    found = workflow('a: {type: reference, next_node: "${next}"}', "b: {type: reference, next_node: served}")
    assert (found.metrics.edge_count, faults(found)) == (2, [])


def test_a_broken_start_is_one_fault():
    assert faults(workflow("a: {type: reference, next_node: served}", start="z")) == [("broken_target", None, 1)]


def test_thousands_of_nodes_in_a_ring_with_countless_paths():
    size = 3000
    nodes = (
        f"n{n}: {{type: conditional, on_true: n{(n + 1) % size}, on_false: n{(n + 2) % size}}}" for n in range(size)
    )
    found = workflow(*nodes, start="n0")
    assert (found.metrics.branch_depth, faults(found)) == (size, [("deep_nesting", None, 1)])


@pytest.mark.parametrize(
    ("text", "line"),
    [("", 1), ("name: x\nnodes: [a]\n", 2), ("nodes:\n  a: b\n c: d\n", 3), ("a: &a\n  nodes: *a\n", 2)],
)
def test_an_unreadable_file_has_a_problem_with_its_line(text, line):
    found = read_workflow(text)
    assert found.problem
    assert (found.problem_line, found.metrics.complexity) == (line, "unknown")


def test_values_of_the_wrong_type_are_no_routes():
    found = workflow("a: 7", "b: {type: [x], branches: [1], on_response: no, when: 3, goals: {x: y}, on_true: [a]}")
    assert (found.metrics.node_types, found.edges) == ({"unknown": 2}, ())
