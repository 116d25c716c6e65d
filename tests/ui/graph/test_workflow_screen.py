from tests.builders import page, plugin, write
from tests.driving import explorer, go_to, screen_text, until
from tuiapp.ui.graph.workflow import WorkflowScreen

FILE = "skills/ship/workflows/build.yaml"
BUILD = """start_node: run_build
nodes:
  run_build:
    type: action
    on_success: check_size
    on_failure: failed
  check_size:
    type: conditional
    branches:
      on_true: done
      on_false: nowhere
endings:
  done: {type: success}
  failed: {type: error}
"""


def skill(root, workflow):
    body = "## Phase 1: Build\n\nExecute workflows/build.yaml.\n\n## Phase 2: Tell\n\nSay so.\n"
    return plugin(root, {"skills/ship/SKILL.md": page("ship", body), FILE: workflow})


async def opened(pilot):
    await go_to(pilot, "ship")
    screen = WorkflowScreen(pilot.app.snapshot, pilot.app.explorer.selection, "workflows/build.yaml")
    await pilot.app.push_screen(screen)
    await pilot.pause()
    return screen


async def test_nodes_routes_and_anti_patterns_are_drawn_and_lead_to_their_lines(tmp_path):
    async with explorer(skill(tmp_path, BUILD)) as pilot:
        screen = await opened(pilot)
        for text in ("■ run_build start", "◇ check_size ✗", "✗ nowhere", "◉ done", "┬true", "1 anti-pattern"):
            assert text in screen_text(pilot)
        assert "2 nodes, 2 endings" in screen_text(pilot)
        await pilot.press("n", "up")
        assert screen.place.line == 5
        await pilot.press("down", "enter")
        await until(pilot, lambda: pilot.app.explorer.view_name == "source")
        assert (pilot.app.explorer.place.path, pilot.app.explorer.place.line) == (FILE, 7)


async def test_it_follows_saves_through_a_broken_and_a_deleted_file(tmp_path):
    async with explorer(skill(tmp_path, BUILD), (80, 24)) as pilot:
        await opened(pilot)
        write(tmp_path, {FILE: BUILD.replace("nowhere", "run_build")})
        await until(pilot, "0 anti-patterns")
        write(tmp_path, {FILE: "nodes: [\n"})
        await until(pilot, "cannot be drawn")
        await pilot.press("down", "n", "enter")
        (tmp_path / FILE).unlink()
        await until(pilot, "no longer there")


async def test_a_huge_workflow_is_drawn_around_one_node(tmp_path):
    nodes = "".join(f"  step_{index}: {{type: reference, next_node: step_{index + 1}}}\n" for index in range(2000))
    async with explorer(skill(tmp_path, f"start_node: step_0\nnodes:\n{nodes}")) as pilot:
        await opened(pilot)
        assert "2,000 nodes, part drawn" in screen_text(pilot)
        await pilot.press("end", "space", "end")
        assert "step_16" in screen_text(pilot)
